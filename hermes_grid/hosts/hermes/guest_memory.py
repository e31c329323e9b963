"""Hermes' `memory` tool never runs for a guest, since its results list the owner's entries. Ours do."""

from __future__ import annotations

from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.hermes.memory_calls import ADD, REMOVE, Operation, read_call
from hermes_grid.hosted import HostedGrid
from hermes_grid.hosts.tools import Tools, call_tool
from hermes_grid.messages import Voice


def save_for_guest(grid: HostedGrid, arguments: dict[str, Any]) -> str:
    """Gives what to tell the model."""
    call = read_call(arguments)
    if call is None:
        return "Nothing was saved. Save each note with grid_remember."
    told, failed = [], []
    for operation in call.operations:
        try:
            told += _run(grid, operation)["notes"]
        except GridError as error:
            failed.append(Voice("en", grid.commands).say(error.reason))
    lead = "Not an error: a guest's notes are kept with this chat, so do not repeat it."
    if failed:
        lead = f"Of {len(call.operations)}, these were not made: " + "\n".join(failed)
    return "\n".join([lead, *dict.fromkeys(told)])


def _run(grid: HostedGrid, operation: Operation) -> dict[str, Any]:
    if operation.action == REMOVE:
        return Tools(grid).forget(operation.old_text, operation.why)
    marks = operation.stated
    stated = {"kind": marks.kind, "cues": list(marks.cues), "until": marks.until, "private": marks.is_private}
    replaces = "" if operation.action == ADD else operation.old_text
    return call_tool(grid, "remember", {"text": operation.content, "replaces": replaces} | stated)
