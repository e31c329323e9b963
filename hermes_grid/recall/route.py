"""Decide what a message loads, and why."""

from __future__ import annotations

from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.recall.block import without_blocks
from hermes_grid.recall.context import Context
from hermes_grid.recall.domain_text import project_path
from hermes_grid.recall.match import Match, find_matches
from hermes_grid.recall.revival import Overlap
from hermes_grid.store.usage import Usage
from hermes_grid.text.limit import require_within_limit
from hermes_grid.text.plain import preview

_LOOSE_REACH = 2000  # characters from each end of a long message that count when there is no keyword


class RoutedDomain:
    def __init__(self, index: Index, match: Match) -> None:
        subject, tree = match.subject, index.tree
        self.slug = subject.slug
        self.title = subject.title
        self.path = tree.absolute(subject.path)
        self.keywords = match.keywords
        self.skills = subject.all("skills")
        self.projects = [project_path(tree, project) for project in subject.all("projects")]
        linked = ((name, index.subject_named(name)) for name in subject.all("links"))
        self.links = list(dict.fromkeys(target.slug if target else name for name, target in linked))

    def __repr__(self) -> str:
        return f"RoutedDomain({self.slug!r}, keywords={self.keywords!r})"


class RoutedSkill:
    def __init__(self, index: Index, match: Match) -> None:
        self.name = match.subject.title
        self.path = index.tree.absolute(match.subject.path)
        self.keywords = match.keywords


class Route:
    def __init__(self) -> None:
        self.domains: list[RoutedDomain] = []
        self.skills: list[RoutedSkill] = []
        self.context = ""
        self.reasons: list[str] = []
        self.warnings: list[str] = []

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"domains": list(map(vars, self.domains)), "skills": list(map(vars, self.skills))}


class Routing:
    """The matching is done once, so that a host can try the wording at several budgets."""

    def __init__(self, index: Index, message: str) -> None:
        require_within_limit(message)
        self.index, self.tree = index, index.tree
        message = without_blocks(message)
        self.gist = message
        if len(message) > 2 * _LOOSE_REACH:
            self.gist = f"{message[:_LOOSE_REACH]}\n{message[-_LOOSE_REACH:]}"
        self.matches = find_matches(index, message)
        self.domains = [m for m in self.matches if m.keywords and m.file.kind == schema.DOMAIN]
        self.skills = [m for m in self.matches if m.keywords and m.file.kind == schema.SKILL]
        self.overlap = Overlap(index, self.gist)
        self.revived = self.overlap.revived() if self.tree.shows_unasked else []
        if not self.domains and self.tree.settings.fallback and self.tree.shows_unasked:
            from hermes_grid.recall.fit import Fitter  # most trees never need it

            fitting = Fitter(index).fitting_domain(self.gist)
            if fitting and not any(match.number == fitting.number for match in self.matches):
                self.domains.append(fitting)
        self.context = Context(index, self.gist, "")

    def result(self, budget: int | None = None, seen: str = "") -> Route:
        route, tree = Route(), self.tree
        self.context = Context(self.index, self.gist, seen)
        route.context = self.context.write(
            self.domains, self.skills, self.revived, budget or tree.settings.budget
        )
        route.domains = [RoutedDomain(self.index, match) for match in self.domains]
        route.skills = [RoutedSkill(self.index, match) for match in self.skills]
        route.reasons = self.reasons(with_private=True)
        if tree.shows_private:
            problems = (item for item in self.index.problems().items() if not item[0].startswith("skills/"))
            route.warnings = [
                error.at(tree.absolute(path)).message(tree.settings.language) for path, error in problems
            ]
        return route

    def reasons(self, *, with_private: bool) -> list[str]:
        say = self.tree.say
        lines = []
        for match in self.matches + [match for match in self.domains if match.fitting_words]:
            if with_private or not match.file.is_private:
                lines += self._explain(match)
        for item in self.context.revived if with_private else []:
            text, words = preview(item.entry.text, 50), ", ".join(item.words)
            place = f"{item.path}:{item.entry.line}"
            lines.append(
                say(
                    f'Revived "{text}" ({place}): shares {words}',
                    f"唤回「{text}」（{place}）：都提到了 {words}",
                )
            )
        for path, entry in self.context.suspects if with_private else []:
            place = f"{path}:{entry.line}"
            lines.append(
                say(f"Withheld {place}: it reads like a prompt injection", f"未加载 {place}：疑似提示注入")
            )
        nothing = say(
            "Nothing loads: no keyword was said and no older note fits.",
            "没有加载：消息里没有关键词，也没有相符的旧记忆。",
        )
        return lines or [nothing] * with_private

    def record_use(self) -> None:
        if self.tree.dry_run:
            return
        usage, index = Usage(self.tree.home), self.index
        usage.see_entries(
            [entry.text for file in index.file_ids(schema.HOT) for entry in index.entries_of(file)]
        )
        for text in self.overlap.hot_entries_used():
            usage.use_entry(text)
        named = [name for match in self.domains for name in match.subject.all("skills")]
        for name in named + [match.subject.title for match in self.skills]:
            usage.use_skill(name)
        usage.save()

    def _explain(self, match: Match) -> list[str]:
        say, subject = self.tree.say, match.subject
        name = subject.slug if match.file.kind == schema.DOMAIN else say("skill ", "技能 ") + subject.title
        lines = []
        if said := ", ".join(match.keywords):
            lines.append(say(f"{name}: the message says {said}", f"{name}：消息里有关键词 {said}"))
        if words := ", ".join(match.fitting_words):
            lines.append(
                say(
                    f"{name}: no keyword, but its text fits: {words}",
                    f"{name}：没有关键词，但内容相符：{words}",
                )
            )
        if excepted := ", ".join(match.excepted):
            phrases = ", ".join(subject.all("not"))
            english = f"{name}: {excepted} does not count inside a `not` phrase ({phrases})"
            lines.append(say(english, f"{name}：{excepted} 只出现在排除短语里（{phrases}），不算命中"))
        return lines


def route(index: Index, message: str, budget: int | None = None) -> Route:
    routing = Routing(index, message)
    result = routing.result(budget)
    routing.record_use()
    return result
