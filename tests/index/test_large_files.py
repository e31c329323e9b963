"""A large file is indexed and recorded by what changed, with the same results as if it were all done again."""

import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hermes_grid import Grid, GridError
from hermes_grid.recall.turn import Conversation, take_turn
from hermes_grid.store import files, history, journal
from hermes_grid.store.caller import Caller
from hermes_grid.text.diff import excerpts_of
from tests.homes import INBOX, NAS, Home, facts

BODY = "## Demoted\n### 2026-01-01\n" + "".join(f"- {fact}\n" for fact in facts(1200))


@pytest.fixture
def large(home):
    home.write(INBOX, BODY)
    home.context("crate")
    return home


def rows(home):
    with closing(sqlite3.connect(home / ".grid/cache/index.sqlite")) as cache:
        return set(cache.execute("SELECT id, text FROM entries"))


def test_an_edit_replaces_only_its_own_rows(large):
    before = rows(large)
    large.write(
        INBOX, BODY.replace("01\n", "01\n- Ann (ANN) keeps hens.\n", 1).replace(f"- {facts(1, 700)[0]}\n", "")
    )
    large.context("crate")
    assert {text for _, text in rows(large) ^ before} == {"Ann (ANN) keeps hens.", *facts(1, 700)}


_LINES = [
    "- A hen lays.",
    "- A hen lays.",
    "## Superseded",
    "## Coop",
    "### 2026-02-02",
    "  and a duck",
    "",
    "```",
]
_LINES += [
    "- Never feed the hen bread.",
    "- Son Theo has a hen. <!-- grid: private -->",
    "---",
    "private: true",
]
_EDITS = st.lists(
    st.tuples(st.integers(0, 140), st.integers(0, 30), st.lists(st.sampled_from(_LINES), max_size=3)),
    max_size=4,
)


@settings(max_examples=25)
@given(_EDITS)
def test_an_updated_index_answers_as_a_new_one(tmp_path_factory, edits):
    home, lines = Home(tmp_path_factory.mktemp("home")), [f"- {fact}" for fact in facts(130)]

    def answers():
        home.write(NAS, "---\nkeywords: [NAS]\n---\n" + "\n".join(lines))
        hits = [home.grid.search(words, 20, all=True) for words in ("hen duck", "k0064x m0066y", "son")]
        routes = [home.grid.route("NAS hen", shared=shared).context for shared in (False, True)]
        return hits, routes, home.grid.opening().text.partition("\n## Upkeep")[0]

    updated = answers()
    for start, length, new in edits:
        lines[start : start + length] = new
        updated = answers()
    shutil.rmtree(home / ".grid")
    assert updated == answers()


def test_the_deadline_holds_inside_one_file_and_each_turn_carries_on(home):
    home.context("NAS")
    home.write(INBOX, BODY)
    hurried, counts = Grid(home.root, Caller(patience=0)), []
    while len(counts) < 10 and "k1199x" not in hurried.run(take_turn, "k1199x", Conversation()).text:
        counts.append(sum(text.startswith("Crate") for _, text in rows(home)))
    assert counts == [500, 1000]


def test_the_history_holds_the_change_and_not_the_file(large):
    number = large.grid.forget(facts(1, 600)[0]).id
    with zipfile.ZipFile(large / f".grid/history/{number:06}.zip") as record:
        assert sum(member.file_size for member in record.infolist()) < len(BODY) / 8


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_undo_and_redo_give_the_exact_bytes(large, ending):
    large.write(INBOX, BODY.replace("\n", ending))
    before = large.files()
    large.grid.forget(facts(1, 600)[0])
    after = large.files()
    undone = large.grid.undo().id
    assert large.files() == before
    large.grid.undo(undone)
    assert large.files() == after


def test_undo_keeps_later_edits(large):
    number = large.grid.forget(facts(1, 600)[0]).id
    large.grid.remember("Keeps hens.")
    large.grid.forget(facts(1, 100)[0])
    large.grid.undo(number)
    assert [bool(large.grid.search(word)) for word in ("k0600x", "hens", "k0100x")] == [True, True, False]
    assert {large.read(INBOX).count(fact) for fact in facts(1200)} == {1}


