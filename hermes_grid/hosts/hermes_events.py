"""What the Hermes plugin asks for. An installed plugin may be older than we are, so events only gain fields."""

from __future__ import annotations

import time

from hermes_grid.documents import records
from hermes_grid.errors import GridError
from hermes_grid.grid import HostedGrid
from hermes_grid.hosts.hook import PATIENCE_SECONDS
from hermes_grid.index.cache import with_index
from hermes_grid.index.queries import Index
from hermes_grid.recall import block
from hermes_grid.recall.own_words import own_words
from hermes_grid.recall.route import Routing
from hermes_grid.store import backlog, conversations, layout, own_files
from hermes_grid.store.audience import Audience
from hermes_grid.store.state import load_state, save_state
from hermes_grid.store.tree import Tree
from hermes_grid.text.limit import MAX_MESSAGE
from hermes_grid.text.plain import bullet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

_LARGEST_BUDGET = 8900  # with the checkpoints, under the 10,000 at which Hermes swaps text for a file path
_UNATTENDED = ("cron", "subagent", "curator")


def respond(host: str, home: str, event: Json) -> Json | None:
    grid = HostedGrid(home, audience=_audience(home, event), patience=PATIENCE_SECONDS)
    handler = _HANDLERS.get(event["event"])
    return handler(grid, event) if handler else {}


def _audience(home: str, event: Json) -> Audience:
    platform, sender = event.get("platform", ""), event.get("sender", "")
    if Audience(platform).is_local and not sender:
        return Audience(platform)
    # A session key reads agent:PROFILE:PLATFORM:CHAT_TYPE:…
    from_key = "".join(event.get("key", "").split(":")[3:4])
    known = {conversations.chat_type(home, event.get("session", "")), from_key} - {""}
    return Audience(platform, sender, "dm" if known == {"dm"} and platform not in _UNATTENDED else "group")


def _turn(grid: HostedGrid, event: Json) -> Json:
    tree = grid.tree()
    message = own_words(event.get("message", "")[:MAX_MESSAGE], is_shared_chat=not tree.audience.is_direct)
    _notice_soul_edit(tree, during_turn=False)
    return with_index(tree, lambda index: _context(index, message, event))


def _context(index: Index, message: str, event: Json) -> Json:
    tree = index.tree
    routing = Routing(index, message)
    route = routing.result(min(tree.settings.budget, _LARGEST_BUDGET), event.get("seen", ""))
    routing.record_use()
    opening = ""
    if event.get("is_first") and tree.audience.platform not in _UNATTENDED:
        from hermes_grid.recall.resume import resume  # only a first turn pays for it

        opening = resume(index, event.get("session", "")).text
    # What came from a hot file faces the scan that it would have faced there.
    pieces = [
        (bullet(e.text), "strict" if e.section == records.DEMOTED else "all") for e in routing.context.entries
    ]
    pieces += [(line, "all") for line in opening.splitlines()]
    last = load_state(tree.home, layout.LAST_TURN)
    if route.context or route.domains:
        last = {
            "reasons": route.reasons if tree.audience.is_local else [],
            "public": routing.reasons(with_private=False),
        }
    save_state(tree.home, layout.LAST_TURN, last | {"time": time.time()})
    if tree.settings.problem:
        from hermes_grid.store.faults import log_fault

        log_fault(tree.home, tree.settings.problem[0])
    context = block.with_opening(route.context, opening)
    return {"context": context, "pieces": [(block.defuse(text), scope) for text, scope in pieces if context]}


def _turn_end(grid: HostedGrid, event: Json) -> Json:
    from hermes_grid.actions.distill import move_watermark, watermark_in
    from hermes_grid.actions.provisional import keep_provisional

    tree, message = grid.tree(), event.get("message", "")
    _notice_soul_edit(tree, during_turn=True)
    if (mark := watermark_in(message)) and (tree.audience.is_local or tree.audience.platform == "cron"):
        move_watermark(tree, mark)
    keep_provisional(tree, own_words(message), event.get("reply", ""), event.get("tools", []))
    return {}


def _memory(grid: HostedGrid, event: Json) -> Json:
    from hermes_grid.actions.displaced import settle
    from hermes_grid.actions.host_write import Operation, prepare

    args = event.get("args") or {}
    listed = args.get("operations") or [args]
    if (args.get("target") or "memory") not in ("memory", "user") or not _is_list_of_objects(listed):
        return {}  # Hermes will refuse it
    fields = (
        [str(item.get(name) or "").strip() for name in ("action", "content", "old_text")] for item in listed
    )
    operations = [Operation(*values) for values in fields]

    def job(index: Index) -> str:
        settle(index)
        return prepare(index, operations, args.get("target") == "user", event.get("call", ""))

    instead = grid.run(job)
    return {"instead": instead, "needs_settling": bool(own_files.names_in(grid.home, layout.DISPLACED))}


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _memory_done(grid: HostedGrid, event: Json) -> Json:
    from hermes_grid.actions.displaced import settle

    grid.run(lambda index: settle(index, event.get("call", "")))
    return {}


def _tool(grid: HostedGrid, event: Json) -> Json:
    from hermes_grid.hosts.tools import call_tool

    try:
        return {"result": call_tool(grid, event["name"].removeprefix("grid_"), event.get("args") or {})}
    except GridError as error:
        return {"result": {"error": str(error)}}


def _status(grid: HostedGrid, event: Json) -> Json:
    tree, status = grid.tree(), grid.status()
    last = load_state(grid.home, layout.LAST_TURN, reasons=list, public=list)
    reasons = (tree.audience.is_local and last.get("reasons")) or last.get("public") or []
    lines = [
        tree.say("Why the last context loaded:", "上次加载的原因："),
        *(f"- {reason}" for reason in reasons),
    ]
    return {"text": "\n".join([status.text, *lines] if reasons else [status.text])}


def _notice_soul_edit(tree: Tree, *, during_turn: bool) -> None:
    if backlog.is_soul_edited(tree.home):
        from hermes_grid.store.writer import notice_soul_edit  # rare, and the writer is slow to import

        notice_soul_edit(tree, during_turn=during_turn)


_HANDLERS = {
    "turn": _turn,
    "turn-end": _turn_end,
    "memory": _memory,
    "memory-done": _memory_done,
    "tool": _tool,
    "status": _status,
}
