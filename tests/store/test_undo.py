import shutil

import pytest

from hermes_grid import GridError
from hermes_grid.store import history
from tests.homes import DATA, INBOX, MEMORY, NAS, SOUL, facts

JOBS = {
    "demote": lambda grid: grid.demote(),
    "add": lambda grid: grid.add_domain("car", ["tyre"], projects=["garage"]),
    "rename": lambda grid: grid.rename_domain("nas", "box"),
    "archive": lambda grid: grid.archive_domain("nas"),
    "forget": lambda grid: grid.forget("Snapshot before changing permissions."),
    "checkpoint": lambda grid: grid.checkpoint("nas", "a", "b"),
    "fix": lambda grid: grid.check(fix=True),
}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_undo_restores_exact_bytes_and_can_itself_be_undone(home, job):
    home.write(MEMORY, "\ufeff" + "\r\n\r\n§\r\n".join(facts(26)) + "\n")
    before = home.files()
    job(home.grid)
    after = home.files()
    undoing = home.grid.undo()
    assert home.files() == before != after and home.grid.log()[1].undone
    home.grid.undo(undoing.id)
    assert home.files() == after


def test_undo_walks_back_one_change_at_a_time(home):
    for text in "abc":
        home.grid.memory_add(text)
    home.grid.undo()
    home.grid.undo()
    assert home.hot() == ["a"]


def test_undo_after_later_edits_reverses_entry_by_entry(home):
    entries = [f"NAS {fact}" for fact in facts(24)]
    home.fill(entries)
    demotion = home.grid.demote()
    home.append(MEMORY, "\n§\nHermes wrote this.")
    home.append(NAS, "- Typed by hand.\n")
    home.grid.undo(demotion.id)
    assert home.hot() == [*entries, "Hermes wrote this."]
    assert "Crate" not in home.read(NAS) and home.read(NAS).split("## History")[1].endswith(
        "- Typed by hand.\n"
    )


def test_undo_of_an_earlier_domain_keeps_a_later_one(home):
    first = home.grid.add_domain("car", ["tyre"], rules=["a"])
    home.grid.add_domain("dog", ["leash"], rules=["b"])
    home.grid.undo(first.id)
    assert "tyre" not in home.read(SOUL) and "leash" in home.read(SOUL) and home.rules() == []


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("k0000x", "k0000z"),
        lambda text: text.replace(" <!-- grid", " More. <!-- grid"),
    ],
)
def test_undo_refuses_rather_than_discard_an_edit(home, edit):
    home.grid.remember("Tea is at four.")
    home.fill(facts(26))
    home.grid.demote()
    home.write(INBOX, edit(home.read(INBOX)))
    before = home.files()
    with pytest.raises(GridError, match="would discard"):
        home.grid.undo()
    assert home.files() == before


def test_log_says_what_when_and_why(home):
    home.fill(facts(26))
    home.grid.demote()
    [latest] = home.grid.log(1)
    assert (
        latest.command == "demote"
        and "to make room" in latest.notes[0]
        and str(home / MEMORY) in latest.changed
    )
    assert latest.time[:10] in home.cli("log").stdout


def test_history_is_bounded(home, monkeypatch):
    monkeypatch.setattr(history, "MAX_CHANGES", 3)
    for number in range(6):
        home.grid.memory_add(f"entry {number}")
    assert len(home.grid.log()) == 3
    monkeypatch.setattr(history, "MAX_BYTES", 1)
    home.grid.memory_add("last")
    assert len(home.grid.log()) == 1


def test_planted_history_cannot_write_outside_the_tree(home):
    for path in ("../outside.md", "config.yaml"):
        history.write_pending(str(home.root), history.Record("x", [], [history.Step(path, None, b"planted")]))
        home.grid.sync()
        assert not (home / path).exists()


def test_outside_edit_of_soul_is_kept_and_undone_only_by_number(home):
    before = home.read(SOUL)
    home.grid.memory_add("x")
    home.write(SOUL, "Rewritten.")
    assert "SOUL.md was edited" in home.grid.status().text
    home.grid.undo()
    assert home.read(SOUL) == "Rewritten."
    home.grid.undo(next(change.id for change in home.grid.log() if change.command == "outside edit"))
    assert home.read(SOUL) == before


def test_tree_stored_in_format_1_opens_whole(bare):
    shutil.copytree(DATA / "format-1", bare.root, dirs_exist_ok=True)
    (bare / "dot-grid").rename(bare / ".grid")
    assert "Snapshot first." in bare.context("NAS") and "tea" in bare.context("Does the user drink green tea?")
    assert [checkpoint.next for checkpoint in bare.grid.resume().checkpoints] == ["Verify"]
    bare.grid.undo()
    assert "The user drinks green tea." in bare.hot("memories/USER.md")


def test_history_is_bounded_in_size_and_always_has_the_latest(home, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 1)
    home.grid.memory_add("Tea.")
    assert [change.command for change in home.grid.log()] == ["memory add"]