def test_undo_refuses_to_discard_an_edit_of_the_same_entry(large):
    number = large.grid.remember("Keeps hens.").id
    large.write(INBOX, large.read(INBOX).replace("Keeps hens.", "Keeps ducks."))
    with pytest.raises(GridError, match="edited after"):
        large.grid.undo(number)


@pytest.mark.parametrize("edit", ["", "- Typed by hand.\n"])
def test_an_interrupted_change_is_finished_from_its_excerpts(large, monkeypatch, edit):
    with monkeypatch.context() as broken, pytest.raises(KeyboardInterrupt):
        broken.setattr(journal._Write, "land", lambda write: (_ for _ in ()).throw(KeyboardInterrupt))
        large.grid.forget(facts(1, 600)[0])
    assert (large / history.PENDING).exists()
    large.write(INBOX, large.read(INBOX).replace(f"- {facts(1, 300)[0]}", f"{edit}- {facts(1, 300)[0]}"))
    assert large.grid.search("k0600x") == []
    assert {large.read(INBOX).count(text) for text in [*facts(1200), edit or "## Superseded"]} == {1}


@given(st.lists(st.tuples(st.integers(0, len(BODY)), st.integers(0, 9000), st.binary(max_size=9)), max_size=5))
def test_either_version_and_the_excerpts_give_the_other(edits):
    before = after = BODY.encode()
    for start, length, new in edits:
        after = after[:start] + new + after[start + length :]
    *excerpts, gaps = excerpts_of(before, after)
    assert gaps.filled(excerpts, before) == gaps.filled(excerpts, after) == (before, after)


@pytest.mark.parametrize(("path", "header"), [(INBOX, ""), (NAS, "---\nkeywords: [NAS]\nprivate: true\n---\n")])
def test_a_file_that_we_fill_never_meets_the_limit(home, monkeypatch, path, header):
    monkeypatch.setattr(files, "MAX_BYTES", len(BODY) + 500)
    home.write(path, f"{header}## Core rules\n- Mind the step.\n{BODY}")
    before, slug = home.files(), path.rpartition("/")[2][:-3]
    first = home.grid.remember(facts(1, 2000)[0], domain=slug).id
    assert len(home.read(path)) < len(BODY)
    assert "Mind the step" in home.read(path)
    assert {b"".join(home.files().values()).count(fact.encode()) for fact in facts(1200)} == {1}
    assert "k0000x" in home.context("Where is k0000x?")
    assert "k0000x" not in home.read(path)
    assert "k0000x" not in home.grid.route("NAS k0000x", shared=True).context
    Grid(home.root).undo(first)
    assert home.files() == before


def test_older_pages_are_renamed_and_archived_with_their_domain(home, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", len(BODY) + 500)
    home.append(NAS, BODY)
    home.grid.remember("It is grey.", domain="nas")
    home.grid.rename_domain("nas", "server")
    home.grid.archive_domain("server")
    assert [hit.path for hit in home.grid.search("k0000x", all=True)] == [
        str(home / "knowledge/archive/server-older-1.md")
    ]
    assert home.context("Where is k0000x?") == ""


def test_a_new_note_of_common_words_is_found_among_many_like_it(large):
    large.grid.remember("Spare parts: cellar.")
    assert "Spare parts: cellar." in large.context("Are the spare parts in the cellar?")


def test_a_purge_finds_the_end_of_a_long_note_in_an_excerpt(large):
    lines = [f"line {number} of the letter from the clinic, number z{number}q" for number in range(200)]
    letter = "\n  ".join(["- Diagnosis of Wendeline:", *lines])
    large.write(INBOX, BODY.replace(f"- {facts(1, 600)[0]}", f"{letter}\n- {facts(1, 600)[0]}"))
    large.grid.forget(facts(1, 600)[0])
    large.grid.forget("Wendeline", purge=True)
    assert "z199q" not in large.everything()
