"""An entry with its credentials hidden, and the way back from an edit of that."""

from __future__ import annotations

import re

from hermes_grid.errors import GridError
from hermes_grid.guess.credentials import credential_starts
from hermes_grid.model import Entry
from hermes_grid.text.plain import preview

MASK = "••••••"
_KEY_BODY = re.compile(
    r"(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----[ \t]*)("
    r"(?:\n[ \t>]*+(?:[-*] )?(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): .*)?[ \t]*+$)*+"
    r"(?:(?:\n[ \t>]*+(?:[-*] )?[A-Za-z0-9+/=]+[ \t]*+){0,2}\n[ \t>]*+(?:[-*] )?-----END [A-Z ]*-----)?)",
    re.MULTILINE,
)
_REST_OF_IT = re.compile(r"-----BEGIN.*?(?:-----END [A-Z ]*-----|\Z)|[!-~]+", re.DOTALL)


def masked_text(entry: Entry) -> str:
    """A heading or a table's column may be all that says it is a password."""
    lead = f"{masked(entry.topic)}: " if entry.headings else ""
    return masked(lead + entry.text).removeprefix(lead)


def unmasked(edited: str, entry: Entry) -> str:
    """Of several passwords, nothing tells which dots stand for which."""
    if MASK not in edited or MASK in entry.text:
        return edited
    before, *after = masked_text(entry).split(MASK)
    if len(after) != 1 or edited.count(MASK) != 1:
        raise GridError("The dots stand for passwords, which would be lost. Type each of them again.")
    return edited.replace(MASK, entry.text.removeprefix(before).removesuffix(after[0]))


def masked(text: str) -> str:
    """For text that is shown or stored somewhere new. Each credential becomes dots, and the rest stays."""
    for start in sorted(set(credential_starts(text, may_be_quoted=True)), reverse=True):
        text = text[:start] + _REST_OF_IT.sub(MASK, text[start:], count=1)
    return text


def without_key_bodies(text: str) -> str:
    """Each line of a private key would be read as a note. The first stays, and so do line numbers."""
    return _KEY_BODY.sub(lambda key: key[1] + "\n" * key[2].count("\n"), text)


def glimpse(text: str, length: int = 70) -> str:
    """One short line. Once it is cut, a key is no longer recognised, so it is masked first."""
    return preview(masked(text[: length * 20]), length)
