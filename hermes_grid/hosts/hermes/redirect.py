"""MEMORY.md opens every conversation, so we make the `memory` tool's writes that belong to a place."""

from __future__ import annotations

from typing import Any

from hermes_grid.edits.arrivals import caller_of
from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.hosts.hermes.memory_calls import ADD, REMOVE, Operation, read_call
from hermes_grid.hosts.tools import Tools, call_tool, for_model


def save_with_place(grid: Grid, arguments: dict[str, Any]) -> str:
    """Gives what to tell the model, or nothing if the call is Hermes' to make."""
    caller, call = grid.run(caller_of), read_call(arguments)
    if caller.is_guest:
        lead = "Not an error: a guest's notes are kept with this chat, so do not repeat it."
    elif caller.repositories and call and not (call.is_user or arguments.get("everywhere") is True):
        lead = "Not an error: hermes-grid has made this change for you, so do not repeat it."
    else:
        return ""
    if call is None:
        return "Nothing was saved. Save each note with grid_remember."
    told, failed = [], []
    for operation in call.operations:
        try:
            told += _run(grid, operation)["notes"]
        except GridError as error:
            failed.append(for_model(grid, error))
    if failed:
        lead = f"Of {len(call.operations)}, these were not made: " + "\n".join(failed)
    return "\n".join([lead, *dict.fromkeys(told)])


def _run(grid: Grid, operation: Operation) -> dict[str, Any]:
    if operation.action == REMOVE:
        return Tools(grid).forget(operation.old_text, operation.why)
    marks = operation.stated
    stated = {"kind": marks.kind, "cues": list(marks.cues), "until": marks.until, "private": marks.is_private}
    replaces = "" if operation.action == ADD else operation.old_text
    return call_tool(grid, "remember", {"text": operation.content, "replaces": replaces} | stated)
