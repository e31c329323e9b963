"""Notice keys, tokens and passwords. Talk about them, placeholders and commit hashes are not credentials."""

from __future__ import annotations

import re

_KNOWN_FORMS = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-[\w-]{20,}|[sr]k_live_\w{16,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}"
    r"|xox[abprs]-[\w-]{15,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|hf_[A-Za-z0-9]{30,}|LTAI[A-Za-z0-9]{12,}"
    r"|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}|\d{8,10}:AA[\w-]{30,})|-----BEGIN [A-Z ]*PRIVATE KEY-----",
    re.ASCII,
)
_VALUE = r"[\s*]{0,4}[\"'`“「]?([!#-&(-+\--:<-_a-~]+)"
_PASSWORD = re.compile(
    r"(?:pass(?:word|wd|phrase|code)|\bpin\b|密码|密碼|口令)(?: (?:for|of|to) [\w .-]{1,30}?)?[\"'*]{0,2}"
    rf"\s?(?P<link>[:：=]|is\b:?|[是为為][:：]?|改成|改为|设为|(?<=[码碼令])){_VALUE}",
    re.IGNORECASE | re.ASCII,
)
_TOKEN = re.compile(
    r"(?:(?:api|access|secret|private)[ _-]?key|token|secret|密钥|密鑰|秘钥|令牌|授权码)[\"'*]{0,2}"
    rf"\s?(?:[:：=]|is\b:?|[是为為][:：]?){_VALUE}|bearer {_VALUE}",
    re.IGNORECASE | re.ASCII,
)
_IN_URL = re.compile(r"://[^\s/:@]{1,100}:([^\s/@]{3,100})@")
_PLACEHOLDER = re.compile(
    r"^[$<{%\[(~/]|^\.\.?/|secrets/|\.\w{2,4}$|://|xxx|\*\*\*|\.\.\.|your|example|redacted|changeme"
    r"|^(?:1password|bitwarden|keepass\w*|lastpass|pass(?:word)?|\d{4}-\d\d-\d\d|\d+-\w+)$",
    re.IGNORECASE,
)
_CUES = ("pass", "pin", "key", "token", "secret", "bearer", "密", "口令", "令牌", "授权码", "秘钥")


def holds_credential(text: str) -> bool:
    if any(not re.search(r"(?i)xxxx|your|\.\.\.", form[0]) for form in _KNOWN_FORMS.finditer(text)):
        return True
    if any(_is_real(found[1]) for found in _IN_URL.finditer(text)):
        return True
    lowered = text.lower()
    if not any(cue in lowered for cue in _CUES):
        return False
    tokens = ((found[1] or found[2]).rstrip("*_.") for found in _TOKEN.finditer(text))
    if any(len(value) >= 12 and _is_real(value) and _looks_random(value) for value in tokens):
        return True
    return any(_is_password(found, text) for found in _PASSWORD.finditer(text))


def without_credential(text: str) -> str:
    """For text that is shown or stored somewhere new."""
    return "••••••" if holds_credential(text) else text


def _is_password(found: re.Match[str], text: str) -> bool:
    value = found[2].rstrip(".)").removesuffix("**").rstrip(".")
    if len(value) < 4 or not _is_real(value):
        return False
    is_whole_value = found["link"] in (":", "：", "=") and not text[found.end() :].strip("\"'`”」。 ")
    is_state = value.lower() in ("none", "unknown", "required", "optional", "stored", "changed", "expired")
    return _looks_random(value) or (is_whole_value and len(value) >= 8 and not is_state)


def _is_real(value: str) -> bool:
    is_variable_name = "_" in value and value.isupper()
    return not (is_variable_name or _PLACEHOLDER.search(value))


def _looks_random(value: str) -> bool:
    return bool(re.search(r"[\d!@#$%^&*]|[a-z][A-Z].*[a-z][A-Z]", value))
