"""Share the budget between matched domains, skills and revived entries, and word the result."""

from __future__ import annotations

from itertools import groupby

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.index.queries import Index
from hermes_grid.recall import block
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.recall.domain_text import DomainText, excerpt
from hermes_grid.recall.match import Match
from hermes_grid.recall.revival import Revived
from hermes_grid.text.plain import bullet, clip

REVIVAL_BUDGET = 2000
_FRAME = len(block.wrap(" "))
_MOST_LOADED = 40  # more domains than this can only be named


class Context:
    def __init__(self, index: Index, message: str, seen: str) -> None:
        """`seen` is the text of our blocks that are still in the conversation."""
        self.index = index
        self.tree = index.tree
        self.message = message
        self.seen = seen
        self.entries: list[Entry] = []  # all that the agent now has
        self.revived: list[Revived] = []
        self.suspects: list[tuple[str, Entry]] = []

    def write(self, domains: list[Match], skills: list[Match], revived: list[Revived], budget: int) -> str:
        tree = self.tree
        lead = tree.say(
            "From the user's memory files, for this message:", "用户记忆文件里与这条消息有关的内容："
        )
        if self.index.unchecked:
            lead = tree.say(
                "The memory index is still being built, so this is partial:", "记忆索引还在建立，以下内容不全："
            )
        room = budget - _FRAME - len(lead)
        hints = [line for line in map(self._skill_line, skills) if line not in self.seen]
        hints = [clip("\n".join(hints), room // 4)] if hints and room > 0 else []
        room -= sum(len(hint) + 1 for hint in hints)
        reserved = min(sum(len(item.entry.text) + len(tree.home) + 60 for item in revived), room // 4)
        parts = self._domains(domains, room, reserved) + hints
        room = budget - _FRAME - len(lead) - sum(len(part) + 1 for part in parts)
        parts += self._revived(revived, min(room, REVIVAL_BUDGET - _FRAME - len(lead)))
        return block.wrap("\n".join([lead, *parts])) if parts or self.index.unchecked else ""

    def _skill_line(self, match: Match) -> str:
        name, path, words = match.subject.title, self.tree.absolute(match.file.path), ", ".join(match.keywords)
        return self.tree.say(
            f"Skill {name} · {path} · matched: {words}", f"技能 {name} · {path} · 命中: {words}"
        )

    def _domains(self, matches: list[Match], room: int, reserved: int) -> list[str]:
        if not matches:
            return []
        checkpoints = open_checkpoints(self.index)
        texts = [
            DomainText(self.index, m, checkpoints, self.message, self.seen) for m in matches[:_MOST_LOADED]
        ]
        self.suspects = [(text.match.file.path, entry) for text in texts for entry in text.suspects]
        spare = room - sum(len(text.heading) + 1 for text in texts)
        if spare < 0 or len(matches) > _MOST_LOADED:
            return self._names_only(matches, texts, room)
        spare = max(spare - reserved, 0)
        rooms = {}
        for _, tier in groupby(texts, key=lambda text: text.match.subject.priority):
            # Equals share equally, and what a small one does not need goes to the larger ones.
            waiting = sorted(((text.whole_size, text) for text in tier), key=lambda pair: pair[0])
            for served, (size, text) in enumerate(waiting):
                rooms[text] = min(size, spare // (len(waiting) - served))
                spare -= rooms[text]
        parts = [text.render(rooms[text]) for text in texts]
        self.entries += [entry for text in texts for entry in text.shown]
        return [part for part in parts if part and not self._was_named(part)]

    def _names_only(self, matches: list[Match], texts: list[DomainText], room: int) -> list[str]:
        names = "\n".join(text.name for text in texts)
        if len(names) >= room or len(matches) > len(texts):
            folder = self.tree.absolute("knowledge/domains")
            listed = ", ".join(match.subject.slug for match in matches)
            names = self.tree.say(
                f"{len(matches)} domains in {folder}: ", f"{folder} 里的 {len(matches)} 个域："
            )
            names = clip(names + listed, room - 1) if len(names + listed) < room else clip(listed, room - 1)
        return [] if room < 2 or self._was_named(names) else [names]

    def _was_named(self, part: str) -> bool:
        return " · rev " not in part and f"\n{part}\n" in self.seen

    def _revived(self, candidates: list[Revived], room: int) -> list[str]:
        loaded = {entry.text for entry in self.entries}
        groups: dict[str, list[str]] = {}
        for item in candidates:
            if item.entry.text in loaded:
                continue
            path = self.tree.absolute(item.path)
            heading = self.tree.say(f"## Older notes · {path}", f"## 较早的记忆 · {path}")
            topic = item.entry.topic.removeprefix(records.FROM_USER).strip(" ·")
            suffix = f"\n  ({clip(topic, 60)})" if topic else ""
            overhead = 1 + len(suffix) + (0 if heading in groups else len(heading) + 1)
            entry = item.entry
            if len(bullet(entry.text)) + overhead > room:
                if self.revived or room - overhead < 100:
                    continue
                entry = excerpt(entry, room - overhead)
            # An entry that the agent already has still takes its room, or each turn would bring weaker ones.
            room -= len(bullet(entry.text)) + overhead
            loaded.add(item.entry.text)
            self.revived.append(item)
            self.entries.append(entry)
            lines = groups.setdefault(heading, [])
            if f"\n{block.defuse(bullet(entry.text))}\n" not in self.seen:
                lines.append(bullet(entry.text) + suffix)
        return ["\n".join([heading, *lines]) for heading, lines in groups.items() if lines]
