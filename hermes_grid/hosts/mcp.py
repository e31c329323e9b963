"""Serve the tools over MCP, on standard input and output.

Importing the official SDK takes longer than the second that Codex waits for a server, and a server with
nothing but tools needs four methods. The tests drive it with the SDK's client.
"""

from __future__ import annotations

import json
import sys
from importlib.metadata import version
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.hosts import tools
from hermes_grid.hosts.hook import SWITCHED_OFF, is_switched_off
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
_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD = -32700, -32600, -32601


def serve(home: str, *, is_shared: bool) -> None:
    speaker = Speaker("mcp", chat="shared", role=GUEST) if is_shared else Speaker()
    grid = Grid(home, Caller(speaker, is_agent=True, patience=_PATIENCE_SECONDS))
    grid.run_without_index(require_home)
    for line in sys.stdin.buffer:
        if line.strip() and (reply := _reply(grid, line)):
            print(json.dumps({"jsonrpc": "2.0", **reply}), flush=True)


def _reply(grid: Grid, line: bytes) -> Json | None:
    """None for a notification."""
    try:
        request = json.loads(line)
    except ValueError:
        return _error(None, _PARSE_ERROR, "Each line must be one JSON message.")
    if not isinstance(request, dict) or not isinstance(params := request.get("params") or {}, dict):
        return _error(None, _INVALID_REQUEST, "A message and its params must be objects.")
    if "id" not in request or "method" not in request:
        return None
    result = _result(grid, request["method"], params)
    if result is None:
        return _error(request["id"], _NO_SUCH_METHOD, f"There is no method {request['method']}.")
    is_stateless = isinstance(params.get("_meta"), dict) and _VERSION_KEY in params["_meta"]
    return {"id": request["id"], "result": result | {"resultType": "complete"} if is_stateless else result}


def _result(grid: Grid, method: str, params: Json) -> Json | None:
    server = {"name": "hermes-grid", "version": version("hermes-grid")}
    if method == "initialize":
        asked = params.get("protocolVersion")
        agreed = asked if asked in _WITH_HANDSHAKE else _WITH_HANDSHAKE[-1]
        return {"protocolVersion": agreed, "serverInfo": server, **_OFFER}
    if method == "server/discover":
        about = {"io.modelcontextprotocol/serverInfo": server}
        return {"supportedVersions": [_STATELESS], "_meta": about, **_OFFER, **_NOT_CACHED}
    if method == "tools/list":
        return {"tools": [] if is_switched_off() else list(map(_described, tools.ALL)), **_NOT_CACHED}
    if method == "tools/call":
        return _call(grid, params)
    return {} if method == "ping" else None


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
            "destructiveHint": name == "forget",
            "openWorldHint": False,
        },
    }


def _call(grid: Grid, params: Json) -> Json:
    try:
        if is_switched_off():
            raise GridError(verbatim(SWITCHED_OFF))
        name, given = params["name"], params.get("arguments") or {}
        known = tools.schema_of(name)["parameters"]["properties"] if name in tools.ALL else {}
        result = tools.call_tool(grid, name, {key: value for key, value in given.items() if key in known})
    except Exception as error:  # one call must not end the server
        cause = str(error) if isinstance(error, GridError) else f"hermes-grid failed: {error!r}"
        return {"content": [{"type": "text", "text": cause}], "isError": True}
    text = json.dumps(result, ensure_ascii=False)
    return {"content": [{"type": "text", "text": text}], "structuredContent": result, "isError": False}


def _error(request_id: object, code: int, message: str) -> Json:
    return {"id": request_id, "error": {"code": code, "message": message}}
