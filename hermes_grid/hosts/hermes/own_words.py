"""What the person really said, without the text that Hermes wraps around it."""

from __future__ import annotations

import re

from hermes_grid.recall.sent import without_blocks

DISTILL_MARK = "[hermes-grid distill "
_BACKGROUND_PROMPTS = (
    "Review the conversation above",
    "[CONTEXT COMPACTION",
    "[CONTEXT SUMMARY",
    "[Continuing toward ",
    "[ASYNC DELEGATION",
    "[IMPORTANT: Background process",
    "[SYSTEM: Background process",
    "[Your active task list",
)
_SKILL_OPENINGS = ("[IMPORTANT: The user has invoked the ", "[SYSTEM: The user has invoked the ")
_SKILL_INSTRUCTION = "The user has provided the following instruction alongside the skill invocation: "
_AFTER_EARLIER_MESSAGES = ("\n[New message]\n", "[Current addressed message")
# Hermes' own wording. A pasted log may open with a bracket too, and is the person's.
_NOTE = re.compile(
    r"\[(?:Replying to|Triggering message id|Current addressed message|System note:"
    r"|(?:The user|User) (?:sent|attached|attempted to send) |If you need a closer look|You can examine it"
    r"|Content of [^\n]*\]:\n|voice message could not be transcribed"
    r"|Note: (?:model was just switched|Some earlier)"
    r"|(?:System|SYSTEM|IMPORTANT): (?:The user (?:has|launched)|Your previous|Continue now|MCP servers"
    r"|The (?:active model|previous response|following skill)|Background process"
    r"|You (?:are a Hermes|are running as a|edited code)))"
)
# A quote ends where a blank line follows, and the description of a picture where Hermes' hint does.
_MAY_HOLD_BRACKETS = re.compile(
    r'\[Replying to.*?"\]\n\n|\[Content of [^\n]*\]:\n'
    r"|\[The user \w+ an image.*?\]\n(?=\[(?:If you need a|You can examine))",
    re.DOTALL,
)
_SPOKEN = re.compile(r"""\[The user sent a voice message~ Here's what they said: "(.*?)"\]""", re.DOTALL)


def own_words(message: str, *, is_shared_chat: bool = False) -> str:
    text = without_blocks(message).strip()
    if text.startswith(_BACKGROUND_PROMPTS) or DISTILL_MARK in text:
        return ""
    if any(opening in text for opening in _SKILL_OPENINGS):
        text = _instruction_beside_skill(text)
    for mark in _AFTER_EARLIER_MESSAGES:
        if text.startswith("[") and mark in text:
            text = text[text.rindex(mark) :].removeprefix(_AFTER_EARLIER_MESSAGES[0])
    text = _after_notes(text)
    name, found, rest = text.partition("] ")
    if is_shared_chat and found and name.startswith("[") and "\n" not in name and len(name) < 80:
        return _after_notes(rest)
    return text


def _after_notes(text: str) -> str:
    while _NOTE.match(text):
        if spoken := _SPOKEN.match(text):
            return f"{spoken[1]}\n{_after_notes(text[spoken.end() :].lstrip())}".strip()
        if long_note := _MAY_HOLD_BRACKETS.match(text):
            text = text[long_note.end() :].lstrip()
        else:
            text = text.partition("]\n" if "]\n" in text else "]")[2].lstrip()
    return text


def _instruction_beside_skill(text: str) -> str:
    if _SKILL_INSTRUCTION in text:
        return text.rpartition(_SKILL_INSTRUCTION)[2].partition("\n\n[Runtime note:")[0]
    return text.partition("\n\n[Loaded as part of")[0].partition("\nUser instruction: ")[2]
