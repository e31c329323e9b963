"""Cut the blocks below one heading into notes. Each takes along what governs it, or stays larger."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from textwrap import dedent

from hermes_grid.formats.pasted import LEADING_DATE, is_numbered, with_one_marker
from hermes_grid.guess.lines import is_mere_name
from hermes_grid.model import Entry
from hermes_grid.text.blocks import CODE, ITEM, PARAGRAPH, ROW, Block, blocks_of
from hermes_grid.text.markdown import heading_text

LINE = "line"  # of a plain list, which markdown takes for one paragraph
_LONGEST_NOTE = 1000  # past this, a list is divided and each part repeats its introduction
_LONGEST_LABEL, _LONGEST_REPEATED = 60, 200
_MOST_WRAPPED = 6  # lines of one sentence, or of a paragraph in markdown that is surely no list
_DEEPEST = 6
_ENDS_SENTENCE = re.compile(r"(?:[.!?。！？][\"'”’)）*_]*|-->)$")
_ENDS_IN_COLON = re.compile(r"[:：][*_]*$")
_FIELD = re.compile(r"(?:- )?\*\*[^*\n]+(?:[:：]\*\*|\*\*[:：])")
_EXPLAINS = re.compile(r"\**(?:Why|How to apply|原因|如何应用)\**[:：]")  # as Claude Code follows a lesson


class Splitter:
    def __init__(self, typed: list[str], *, is_markdown: bool, depth: int = 0) -> None:
        self.typed, self.lines = typed, with_one_marker(typed)
        self._is_markdown, self._depth = is_markdown, depth

    def notes(self, blocks: list[Block], *, is_headed: bool) -> list[Entry]:
        """Their headings are only the labels among these blocks."""
        blocks = [part for block in blocks for part in self._statements(block)]
        notes: list[Entry] = []
        at, last_were = 0, 0
        while at < len(blocks):
            first = at
            while self._governs_next(blocks, at):
                at += 1
            lead, body = blocks[first:at], self._run_from(blocks, at, is_governed=at > first)
            at += len(body)
            new = list(self._divided(lead, body, is_headed))
            if last_were == 1 and len(new) == 1 and self._belongs_above(blocks[first], notes[-1], new[0]):
                notes[-1] = notes[-1]._replace(text=f"{notes[-1].text}\n{new[0].text}", end=new[0].end)
            else:
                notes += new
                last_were = len(new)
        return notes

    def _statements(self, block: Block) -> list[Block]:
        """Outside markdown, people write a fact on each line. A line that may be wrapped is not cut."""
        lines = self.lines[block.start : block.end]
        if block.kind != PARAGRAPH or lines[0].startswith(">"):
            return [block]
        if self._is_markdown and len(lines) <= _MOST_WRAPPED and not all(map(LEADING_DATE.match, lines)):
            return [block]
        starts = [0, *(number for number in range(1, len(lines)) if not _runs_on(lines, number))]
        spans = [(block.start + a, block.start + b) for a, b in pairwise([*starts, len(lines)])]
        is_wrapped = len(spans) * 3 <= len(lines) * 2 and not any(map(_ENDS_IN_COLON.search, lines))
        is_prose = is_wrapped and (self._is_markdown or len(lines) <= _MOST_WRAPPED)
        return [block] if is_prose or len(spans) == 1 else [Block(LINE, *span) for span in spans]

    def _introduces(self, block: Block) -> bool:
        last = self.lines[block.end - 1]
        return block.kind not in (CODE, ROW) and bool(_ENDS_IN_COLON.search(last)) and not last[0].isspace()

    def _governs_next(self, blocks: list[Block], at: int) -> bool:
        if at + 1 == len(blocks):
            return False
        block, following = blocks[at], blocks[at + 1]
        if _FIELD.fullmatch(self.lines[block.start]) and _FIELD.match(self.lines[following.start]):
            return block.kind != following.kind  # else it is a field of a form that nobody filled in
        is_prose = block.kind in (PARAGRAPH, LINE)
        return self._introduces(block) or (is_prose and following.kind in (ITEM, ROW, CODE))

    def _run_from(self, blocks: list[Block], at: int, *, is_governed: bool) -> list[Block]:
        """A list, a table or the paragraphs after a colon, as far as the next introduction. Else one block."""
        first, end = blocks[at], at + 1
        is_list = first.kind in (ITEM, ROW) or (first.kind in (LINE, PARAGRAPH) and is_governed)
        while (
            is_list and end < len(blocks) and (blocks[end].kind, blocks[end].head) == (first.kind, first.head)
        ):
            is_parted = first.kind == LINE and blocks[end].start > blocks[end - 1].end
            if is_parted or (self._introduces(blocks[end]) and self._governs_next(blocks, end)):
                break
            end += 1
        return blocks[at:end]

    def _belongs_above(self, block: Block, above: Entry, note: Entry) -> bool:
        is_dependent = block.kind == CODE or _EXPLAINS.match(note.text)
        return bool(is_dependent) and not (note.headings or above.text.startswith("|"))

    def _divided(self, lead: list[Block], body: list[Block], is_headed: bool) -> Iterator[Entry]:
        intro = self._as_typed(lead[0].start, lead[-1].end) if lead else ""
        intro = self._text_of(lead[0]) if len(lead) == 1 else intro
        is_dated = any(LEADING_DATE.match(self._text_of(block)) for block in body)
        is_long = len(intro) + len(self._as_typed(body[0].start, body[-1].end)) > _LONGEST_NOTE
        are_steps = bool(lead or is_headed) and not is_dated and is_numbered(self.typed[body[0].start])
        gaps = {after.start > before.end for before, after in pairwise(body)}
        is_label = self._is_label(lead, intro) and len(gaps) < 2
        may_repeat = (is_long or is_dated) and "\n" not in intro and len(intro) <= _LONGEST_REPEATED
        is_list = body[0].kind in (ITEM, ROW, LINE)
        if is_list and not are_steps and (not lead or is_label or may_repeat):
            for block in body:
                yield from self._parts_of(block, (heading_text(intro),) if lead else ())
            return
        for part in self._in_portions(body, _LONGEST_NOTE - min(len(intro), _LONGEST_NOTE // 2)):
            head = (self.lines[number] for number in part[0].head)
            text = "\n".join(filter(None, [intro, *head, self._as_typed(part[0].start, part[-1].end)]))
            yield Entry(text, start=(lead if lead and part[0] == body[0] else part)[0].start, end=part[-1].end)

    def _is_label(self, lead: list[Block], intro: str) -> bool:
        is_short = len(lead) == 1 and "\n" not in intro and len(intro) <= _LONGEST_LABEL
        return is_short and (self._introduces(lead[0]) or is_mere_name(intro))

    def _in_portions(self, body: list[Block], room: int) -> Iterator[list[Block]]:
        numbers, number, size = {}, 0, 0
        for block in body:
            own = len(self._text_of(block))
            number, size = (number + 1, own) if size and size + own > room else (number, size + own)
            numbers[block] = number
        return (list(part) for _, part in groupby(body, numbers.get))

    def _parts_of(self, block: Block, labels: tuple[str, ...]) -> Iterator[Entry]:
        """An item is divided only if it is long, or merely names the list inside it."""
        text = self._text_of(block)
        if block.kind == ROW:
            labels = (*labels, heading_text(f"|{self.lines[block.head[0]].strip('| ')}").strip("| "))
            text = text if text.startswith("|") else f"| {text}"
        first, _, rest = text.partition("\n")
        is_named_list = len(first) <= _LONGEST_LABEL and _ENDS_IN_COLON.search(first)
        if (
            block.kind == ITEM
            and rest
            and self._depth < _DEEPEST
            and (is_named_list or len(text) > _LONGEST_NOTE)
        ):
            inner = Splitter(text.split("\n"), is_markdown=True, depth=self._depth + 1)
            blocks = list(blocks_of(inner.lines))
            if blocks[0].kind == PARAGRAPH and {each.kind for each in blocks[1:]} == {ITEM}:
                for note in inner.notes(blocks, is_headed=False):
                    start, end = block.start + note.start, block.start + note.end
                    yield note._replace(headings=labels + note.headings, start=start, end=end)
                return
        yield Entry(text, headings=labels, start=block.start, end=block.end)

    def _text_of(self, block: Block) -> str:
        first, *rest = self.lines[block.start : block.end]
        if block.kind != ITEM:
            return "\n".join([first, *rest]).strip()
        return "\n".join([first.strip()[1:], *dedent("\n".join(rest)).split("\n")]).strip()

    def _as_typed(self, start: int, end: int) -> str:
        return dedent("\n".join(line.rstrip() for line in self.typed[start:end])).strip()


def _runs_on(lines: list[str], number: int) -> bool:
    """Whether this line may be the rest of the one above."""
    above, line = lines[number - 1], lines[number].lstrip()
    if _ENDS_SENTENCE.search(above) or _ENDS_IN_COLON.search(above) or LEADING_DATE.match(line):
        return False
    follows_capital = line[:1].islower() and above[:1].isupper()
    is_unfinished = any(map(_ENDS_SENTENCE.search, lines[number : number + _MOST_WRAPPED]))
    is_label = _ENDS_IN_COLON.search(line) and line[:1].isupper()
    return above.endswith((",", "，", "、")) or follows_capital or (is_unfinished and not is_label)
