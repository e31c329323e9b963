"""Notice keys, tokens and passwords. Talk about them, placeholders and commit hashes are not credentials."""

from __future__ import annotations

import base64
import re
from bisect import bisect
from collections.abc import Iterator

_KNOWN_FORMS = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-[\w-]{20,}|[sr]k_live_\w{16,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}"
    r"|xox[abprs]-[\w-]{15,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|hf_[A-Za-z0-9]{30,}|LTAI[A-Za-z0-9]{12,}"
    r"|[a-z]{2,5}[-_][\da-f][\da-f-]{40,}"  # any vendor's, if it is longer than a UUID or a commit's hash
    r"|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}+(?!\.\.\.)"
    r"|\d{8,10}:AA[\w-]{30,})|-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----",
    re.ASCII,
)
_LETTER = r"[!#-&(-+\--:<-_a-~]"
_VALUE = rf"(?:\s{{1,8}}- |[\s*]{{0,4}})[\"'`“「]?({_LETTER}+(?:[,;]{_LETTER}+)*)"
# The next few are slow to compile, so `re` does it when a text first has one of the cues.
_PASSWORD = (
    r"(?ai)(?:pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd?|pin(?: code| number)?)\b(?! ?[码碼])|(?<=_)pass\b"
    r"|pin ?[码碼]|密码|密碼|口令)"
    r"(?: (?:for|of|to) [\w .-]{1,30}?)?[\"'*]{0,2}"
    rf"\s?(?P<link>[:：=|]|is\b:?|[是为為][:：]?|改成|改为|设为|(?<=[码碼令 ])){_VALUE}"
)
_TOKEN_NAME = (
    r"(?:(?:api|access|secret|private)[ _-]?key|(?<!page[_ ])(?<!page)(?<!next_)token|secret"
    r"|密钥|密鑰|秘钥|令牌|授权码)"
)
_IS = r"[\"'*]{0,2}\s?(?:[:：=]|is\b:?|[是为為][:：]?)"
# A bracket straight after a longer word opens a function's arguments, as in `getToken(id): Promise<…>`.
_BEFORE_REMARK = rf"(?:{_TOKEN_NAME}(?: \(| ?（)|(?<![a-z]){_TOKEN_NAME}\()"
_TOKENS = (
    rf"(?ai){_TOKEN_NAME}{_IS}{_VALUE}|bearer {_VALUE}",
    # Searched apart, since the remark in brackets may hold a token of its own.
    rf"(?ai){_BEFORE_REMARK}[^()（）\n]{{1,30}}[)）]{_IS}{_VALUE}",
)
# An entry has its headings before it, as in "Passwords: Bank: …".
_UNDER_HEADING = (
    r"(?i)(?:[^\n:]{1,200} · )?(?:\w{1,12} )?(?:(?P<pins>pins)|passwords|api keys|\w{0,4}密[码碼钥])"
    r"(?: · [^\n:]{1,60})?\W{0,3}: "
    rf"[^\n:：=]{{1,40}}[:：=]{_VALUE}[\"'`”」。]*(?:$| ?[(（])"
)
_IN_URL = re.compile(r"://[^\s/:@]{1,100}:([^\s/@]{3,100})@")
_PLACEHOLDER = re.compile(
    r"^[<{%\[(~/]|^!\[|^\^[a-z_]+\^|^\$(?:[{(]|[a-z_:]+$|(?-i:[A-Z_\d]+$))|^\.\.?/|secrets/|\.[a-z]\w{1,3}$|://|xxx|\*\*\*|\.\.\."
    r"|^(?:\w+\.)+env\.|^\^[(\[]|^@tcp\(|[-_]here$|^your|your[-_]?(?:api|key|token|pass|secret)|example|redacted|changeme"
    r"|^(?:1password|bitwarden|keepass\w*|lastpass|\d{4}-\d\d-\d\d|\d+-\w+)$"
    r"|^(?:[a-z_]+\.)*(?:pass(?:word|wd)?|pwd|token|secret!?)$",
    re.IGNORECASE,
)
# What a program assigns, as in `token = result.getOrNull()` or `password = input("?")`, and SQL's own.
_CALL = re.compile(
    r"[A-Za-z_]\w*(?:(?:\.[A-Za-z_]\w*)+[(\[]|\((?:\)|$))"
    r"|(?i:(?:n?var)?char2?\(\d|(?:md5|sha\d+|concat|uuid)\()"
)
_MADE_UP = re.compile(r"xxxx|your|\.\.\.", re.IGNORECASE)
_SAMPLE = re.compile(r"(?:test|dummy|fake|sample)[-_]|.*[-_]abc123", re.IGNORECASE)
_END_OF_LINE = re.compile(r"[\"'`”」。 ]*$", re.MULTILINE)
_END_OF_QUOTE = re.compile(r"[\"'`”」。 ]*$|[\"”」…]| [·→]", re.MULTILINE)
_SECRET_COLUMN = re.compile(
    r"(?:(?<![^ ])(?:password|passcode|pin|api key)|密码|密碼|密钥)(?: [\d-]+)?[:：]?$", re.IGNORECASE
)
_CELL = re.compile(r"\|[\s`*]*+([^|]*+)")
_CUES = ("pass", "pw", "pin", "key", "token", "secret", "bearer", "密", "口令", "令牌", "授权码", "秘钥")

