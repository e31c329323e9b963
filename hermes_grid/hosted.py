"""The API as our own front ends need it. It is not public. Like Grid, it imports each job late."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from hermes_grid.errors import GridError
from hermes_grid.grid import Grid, layout_of
from hermes_grid.index.cache import between_jobs as between_jobs
from hermes_grid.index.cache import keep_caches_open as keep_caches_open
from hermes_grid.index.listing import fingerprint
from hermes_grid.index.view import View
from hermes_grid.recall.route import Route
from hermes_grid.recall.turn import Conversation as Conversation
from hermes_grid.recall.turn import Turn, take_turn
from hermes_grid.store import own_files, places
from hermes_grid.store.caller import GUEST, Caller
from hermes_grid.store.speaker import Speaker
from hermes_grid.store.tree import Tree

if TYPE_CHECKING:
    from hermes_grid.health.check import Report
    from hermes_grid.hermes.background import Errand
    from hermes_grid.hermes.memory_tool import Verdict
    from hermes_grid.outcome import Outcome


class HostedGrid(Grid):
    """It knows who is asking, how long they can wait, and how to show progress."""

    def __init__(
        self,
        home: str | None,
        *,
        dry_run: bool = False,
        speaker: Speaker | None = None,
        is_for_agent: bool = False,
        patience: float | None = None,
        commands: Mapping[str, str] = {},
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        super().__init__(home, dry_run=dry_run)
        self.speaker = speaker
        self.is_for_agent = is_for_agent
        self.patience = patience
        self.commands = commands
        self.on_progress = on_progress

    def tree(self) -> Tree:
        """For the language, the settings and the places of things."""
        return self._tree()

    def caller(self) -> Caller:
        return self._read(lambda view: view.caller)

    def note_arrival(self, called: str = "") -> None:
        """Before a person's message or command is answered. `called` is the name that they go by."""
        if self.speaker and not self.speaker.is_local:
            from hermes_grid.actions.arrivals import note_arrival

            self._read(lambda view: note_arrival(view, called))

    def as_guest(self) -> HostedGrid:
        """As for a guest in the same chat."""
        guest = (self.speaker or Speaker())._replace(role=GUEST)
        return HostedGrid(self.home, speaker=guest, patience=self.patience, commands=self.commands)

    def closed_files(self, paths: list[str]) -> list[str]:
        from hermes_grid.hermes.closed_files import closed_among

        return self._read(lambda view: closed_among(view.tree, paths))

    def people(self) -> Outcome:
        from hermes_grid.actions.owners import list_people

        return self._run(list_people)

    def set_owner(self, name: str, *, is_owner: bool) -> Outcome:
        from hermes_grid.actions.owners import add_owner, remove_owner

        return self._run(lambda view: (add_owner if is_owner else remove_owner)(view, name))

    def keep_earlier_owners(self) -> Outcome:
        from hermes_grid.actions.owners import keep_earlier_owners

        return self._run(keep_earlier_owners)

    def mark_as_mine(self, is_mine: bool) -> Outcome:
        from hermes_grid.actions.owners import mark_as_mine

        return self._run(lambda view: mark_as_mine(view, is_mine))

    def turn(self, message: str, conversation: Conversation) -> Turn:
        """All that the model gets with this message."""
        return self._read(lambda view: take_turn(view, message, conversation))

    def try_message(self, message: str) -> Route:
        """As `route`, but it does not count as a use of any entry."""
        return self._read(lambda view: Route(take_turn(view, message, Conversation(), is_trial=True).context))

    def hermes_turn(self, message: str, conversation: Conversation, *, is_first: bool) -> Turn:
        from hermes_grid.hermes import turns

        def job(view: View) -> Turn:
            with view.reading():
                has_prompt = not (conversation.is_unattended or view.caller.is_guest)
                rules = (
                    turns.hot_rules_at_start(view, conversation.session, is_first=is_first)
                    if has_prompt
                    else ()
                )
                known = conversation._replace(just_saved=turns.take_saved(view.tree), hot_rules=rules)
                turn = take_turn(view, message, known)
            turns.record_turn(view.tree, turn)
            return turn

        turns.notice_soul_edit(self._tree(), during_turn=False)
        if own_files.names_in(self.home, places.DISPLACED):  # Hermes does not announce an approved edit
            with suppress(GridError):
                HostedGrid(self.home, is_for_agent=True, patience=1).after_memory_tool()
        return self._read(job)

    def after_hermes_turn(self, message: str, reply: str, tools: list[str], has_failed: bool) -> None:
        from hermes_grid.hermes import turns
        from hermes_grid.hermes.distill_by_model import note_finished_turn
        from hermes_grid.hermes.provisional import keep_provisional

        tree = self._tree()
        turns.notice_soul_edit(tree, during_turn=True)
        note_finished_turn(tree, message, reply, tools, has_failed)
        keep_provisional(tree, message, reply, tools)

    def before_memory_tool(self, arguments: dict[str, Any], call: str) -> Verdict:
        """Make room for a write by Hermes' own tool."""
        from hermes_grid.hermes.memory_tool import before_write

        return self._run(lambda view: before_write(view, arguments, call))

    def write_hot(self, call: dict[str, Any]) -> Outcome:
        """Make that write in the tool's place."""
        from hermes_grid.hermes.memory_tool import write_hot

        return self._run(lambda view: write_hot(view, call))

    def after_memory_tool(self, call: str = "") -> list[str]:
        """Keep what that write displaced, and any approved since. Gives what to tell the model."""
        from hermes_grid.hermes.displaced import settle

        return self._run(lambda view: [view.tree.say(each.message) for each in settle(view, call)])

    def guidance(self) -> str:
        """For a system prompt: how to reach our tools, and the rest of the guidance if SOUL.md lacks it."""
        from hermes_grid.store.templates import template

        is_in_soul = "hermes-grid:begin" in own_files.load_text(self.home, places.SOUL)
        language = self._read(lambda view: view.tree.settings.language)
        return template(language, "tools.md" if is_in_soul else "guidance.md").strip()

    def apply_approved(self, plan: dict[str, Any]) -> Outcome:
        """The part of a plan that waited for the owner's yes."""
        from hermes_grid.actions.tidy.apply import tidy

        return self._run(lambda view: tidy(view, plan, is_approved=True))

    def decline_plan(self, plan: str) -> None:
        """Keep the background from offering to tidy the same notes again."""
        from hermes_grid.actions.tidy.declined import add_declined
        from hermes_grid.actions.tidy.plan import read_plan

        if not self.dry_run:
            add_declined(self.home, list(read_plan(plan).answers))

    def last_reasons(self) -> list[str]:
        from hermes_grid.hermes.turns import last_reasons

        return last_reasons(self._tree())

    def distill_prompt(self, *, is_scheduled: bool = False) -> str:
        from hermes_grid.hermes.distill_by_model import distill_prompt

        return self._run(lambda view: distill_prompt(view, is_scheduled=is_scheduled))

    def next_errand(self) -> Errand | None:
        """Run the weekly check if no schedule has, and give what the host's model should do now."""
        from hermes_grid.store.jobs import is_due

        if own_files.names_in(self.home, places.DISPLACED):
            self.after_memory_tool()
        if is_due(self.home, "check"):
            self.scheduled_check(fix=True)
        if not self._read(lambda view: view.tree.settings.tidy):
            return None
        from hermes_grid.hermes.background import next_errand

        return self._run(next_errand)

    def merge_hot_files(self) -> None:
        """The host sends these to the model as they are, so their merge markers cannot wait for a check."""
        from hermes_grid.health.check import check

        self._run(lambda view: check(view, ["merge-markers"], is_unattended=True))

    def finish_errand(self, distills_to: float, answer: str, error: str, tokens: int) -> bool:
        from hermes_grid.hermes.background import finish_errand

        return self._run(lambda view: finish_errand(view, distills_to, answer, error, tokens))

    def name_domain(self, name: str, keywords: list[str], title: str, rule: str, from_inbox: bool) -> Outcome:
        """Add to the domain of this name, or start it."""
        from hermes_grid.actions.domains.edit import name_domain
        from hermes_grid.documents.manifest import DomainEdit

        edit = DomainEdit(title or None, added={"keywords": keywords}, rules=[rule] if rule else [])
        return self._run(lambda view: name_domain(view, name, edit, from_inbox))

    def import_text(self, text: str, domain: str | None) -> Outcome:
        from hermes_grid.actions.importing.bring_in import import_text

        return self._run(lambda view: import_text(view, text, domain))

    def to_be_purged(self, words: str) -> list[str]:
        from hermes_grid.actions.cold.purge import to_be_purged

        return self._run(lambda view: to_be_purged(view, words))

    def keep_in_soul(self, rule: str) -> Outcome:
        from hermes_grid.actions.owner_only import keep_in_soul

        return self._run(lambda view: keep_in_soul(view, rule))

    def switch_tidying(self, is_on: bool) -> Outcome:
        from hermes_grid.actions.owner_only import switch_tidying

        return self._run(lambda view: switch_tidying(view, is_on))

    def scheduled_check(self, *, fix: bool) -> Report:
        """As `check`, but it records the run, and makes no fix that rests on a guess."""
        from hermes_grid.health.check import RULES, check, labels_of
        from hermes_grid.health.finding import ADVICE
        from hermes_grid.store.notices import note_findings

        self._tree().require_home()
        self.record_job_run("check")  # first, or a job that is late would report itself
        report = self._run(
            lambda view: check(view, RULES if fix else (), is_unattended=True), forgives_settings=True
        )
        self.record_job_run("check", sum(finding.severity != ADVICE for finding in report.findings))
        note_findings(self._tree(), labels_of(report, self.home))
        return report

    def keep_in_step(self) -> Report:
        """Check, and make only the fixes that follow from an edit: syncing and demoting."""
        from hermes_grid.health.check import check

        rules = ("stale-block", "private-in-hot", "memory-full", "over-limit")
        return self._run(lambda view: check(view, rules, is_unattended=True), forgives_settings=True)

    def record_job_run(self, job: str, findings: int = 0) -> None:
        from hermes_grid.store import jobs

        if not self.dry_run:
            jobs.record_job_run(self.home, job, findings)

    def fingerprint(self) -> str:
        """It changes whenever a file of the tree does."""
        return fingerprint(self._tree())

    def _tree(self, *, forgives_settings: bool = False) -> Tree:
        return Tree(
            layout_of(self.home),
            dry_run=self.dry_run,
            speaker=self.speaker,
            is_for_agent=self.is_for_agent,
            patience=self.patience,
            commands=self.commands,
            forgives_settings=forgives_settings,
            on_progress=self.on_progress,
        )
