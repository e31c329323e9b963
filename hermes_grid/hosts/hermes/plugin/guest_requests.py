"""Take the owner's memory out of what the model is sent, once a guest has spoken or memory is off."""

from __future__ import annotations

import functools
import re
import sys
from contextlib import suppress
from typing import Any

from . import internals
from .request_text import edit_strings, edit_system_prompt, text_of
from .sessions import Json, Session, session_of

_FOR_GUEST = "[memory-grid]\n(guest) "
_OWNERS_BLOCK = re.compile(
    r"\[memory-grid\]\n(?!\(guest\) )(?:(?!\[memory-grid\]).)*?\[/memory-grid\]", re.DOTALL
)
# The prompt is frozen, so the hot files are found by their headers. They come last but for the date.
_HOT_FILES = re.compile(r"═{10,}\n(?:MEMORY|USER PROFILE)\b(?:.*(?=\n\nConversation started:)|.*)", re.DOTALL)
_SOUL_BLOCK = re.compile(r"<!--\s*hermes-grid:begin.*?hermes-grid:end[^\n]*", re.DOTALL)
_ROW = re.compile(r"^.*knowledge/domains/.*\n?", re.MULTILINE)  # by hand, or of a block that Hermes cut short
_WITHHELD = "(This was for the owner.)"
_SHORTEST_ENTRY = 12


def prepare(session: Session, history: list[Json]) -> None:
    """The earlier messages are edited too, since Hermes' own summaries are made from them."""
    results = [] if session.is_off else _owners_results(history[:-1])
    if internals.is_isolated():  # so this history is a copy
        texts = (text_of(result.get("content")) for result in results)
        session.owners_results = [text for text in texts if len(text) >= _SHORTEST_ENTRY]
    for result in results:
        result["content"] = _WITHHELD
    edit_strings(history[:-1], functools.partial(_without_owners, session))
    _guard_last_request()


def guard(session: Session, request: Json) -> None:
    """If this fails, nothing is sent."""
    try:
        edit_system_prompt(request, _prompt_for_guest)
        for name in request.keys() - {"tools", "toolConfig"}:
            request[name] = edit_strings(request[name], functools.partial(_without_owners, session))
    except Exception:
        request.clear()
        raise


def _without_owners(session: Session, text: str) -> str:
    for result in session.owners_results:
        text = text.replace(result, _WITHHELD)
    text = _OWNERS_BLOCK.sub(lambda block: block[0] if block[0] == session.block else _WITHHELD, text)
    return _HOT_FILES.sub("", text)


def _prompt_for_guest(prompt: str) -> str:
    prompt = _ROW.sub("", _SOUL_BLOCK.sub("", _HOT_FILES.sub("", prompt)))
    for name in ("MEMORY.md", "USER.md"):  # in case a newer Hermes words its headers otherwise
        with suppress(OSError):
            entries = (internals.home() / "memories" / name).read_text("utf-8-sig", "replace").split("\n§\n")
            for entry in (entry.strip() for entry in entries if len(entry.strip()) >= _SHORTEST_ENTRY):
                prompt = prompt.replace(entry, "")
    return prompt


def _owners_results(history: list[Json]) -> list[Json]:
    """Any tool may have read a note. Our block comes last in each message of a guest."""
    results, is_guests_turn = [], False
    for item in history:
        if item.get("role") == "user":
            sent = text_of(item.get("api_content") or item.get("content"))
            is_guests_turn = _FOR_GUEST in sent and sent.rindex(_FOR_GUEST) == sent.rindex("[memory-grid]")
        elif item.get("role") == "tool" and not is_guests_turn:
            results.append(item)
    return results


def _guard_last_request() -> None:
    """When a turn runs out of steps, Hermes asks for a summary and skips all middleware."""
    agent_class: Any = getattr(sys.modules.get("run_agent"), "AIAgent", None)
    summarise = getattr(agent_class, "_handle_max_iterations", None)
    if summarise is None or getattr(summarise, "guarded_by", None) == __name__:
        return

    @functools.wraps(summarise)
    def guarded(agent: Any, *args: Any, **options: Any) -> Any:
        prompt = agent._cached_system_prompt
        ids = {"session_id": agent.session_id, "task_id": getattr(agent, "_current_task_id", "")}
        if not (prompt and session_of(ids).has_guest):
            return summarise(agent, *args, **options)
        agent._cached_system_prompt = _prompt_for_guest(prompt)
        try:
            return summarise(agent, *args, **options)
        finally:
            agent._cached_system_prompt = prompt

    vars(guarded)["guarded_by"] = __name__
    agent_class._handle_max_iterations = guarded
