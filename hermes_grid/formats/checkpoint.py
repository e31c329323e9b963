"""The two written forms of a checkpoint."""

from __future__ import annotations

import re

from hermes_grid.model import Checkpoint
from hermes_grid.text.dates import split_date
from hermes_grid.text.fold import fold

_OPENING = re.compile(r"\s*(?:#+\s*)?(?:📌\s*|\[pin\]\s*)?[\[【]([^\]】]{8,20})[\]】]", re.IGNORECASE)
_FIELD = re.compile(r"\s*[·•・*-]\s*([^:：]{1,12})[:：](.*)")
_ONE_LINE = re.compile(r"\s*(?:📌\s*|\[pin\]\s*)?(last\s*[:：].*)", re.IGNORECASE)
_NAMES = {
    **dict.fromkeys(("domain", "域"), "label"),
    **dict.fromkeys(("done", "做了啥", "成果"), "done"),
    **dict.fromkeys(("next", "pending", "接续"), "next"),
    **dict.fromkeys(("paths", "path", "路径"), "paths"),
    **dict.fromkeys(("job", "定时任务"), "job"),
    **dict.fromkeys(("worktree", "工作树"), "worktree"),
    **dict.fromkeys(("machine", "电脑"), "machine"),
    "last": "date",
}
_NOTHING = ("", "-", "—", "none", "nothing", "n/a", "无")


def find_checkpoints(text: str) -> list[tuple[Checkpoint, int, int]]:
    """Every checkpoint in the text with its span of lines, whether or not § separates them."""
    lines, found = text.split("\n"), []
    for start, line in enumerate(lines):
        if opening := _OPENING.match(line):
            fields, end = _fields_below(lines, start)
            fields["date"] = opening[1]
        elif one_line := _ONE_LINE.match(line):
            fields, end = _fields_of_line(one_line[1]), start + 1
        else:
            continue
        date = split_date(fields.get("date", ""))[0]
        if date and ("done" in fields or "next" in fields):
            label, done, next_step, paths = (
                fields.get(name, "") for name in ("label", "done", "next", "paths")
            )
            next_step = "" if means_nothing(next_step) else next_step
            where = (fields.get(name, "") for name in ("job", "worktree", "machine"))
            found.append((Checkpoint(date, label, done, next_step, paths, not opening, *where), start, end))
    return found


def means_nothing(next_step: str) -> bool:
    return next_step.lower().rstrip(".。") in _NOTHING


def write_checkpoint(checkpoint: Checkpoint, language: str) -> str:
    c = checkpoint
    if c.is_line:
        done, pending, paths = (value.replace("|", "\\|") for value in (c.done, c.next_step, c.paths))
        return f"last: {c.date} | done: {done} | pending: {pending} | paths: {paths}".rstrip()
    if language == "zh":
        title, names = "会话断点", ("域：", "做了啥：", "接续：", "路径：", "定时任务：", "工作树：", "电脑：")
    else:
        title, names = (
            "Checkpoint",
            ("Domain: ", "Done: ", "Next: ", "Paths: ", "Job: ", "Worktree: ", "Machine: "),
        )
    fields = zip(names, (c.label, c.done, c.next_step, c.paths, c.job, c.worktree, c.machine), strict=True)
    return "\n".join([f"[{c.date}] {title}", *(f"· {name}{value}" for name, value in fields if value)])


def relabelled(text: str, names: set[str], label: str) -> str:
    """The text with any of these names replaced where a checkpoint gives its domain."""
    lines = text.split("\n")
    field = re.compile(
        rf"((?:(?:Domain|域)\s*[:：]|\| paths:(?:.*,)?)\s*)(?:{'|'.join(map(re.escape, names))})(?=\s*(?:,|$))"
    )
    for _, start, end in find_checkpoints("\n".join(line.removeprefix("- ") for line in lines)):
        lines[start:end] = [field.sub(lambda found: found[1] + label, line) for line in lines[start:end]]
    return "\n".join(lines)


def _fields_below(lines: list[str], start: int) -> tuple[dict[str, str], int]:
    fields: dict[str, str] = {}
    end = start + 1
    for number in range(start + 1, min(start + 40, len(lines))):
        if field := _FIELD.match(lines[number]):
            name = _NAMES.get(fold(field[1]).strip(" *"), "")
            if name in fields or not (name or lines[number].lstrip().startswith("·")):
                break
            fields[name or field[1]] = field[2].strip()
            end = number + 1
        elif lines[number].strip():
            break
    return fields, end


def _fields_of_line(line: str) -> dict[str, str]:
    pairs = (re.split("[:：]", part, maxsplit=1) for part in re.split(r"(?<!\\)\|", line))
    named = ((_NAMES.get(pair[0].strip().lower()), pair[1]) for pair in pairs if len(pair) == 2)
    return {name: value.strip().replace("\\|", "|") for name, value in named if name}


def checkpoint_in(text: str) -> Checkpoint | None:
    """The checkpoint that the text is, if it is nothing else."""
    found = find_checkpoints(text)
    return found[0][0] if found and found[0][1:] == (0, text.count("\n") + 1) else None
