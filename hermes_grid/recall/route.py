"""The public result of routing a message."""

from __future__ import annotations

from hermes_grid.index.view import View
from hermes_grid.recall.match import Match
from hermes_grid.recall.wording.context import Context
from hermes_grid.recall.wording.reasons import reasons
from hermes_grid.store import places
from hermes_grid.store.projects import project_path


class RoutedDomain:
    def __init__(self, view: View, match: Match) -> None:
        subject, tree = match.subject, view.tree
        self.slug = subject.slug
        self.title = subject.title
        self.path = tree.absolute(subject.path)
        self.keywords = match.keywords
        self.skills = subject.all("skills")
        self.projects = [project_path(tree, project) for project in subject.all("projects")]
        linked = ((name, view.subject_named(name)) for name in subject.all("links"))
        self.links = list(dict.fromkeys(target.slug if target else name for name, target in linked))

    def __repr__(self) -> str:
        return f"RoutedDomain({self.slug!r}, keywords={self.keywords!r})"


class RoutedSkill:
    def __init__(self, view: View, match: Match) -> None:
        self.name = match.subject.title
        self.path = view.tree.absolute(match.subject.path)
        self.keywords = match.keywords


class Route:
    def __init__(self, context: Context) -> None:
        view, tree = context.view, context.tree
        self.domains = [RoutedDomain(view, match) for match in context.selection.domains]
        self.skills = [RoutedSkill(view, match) for match in context.selection.skills]
        self.context = context.text
        self.reasons = [reason.text for reason in reasons(context)]
        self.warnings = [
            tree.say(error.at(tree.absolute(path)).reason)
            for path, error in view.problems().items()
            if not (path.startswith(f"{places.SKILLS}/") or places.is_linked(path))
        ]

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"domains": list(map(vars, self.domains)), "skills": list(map(vars, self.skills))}
