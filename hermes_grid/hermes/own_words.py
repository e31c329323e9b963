"""What the person really said, without the text that Hermes wraps around it."""

from __future__ import annotations

import re

from hermes_grid.text.envelope import without_blocks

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
    r"|Note: (?:model was just switched|Some earlier)"
    r"|(?:System|SYSTEM|IMPORTANT): (?:The user (?:has|launched)|Your previous|Continue now|MCP servers"
    r"|The (?:active model|previous response|following skill)|Background process"
    r"|You (?:are a Hermes|are running as a|edited code)))"
)


def own_words(message: str, *, is_shared_chat: bool = False) -> str:
    text = without_blocks(message).strip()
    if text.startswith(_BACKGROUND_PROMPTS) or DISTILL_MARK in text:
        return ""
    if any(opening in text for opening in _SKILL_OPENINGS):
        text = _instruction_beside_skill(text)
    for mark in _AFTER_EARLIER_MESSAGES:
        if text.startswith("[") and mark in text:
            text = text[text.rindex(mark) :].removeprefix(_AFTER_EARLIER_MESSAGES[0])
    while _NOTE.match(text):
        # A quote may hold brackets of its own, so it ends only where a blank line follows.
        closing = '"]\n\n' if text.startswith("[Replying to") and '"]\n\n' in text else "]\n"
        text = text.partition(closing if closing in text else "]")[2].lstrip()
    name, found, rest = text.partition("] ")
    return (
        rest
        if is_shared_chat and found and name.startswith("[") and "\n" not in name and len(name) < 80
        else text
    )


def _instruction_beside_skill(text: str) -> str:
    if _SKILL_INSTRUCTION in text:
        return text.rpartition(_SKILL_INSTRUCTION)[2].partition("\n\n[Runtime note:")[0]
    return text.partition("\n\n[Loaded as part of")[0].partition("\nUser instruction: ")[2]
