"""Everything that a message calls for, before any budget is applied."""

from __future__ import annotations

from hermes_grid import recall
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.recall.choosing import ChosenNotes, hot_entries_used, latest_progress
from hermes_grid.recall.overlap import best_first, overlap_with_notes
from hermes_grid.recall.query import Match, Query, find_matches
from hermes_grid.recall.sent import without_blocks
from hermes_grid.store.repository import short_name
from hermes_grid.store.settings import OFF
from hermes_grid.store.usage import Usage
from hermes_grid.text.plain import require_within_limit
from hermes_grid.text.terms import distinctive_terms, is_distinctive


class Selection:
    def __init__(self, view: View, message: str, previous: str, *, lacks_memory: bool = False) -> None:
        require_within_limit(message)
        self.view = view
        view.refresh_for_turn()
        query = Query(without_blocks(message))
        self.overlap = overlap_with_notes(view, query)
        self.matches = best_first(
            [m for m in find_matches(view, query) if not self._is_namesake(m)], self.overlap
        )
        if view.tree.settings.fallback and not self._named(kinds.DOMAIN):
            fitting = recall.domain_fit.DomainFit(view).best(query)
            if fitting and not any(match.file is fitting.file for match in self.matches):
                self.matches.append(fitting)
        self.domains = self._named(kinds.DOMAIN)
        self.skills = self._named(kinds.SKILL)
        self.progress = latest_progress(view, query)
        earlier = Query(without_blocks(previous)) if previous and query.is_follow_up else None
        named = [match.file for match in self.domains]
        self.notes = ChosenNotes(view, query, self.overlap, earlier, named, lacks_memory=lacks_memory)
        keywords = distinctive_terms(" ".join(word for match in self.domains for word in match.keywords))
        self._other_terms = set(filter(is_distinctive, query.terms)) - keywords
        self.is_only_keywords = not self._other_terms
        has_versions = view.tree.settings.revival != OFF and view.has_earlier_versions()
        self.version = recall.versions.version_asked_for(view, query, self.overlap) if has_versions else None

    def is_answered_in(self, match: Match) -> bool:
        """Whether a note of the domain shares more with the message than its keywords."""
        notes = (note for note in self.notes.fitting if note.path == match.file.path)
        return any(self._other_terms & distinctive_terms(" ".join(note.words)) for note in notes)

    def record_use(self) -> None:
        """So that what is being talked about is demoted last."""
        view, usage = self.view, Usage(self.view.tree.home)
        usage.see_entries([entry.text for _, entry in view.all_entries(kinds.HOT)])
        for entry in hot_entries_used(view, self.overlap):
            usage.use_entry(entry.text)
        named = [name for match in self.domains for name in match.subject.all("skills")]
        for name in named + [match.subject.title for match in self.skills]:
            usage.use_skill(name)
        usage.save()

    def _is_namesake(self, match: Match) -> bool:
        """Another repository that is called what this one is."""
        own = set(map(short_name, self.view.caller.repositories))
        return not (own.isdisjoint(map(short_name, match.file.repositories)) or self.view.is_here(match.file))

    def _named(self, kind: str) -> list[Match]:
        return [m for m in self.matches if (m.keywords or m.fitting_words) and m.file.kind == kind]
