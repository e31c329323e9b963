"""What one caller may see of the index. Everything outside this package reads through it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from hermes_grid import guess, index, model, places
from hermes_grid.errors import GridError
from hermes_grid.index import kinds, schema, term_tables
from hermes_grid.index.database import Database
from hermes_grid.index.listing import Listing, all_paths, linked_looks
from hermes_grid.model import Checkpoint, Entry, Subject, is_set_aside
from hermes_grid.store.caller import IN_COMPANY, Caller
from hermes_grid.store.repository import PREFIX, is_repository
from hermes_grid.store.settings import Settings
from hermes_grid.text.terms import all_terms

if TYPE_CHECKING:
    from hermes_grid.formats.hand_routes import HandRoute

_ENTRIES_IN_FILES = f"entries CROSS JOIN files ON files.id = entries.id >> {schema.FILE_SHIFT}"
_OF_NO_REPOSITORY = f"NOT instr(places, '{PREFIX}')"
_MOST_SUBJECTS = 25
_MOST_TERMS = 3
_MOST_NAMING_DAYS = 300
_FILE = (
    "SELECT id, path, kind, revision, size, is_private, is_shared, places, encoding, private_size FROM files"
)
_FileRow = tuple[int, str, str, int, int, int, int, str, str, int]


class File:
    """A view makes one object for each file, so files and postings compare by identity."""

    __slots__ = ("_number", "encoding", "is_private", "is_shared", "kind", "path", "places", "revision", "size")

    def __init__(self, row: _FileRow) -> None:
        self._number, self.path, self.kind, self.revision = row[:4]
        self.size = row[4]  # in live entries that the caller may see
        self.is_private, self.is_shared, self.places = bool(row[5]), bool(row[6]), row[7].splitlines()
        self.encoding = row[8]

    @property
    def repositories(self) -> list[str]:
        return list(filter(is_repository, self.places))

    @property
    def is_a_chats(self) -> bool:
        return self.places != self.repositories

    @property
    def has_guests(self) -> bool:
        return self.is_shared or self.is_a_chats


class Posting(NamedTuple):
    """Where an entry stands. Positions count from 1, and 0 is the file's title with its keywords."""

    file: File
    position: int
    is_retired: bool = False  # superseded or archived

    def beside(self, step: int) -> "Posting":
        return Posting(self.file, self.position + step, self.is_retired)

    def order(self) -> tuple[str, int]:
        return self.file.path, self.position


