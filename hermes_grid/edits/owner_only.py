"""Changes that a person asks for by name, and that no tool of the agent offers."""

from __future__ import annotations

import re

from hermes_grid import places
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError, about
from hermes_grid.guess import threats
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.outcome import Outcome
from hermes_grid.store.files import template
from hermes_grid.store.jobs import DAILY_LIMIT
from hermes_grid.text import yaml_edit
from hermes_grid.text.plain import inert, one_line, preview

_RULES_HEADING = re.compile(r"^#{1,6} (?:Permanent rules|永久规则) *$", re.MULTILINE | re.IGNORECASE)
_GENERATED = re.compile(r"^<!-- *hermes-grid:begin|\Z", re.MULTILINE)
_SECTION_END = re.compile(rf"^#{{1,6}} |{_GENERATED.pattern}", re.MULTILINE)


def keep_in_soul(view: View, rule: str) -> Outcome:
    tree, line = view.tree, f"- {inert(one_line(checked_text(rule, Message('rule'))))}"
    if holds_credential(rule):
        raise GridError(
            "this looks like a password or key, and every chat receives SOUL.md. Leave that part out."
        )
    with editing(view, "keep") as change:
        old = change.read(places.SOUL) or ""
        if not old.strip():
            old = template(tree.settings.language, places.SOUL)
        if line in old.split("\n"):
            change.note("SOUL.md already has this rule.")
        else:
            new = _with_rule(old, line, tree.say("## Permanent rules"))
            _require_acceptable(view, new)
            change.write(places.SOUL, new)
            sync_blocks(view, change, only_existing=True)  # its table gives way if room is short
            _require_room(view, change.read(places.SOUL) or "")
            change.note(
                "Added to SOUL.md, for every conversation from the next one on: {rule}", rule=preview(rule)
            )
    return outcome(change)


def is_tidying_on(view: View) -> bool:
    return view.tree.settings.tidy


def switch_tidying(view: View, is_on: bool) -> Outcome:
    tree = view.tree
    with editing(view, "tidy on" if is_on else "tidy off") as change:
        with about(tree.absolute(places.SETTINGS)):
            text = yaml_edit.set_value(change.read(places.SETTINGS) or "", "tidy", str(is_on).lower())
        change.write(places.SETTINGS, text)
        if is_on:
            change.note(
                "Tidying is on. Between turns, your model gives notes a subject and cues if they lack "
                "them. That costs about 150 tokens a note and 900 a call, in at most {limit} calls a day. "
                "Private notes are not sent. /grid shows what it has used; /grid tidy off stops it.",
                limit=DAILY_LIMIT,
            )
        else:
            change.note("Tidying is off. No call is made unasked.")
    return outcome(change)


def _with_rule(text: str, line: str, heading: str) -> str:
    section = _RULES_HEADING.search(text)
    end = next(_SECTION_END.finditer(text, section.end()) if section else _GENERATED.finditer(text)).start()
    before, after = text[:end].rstrip("\n"), text[end:]
    addition = line if section else f"\n{heading}\n{line}"
    return f"{before}\n{addition}\n" + (f"\n{after}" if after else "")


def _require_acceptable(view: View, text: str) -> None:
    if objection := view.tree.layout.objection(text, threats.SOUL):
        raise GridError(
            'Hermes may drop all of SOUL.md because of "{objection}". Reword it.', objection=objection
        )


def _require_room(view: View, text: str) -> None:
    if len(text.strip()) > (limit := view.tree.settings.soul_limit):
        raise GridError(
            "SOUL.md would pass its limit of {limit:,} characters. Shorten the rule, or ask the agent to "
            "remember it.",
            limit=limit,
        )
