"""Whatever is done, in any order, the model reads only texts that were saved."""

import random
import re
import shutil
from contextlib import suppress
from datetime import datetime, timedelta

import pytest
import time_machine

from hermes_grid import GridError
from hermes_grid.text.plain import one_line
from tests.homes import MEMORY, USER, Home, send

FORMS = [
    "Do not sell {0}, lend {1}, or paint {2}.",
    "{0}'s wife works in {1}, and is allergic to {2}.",
    "{0}: rate ~{1}; net {2}. It is kept on the NAS.",
    "While {0} is away, feed {1}.\nThen lock {2}.",
    "{0}的妻子在{1}工作，对{2}过敏。",
    "The key of {0} is with {1} of {2}.",
]
NAME = re.compile(r"\bq\d+x\b", re.ASCII)
OUR_LABELS = re.compile(r"\s(?:Later \([\d-]+\)|Earlier version \w+, replaced [\d-]+): ")
OUR_LINES = ("Your two computers", "You corrected this", "Older notes", "Snapshot before")


class Life:
    def __init__(self, home, seed):
        self.home, self.random = home, random.Random(seed)
        self.saved, self.names = set(), []
        home.append("grid.yaml", "memory_limit: 400\n")

    def text(self):
        self.names += [f"q{len(self.names) + n}x" for n in range(3)]
        text = self.random.choice(FORMS).format(*self.names[-3:])
        self.saved.add(text)
        return text

    def words(self, home):
        """A name, a stretch of a note, all of it, or its id."""
        name = self.random.choice(self.names[-24:])
        for hit in home.grid.search(name, 1):
            start = self.random.randrange(len(hit.text) - 5)
            return self.random.choice([name, name, hit.text[start : start + 14], hit.text, hit.id])
        return name

    def save(self, home):
        home.grid.remember(self.text(), kind=self.random.choice(["fact", "fact", "rule"]))

    def save_hot(self, home):
        home.grid.memory_add(self.text(), user=self.random.random() < 0.2)

    def correct(self, home):
        words = self.words(home)
        home.grid.remember(self.text(), replaces=words)

    def replace(self, home):
        words = self.words(home)
        home.grid.memory_replace(words, self.text())

    def hermes_edits(self, home):
        old = self.random.choice(home.hot())
        new = self.random.choice(["", self.text(), self.text()])
        words = (NAME.findall(old) or ["nothing"])[-1]
        args = {"action": "replace" if new else "remove", "old_text": words, "content": new}
        if not send(home, "memory", call="1", args=args)["instead"]:
            if sum(words in entry for entry in home.hot()) == 1:
                home.fill(filter(None, (new if words in entry else entry for entry in home.hot())))
            send(home, "memory-done", call="1")

    def forget(self, home):
        self.random.choice([home.grid.forget, home.grid.memory_remove])(self.words(home))

    def demote(self, home):
        home.grid.memory_remove(self.words(home), why="room")
        home.grid.demote()

    def restore(self, home):
        home.grid.memory_restore(self.words(home))

    def tidy(self, home):
        entries = [entry for entry in home.grid.tidy_task().entries if NAME.search(entry.text)]
        answers = [
            {"id": entry.id, "domain": self.random.choice(["nas", "boats", "inbox"])} for entry in entries
        ]
        for answer in answers:
            old = self.random.choice(entries)
            answer["replaces"] = {"id": old.id, "text": self.random.choice(["", *NAME.findall(old.text)])}
        home.grid.tidy({"domains": [{"slug": "boats", "keywords": ["canoe"]}], "entries": answers})
        send(home, "command", words=self.random.choice(["approve all", "reject all"]))

    def undo(self, home):
        home.grid.undo(self.random.choice(home.grid.log(4)).id)

    def merge(self, home):
        """Two machines work apart, and a sync tool brings the other's files."""
        base, other = home.files(), Home(shutil.copytree(home.root, home.root.with_name("other")))
        for each in (home, other, other):
            self.step(each, [self.save, self.save_hot, self.correct, self.correct, self.replace, self.forget])
        mine = home.files()
        for path, data in other.files().items():
            if path.endswith(".md") and data not in (base.get(path), mine.get(path)):
                is_conflict = mine.get(path) != base.get(path)
                home.write(path.replace(".md", ".sync-conflict-20260101-AB.md") if is_conflict else path, data)
        home.grid.check(fix=True)
        for unmerged in home.root.rglob("*.sync-conflict-*"):
            unmerged.unlink()
        shutil.rmtree(other.root)

    def step(self, home, choices):
        with suppress(GridError):
            self.random.choice(choices)(home)

    def notes_that_reach_the_model(self):
        home = self.home
        messages = ["NAS canoe", *self.random.sample(self.names, 3)]
        sent = "\n".join([home.grid.opening().text, *map(home.context, messages)])
        bullets = re.findall(r"^- (?:\[[^\]\n]*\] )?(.*(?:\n  .*)*)", sent, re.MULTILINE)
        hits = send(home, "tool", name="grid_search", args={"query": messages[1], "retired": True})["result"][
            "hits"
        ]
        notes = [*home.hot(MEMORY), *home.hot(USER), *(text.replace("\n  ", "\n") for text in bullets)]
        notes += [hit["text"] for hit in hits if NAME.search(hit["text"])]
        return [note for note in notes if note and not note.startswith(OUR_LINES)]

    def is_as_saved(self, note):
        texts = OUR_LABELS.split(note)
        has_its_correction = "~~" not in note or "Later (" in note
        return has_its_correction and {one_line(text.replace("~~", "")) for text in texts} <= set(
            map(one_line, self.saved)
        )


@pytest.mark.parametrize("seed", range(8))
def test_each_note_is_word_for_word_what_was_saved(home, seed):
    life = Life(home, seed)
    steps = [life.save, life.save_hot, life.correct, life.replace, life.hermes_edits] * 2
    steps += [life.forget, life.demote, life.restore, life.tidy, life.undo, life.merge]
    life.save(home), life.save_hot(home)
    for number in range(40):
        with time_machine.travel(datetime(2027, 1, 4, 12) + timedelta(number // 2)):
            life.step(home, steps)
            assert [note for note in life.notes_that_reach_the_model() if not life.is_as_saved(note)] == []