class View:
    def __init__(self, db: Database, caller: Caller | None = None, withheld: Collection[str] = ()) -> None:
        """`caller` overrules that of the tree. `withheld` are the paths of further files."""
        self._db = db
        self._withheld = withheld
        self.tree = db.tree
        self._caller = caller
        self._files: dict[int, File | None] = {}  # None for one that is withheld
        self._filled: set[str] = set()
        self._owners_view: View | None = None
        self._hides_private = False

    def refresh(self, *, distrust_stamps: bool = False) -> None:
        """Bring the domains, skills and hot files up to date."""
        self._refresh(schema.CORE, distrust_stamps)

    def refresh_pages(self, *, distrust_stamps: bool = False) -> None:
        """Do the same for projects, the wiki, the library, the archive and linked folders."""
        self._refresh(schema.PAGES, distrust_stamps)
        if self.caller.is_alone:
            self._refresh(schema.LINKED, distrust_stamps)

    def refresh_for_turn(self) -> None:
        """As `refresh_pages`, but a look at the linked folders from a moment ago will do."""
        self._refresh(schema.PAGES, distrust_stamps=False)
        if self.caller.is_alone and linked_looks.recent_digest(self.tree) != self._db.meta(schema.LINKED):
            self._refresh(schema.LINKED, distrust_stamps=False)

    def prepare_linked(self) -> None:
        """Index the linked folders now, so that no turn has to."""
        self._refresh(schema.LINKED, distrust_stamps=False)
        self._table(term_tables.NOTES)

    def refresh_copies(self) -> None:
        self._refresh(schema.COPIES, distrust_stamps=False)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """For a short job of many queries."""
        self._db.begin_reading()
        yield
        self._db.end_reading()

    def close(self) -> None:
        self._db.close()

    def for_owner(self) -> "View":
        """With nothing withheld. It is for deciding where text belongs, and never for what is shown."""
        if self.caller.is_alone and not self._hides_private:
            return self
        self._owners_view = self._owners_view or View(self._db, Caller())
        return self._owners_view

    def without_private(self, also: Collection[str] = ()) -> "View":
        """For what may be passed on to others."""
        return View(self._db, Caller(settled_role=IN_COMPANY), also)

    def for_turn(self) -> "View":
        """What may come unasked. In a repository that is nothing private, except its own domain."""
        if not self.caller.repositories:
            return self
        view = View(self._db)
        view._hides_private = True
        return view

    @property
    def caller(self) -> Caller:
        return self._caller or self.tree.caller

    def is_here(self, file: File) -> bool:
        """Elsewhere, a domain that belongs to a place comes only when it is asked for."""
        return not file.places or self.caller.place in file.places or self.is_of_this_repository(file)

    def is_bound_elsewhere(self, file: File) -> bool:
        """It belongs to a repository, and not to where the caller is."""
        return bool(file.repositories) and not self.is_here(file)

    def is_of_this_repository(self, file: File) -> bool:
        return any(name in file.places for name in self.caller.repositories)

    def is_of_another_repository(self, path: str) -> bool:
        file = self.file_at(path)
        return bool(file and file.repositories and not self.is_of_this_repository(file))

    def domains_of(self, *wanted: str) -> list[File]:
        """Those that belong to any of these places."""
        sql = f"{_FILE} WHERE places != '' AND instr(places, ?)"
        rows = sorted({row for place in wanted if place for row in self._db.execute(sql, (place,))})
        files = filter(None, map(self._admit, rows))
        return sorted((f for f in files if not set(wanted).isdisjoint(f.places)), key=lambda file: file.path)

    def domain_of_place(self, place: str) -> File | None:
        return next(iter(self.domains_of(place)), None)

    def notes_of_other_repositories(self) -> int:
        files = filter(None, map(self._admit, self._db.execute(f"{_FILE} WHERE places != ''")))
        return sum(file.size for file in files if self.is_bound_elsewhere(file))

    @property
    def is_partial(self) -> bool:
        """Whether time ran out before every file was read."""
        return bool(self._db.unchecked) or self._db.lacks_terms

    @property
    def lacks_dictionary(self) -> bool:
        """Whether Chinese notes had to be indexed without one."""
        self._table(term_tables.NOTES)
        return bool(self._db.meta(schema.LACKS_DICTIONARY))

    def file_at(self, path: str) -> File | None:
        return self._visible(self._db.file_at(path))

    def files(self, *wanted: str) -> list[File]:
        """The files of these kinds, in order of path."""
        files = map(self._admit, self._db.among(f"{_FILE} WHERE kind", wanted))
        return sorted(filter(None, files), key=lambda file: file.path)

    def files_with_retired(self, kind: str) -> list[File]:
        sql = f"SELECT DISTINCT id >> {schema.FILE_SHIFT} FROM entries WHERE id & {schema.RETIRED}"
        files = self._numbered({number for (number,) in self._db.execute(sql)}).values()
        return sorted((file for file in files if file.kind == kind), key=lambda file: file.path)

    def totals(self, *wanted: str) -> tuple[int, int]:
        """How many files of these kinds have entries, and how many entries they have."""
        if not self.caller.is_alone:
            sizes = [file.size for file in self.files(*wanted) if file.size]
            return len(sizes), sum(sizes)
        sql = "SELECT count(*), coalesce(sum(size), 0) FROM files WHERE size AND kind"
        files, entries = next(self._db.among(sql, wanted))
        return files, entries

    def problems(self) -> dict[str, GridError]:
        """The files that could not be read or understood. They may be private, so they count as such."""
        sql = "SELECT path, problem FROM files WHERE problem IS NOT NULL"
        return {path: GridError.restored(each) for path, each in self._db.execute(sql) if self.caller.is_alone}

    def listed_paths(self) -> list[str]:
        """Every markdown file in our folders, even a copy or a backup, which the index leaves out."""
        return list(all_paths(self.tree)) if self.caller.is_alone else []

    def passed_over(self) -> list[str]:
        """The hidden notes and the folders that are not listed."""
        listings = (Listing(self.tree, scope, []) for scope in (schema.CORE, schema.PAGES))
        return [path for listing in listings for path in listing.passed_over if self.caller.is_alone]

    def subjects(self, files: Iterable[File]) -> dict[File, Subject]:
        by_number = {file._number: file for file in files}
        found = {by_number[number]: subject for number, subject in self._db.subjects(list(by_number)).items()}
        for file, subject in found.items():
            subject.is_shared, subject.places = file.is_shared, file.places
            if not self.caller.sees():  # what it leads to is not shared
                subject.own |= {name: [] for name in ("skills", "projects", "links")}
                subject.by_hand = {"keywords": subject.by_hand.get("keywords", [])}
        return found

    def domains(self) -> list[Subject]:
        return list(self.subjects(self.files(kinds.DOMAIN)).values())

    def subject_at(self, path: str) -> Subject | None:
        return self._subject_of(self.file_at(path))

    def subject_named(self, name: str, kind: str = kinds.DOMAIN) -> Subject | None:
        """The one domain or skill that goes by this slug, title or file name."""
        return self._subject_of(self._visible(self._db.file_named(name, kind)))

    def triggers(self, keys: Iterable[str]) -> set[tuple[File, str]]:
        """The files and keywords that are filed under these keys."""
        rows = set(self._db.among("SELECT file, keyword FROM triggers WHERE key", keys))
        files = self._numbered({number for number, _ in rows})
        return {(files[number], keyword) for number, keyword in rows if number in files}

    def aliases(self, keys: Iterable[str]) -> list[tuple[str, str]]:
        """The names that are filed under these keys, each with another that a note gives for it."""
        rows = list(self._db.among("SELECT entry, name, other FROM aliases WHERE key", keys))
        visible = set(map(self._id_of, self._postings([row[0] for row in rows])))
        return sorted({(name, other) for number, name, other in rows if number in visible})

    def loose_routes(self) -> list[tuple[str, "HandRoute"]]:
        """The hand-written rows that lead to no domain, each with the file that it stands in."""
        return index.join.loose_routes(self._db) if self.caller.is_alone else []

    def checkpoints(self) -> list[tuple[File, int, Checkpoint]]:
        """File, line and checkpoint, as they are written."""
        rows = self._db.execute("SELECT * FROM checkpoints ORDER BY file, line").fetchall()
        files = self._numbered({row[0] for row in rows})
        placed = ((files[row[0]], row[1], Checkpoint(*row[2:])) for row in rows if row[0] in files)
        return [(file, line, c) for file, line, c in placed if self._is_open_here(file, line, c)]

    def bare_headings(self) -> list[tuple[File, int, str]]:
        """File, line and text of each heading with nothing under it."""
        rows = self._db.execute("SELECT * FROM bare_headings ORDER BY file, line").fetchall()
        files = self._numbered({row[0] for row in rows})
        return [(files[number], line, text) for number, line, text in rows if number in files]

    def title_of(self, file: File) -> str:
        return "".join(
            entry.text for entry in self._db.entries_numbered([self._id_of(Posting(file, 0))]).values()
        )

    def entries_in(self, file: File) -> dict[Posting, Entry]:
        """A file's live entries, in order."""
        first = self._id_of(Posting(file, 0))
        found = self._db.entries_where("id > ? AND id <= ?", first, first + schema.POSITION)
        sees_all = self.for_owner() is self
        seen = ((n, entry) for n, entry in found.items() if sees_all or self._may_see(file, entry))
        return {Posting(file, self._db.position_of(number)): entry for number, entry in seen}

    def core_rules(self, path: str) -> list[Entry]:
        return self._live_where(self.file_at(path), f"section = '{model.RULES}'")

    def suspects_in(self, file: File) -> list[Entry]:
        return self._live_where(file, "is_suspect")

    def _live_where(self, file: File | None, condition: str) -> list[Entry]:
        if file is None:
            return []
        first = self._id_of(Posting(file, 0))
        found = self._db.entries_where(f"{condition} AND id > ? AND id <= ?", first, first + schema.POSITION)
        return [entry for entry in found.values() if self._may_see(file, entry)]

    def entry_on(self, file: File, line: int) -> Entry | None:
        first = self._id_of(Posting(file, 0))
        if order := self._db.order_of(file._number):
            found = self._db.entries_numbered([self._id_of(Posting(file, order.position_on(line)))])
            return next((e for e in found.values() if e.end and self._may_see(file, e)), None)
        condition = "id > ? AND id <= ? AND start < ?3 AND ?3 <= end"
        found = self._db.entries_where(condition, first, first + schema.POSITION, line)
        return next((entry for entry in found.values() if self._may_see(file, entry)), None)

    def entries_of(self, path: str, *, with_retired: bool = False) -> list[Entry]:
        file = self.file_at(path)
        return self._entries(file, with_retired) if file else []

    def all_entries(self, *wanted: str, with_retired: bool = False) -> Iterator[tuple[str, Entry]]:
        """Path and entry, for every file of these kinds."""
        for file in self.files(*wanted):
            yield from ((file.path, entry) for entry in self._entries(file, with_retired))

    def set_aside_entries(self) -> list[tuple[str, Entry]]:
        """Path and entry of what was demoted or stands in the inbox."""
        inbox = schema.id_range(self._db.file_at(places.INBOX) or 0)
        found = self._db.entries_where(f"section = '{model.DEMOTED}'") | self._db.entries_where(
            "id > ? AND id <= ?", *inbox
        )
        postings = sorted(self._postings(list(found)), key=Posting.order)
        placed = ((p.file, found.get(self._id_of(p))) for p in postings if p.file.kind == kinds.DOMAIN)
        return [(f.path, e) for f, e in placed if e and is_set_aside(f.path, e) and self._may_see(f, e)]

    def entries_at(self, postings: Iterable[Posting]) -> dict[Posting, Entry]:
        by_number = {self._id_of(posting): posting for posting in postings if posting.position > 0}
        found = self._db.entries_numbered(by_number)
        return {by_number[n]: entry for n, entry in found.items() if self._may_see(by_number[n].file, entry)}

    def words_at(self, postings: Iterable[Posting]) -> dict[Posting, list[str]]:
        """The real Chinese words of these entries, folded."""
        by_number = {self._id_of(posting): posting for posting in postings}
        rows = self._db.among("SELECT id, words FROM entries WHERE id", by_number)
        return {by_number[number]: (words or "").split() for number, words in rows}

    def standing_entries(self, urgency: int, most: int = -1) -> list[tuple[str, Entry]]:
        """Path and entry of the rules of one grade that hold here and now, the shortest first."""
        if not self._db.execute("SELECT 1 FROM entries WHERE urgency AND urgency = ?", (urgency,)).fetchone():
            return []
        own = ", ".join(str(file._number) for file in self.domains_of(*self.caller.repositories))
        sql = f"""SELECT entries.id FROM {_ENTRIES_IN_FILES}
            WHERE urgency AND urgency = ? AND is_private <= ? AND (coalesce(until, '') = '' OR until >= ?)
            AND ({_OF_NO_REPOSITORY} OR files.id IN ({own}) OR urgency = {guess.urgency.STATED_SAFETY})
            ORDER BY length(headings || text), text LIMIT ?"""
        rows = self._db.execute(sql, (urgency, int(self.caller.is_alone), self.tree.today(), most))
        postings = self._postings([number for (number,) in rows])
        entries = self.entries_at(postings)
        return [(posting.file.path, entries[posting]) for posting in postings if posting in entries]

    def untidied(self, most: int = -1) -> list[Posting]:
        """The notes of domains that wait for tidying, the oldest first."""
        sql = f"""SELECT entries.id FROM {_ENTRIES_IN_FILES}
            WHERE is_untidied AND is_private <= ? AND {_OF_NO_REPOSITORY} ORDER BY date LIMIT ?"""
        rows = self._db.execute(sql, (int(self.caller.is_alone), most))
        return self._postings([number for (number,) in rows])

    def largest_domains(self, most: int) -> dict[File, str]:
        """With their titles, and less those of places."""
        largest = f"{_FILE} WHERE kind = ? AND size AND places = '' ORDER BY size DESC, path LIMIT ?"
        sql = f"SELECT files.*, title FROM ({largest}) files JOIN subjects ON file = id AND NOT by_hand"
        rows = sorted(self._db.execute(sql, (kinds.DOMAIN, most)), key=lambda row: (-row[4], row[1]))
        return {file: row[-1] for row in rows if (file := self._admit(row[:-1]))}

    def projects(self) -> list[File]:
        """The README.md of each."""
        rows = self._db.execute(f"{_FILE} WHERE path GLOB '{places.PROJECTS}/*/README.md' ORDER BY path")
        return [file for file in map(self._admit, rows) if file and file.path.count("/") == 2]

    def first_entries(self, path: str, most: int) -> list[Entry]:
        """The live ones among them."""
        file = self.file_at(path)
        postings = [Posting(file, position) for position in range(1, most + 1)] if file else []
        found = self.entries_at(postings)
        return [found[posting] for posting in postings if posting in found]

    def inbox_subjects(self) -> list[str]:
        """They are worked out when a conversation first needs them, not at each write."""
        if not self.file_at(places.INBOX):
            return []
        if not (listed := self._db.meta("inbox subjects")):
            entries = self.for_owner().first_entries(places.INBOX, guess.subjects.MOST_NOTES)
            notes = [
                entry.in_full for entry in entries if not (entry.marks.is_private or entry.marks.is_hearsay)
            ]
            listed = "\n".join(["known", *guess.subjects.main_subjects(notes, _MOST_SUBJECTS)])
            self._db.offer_meta("inbox subjects", listed)
        return listed.splitlines()[1:]

    def holding_all_of(self, text: str) -> list[tuple[str, Entry]]:
        """Path and entry of the live notes that may say the same as the text."""
        terms = sorted(
            {term for term in all_terms(text) if term.isalpha()}, key=lambda term: (-len(term), term)
        )
        if not terms:
            return list(self.all_entries(*kinds.NOTES))
        found = self.entries_at(self.note_postings(*terms[:_MOST_TERMS]))
        return [(posting.file.path, found[posting]) for posting in sorted(found, key=Posting.order)]

    def postings_dated(self, first: str, last: str) -> list[Posting]:
        sql = "SELECT id FROM entries WHERE date BETWEEN ?1 AND ?2 OR amended_on BETWEEN ?1 AND ?2"
        rows = self._db.execute(sql, (first, last))
        return self._postings([number for (number,) in rows])

    def naming_days(self, first: str, last: str) -> dict[Posting, str]:
        """The live notes whose text names one of these days, each with the first that it names."""
        sql = """SELECT entry, day FROM days WHERE day BETWEEN ?1 AND ?2
            UNION SELECT entry, year || substr(day, 5) AS this_time
            FROM days, (SELECT substr(?1, 1, 4) AS year UNION SELECT substr(?2, 1, 4))
            WHERE day < '0001' AND this_time BETWEEN ?1 AND ?2 ORDER BY 2 LIMIT ?3"""
        days = dict(reversed(self._db.execute(sql, (first, last, _MOST_NAMING_DAYS)).fetchall()))
        return {posting: days[self._id_of(posting)] for posting in self._postings(list(days))}

    def note_count(self, term: str, most: int) -> int:
        """About how many entries of domains, pages and hot files hold a term, counted up to `most`."""
        return term_tables.count(self._db, self._table(term_tables.NOTES), term_tables.matching([term]), most)

    def note_postings(self, *terms: str, with_any_of: Iterable[str] = (), most: int = -1) -> list[Posting]:
        """The live entries of domains, pages and hot files that hold all these terms."""
        expression, table = term_tables.matching(terms, with_any_of), self._table(term_tables.NOTES)
        numbers = term_tables.live_holders(self._db, table, expression, most)
        if len(numbers) == most and self._db.order_of(file := numbers[-1] >> schema.FILE_SHIFT):
            # A large file's newest notes have its last slots, though they stand first.
            newest = term_tables.last_holders(self._db, table, expression, file, most // 2)
            numbers = list(dict.fromkeys(newest + numbers))[:most]
        return self._postings(numbers)

    def earlier_versions(self) -> list[tuple[str, Entry]]:
        return self._placed(self._db.execute("SELECT id FROM entries WHERE successors != ''"))

    def has_earlier_versions(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM entries WHERE successors != '' LIMIT 1").fetchone())

    def versions_holding(self, term: str) -> list[Posting]:
        """The earlier versions that hold a term."""
        table = self._table(term_tables.NOTES)
        return self._postings(term_tables.versions_holding(self._db, table, term_tables.matching([term])))

    def entries_keyed(self, key: str) -> list[tuple[str, Entry]]:
        """The notes that have this key, retired ones too."""
        return self._placed(self._db.execute("SELECT id FROM entries WHERE key = ?", (key,)))

    def is_archived(self, key: str) -> bool:
        sql = f"SELECT 1 FROM {_ENTRIES_IN_FILES} WHERE key = ? AND kind = '{kinds.ARCHIVED}'"
        return bool(self._db.execute(sql, (key,)).fetchone())

    def final_keys(self, *, with_twins: bool = False) -> set[str]:
        """Of the notes that were retired, amended or made private in every copy."""
        sql = "SELECT key FROM entries AS final WHERE instr(flags, 'final')"
        if with_twins:
            sql += " AND (successors != '' OR (SELECT count(*) FROM entries WHERE key = final.key) > 1)"
        return {key for (key,) in self._db.execute(sql)}

    def imports(self) -> list[str]:
        """The names of those that still have notes here."""
        rows = self._db.execute("SELECT DISTINCT origin FROM entries WHERE origin != '' ORDER BY origin")
        return [name for (name,) in rows if self.caller.is_alone]

    def entries_digested(self, digests: Iterable[int]) -> list[tuple[str, Entry]]:
        """The notes that have these digests, retired ones too."""
        return self._placed(self._db.among("SELECT id FROM entries WHERE digest", digests))

    def all_postings(self, term: str) -> list[Posting]:
        """The entries of any file that hold a term, retired ones too."""
        tables, expression = (
            map(self._table, (term_tables.NOTES, term_tables.OTHERS)),
            term_tables.matching([term]),
        )
        return self._postings([n for table in tables for n in term_tables.holders(self._db, table, expression)])

    def _refresh(self, scope: str, distrust_stamps: bool) -> None:
        db = self._db
        for _ in range(2):  # a hand-written row may lead to a file that was not listed
            outside_domains = db.meta("outside domains")
            if scope == schema.LINKED:
                listing = linked_looks.look(self.tree)
            else:
                listing = Listing(self.tree, scope, outside_domains.splitlines())
            if distrust_stamps or listing.digest != db.meta(scope):
                index.refresh.catch_up(db, listing, distrust_stamps)
                self._files, self._filled, self._owners_view = {}, set(), None
            if outside_domains == db.meta("outside domains"):
                break
        if scope == schema.CORE:
            rows = db.execute("SELECT substr(name, 9), value FROM meta WHERE name GLOB 'setting:*'")
            before = self._files and self.caller
            self.tree.settings = Settings(dict(rows))
            if before and before != self.caller:
                self._files = {}

    def _table(self, table: str) -> str:
        if table not in self._filled:
            term_tables.fill(self._db, table)
            self._filled.add(table)
        return table

    def _postings(self, numbers: list[int]) -> list[Posting]:
        files = self._numbered({number >> schema.FILE_SHIFT for number in numbers})
        if not self.caller.is_alone:  # or a hidden note would give its words away by ranking its neighbours
            entries = self._db.entries_numbered(n for n in numbers if n >> schema.FILE_SHIFT in files)
            numbers = [
                n for n in numbers if n in entries and self._may_see(files[n >> schema.FILE_SHIFT], entries[n])
            ]
        return [
            Posting(file, self._db.position_of(number), bool(number & schema.RETIRED))
            for number in numbers
            if (file := files.get(number >> schema.FILE_SHIFT))
        ]

    def _placed(self, rows: Iterable[tuple[int]]) -> list[tuple[str, Entry]]:
        postings = self._postings([number for (number,) in rows])
        found = self.entries_at(posting for posting in postings if posting.file.kind in kinds.NOTES)
        return [(posting.file.path, found[posting]) for posting in sorted(found, key=Posting.order)]

    def _entries(self, file: File, with_retired: bool) -> list[Entry]:
        first, last = schema.id_range(file._number)
        found = self._db.entries_where(
            "id > ? AND id <= ?", first, last if with_retired else first + schema.POSITION
        )
        return [
            entry for number, entry in found.items() if number & schema.POSITION and self._may_see(file, entry)
        ]

    def _subject_of(self, file: File | None) -> Subject | None:
        return self.subjects([file]).get(file) if file else None

    def _may_see(self, file: File, entry: Entry) -> bool:
        """Given that its file can be seen. A signpost names another domain."""
        if entry.marks.is_private and self._hides_private and not self.is_of_this_repository(file):
            return False
        is_kept_back = entry.marks.is_unshared or entry.is_superseded or entry.section == model.LINKS
        return self.caller.sees(is_private=entry.marks.is_private, is_shared=not is_kept_back)

    def _is_open_here(self, holder: File, line: int, checkpoint: Checkpoint) -> bool:
        """A guest's work is not the owner's, and that of a private domain is private anywhere."""
        if holder.is_a_chats and not self.caller.is_guest:
            return False
        if self.caller.is_alone:
            return True
        if holder.kind == kinds.DOMAIN and not self.entry_on(holder, line):
            return False
        is_at_home = holder.kind == kinds.DOMAIN and holder.path != places.INBOX
        named = (self._db.file_named(name) for name in checkpoint.names if name)
        return is_at_home or all(self._visible(number) for number in named if number)

    def _id_of(self, posting: Posting) -> int:
        order = self._db.order_of(posting.file._number)
        slot = order.slot_at(posting.position) if order else posting.position
        return posting.file._number << schema.FILE_SHIFT | slot | schema.RETIRED * posting.is_retired

    def _visible(self, number: int | None) -> File | None:
        return self._numbered({number}).get(number) if number else None

    def _numbered(self, numbers: set[int]) -> dict[int, File]:
        for row in self._db.among(f"{_FILE} WHERE id", numbers.difference(self._files)):
            self._admit(row)
        return {number: file for number in numbers if (file := self._files.get(number))}

    def _admit(self, row: _FileRow) -> File | None:
        """The one place where a file is withheld."""
        if row[0] not in self._files:
            file = File(row)
            is_seen = self.caller.sees(is_private=file.is_private, is_shared=file.is_shared, places=file.places)
            is_withheld = file.path in self._db.unchecked or file.path in self._withheld
            if self._hides_private and file.is_private and file.kind != kinds.HOT:
                is_withheld |= not self.is_of_this_repository(file)
            self._files[row[0]] = file if is_seen and not is_withheld else None
            if is_seen and self.caller.is_guest:
                file.size = len(self.entries_in(file))
            elif not self.caller.is_alone:
                file.size -= row[9]
        return self._files[row[0]]
