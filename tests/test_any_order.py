"""Commands, Hermes' writes, hand edits and merges in any order, against a model of who sees what."""

import re
import shutil
import tempfile

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from hermes_grid import Grid, GridError
from tests.homes import INBOX, NAS, Home, git, in_group

ODD_WORDS = ["a | b", "§", "## Superseded", "```", "<!--", "-->", "\n", "\n\n", "x" * 150]
WORDS = st.lists(st.sampled_from(["NAS", "群晖", "kayak", "never", *ODD_WORDS]), max_size=4)
TYPED = ["- {}\n", "\n{}\n", "\n## Mine\n- {}\n", "- {}\r\n"]
HEADED = ["## {}\n### Inner\n- {}\n- Pad.", "{}:\n- {}\n- Pad.", "| {} | Note |\n|---|---|\n| x | {} |"]
REFUSALS = ("no note holds", "cannot fit", "Add --user", "has been moved", "is private")
PICK = st.integers(0, 10**6)
LIVE, RETIRED, GONE = "live", "retired", "gone"
TAG = re.compile(r"tag\d+end")


class Life(RuleBasedStateMachine):
    """Each entry carries a tag of its own."""

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.home = Home(f"{self.scratch.name}/home")
        self.grid = self.home.grid
        self.grid.init("en")
        self.home.write(
            "grid.yaml", "memory_limit: 500\nuser_limit: 300\nlanguage: en\nowners: [7]\nbudget: 20000\n"
        )
        self.grid.add_domain("nas", ["NAS"], shared=True)
        self.set_up_by = self.grid.add_domain("health", ["knee"], private=True).id
        self.state = {}
        self.private, self.public, self.purged = set(), set(), set()
        self.headings = {}
        self.effects = {}  # by change: what some tags were before it

    def teardown(self):
        self.scratch.cleanup()

    def entry(self, words=(), *, is_private=False):
        self.tag = f"tag{len(self.state)}end"
        self.state[self.tag] = LIVE
        if is_private:
            self.private.add(self.tag)
        return " ".join([self.tag, *["knee"] * is_private, *words]).strip()

    def pick(self, number, *states):
        tags = [tag for tag, state in self.state.items() if state in states]
        return tags[number % len(tags)]

    def attempt(self, job, *refusals):
        before = self.home.files()
        try:
            return job()
        except GridError as error:
            assert any(refusal in str(error) for refusal in refusals)
            assert self.home.files() == before
            return None

    def retire(self, outcome, tag):
        if outcome:
            self.effects[outcome.id] = {tag: LIVE}
            self.state[tag] = RETIRED

    @initialize(is_corrected=st.booleans(), form=st.sampled_from(HEADED))
    def begin(self, is_corrected, form):
        """Short runs seldom reach these states by chance."""
        self.add(["NAS"], "fact", is_private=True)
        self.user_types_under_a_heading(form, is_private=False, place="hot, then split")
        for _ in range(3):
            self.add(["NAS"], "fact", is_private=False)
        if is_corrected:
            self.retire(self.grid.forget(self.tag), self.tag)

    @rule(
        words=WORDS,
        how=st.sampled_from(["memory", "user", "fact", "lesson", "checkpoint"]),
        is_private=st.booleans(),
    )
    def add(self, words, how, is_private):
        text = self.entry(words, is_private=is_private and how != "checkpoint")
        jobs = {
            "memory": lambda: self.grid.memory_add(text),
            "user": lambda: self.grid.memory_add(text, user=True),
            "checkpoint": lambda: self.grid.checkpoint(
                ["nas", "a", "b", "c"][len(self.state) % 4], text, "go on"
            ),
        }
        self.effects[jobs.get(how, lambda: self.grid.remember(text, kind=how))().id] = {self.tag: GONE}
        if how == "fact" and words == ["NAS"] and not is_private:
            self.public.add(self.tag)

    @rule(words=WORDS, is_private=st.booleans())
    def hermes_adds(self, words, is_private):
        self.home.fill([*filter(None, self.home.hot()), self.entry(words, is_private=is_private)])

    @rule(
        form=st.sampled_from(HEADED),
        is_private=st.booleans(),
        place=st.sampled_from(["hot, then split", "hot", "inbox"]),
    )
    def user_types_under_a_heading(self, form, is_private, place):
        is_hot = place != "inbox"
        text = self.entry(["NAS"])
        self.headings[self.tag] = heading = f"head{len(self.state)}line"
        if is_hot and is_private:
            self.private.add(self.tag)
            heading += " knee"
        if is_hot:
            self.home.fill([*filter(None, self.home.hot()), form.format(heading, text)])
        else:
            self.home.append(INBOX, f"\n{form.format(heading, text)}\n")
        if place == "hot, then split":
            self.grid.memory_split()

    @rule(form=st.sampled_from(TYPED))
    def user_appends(self, form):
        self.home.append(NAS, form.format(self.entry()))
        self.public.add(self.tag)

    @precondition(lambda self: LIVE in self.state.values())
    @rule(pick=PICK, job=st.sampled_from(["memory_pin", "memory_unpin", "memory_restore"]))
    def move(self, pick, job):
        self.attempt(lambda: getattr(self.grid, job)(self.pick(pick, LIVE)), *REFUSALS)

    @precondition(lambda self: LIVE in self.state.values())
    @rule(pick=PICK, job=st.sampled_from(["memory_remove", "forget"]))
    def forget(self, pick, job):
        tag = self.pick(pick, LIVE)
        [name] = [hit.id for hit in self.grid.search(tag) if tag in hit.text] if job == "forget" else [tag]
        self.retire(self.attempt(lambda: getattr(self.grid, job)(name), *REFUSALS * (job != "forget")), tag)

    @precondition(lambda self: {LIVE, RETIRED} & set(self.state.values()))
    @rule(pick=PICK)
    def purge(self, pick):
        tag = self.pick(pick, LIVE, RETIRED)
        self.grid.forget(tag, purge=True)
        self.state[tag] = GONE
        self.purged.add(tag)

    @rule(job=st.sampled_from(["demote", "sync", "memory_split"]))
    def upkeep(self, job):
        getattr(self.grid, job)()

    @rule(word=st.sampled_from(["kayak", "群晖"]))
    def add_keyword(self, word):
        self.grid.set_domain("nas", keywords=[word], from_inbox=True)

    @rule(domain=st.sampled_from(["nas", "boats"]))
    def tidy(self, domain):
        offered = [entry for entry in self.grid.tidy_task().entries if TAG.search(entry.text)]
        answers = [{"id": entry.id, "domain": domain, "cues": ["paddle"]} for entry in offered]
        self.grid.tidy({"domains": [{"slug": "boats", "keywords": ["canoe"]}], "entries": answers})

    @rule(pick=PICK)
    def undo(self, pick):
        recent = [c.id for c in self.grid.log(6) if c.id > self.set_up_by and c.command != "undo"]
        refusals = ("would discard", "already undone", "was a purge")
        if recent and self.attempt(lambda: self.grid.undo(recent[pick % len(recent)]), *refusals):
            self.state |= self.effects.get(recent[pick % len(recent)], {})

    @precondition(lambda self: LIVE in self.state.values())
    @rule(pick=PICK, is_typed=st.booleans())
    def one_machine_forgets_while_another_adds(self, pick, is_typed):
        other = Home(tempfile.mkdtemp(dir=self.scratch.name))
        for words in (
            ["init", "-b", "main"],
            ["add", "-A"],
            ["commit", "-m", "base"],
            ["clone", ".", other.root],
        ):
            git(self.home, *words)
        self.forget(pick, "forget")
        if is_typed:
            other.append(NAS, f"- {self.entry()}\n")
        else:
            other.grid.remember(self.entry(), domain="nas")
        for home in (self.home, other):
            git(home, "add", "-A")
            git(home, "commit", "-m", "work")
        if git(self.home, "pull", "--no-rebase", "--no-edit", other.root, "main"):
            self.public.add(self.tag)
        else:
            assert git(self.home, "merge", "--abort")
            self.state[self.tag] = GONE
        shutil.rmtree(self.home / ".git")

    def tags(self, state):
        return {tag for tag, its in self.state.items() if its == state}

    def sent_in_a_group(self, sender):
        message = f"NAS knee kayak canoe paddle {' '.join(self.state)}"
        return set(TAG.findall(in_group(self.home, sender, message=message)["context"]))

    @invariant()
    def no_entry_is_lost_or_doubled(self):
        text = re.sub(r"Older notes.* → .*", "", self.home.text())
        wanted = {tag: int(state != GONE) for tag, state in self.state.items()}
        assert {tag: text.count(tag) for tag in self.state} == wanted

    @invariant()
    def only_what_was_retired_is_retired(self):
        hits = self.grid.search(" ".join(self.state), 1000, all=True)
        found = {tag: RETIRED if hit.superseded else LIVE for hit in hits for tag in TAG.findall(hit.text)}
        assert found == {tag: state for tag, state in self.state.items() if state != GONE}

    @invariant()
    def a_group_gets_nothing_private_or_retired(self):
        for sender in ("7", "8"):
            assert self.sent_in_a_group(sender) <= self.tags(LIVE) - self.private

    @invariant()
    def the_owner_gets_what_is_public_in_a_group(self):
        assert self.public & self.tags(LIVE) <= self.sent_in_a_group("7")

    @invariant()
    def an_entry_loads_with_its_heading(self):
        for tag in self.tags(LIVE) & self.headings.keys():
            hot = [entry for entry in self.home.hot() if tag in entry]
            assert self.headings[tag] in "".join(hot or self.home.context(tag))

    @invariant()
    def what_was_purged_is_in_no_file(self):
        assert self.purged.isdisjoint(TAG.findall(self.home.everything()))

    @invariant()
    def cached_and_uncached_routing_agree(self):
        message = f"NAS kayak 群晖 {' '.join(list(self.state)[:2])}"
        cached = self.grid.route(message).as_json(), self.grid.search(message)
        cache = self.home / ".grid/cache"
        shutil.move(cache, f"{self.scratch.name}/aside")
        fresh = Grid(self.home.root, dry_run=True)
        assert (fresh.route(message).as_json(), fresh.search(message)) == cached
        shutil.move(f"{self.scratch.name}/aside", cache)


TestLife = Life.TestCase
TestLife.settings = settings(max_examples=12, stateful_step_count=25)
