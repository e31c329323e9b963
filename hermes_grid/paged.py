"""The API as the page needs it. It is not public."""

from __future__ import annotations

from typing import Any

from hermes_grid.actions import note_edits
from hermes_grid.actions.by_id import Seen as Seen
from hermes_grid.health.check import check
from hermes_grid.hosted import HostedGrid
from hermes_grid.messages import verbatim
from hermes_grid.outcome import Outcome
from hermes_grid.overview.page import parts
from hermes_grid.overview.page.parts import masked_json as masked_json
from hermes_grid.store import history


class PagedGrid(HostedGrid):
    def part(self, name: str, asked: dict[str, str]) -> dict[str, Any]:
        version = {"version": self.version()} if name == "summary" else {}  # first, so that no edit is missed
        return self._run(lambda view: parts.served_part(view, name, asked), forgives_settings=True) | version

    def saved_parts(self, *, with_private: bool) -> dict[str, Any]:
        return self._run(lambda view: parts.saved_parts(view, with_private), forgives_settings=True)

    def version(self) -> str:
        """It changes whenever the page should be drawn again."""
        return f"{self.fingerprint()} {history.record_ids(self.home)[:1]}"

    def correct_note(self, seen: Seen, text: str) -> Outcome:
        return self._run(lambda view: note_edits.correct(view, seen, text))

    def forget_note(self, seen: Seen) -> Outcome:
        return self._run(lambda view: note_edits.forget(view, seen))

    def move_note(self, seen: Seen, domain: str) -> Outcome:
        return self._run(lambda view: note_edits.move(view, seen, domain))

    def pin_note(self, seen: Seen, is_pinned: bool) -> Outcome:
        return self._run(lambda view: note_edits.pin(view, seen, is_pinned))

    def mark_note(self, seen: Seen, cues: list[str], until: str, kind: str, is_private: bool) -> Outcome:
        return self._run(lambda view: note_edits.mark(view, seen, cues, until, kind, is_private))

    def add_cue(self, seen: Seen, cue: str) -> Outcome:
        return self._run(lambda view: note_edits.add_cue(view, seen, cue))

    def fix(self, rule: str, path: str) -> Outcome:
        """Mend every finding of one rule."""
        if rule == "no-separators":
            return self.memory_split(user=path == self.tree().layout.user_file)
        before = history.record_ids(self.home)[:1]
        fixed = self._run(lambda view: check(view, [rule]), forgives_settings=True).fixed
        latest = history.record_ids(self.home)[:1]
        return Outcome(
            list(map(verbatim, fixed)),
            self.tree().voice,
            [],
            latest[0] if latest != before else None,
            self.dry_run,
        )