_FENCE = re.compile(r"^[ \t>]*(?:```|~~~)", re.MULTILINE)
_SAMPLE_VALUE = re.compile(r"[\w+/=!#$%^&*.-]*", re.ASCII)
_STOCK = re.compile(
    r"pass|pwd|secret|test|demo|example|sample|dummy|admin|root|user|token|12345|abcde|abc123|qwerty",
    re.IGNORECASE,
)
_BLANK_IN_URL = re.compile(r"(?<=[A-Z]:)[A-Z]+@")  # as in USERNAME:TOKEN@host
_LONGEST_SAMPLE = 32  # in a longer value, such a word may be chance


def holds_credential(text: str) -> bool:
    return next(credential_starts(text), None) is not None


def credential_lines(text: str) -> list[int]:
    return sorted({text.count("\n", 0, start) + 1 for start in credential_starts(text)})


def credential_starts(text: str, *, may_be_quoted: bool = False) -> Iterator[int]:
    """Where each credential begins."""
    yield from (form.start() for form in _KNOWN_FORMS.finditer(text) if not _MADE_UP.search(form[0]))
    yield from (found.start(1) for found in _IN_URL.finditer(text) if _is_real(found[1]))
    lowered = text.lower()
    if not any(cue in lowered for cue in _CUES):
        return
    if "|" in text:
        yield from _in_tables(text)
    listed = re.match(_UNDER_HEADING, text)
    if listed and len(listed[2]) >= (4 if listed["pins"] else 6) and _could_be_one(listed[2].rstrip(".")):
        yield listed.start(2)
    for found in (found for pattern in _TOKENS for found in re.finditer(pattern, text)):
        value = (found[1] or found[2]).rstrip("*_")
        value = value if value.endswith("...") else value.rstrip("*_.")
        if len(value) >= 12 and _is_real(value) and _looks_random(value) and not _SAMPLE.match(value):
            yield found.start(1 if found[1] else 2)
    passwords = re.finditer(_PASSWORD, text)
    yield from (found.start(2) for found in passwords if _is_password(found, may_be_quoted))


def _in_tables(text: str) -> Iterator[int]:
    """The values in a column of passwords. An entry has its header before it, as in "Site | PIN: | a | b |"."""
    column = None
    for line in re.finditer(r".+|\n\n", text):
        header, has_row, _ = line[0].partition(": |")
        is_header = bool(has_row) or column is None or "|" not in line[0]
        if is_header:
            names = header.strip().removeprefix("|").split("|") if "|" in header else []
            column = next((n for n, name in enumerate(names) if _SECRET_COLUMN.search(name.strip(" *"))), None)
        if column is not None and (has_row or not is_header):
            cells = list(_CELL.finditer(line[0], len(header) if has_row else 0))[column : column + 1]
            yield from (line.start() + cell.start(1) for cell in cells if _could_be_one(cell[1].rstrip(" `*")))


def _could_be_one(value: str) -> bool:
    is_one_word = len(value) >= 4 and value.isascii() and " " not in value and any(map(str.isalnum, value))
    return is_one_word and _is_real(value) and _looks_random(value)


def _is_password(found: re.Match[str], may_be_quoted: bool) -> bool:
    value = found[2].rstrip(".)").removesuffix("**").rstrip(".").lstrip("*")
    if len(value) < 4 or not _is_real(value) or _CALL.match(found[2]):
        return False
    if found[0][:3].lower() == "pin" and not found["link"]:  # it is a verb too
        return value.isdecimal()
    ending = _END_OF_QUOTE if may_be_quoted else _END_OF_LINE
    is_whole_value = bool(found["link"] and found["link"] != "|" and ending.match(found.string, found.end()))
    is_state = value.lower() in ("none", "unknown", "required", "optional", "stored", "changed", "expired")
    return _looks_random(value) or (is_whole_value and len(value) >= 8 and not is_state)


def _is_real(value: str) -> bool:
    is_variable_name = "_" in value and value.isupper()
    return not (is_variable_name or _PLACEHOLDER.search(value) or _CALL.match(value))


def _looks_random(value: str) -> bool:
    return bool(re.search(r"[\d!@#$%^&*]|[a-z][A-Z].*[a-z][A-Z]", value))


def alarming_lines(text: str) -> list[int]:
    """The lines with a credential, less those where code has a value such as password123."""
    fences = [fence.start() for fence in _FENCE.finditer(text)]
    lines = set()
    for start in credential_starts(text):
        line_so_far = text[text.rfind("\n", 0, start) + 1 : start]
        is_code = bisect(fences, start) % 2 or line_so_far.count("`") % 2
        value = _SAMPLE_VALUE.match(text, start)
        if not (is_code and value and _is_stock(value[0])) and not _BLANK_IN_URL.match(text, start):
            lines.add(text.count("\n", 0, start) + 1)
    return sorted(lines)


def _is_stock(value: str) -> bool:
    try:
        decoded = base64.b64decode(value, validate=True).decode("ascii")  # as Kubernetes wants them
    except ValueError:
        decoded = ""
    return len(value) <= _LONGEST_SAMPLE and bool(_STOCK.search(f"{value} {decoded}"))
