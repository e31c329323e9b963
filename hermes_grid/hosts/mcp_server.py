"""Serve the tools over MCP, on standard input and output."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from hermes_grid.errors import GridError
from hermes_grid.hosted import HostedGrid
from hermes_grid.hosts import tools

_PATIENCE_SECONDS = 45.0
_INSTRUCTIONS = (
    "The user's long-term memory, in markdown files. Call `opening` at the start of a conversation, and "
    "`route` with a message that may touch something they have told you before."
)


def serve(home: str) -> None:
    server = MCPServer("hermes-grid", instructions=_INSTRUCTIONS, log_level="WARNING")
    toolbox = tools.Tools(HostedGrid(home, is_for_agent=True, patience=_PATIENCE_SECONDS))
    for name in tools.ALL:
        hints = ToolAnnotations(
            read_only_hint=name in tools.READ_ONLY, destructive_hint=False, open_world_hint=False
        )
        server.tool(annotations=hints)(_with_tool_errors(getattr(toolbox, name)))
    server.run()


def _with_tool_errors(tool: Callable[..., Any]) -> Callable[..., Any]:
    """Only a ToolError passes its message on to the model."""

    @functools.wraps(tool)
    def call(**arguments: Any) -> Any:
        try:
            return tool(**arguments)
        except GridError as error:
            raise ToolError(str(error)) from None

    return call
