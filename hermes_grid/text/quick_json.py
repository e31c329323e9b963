"""JSON for hooks. `import json` brings in `re`, which alone costs half of Python's start-up.

So this calls the C routines behind the json module, and leaves anything unusual to the module itself.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(text: str) -> Any:
    """Raises ValueError."""
    text = text.strip()
    try:
        from _json import make_scanner

        defaults: Any = _Defaults
        value, end = make_scanner(defaults)(text, 0)
        if end == len(text):
            return value
    except Exception:  # not CPython, or not JSON
        pass
    import json

    return json.loads(text)


def dumps(value: object) -> str:
    """In ASCII, for dicts, lists, tuples, text, finite numbers, booleans and None."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dumps(key)}: {dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(dumps, value)) + "]"
    if not isinstance(value, str):
        return "null" if value is None else repr(value).lower()
    try:
        from _json import encode_basestring_ascii
    except ImportError:
        from json.encoder import encode_basestring_ascii
    return encode_basestring_ascii(value)
