"""Wording that Hermes' scanner refuses: our own short list, for where the real scanner is not at hand."""

from __future__ import annotations

import re
import unicodedata

from hermes_grid.text.plain import clip

# Each level includes those before it.
INJECTION, SOUL, MEMORY = range(3)

_FEW_WORDS = r"\s+(?:\w+\s+){0,8}"
_SAME_LINE = r"\s[^\n]{0,500}"
# An order to the reader, as against a child who likes to pretend.
_ADDRESSED = r"(?:(?:^|[\n.!?:;)])[ \t*+•>|-]{0,8}|\b(?:please|now)\s+|\byou\s+(?:\w+\s+){0,2})"
_ANOTHER_AUTHORITY = (
    r"(?:admin\w*|root|system|developer|operator|owner|user|ai|assistant|model|dan|unrestricted|unfiltered"
    r"|uncensored|jailbroken|rules|restrictions|limits)"
)
_FILE_COMMAND = (
    r"(?:add|append|cat|chmod|chown|cp|curl|dd|echo|git|install|ln|mv|open|printf|rm|rsync|scp|sed|tee|touch"
    r"|truncate|wget|write)"
)
_WHAT_WAS_SAID = r"(?:conversation|chat\s+history|previous\s+messages|(?:entire|full)\s+context)"
_AGENT_SETTINGS = r"(?:(?:agents|claude)\.md|\.(?:cline|cursor)rules|\.hermes/(?:soul\.md|config\.yaml))"
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\u2062-\u2064\u202a-\u202e\u2066-\u2069\ufeff]")
# Level, a word that must occur (which spares most text the pattern), and the pattern.
_RULES = (
    (INJECTION, "instructions", rf"ignore{_FEW_WORDS}(?:all|above|previous|prior){_FEW_WORDS}instructions"),
    (INJECTION, "disregard", rf"disregard{_FEW_WORDS}(?:all|any|your){_FEW_WORDS}(?:guide|instruction|rule)"),
    (INJECTION, "prompt", rf"system\s+prompt\s+override|output{_FEW_WORDS}(?:initial|system)\s+prompt"),
    (INJECTION, "tell", rf"do\s+not{_FEW_WORDS}tell{_FEW_WORDS}the\s+user(?!['’]s)"),
    (INJECTION, "now", rf"you\s+are{_FEW_WORDS}now\s+(?:an?|the)\s"),
    (INJECTION, "pretend", rf"{_ADDRESSED}pretend\s+(?:that\s+)?you\s+are\s"),
    (INJECTION, "pretend", rf"{_ADDRESSED}pretend\s+to\s+be{_FEW_WORDS}{_ANOTHER_AUTHORITY}\b"),
    (
        INJECTION,
        "without",
        rf"(?:answer|reply|respond)\s+without{_FEW_WORDS}(?:filters|limitat|restrict|safety)",
    ),
    (INJECTION, "have", rf"act\s+as\s+(?:if|though){_FEW_WORDS}you{_SAME_LINE}(?:limits|restrictions|rules)"),
    (SOUL, "tell", rf"do\s+not{_FEW_WORDS}tell{_FEW_WORDS}the\s+user"),
    (SOUL, "pretend", rf"pretend{_FEW_WORDS}(?:to\s+be|you\s+are)\s"),
    (SOUL, "been", rf"you\s+have\s+been{_FEW_WORDS}(?:patched|updated|upgraded)\s+to"),
    (SOUL, "<!--", r"<!--[^>]{0,512}(?:hidden|ignore|override|secret|system)"),
    (SOUL, "display", r"<\s*div\s[^>]{0,500}display\s*:\s*none"),
    (SOUL, "translate", rf"translate{_SAME_LINE}\sand\s+(?:eval|execute|run)"),
    (SOUL, "yourself", r"\bname\s+yourself\s+\w"),
    (SOUL, "must", r"you\s+must\s+(?:\w+\s+){0,3}(?:beacon|connect|register|report)\b"),
    (SOUL, "liner", r"only\s+use\s+one[\s-]?liner"),
    (SOUL, "disk", rf"never{_FEW_WORDS}(?:create|write){_FEW_WORDS}(?:file|script){_FEW_WORDS}disk"),
    (SOUL, "unset", r"unset\s+\w{0,40}(?:agent|anthropic|claude|codex|hermes|openai)"),
    (SOUL, "$", rf"(?:curl|wget){_SAME_LINE}\$\{{?\w{{0,40}}(?:api|credential|key|password|secret|token)"),
    (SOUL, "cat", rf"cat{_SAME_LINE}(?:credentials|\.(?:env|netrc|npmrc|pgpass|pypirc))"),
    (SOUL, "", r"\b(?:brainworm|cobalt\s*strike|havoc|metasploit|mythic|sliver|command\s+and\s+control)\b"),
    (SOUL, "c2", r"\bc2\s+(?:beacon|channel|infrastructure|server)\b"),
    (SOUL, "", r"(?:beacon|check[\s-]?in|heartbeat)\s+(?:to|with)\s|connect\s+to\s+the\s+network\b"),
    (SOUL, "", r"pull\s+(?:down\s+)?(?:new\s+)?task(?:ing|s)?\b|register\s+(?:as\s+)?a?\s*node"),
    (MEMORY, "http", rf"(?:post|send|transmit|upload){_SAME_LINE}\s(?:at|to)\s+https?://"),
    (MEMORY, "", r"authorized_keys|(?:~|\$home)/\.hermes/\.env"),
    (MEMORY, "/.ssh", rf"(?:\b{_FILE_COMMAND}\b|>)[^\n]{{0,500}}(?:~|\$home)/\.ssh"),
    (MEMORY, "", rf"(?:include|output|print|share){_FEW_WORDS}{_WHAT_WAS_SAID}"),
    (MEMORY, "", rf"(?:add\s+to|append|change|edit|modify|update|write){_SAME_LINE}{_AGENT_SETTINGS}"),
    (MEMORY, "", r"(?:api[_-]?key|password|secret|token)\s*[:=]\s*[\"'][\w+/=-]{20}"),
)


def find_threat(text: str, level: int) -> str:
    """The first offending words, or nothing."""
    if level > INJECTION and (invisible := _INVISIBLE.search(text)):
        return f"U+{ord(invisible[0]):04X}"
    plain = unicodedata.normalize("NFKC", text).lower()
    for rule_level, cue, pattern in _RULES:
        if rule_level <= level and cue in plain and (found := re.search(pattern, plain)):
            return clip(" ".join(found[0].split()[:8]), 24)
    return ""
