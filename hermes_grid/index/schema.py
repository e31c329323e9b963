"""The cache's tables. A cache of another version is rebuilt, never migrated."""

from __future__ import annotations

import unicodedata

# Raise the number with any change to these tables, or to how text is parsed, folded or cut into terms.
VERSION = f"22 {unicodedata.unidata_version}"

# Files are checked in groups, since most jobs need only some.
CORE, PAGES, LINKED, COPIES = "core", "pages", "linked", "copies"

# An entry's id holds its file and its position, so a list of ids tells which entries are neighbours.
# In a large file it holds a slot instead, and `orders` gives the position.
# Position 0 is the file's title. RETIRED marks text that only `search --all` may find.
FILE_SHIFT = 25
RETIRED = 1 << 24
POSITION = RETIRED - 1

LACKS_DICTIONARY = "lacks dictionary"  # in `meta`, if Chinese was indexed without it

_TERMS = "USING fts5(terms, content='', columnsize=0, tokenize=ascii)"
TABLES = (
    "CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID",
    """CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, scope TEXT, kind TEXT, stamp INT, revision INT,
        size INT, is_private INT, is_shared INT, places TEXT, is_searchable INT, encoding TEXT,
        problem TEXT, private_size INT)""",
    "CREATE INDEX files_by_kind ON files (kind, size, is_private)",
    "CREATE INDEX files_of_places ON files (places) WHERE places != ''",
    "CREATE INDEX files_with_problems ON files (id) WHERE problem IS NOT NULL",
    "CREATE INDEX files_not_searchable ON files (kind) WHERE NOT is_searchable",
    """CREATE TABLE subjects (
        file INT, by_hand INT, title TEXT, priority INT,
        keywords TEXT, exceptions TEXT, skills TEXT, projects TEXT, links TEXT, rule TEXT,
        UNIQUE (file, by_hand))""",
    "CREATE TABLE triggers (key TEXT, file INT, by_hand INT, keyword TEXT)",
    "CREATE INDEX triggers_by_key ON triggers (key)",
    "CREATE INDEX triggers_by_file ON triggers (file)",
    "CREATE TABLE names (key TEXT, file INT, by_hand INT, PRIMARY KEY (key, file, by_hand)) WITHOUT ROWID",
    "CREATE INDEX names_by_file ON names (file)",
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY, text TEXT, section TEXT, date TEXT, headings TEXT, cues TEXT, until TEXT,
        flags TEXT, is_from_user_file INT, start INT, end INT, is_suspect INT, urgency INT, words TEXT,
        is_untidied INT, names TEXT, retired_on TEXT, successors TEXT, domain TEXT, key TEXT,
        origin TEXT, filed_under TEXT, amended_on TEXT, digest INT)""",
    "CREATE TABLE orders (file INTEGER PRIMARY KEY, slots, positions, starts, ends, digests)",
    "CREATE INDEX demoted_entries ON entries (id) WHERE section = 'demoted'",
    "CREATE INDEX core_rules ON entries (id) WHERE section = 'rules'",
    "CREATE INDEX standing_entries ON entries (urgency, length(headings || text)) WHERE urgency",
    "CREATE INDEX entries_by_key ON entries (key)",
    "CREATE INDEX entries_by_digest ON entries (digest)",
    "CREATE INDEX final_entries ON entries (key) WHERE instr(flags, 'final')",
    "CREATE INDEX earlier_versions ON entries (id) WHERE successors != ''",
    "CREATE INDEX untidied_entries ON entries (date) WHERE is_untidied",
    "CREATE TABLE aliases (key TEXT, entry INT, name TEXT, other TEXT)",
    "CREATE INDEX aliases_by_key ON aliases (key)",
    "CREATE INDEX aliases_by_entry ON aliases (entry)",
    "CREATE TABLE days (entry INT, day TEXT, PRIMARY KEY (entry, day)) WITHOUT ROWID",
    "CREATE INDEX days_in_order ON days (day)",
    """CREATE TABLE checkpoints (
        file INT, line INT, date TEXT, label TEXT, done TEXT, next_step TEXT, paths TEXT, is_line INT,
        job TEXT, worktree TEXT, machine TEXT)""",
    "CREATE INDEX checkpoints_by_file ON checkpoints (file)",
    "CREATE TABLE bare_headings (file INT, line INT, text TEXT, PRIMARY KEY (file, line)) WITHOUT ROWID",
    # A file's terms are in one of these, from when they are first needed.
    f"CREATE VIRTUAL TABLE note_terms {_TERMS}",
    f"CREATE VIRTUAL TABLE other_terms {_TERMS}",
)


def id_range(file: int) -> tuple[int, int]:
    return file << FILE_SHIFT, ((file + 1) << FILE_SHIFT) - 1
