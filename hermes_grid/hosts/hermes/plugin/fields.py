"""Add our fields to Hermes' `memory` tool. Hermes ignores them, and passes them on to our hooks."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any

from .program import Json, offered

_NAMES = ("memory", "mcp__memory", "mcp_memory")  # signed in to Anthropic, Hermes gives every tool a prefix


def widen_memory_tool(request: Json) -> None:
    ours = offered()["memory"]
    for tool in (tool for tool in _tools_in(request) if tool.get("name") in _NAMES):
        schema = tool.get("parameters") or tool.get("input_schema") or tool["inputSchema"]["json"]
        fields = schema["properties"]
        of_a_batch = fields.get("operations", {}).get("items", {}).get("properties", {})
        for each in (fields, of_a_batch):
            if "action" in each:
                each.update(
                    {name: copy.deepcopy(field) for name, field in ours["fields"].items() if name not in each}
                )
        if ours["description"] not in tool.get("description", ""):
            tool["description"] = f"{tool.get('description', '')}\n\n{ours['description']}"


def _tools_in(request: Json) -> Iterator[Any]:
    """As chat completions, Bedrock, or the Anthropic and Responses APIs have them."""
    for tool in request.get("tools") or (request.get("toolConfig") or {}).get("tools") or []:
        yield tool.get("function") or tool.get("toolSpec") or tool
