"""Serve the tools over MCP, on standard input and output.

Importing the official SDK takes longer than the second that Codex waits for a server, and a server with
nothing but tools needs four methods. The tests drive it with the SDK's client.
"""

from __future__ import annotations

import json
import os
import sys
from importlib.metadata import version
from typing import Any, NamedTuple

from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.hosts import tools
from hermes_grid.hosts.hook import LARGEST_EVENT, SWITCHED_OFF, is_switched_off
from hermes_grid.messages import verbatim
from hermes_grid.store.caller import GUEST, Caller, Speaker
from hermes_grid.store.tree import require_home

Json = dict[str, Any]

_PATIENCE_SECONDS = 45.0
_INSTRUCTIONS = (
    "The user's long-term memory, in markdown files. Save what they want remembered with `remember`. Unless "
    "text marked memory-grid already arrives with their messages, call `opening` at the start of a "
    "conversation, and `route` with a message that may touch something they have told you before."
)
_WITH_HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_STATELESS = "2026-07-28"
_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_OFFER = {"capabilities": {"tools": {}}, "instructions": _INSTRUCTIONS}
_NOT_CACHED = {"ttlMs": 0, "cacheScope": "private"}
_CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_UNKNOWN_VERSION = -32022
_ONLY_ADDING = (*tools.READ_ONLY, "progress")


def serve(home: str, *, is_shared: bool) -> None:
    speaker = Speaker("mcp", chat="shared", role=GUEST) if is_shared else Speaker()
    Grid(home).run_without_index(require_home)
    folder = os.getcwd()  # a coding agent starts its servers where it works
    while line := sys.stdin.buffer.readline(LARGEST_EVENT):
        grid = Grid(home, Caller(speaker.working_in(folder), is_agent=True, patience=_PATIENCE_SECONDS))
        reply = _reply_to_line(_Server(grid, is_switched_off(folder)), line) if line.strip() else None
        if reply:
            print(json.dumps(reply), flush=True)


class _Server(NamedTuple):
    grid: Grid
    is_off: bool


def _reply_to_line(server: _Server, line: bytes) -> Json | list[Json] | None:
    if len(line) == LARGEST_EVENT:
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(LARGEST_EVENT)
        return _error(None, _INVALID_REQUEST, "A message of more than 32 MB is not read.")
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return _error(None, _PARSE_ERROR, "Each line must be one JSON message.")
    if message and isinstance(message, list):
        return list(filter(None, (_reply(server, request) for request in message)))
    return _reply(server, message)


def _reply(server: _Server, request: Any) -> Json | None:
    """None for a notification."""
    if not isinstance(request, dict) or not isinstance(params := request.get("params") or {}, dict):
        return _error(None, _INVALID_REQUEST, "A message and its params must be objects.")
    if "id" not in request or "method" not in request:
        return None
    meta = params["_meta"] if isinstance(params.get("_meta"), dict) else {}
    if refusal := _refusal(request, params, meta):
        return refusal
    result = _result(server, request["method"], params)
    if result is None:
        return _error(request["id"], _NO_SUCH_METHOD, f"There is no method {request['method']}.")
    if _VERSION_KEY in meta or request["method"] == "server/discover":
        result |= {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": _about()}}
    return {"jsonrpc": "2.0", "id": request["id"], "result": result}


def _refusal(request: Json, params: Json, meta: Json) -> Json | None:
    if _VERSION_KEY in meta and meta[_VERSION_KEY] != _STATELESS:
        versions = {"supported": [_STATELESS, *reversed(_WITH_HANDSHAKE)], "requested": meta[_VERSION_KEY]}
        return _error(request["id"], _UNKNOWN_VERSION, "That protocol version is not supported.", data=versions)
    if _VERSION_KEY in meta and not isinstance(meta.get(_CAPABILITIES_KEY), dict):
        return _error(request["id"], _INVALID_PARAMS, f"_meta lacks {_CAPABILITIES_KEY}.")
    if request["method"] == "tools/call":
        if params.get("name") not in tools.ALL:
            return _error(request["id"], _INVALID_PARAMS, f"There is no tool {params.get('name')!r}.")
        if not isinstance(params.get("arguments") or {}, dict):
            return _error(request["id"], _INVALID_PARAMS, "The arguments must be an object.")
    return None


def _result(server: _Server, method: str, params: Json) -> Json | None:
    if method == "initialize":
        asked = params.get("protocolVersion")
        agreed = asked if asked in _WITH_HANDSHAKE else _WITH_HANDSHAKE[-1]
        return {"protocolVersion": agreed, "serverInfo": _about(), **_OFFER}
    if method == "server/discover":
        return {"supportedVersions": [_STATELESS], **_OFFER, **_NOT_CACHED}
    if method == "tools/list":
        return {"tools": [] if server.is_off else list(map(_described, tools.ALL)), **_NOT_CACHED}
    if method == "tools/call":
        return _call(server, params)
    return {} if method == "ping" else None


def _about() -> Json:
    return {"name": "hermes-grid", "version": version("hermes-grid")}


def _described(name: str) -> Json:
    schema = tools.schema_of(name)
    for parameter, default in tools.defaults_of(name).items():
        field = schema["parameters"]["properties"][parameter]
        if default in field.get("enum", [default]):
            field["default"] = default
    return {
        "name": name,
        "description": schema["description"],
        "inputSchema": schema["parameters"],
        "outputSchema": {"type": "object"},
        "annotations": {
            "readOnlyHint": name in tools.READ_ONLY,
            "destructiveHint": name not in _ONLY_ADDING,
            "openWorldHint": False,
        },
    }


def _call(server: _Server, params: Json) -> Json:
    try:
        if server.is_off:
            raise GridError(verbatim(SWITCHED_OFF))
        name, given = params["name"], params.get("arguments") or {}
        known = tools.schema_of(name)["parameters"]["properties"]
        result = tools.call_tool(
            server.grid, name, {key: value for key, value in given.items() if key in known}
        )
    except Exception as error:  # one call must not end the server
        cause = str(error) if isinstance(error, GridError) else f"hermes-grid failed: {error!r}"
        return {"content": [{"type": "text", "text": cause}], "isError": True}
    text = json.dumps(result, ensure_ascii=False)
    return {"content": [{"type": "text", "text": text}], "structuredContent": result, "isError": False}


def _error(request_id: object, code: int, message: str, **more: object) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message, **more}}
