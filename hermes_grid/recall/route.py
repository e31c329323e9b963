"""The public result of routing a message."""

from __future__ import annotations

from hermes_grid import places, recall
from hermes_grid.index.cache import part_of_a_turn
from hermes_grid.index.view import View
from hermes_grid.recall.context import Context
from hermes_grid.recall.query import Match
from hermes_grid.recall.turn import Conversation, take_turn
from hermes_grid.store.tree import project_path
from hermes_grid.text.chinese import NO_DICTIONARY


class RoutedDomain:
    slug: str
    title: str
    path: str
    keywords: list[str]  # that matched
    skills: list[str]
    projects: list[str]
    links: list[str]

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
    name: str
    path: str
    keywords: list[str]

    def __init__(self, view: View, match: Match) -> None:
        self.name = match.subject.title
        self.path = view.tree.absolute(match.subject.path)
        self.keywords = match.keywords


class Route:
    domains: list[RoutedDomain]
    skills: list[RoutedSkill]
    context: str
    reasons: list[str]
    warnings: list[str]

    def __init__(self, context: Context, *, explains: bool = True) -> None:
        view, tree = context.view, context.tree
        self.domains = [RoutedDomain(view, match) for match in context.selection.domains]
        self.skills = [RoutedSkill(view, match) for match in context.selection.skills]
        self.context = context.text
        self.reasons = [reason.text for reason in recall.reasons.reasons(context)] if explains else []
        self.warnings = [
            tree.say(error.at(tree.absolute(path)).reason)
            for path, error in view.problems().items()
            if not (path.startswith(f"{places.SKILLS}/") or places.is_linked(path))
        ]
        if view.lacks_dictionary:
            self.warnings.append(tree.say(NO_DICTIONARY))

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"domains": list(map(vars, self.domains)), "skills": list(map(vars, self.skills))}


@part_of_a_turn
def route(
    view: View,
    message: str,
    previous: str = "",
    budget: int | None = None,
    *,
    is_trial: bool = False,
    explains: bool = True,
) -> Route:
    with view.reading():
        turn = take_turn(view, message, Conversation(previous=previous), budget, is_trial=is_trial)
        return Route(turn.context, explains=explains)
