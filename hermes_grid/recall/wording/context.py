"""Share the budget between matched domains, skills and revived entries, and word the result."""

from __future__ import annotations

from itertools import groupby

from hermes_grid.documents.records import Entry
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.recall.match import Match
from hermes_grid.recall.rank.notes import Revived
from hermes_grid.recall.selection import Selection
from hermes_grid.recall.wording.budget import fair_shares
from hermes_grid.recall.wording.domain_text import DomainText, excerpt
from hermes_grid.recall.wording.sent import Sent
from hermes_grid.text import envelope
from hermes_grid.text.plain import bullet, clip

REVIVAL_BUDGET = 2000
_FRAME = len(envelope.wrap(" "))
_MOST_LOADED = 40  # more domains than this can only be named


class Context:
    """The text for one message, and what went into it."""

    def __init__(self, selection: Selection, sent: Sent, budget: int) -> None:
        self.view = selection.view
        self.tree = selection.view.tree
        self.selection = selection
        self.sent = sent
        self.entries: list[Entry] = []  # all that the agent now has
        self.revived: list[Revived] = []
        self.suspects: list[tuple[str, Entry]] = []
        self.text = self._write(budget)

    def _write(self, budget: int) -> str:
        tree, revived = self.tree, self.selection.revived
        lead = tree.say(
            "From the user's memory files, for this message:", "用户记忆文件里与这条消息有关的内容："
        )
        if self.view.is_partial:
            lead = tree.say(
                "The memory index is still being built, so this is partial:", "记忆索引还在建立，以下内容不全："
            )
        room = budget - _FRAME - len(lead)
        hints = [line for line in map(self._skill_line, self.selection.skills) if not self.sent.has_lines(line)]
        hints = [clip("\n".join(hints), room // 4)] if hints and room > 0 else []
        room -= sum(len(hint) + 1 for hint in hints)
        loaded = {match.file.path for match in self.selection.domains}
        needed = sum(len(item.entry.text) + len(tree.home) + 60 for item in revived if item.path not in loaded)
        parts = self._domains(self.selection.domains, room, min(needed, room // 4)) + hints
        room = budget - _FRAME - len(lead) - sum(len(part) + 1 for part in parts)
        parts += self._revived(revived, min(room, REVIVAL_BUDGET - _FRAME - len(lead)))
        return envelope.wrap("\n".join([lead, *parts])) if parts or self.view.is_partial else ""

    def _skill_line(self, match: Match) -> str:
        name, path, words = match.subject.title, self.tree.absolute(match.file.path), ", ".join(match.keywords)
        return self.tree.say(
            f"Skill {name} · {path} · matched: {words}", f"技能 {name} · {path} · 命中: {words}"
        )

    def _domains(self, matches: list[Match], room: int, reserved: int) -> list[str]:
        if not matches:
            return []
        checkpoints = open_checkpoints(self.view)
        texts = [
            DomainText(self.view, m, checkpoints, self.selection.overlap, self.sent)
            for m in matches[:_MOST_LOADED]
        ]
        self.suspects = [(text.match.file.path, entry) for text in texts for entry in text.suspects]
        spare = room - sum(len(text.heading) + 1 for text in texts)
        if spare < 0 or len(matches) > _MOST_LOADED:
            return self._names_only(matches, texts, room)
        spare = max(spare - reserved, 0)
        parts = []
        for _, equals in groupby(texts, key=lambda text: text.match.subject.priority):
            tier = list(equals)
            shares = fair_shares([text.whole_size for text in tier], spare)
            spare -= sum(shares)
            parts += [text.render(share) for text, share in zip(tier, shares, strict=True)]
        self.entries += [entry for text in texts for entry in text.shown]
        return list(filter(None, parts))

    def _names_only(self, matches: list[Match], texts: list[DomainText], room: int) -> list[str]:
        names = "\n".join(text.name for text in texts)
        if len(names) >= room or len(matches) > len(texts):
            folder = self.tree.absolute("knowledge/domains")
            listed = ", ".join(match.subject.slug for match in matches)
            names = self.tree.say(
                f"{len(matches)} domains in {folder}: ", f"{folder} 里的 {len(matches)} 个域："
            )
            names = clip(names + listed, room - 1) if len(names + listed) < room else clip(listed, room - 1)
        return [] if room < 2 or self.sent.has_lines(names) else [names]

    def _revived(self, candidates: list[Revived], room: int) -> list[str]:
        loaded = {entry.text for entry in self.entries}
        groups: dict[str, list[str]] = {}
        for item in candidates:
            if item.entry.text in loaded:
                continue
            path = self.tree.absolute(item.path)
            heading = self.tree.say(f"## Older notes · {path}", f"## 较早的记忆 · {path}")
            topic = item.entry.topic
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
            if not self.sent.has_lines(bullet(entry.text)):
                lines.append(bullet(entry.text) + suffix)
        return ["\n".join([heading, *lines]) for heading, lines in groups.items() if lines]
