"""MEMORY.md and USER.md: entries joined by a line that holds only §, and our pointer to what has left."""

from __future__ import annotations

import re

from hermes_grid import places
from hermes_grid.formats.checkpoint import find_checkpoints
from hermes_grid.guess.lines import is_wrapped
from hermes_grid.model import PINS, Entry, without_pin
from hermes_grid.text import markdown
from hermes_grid.text.amended import is_later_line
from hermes_grid.text.diff import cut_lines
from hermes_grid.text.markdown import SEPARATOR, numbered_entries
from hermes_grid.text.plain import clip, inert

_LONG_ENTRY = 700
_FILE_TITLE = re.compile(r"(?:memory|user)(?:\.md)?|记忆", re.IGNORECASE)  # says nothing about the notes below

_LINE = re.compile(r"(?:Older notes(?: on .*)?|较早的记忆(?:：.*)?) → (knowledge/.+\.md)")
_TITLE_LENGTH = 30


def read_entries(text: str) -> list[Entry]:
    """Each entry with its lines, repeats included."""
    return [whole_entry(entry, start) for start, entry in numbered_entries(text)]


def size_of(entries: list[str]) -> int:
    """Characters, counted as Hermes counts them."""
    return len(SEPARATOR.join(dict.fromkeys(entries)))


def as_entry(text: str) -> str:
    """Indent a lone § so that the text stays one entry."""
    return re.sub(r"(?<=\n)§$", " §", text.strip(), flags=re.MULTILINE)


def is_pinned(text: str) -> bool:
    return text[:5].lower().startswith(PINS)


def blocks_of(entry: str) -> list[Entry]:
    """The separate notes inside one entry, each with the headings above it. Headings are not notes."""
    original, lines = entry.split("\n"), entry.split("\n")
    if any(is_later_line(line) for line in lines if not line[:1].isspace()):  # it corrects all above it
        return [whole_entry(entry)]
    blocks = []
    for _, start, end in find_checkpoints(entry):
        blocks.append(Entry("\n".join(lines[start:end]).strip(), start=start, end=end))
        lines[start:end] = ["***"] * (end - start)  # so that no other block runs through it
    above: dict[int, str] = {}  # by level
    for block in markdown.read_blocks(lines):
        spans = []
        if block.kind == markdown.HEADING:
            above = {level: name for level, name in above.items() if level < block.level}
            is_title = block.level == 1 and block.start == 0 and _FILE_TITLE.fullmatch(block.text)
            above[block.level] = "" if is_title else block.text
        elif block.kind == markdown.CODE:  # a checkpoint inside it is only an example
            blocks = [other for other in blocks if not block.start <= other.start < block.end]
            spans = [("\n".join(original[block.start : block.end]).strip(), block.start, block.end)]
        elif block.kind == markdown.PARAGRAPH:
            spans = _statements(lines, block)
        elif block.text and block.kind in (markdown.ITEM, markdown.ROW):
            is_plain_bullet = block.kind == markdown.ITEM and not lines[block.start].lstrip()[0].isdigit()
            text = block.text if is_plain_bullet else "\n".join(lines[block.start : block.end]).strip()
            spans = [(text, block.start, block.end)]
        headings = tuple(filter(None, above.values()))
        blocks += [
            Entry(text, headings=headings + block.labels, start=start, end=end) for text, start, end in spans
        ]
    return sorted(blocks, key=lambda block: block.start)


def parts_of(entry: str, *, is_alone: bool) -> list[Entry]:
    """The entry's blocks if it is really a document with no § in it, or else the entry whole."""
    whole = [whole_entry(entry)]
    blocks = blocks_of(entry) if "\n" in entry and not is_pinned(entry) else whole
    if len(blocks) < 2:
        return whole
    is_labelled_list = entry.partition("\n")[0].rstrip().endswith((":", "："))
    has_headings = "\n#" in f"\n{entry}" and any(block.topic for block in blocks)
    has_structure = has_headings or bool(find_checkpoints(entry)) or "\n§ " in entry
    is_document = (
        has_structure or len(entry) > _LONG_ENTRY or (is_alone and len(blocks) > 2 and not is_labelled_list)
    )
    return blocks if is_document else whole


def separated(entry: str, *, is_alone: bool) -> list[str]:
    """One entry for each note. A heading leads each note under it, and stands alone if it has none."""
    parts = blocks_of(entry) if is_alone and "\n" in entry else parts_of(entry, is_alone=False)
    if len(parts) < 2:
        return [entry]
    lines, topics = entry.split("\n"), {name for part in parts for name in part.headings}
    covered = {number for part in parts for number in range(part.start, part.end)}
    pieces = {part.start: under_topic(part) for part in parts}
    for number, line in enumerate(lines):
        is_used_heading = not topics.isdisjoint((line.strip("# \t\u00a0"), markdown.heading_text(line)))
        if number not in covered and not is_used_heading and any(map(str.isalnum, line)):
            pieces[number] = line
    return [as_entry(pieces[number].removeprefix("§ ")) for number in sorted(pieces)]


def whole_entry(text: str, start: int = 0) -> Entry:
    return Entry(text, start=start, end=start + text.count("\n") + 1)


def under_topic(part: Entry) -> str:
    """As one entry of a hot file, which has no place for headings."""
    pin = f"{PINS[0]} " if is_pinned(part.text) else ""
    return f"{pin}{part.topic}: {without_pin(part.text)}" if part.topic else part.text


def keys_of(entry: Entry) -> tuple[str, ...]:
    """A long entry may be read and demoted in parts, and its earlier versions must still find it."""
    parts = [] if entry.headings else parts_of(entry.text, is_alone=True)
    return tuple(dict.fromkeys(each.key for each in [entry, *parts]))


def without_blocks(entry: str, blocks: list[Entry]) -> str:
    return as_entry(cut_lines(entry, [(block.start, block.end) for block in blocks]))


def _statements(lines: list[str], paragraph: markdown.Block) -> list[tuple[str, int, int]]:
    """People write one note a line."""
    starts = [paragraph.start]
    for number in range(paragraph.start + 1, paragraph.end):
        if not is_wrapped(lines[number - 1], lines[number]):
            starts.append(number)
    spans = zip(starts, [*starts[1:], paragraph.end], strict=True)
    return [("\n".join(lines[start:end]).strip(), start, end) for start, end in spans]


def pointer_line(path: str, subjects: list[str], language: str) -> str:
    names = [clip(inert(subject), _TITLE_LENGTH) for subject in subjects]
    if language == "zh":
        return f"较早的记忆：{'、'.join(names)} → {path}" if names else f"较早的记忆 → {path}"
    return f"Older notes on {', '.join(names)} → {path}" if names else f"Older notes → {path}"


def pointer_subjects(line: str) -> list[str]:
    found = re.fullmatch(r"(?:Older notes on |较早的记忆：)(.*) → .*", line)
    return re.split(", |、", found[1]) if found else []


def pointer_target(line: str) -> str:
    """The file that one of our pointer lines leads to, or nothing for any other line."""
    found = _LINE.fullmatch(line) if len(line) < 400 else None
    if not found or ".." in found[1]:
        return ""
    subjects = pointer_subjects(line)
    is_wordy = found[1] == places.INBOX and any(subject.count(" ") > 2 for subject in subjects)
    return "" if is_wordy or any(len(subject) > _TITLE_LENGTH for subject in subjects) else found[1]


def is_pointer(entry: str) -> bool:
    """By its form alone."""
    return all(map(pointer_target, entry.split("\n")))
