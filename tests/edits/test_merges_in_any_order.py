"""Two machines do random things to the same notes. A merge loses no note, and undoes no decision."""

import os
import random
import re
import shutil

import pytest

from hermes_grid.edits.moving import move
from hermes_grid.index import kinds
from tests.homes import Home, git, overfill
from tests.tidy_model import notes_in

SEEDS = range(int(os.environ.get("MERGE_SEEDS", 8)))
TOKEN = re.compile(r"zq[a-z]{6}")


class Machine:
    """Each text has a word of its own, by which it is followed through every file."""

    def __init__(self, home, chance):
        self.home, self.grid, self.chance = home, home.grid, chance
        self.written, self.retired, self.amended, self.erased, self.closed = set(), set(), set(), set(), set()

    def text(self):
        word = "zq" + "".join(self.chance.choices("abcdefghij", k=6))
        self.written.add(word)
        return f"The {self.chance.choice(['NAS', 'van', 'attic'])} has {word}."

    def note(self):
        return self.chance.choice([entry for entry in entries(self.home) if TOKEN.search(entry.text)])

    def save(self):
        self.grid.remember(self.text(), private=self.chance.random() < 0.15)

    def save_hot(self):
        self.grid.memory_add(self.text())

    def replace(self):
        note = self.note()
        self.grid.remember(self.text(), replaces=note.id)
        self.retired.add(note.key)

    def amend(self):
        note = self.note()
        self.grid.remember(
            f"Swapped for {TOKEN.search(self.text())[0]} now", replaces=TOKEN.findall(note.text)[-1]
        )
        self.amended.add(note.key)

    def forget(self):
        note = self.note()
        self.grid.forget(note.id)
        self.retired.add(note.key)

    def erase(self):
        note, before = self.note(), set(TOKEN.findall(self.home.text()))
        self.grid.forget(note.id, purge=True)
        self.erased |= before - set(TOKEN.findall(self.home.text()))

    def make_private(self):
        word = TOKEN.search(self.note().text)[0]
        self.grid.make_private(word)
        self.closed.add(word)

    def move(self):
        self.grid.run(move, self.note().id, self.chance.choice(["nas", "van"]), "")

    def demote(self):
        overfill(self.home)

    def tidy(self):
        slug = self.chance.choice(["attic", "van"])
        answers = [
            {"id": note["id"], "domain": slug, "cues": ["x"]} for note in notes_in(self.grid.tidy_task().prompt)
        ]
        domains = [{"slug": slug, "title": slug, "keywords": [slug, self.chance.choice(["loft", "rafter"])]}]
        if answers:
            self.grid.tidy({"domains": domains, "entries": answers})

    def play(self, steps):
        actions = [
            self.save,
            self.save_hot,
            self.replace,
            self.amend,
            self.forget,
            self.erase,
            self.make_private,
        ]
        for action in self.chance.choices([*actions, self.move, self.demote, self.demote, self.tidy], k=steps):
            action()


def entries(home, **options):
    return home.grid.run(lambda view: [e for _, e in view.all_entries(kinds.HOT, kinds.DOMAIN, **options)])


def seen_by_groups(home):
    found = home.grid.run(lambda view: list(view.without_private().all_entries(kinds.HOT, kinds.DOMAIN)))
    return set(TOKEN.findall(str(found)))


def seen_by_guests(home):
    return set(TOKEN.findall(home.grid.route("van", shared=True, budget=50_000).context))


def by_git(ours, theirs, base):
    git(ours, "pull", "--no-rebase", "--no-edit", theirs.root)


def by_copies(ours, theirs, base):
    mine, others = ours.files(), theirs.files()
    for path in (path for path in {*base, *others} if path.endswith(".md")):
        if others.get(path) in (base.get(path), mine.get(path)):
            continue
        if mine.get(path) == base.get(path) and path not in others:
            (ours / path).unlink()
        elif path in others:
            is_conflict = path in mine and mine[path] != base.get(path)
            ours.write(
                path.replace(".md", ".sync-conflict-20260101-AB.md") if is_conflict else path, others[path]
            )


def commit(home):
    assert git(home, "add", "--all", "*.md")
    assert git(home, "commit", "--allow-empty", "-m", "Edit")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_merge_keeps_every_note_and_decision(home, tmp_path, seed):
    chance = random.Random(seed)
    home.grid.add_domain("van", ["van"], shared=True)
    start = Machine(home, chance)
    for _ in range(4):
        start.save(), start.save_hot()
    git(home, "init", "-b", "main"), commit(home)
    base = home.files()
    here, there = (Machine(Home(shutil.copytree(home.root, tmp_path / name)), chance) for name in "ab")
    for machine in (here, there):
        machine.play(5), commit(machine.home)
    for number, merge in enumerate((by_git, by_copies)):
        for ours, theirs in ((here, there), (there, here)):
            merged = Home(shutil.copytree(ours.home.root, tmp_path / f"{ours.home.root.name}{number}"))
            merge(merged, theirs.home, base)
            assert_upheld(merged, start, here, there)


def assert_upheld(merged, start, here, there):
    findings = merged.grid.check(fix=True).findings
    assert [f for f in findings if f.rule in ("merge-markers", "conflict-copy", "overruled-note")] == []

    erased, kept = here.erased | there.erased, set(TOKEN.findall(merged.text()))
    amendments = (TOKEN.findall(e.text) for m in (here, there) for e in entries(m.home, with_retired=True))
    with_erased = {word for words in amendments if words and words[0] in erased for word in words}
    assert (start.written | here.written | there.written) - erased - with_erased - kept == set()
    assert erased & kept == set()

    live, asked = entries(merged), {f.line for f in findings if f.rule == "rival-corrections"}
    retired, amended = here.retired | there.retired, here.amended | there.amended
    assert [e for e in live if e.key in retired and not (e.key in amended and asked)] == []
    assert [e for e in live if e.key in amended and "Later" not in e.text] == []

    assert seen_by_groups(merged) & (here.closed | there.closed) == set()
    assert seen_by_groups(merged) <= seen_by_groups(here.home) | seen_by_groups(there.home)
    assert seen_by_guests(merged) <= seen_by_guests(here.home) | seen_by_guests(there.home)
