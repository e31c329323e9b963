"""What a line of a loosely typed file is: a name, a title that says nothing, or the rest of the line above."""

from __future__ import annotations

import re

from hermes_grid.guess.lasting import urgency_of

_FEW_WORDS = re.compile(r"[A-Za-z'’&]+(?: [A-Za-z'’&]+){0,2}|[\u3400-\u9fff]{1,5}")
_SUBJECT = re.compile(
    r"memor(?:y|ies)|notes?|facts?|context|know[ns]?|remember(?:s|ed)?|about|export(?:ed)?|list|info|md|log"
    r"|记忆|記憶|笔记|备忘录?|事实|信息|关于|记得|记住|导出|列表|清单|日志"
)
_FILLER = re.compile(
    r"chat ?gpt|openai|claude(?: code)?|gemini|copilot|hermes|openclaw|mem0|agents?|assistant|ai|users?|human"
    r"|my|me|i|your?|the|an?|of|from|on|as|for|by|to|that|what|things|all|every(?:thing)?|here|is|are|s|ve"
    r"|ha(?:s|ve)|saved|stored|manage|model|set|long|term|daily|personal|project|index|backup|full|old|sure"
    r"|txt|json|auto|dump|copy|copied|pasted|currently|below"
    r"|以下|这|是|我|你|您|用户|的|已|保存|所有|全部|长期|个人|管理|备份|从|自|于|事情?|豆包|年|月|日"
)
# An English word counts only when it is whole.
_EMPTY_WORD = re.compile(
    rf"(?<![a-z])(?:{_SUBJECT.pattern}|{_FILLER.pattern})(?![a-z])|(?![a-z])(?:{_SUBJECT.pattern}|{_FILLER.pattern})"
)


def says_nothing(title: str) -> bool:
    lowered = title.lower()
    return bool(_SUBJECT.search(lowered)) and not any(map(str.isalpha, _EMPTY_WORD.sub("", lowered)))


def is_mere_name(line: str) -> bool:
    """Too short to be a fact."""
    return bool(_FEW_WORDS.fullmatch(line)) and not urgency_of(line)


def is_wrapped(previous: str, line: str) -> bool:
    """In a hot file: it is indented, follows a comma, or goes on in lower case."""
    first, previous_last = line[0], previous.rstrip()[-1]
    return first.isspace() or previous_last in ",，、:：" or (first.islower() and previous_last.isalpha())
