import shutil
import tempfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from benchmarks import fuzz_targets
from hermes_grid import Grid, GridError
from tests.homes import NAS, Home

WORDS = st.sampled_from(
    [
        "NAS",
        "群晖",
        "kayak",
        "never",
        "a | b",
        "§",
        "## Superseded",
        "```",
        "<!--",
        "-->",
        "\n",
        "\n\n",
        "x" * 150,
    ]
)
TOUCH_REFUSALS = ("no entry holds", "cannot fit", "Add --user", "has been demoted")
PICK = st.integers(0, 10**6)


class Life(RuleBasedStateMachine):
    """Commands, Hermes-style writes and hand edits in any order. Each entry carries a mark of its own."""

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.home = Home(f"{self.scratch.name}/home")
        self.grid = self.home.grid
        self.grid.init("en")
        self.home.write("grid.yaml", "memory_limit: 500\nuser_limit: 300\nlanguage: en\n")
        self.grid.add_domain("nas", ["NAS"])
        self.made = 0
        self.marks = []
        self.added_by = {}

    def teardown(self):
        self.scratch.cleanup()

    def entry(self, words=()):
        self.made += 1
        self.marks.append(f"mark{self.made}end")
        return " ".join([self.marks[-1], *words]).strip()

    def attempt(self, job, *refusals):
        before = self.home.files()
        try:
            return job()
        except GridError as error:
            assert any(refusal in str(error) for refusal in refusals) and self.home.files() == before
            return None

    @rule(
        words=st.lists(WORDS, max_size=5),
        how=st.sampled_from(["memory", "user", "fact", "lesson", "checkpoint"]),
    )
    def add(self, words, how):
        text = self.entry(words)
        jobs = {
            "memory": lambda: self.grid.memory_add(text),
            "user": lambda: self.grid.memory_add(text, user=True),
            "checkpoint": lambda: self.grid.checkpoint(["nas", "a", "b", "c"][self.made % 4], text, "go on"),
        }
        outcome = jobs.get(how, lambda: self.grid.remember(text, kind=how))()
        self.added_by[outcome.id] = self.marks[-1]

    @rule(words=st.lists(WORDS, max_size=4))
    def hermes_adds(self, words):
        self.home.fill([*filter(None, self.home.hot()), self.entry(words)])

    @rule(text=st.sampled_from(["- {}\n", "\n{}\n", "\n## Mine\n- {}\n", "- {}\r\n"]))
    def user_types(self, text):
        self.home.append(NAS, text.format(self.entry()))

    @precondition(lambda self: self.marks)
    @rule(
        pick=PICK,
        job=st.sampled_from(["memory_remove", "memory_pin", "memory_unpin", "memory_restore", "forget"]),
    )
    def touch(self, pick, job):
        self.attempt(lambda: getattr(self.grid, job)(self.marks[pick % len(self.marks)]), *TOUCH_REFUSALS)

    @rule(job=st.sampled_from(["demote", "sync", "memory_split"]))
    def tidy(self, job):
        getattr(self.grid, job)()

    @rule(word=st.sampled_from(["kayak", "群晖"]))
    def add_keyword(self, word):
        self.grid.set_domain("nas", keywords=[word], from_inbox=True)

    @rule(pick=PICK)
    def undo(self, pick):
        recent = [change for change in self.grid.log(3) if change.id > 2 and change.command != "undo"]
        if recent and self.attempt(
            lambda: self.grid.undo(recent[pick % len(recent)].id), "would discard", "already undone"
        ):
            self.marks = [
                mark for mark in self.marks if mark != self.added_by.get(recent[pick % len(recent)].id)
            ]

    @invariant()
    def no_entry_is_lost_or_doubled(self):
        text = self.home.text()
        assert {mark: text.count(mark) for mark in self.marks} == dict.fromkeys(self.marks, 1)

    @invariant()
    def cached_and_uncached_routing_agree(self):
        message = f"NAS kayak 群晖 {' '.join(self.marks[:2])}"
        cached = self.grid.route(message).as_json(), self.grid.search(message)
        cache = self.home / ".grid/cache"
        shutil.move(cache, f"{self.scratch.name}/aside")
        fresh = Grid(self.home.root, dry_run=True)
        assert (fresh.route(message).as_json(), fresh.search(message)) == cached
        shutil.move(f"{self.scratch.name}/aside", cache)


TestLife = Life.TestCase
TestLife.settings = settings(max_examples=20, stateful_step_count=30)


@given(st.lists(st.sampled_from(fuzz_targets.PIECES) | st.text(max_size=3), max_size=30).map("".join))
@example("#\t\nDD")
@example("x\n```\n[2026-06-09] x\n· Next: b\n```\ny")
@example("title: 'a'#")
@example("a + \ufeff")
@settings(max_examples=300)
def test_parsers_and_splicer_keep_their_promises(text):
    for target in fuzz_targets.TARGETS.values():
        target(text)


def refuse(*_):
    raise ValueError


@pytest.mark.parametrize(
    ("target", "name", "broken"),
    [
        ("header", "text.markup.yaml_edit.set_value", refuse),
        ("header", "text.markup.yaml_edit.add_item", lambda text, *_: text),
        ("hot_file", "documents.hot.separated", lambda entry, **_: ["".join(sorted(set(entry)))]),
        ("hot_file", "documents.hot.separated", lambda entry, **_: entry.split("\n")[:1]),
        ("hot_file", "documents.hot.without_blocks", lambda entry, blocks: ""),
    ],
)
def test_fuzz_target_fails_on_broken_code(monkeypatch, target, name, broken):
    monkeypatch.setattr(f"hermes_grid.{name}", broken)
    with pytest.raises((AssertionError, GridError)):
        fuzz_targets.TARGETS[target]("- tea at ten\n- ten at tea")
