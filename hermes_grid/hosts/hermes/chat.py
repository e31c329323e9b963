"""The `/grid` command of a chat."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from hermes_grid import approval
from hermes_grid.documents.records import SOURCE_LABELS
from hermes_grid.errors import GridError
from hermes_grid.health.finding import ADVICE
from hermes_grid.hosted import HostedGrid
from hermes_grid.hosts.hermes import chat_people
from hermes_grid.messages import Count, Message
from hermes_grid.outcome import Outcome
from hermes_grid.text.amended import in_one_line
from hermes_grid.text.plain import preview
from hermes_grid.text.words.fold import fold

_MOST_LINES = 10
_MOST_NOTES = 6  # of one change
_QUOTES = {'"': '"', "“": "”", "「": "」", "'": "'"}
_ANYONE, _OWNER, _OWNER_IN_PRIVATE = range(3)


class _Command(NamedTuple):
    run: Callable[[HostedGrid, str], list[str]]
    who: int
    usage: Message
    needs_words: bool = False


def answer(grid: HostedGrid, typed: str) -> str:
    tree = grid.tree()
    name, words = [*typed.split(maxsplit=1), "", ""][:2]
    name = chat_people.IN_CHINESE.get(fold(name), fold(name) or "status")
    command, words, caller = _COMMANDS.get(name), _unquoted(words.strip()), tree.caller
    if command is None:
        offered = (each for each in _COMMANDS.values() if caller.may_decide or each.who == _ANYONE)
        return "\n".join(f"/grid {tree.say(each.usage)}" for each in offered)
    if not caller.may_decide and (command.who != _ANYONE or name == "status"):
        return chat_people.to_guest(tree)
    if command.who == _OWNER_IN_PRIVATE and not caller.is_alone:
        return tree.say("Others can read this chat, so do that in a direct chat.")
    if command.needs_words and not words:
        return f"/grid {tree.say(command.usage)}"
    try:
        return "\n".join(command.run(grid, words))
    except GridError as error:
        return tree.say(error.reason)


def _unquoted(words: str) -> str:
    return words[1:-1] if len(words) > 2 and _QUOTES.get(words[0]) == words[-1] else words


def _told(outcome: Outcome) -> list[str]:
    return outcome.notes


def _status(grid: HostedGrid, words: str) -> list[str]:
    more = grid.tree().say("More commands: /grid help")
    return [(grid.status().text), *(_why(grid, "") if grid.last_reasons() else []), more]


def _why(grid: HostedGrid, words: str) -> list[str]:
    say = grid.tree().say
    reasons = grid.try_message(words).reasons if words else grid.last_reasons()
    if not reasons:
        return [say("Nothing was loaded.")]
    lead = say("For that message:") if words else say("Why the last context loaded:")
    return [lead, *(f"- {reason}" for reason in reasons)]


def _search(grid: HostedGrid, words: str) -> list[str]:
    say, lines = grid.tree().say, []
    for hit in grid.search(words, _MOST_LINES):
        marks = [say(SOURCE_LABELS[hit.source]), say("past") * hit.past]
        label = " · ".join(filter(None, [hit.date, os.path.basename(hit.path), *marks]))
        lines.append(f"- [{label}] {in_one_line(hit.text, 300)}")
    return lines or [say("Nothing found.")]


def _domains(grid: HostedGrid, words: str) -> list[str]:
    say, lines = grid.tree().say, []
    for each in grid.domains()[:50]:
        readers = say(", private") if each.private else say(", shared") * each.shared
        keywords = preview(", ".join(each.keywords))
        lines.append(f"- {each.title} ({each.slug}, {each.entries}{readers}): {keywords}".rstrip(": "))
    return lines or [say("There are no domains to show.")]


def _log(grid: HostedGrid, words: str) -> list[str]:
    say, lines = grid.tree().say, []
    for change in grid.log(_MOST_LINES):
        undone = say(" (undone)") * change.undone
        lines.append(f"{change.id}  {change.time[:16].replace('T', ' ')}  {change.command}{undone}")
        lines += [f"    {(preview(note, 200))}" for note in change.notes[:_MOST_NOTES]]
    return lines or [say("Nothing has been changed yet.")]


def _undo(grid: HostedGrid, words: str) -> list[str]:
    if words and not (words.isdecimal() and len(words) < 10):
        raise GridError("give the number of a change, as /grid log shows it.")
    return _told(grid.undo(int(words) if words else None))


def _forget(grid: HostedGrid, words: str) -> list[str]:
    first, _, rest = re.sub(r"(?<!\S)[—–]+(?=purge|yes)", "--", words).partition(" ")  # phones join two hyphens
    if first != "--purge":
        return _told(grid.forget(words))
    if not grid.tree().caller.is_alone:
        raise GridError("erase an entry in a direct chat.")
    if rest.lstrip().startswith("--yes "):
        return _told(grid.forget(_unquoted(rest.lstrip().removeprefix("--yes").strip()), purge=True))
    again = grid.tree().say("It cannot be undone. To go ahead, send:")
    return [*grid.to_be_purged(_unquoted(rest.strip())), again, f"/grid forget --purge --yes {rest.strip()}"]


def _remember(grid: HostedGrid, words: str) -> list[str]:
    text, *replaces = re.split(r"\s(?:--|[—–]+)replaces\s+", words, maxsplit=1)
    return _told(grid.remember(_unquoted(text.strip()), replaces=_unquoted(replaces[0]) if replaces else None))


def _mark(grid: HostedGrid, words: str) -> list[str]:
    kind, note = [*words.split(maxsplit=1), ""][:2]
    return _told(grid.mark(_unquoted(note), kind))


def _is_in_profile(grid: HostedGrid, words: str) -> bool:
    in_memory, in_profile = (
        any(fold(words) in fold(entry.text) for entry in grid.memory_list(user=user)) for user in (False, True)
    )
    return in_profile and not in_memory


def _check(grid: HostedGrid, words: str) -> list[str]:
    say, report = grid.tree().say, grid.check(fix=words.strip("-—") == "fix")
    found = [finding for finding in report.findings if finding.severity != ADVICE]
    lines = [f"- {os.path.relpath(f.path, grid.home)}:{f.line}: {f.message}" for f in found[:_MOST_LINES]]
    if (more := len(found) - _MOST_LINES) > 0:
        lines.append(say("And {more} more.", more=more))
    return ([*report.fixed, *lines]) or [say("All is well.")]


def _tidy(grid: HostedGrid, words: str) -> list[str]:
    tree = grid.tree()
    switch = {"on": True, "开": True, "开启": True, "off": False, "关": False, "关闭": False}.get(fold(words))
    if switch is not None:
        return _told(grid.switch_tidying(switch))
    task = grid.tidy_task()
    waiting = len(task.entries) + task.remaining
    lead = tree.say("Waiting to be tidied: {notes}.", notes=Count(waiting, "note", "notes"))
    if tree.settings.tidy:
        return [
            lead,
            tree.say("It is automatic; /grid tidy off stops it."),
            tree.say('Private notes wait until you ask me to "tidy my notes".'),
        ]
    return [lead, tree.say('Ask me to "tidy my notes", or make it automatic with /grid tidy on.')]


_COMMANDS = {
    "status": _Command(_status, _ANYONE, Message("status: how memory is doing")),
    "search": _Command(_search, _ANYONE, Message("search WORDS: find notes"), True),
    "why": _Command(_why, _ANYONE, Message("why [MESSAGE]: why notes load")),
    "domains": _Command(_domains, _ANYONE, Message("domains: list the subjects")),
    "remember": _Command(
        _remember,
        _OWNER_IN_PRIVATE,
        Message("remember TEXT [--replaces WORDS|ID]: save or correct a note"),
        True,
    ),
    "keep": _Command(
        lambda grid, words: _told(grid.keep_in_soul(words)),
        _OWNER,
        Message("keep RULE: put a rule into SOUL.md"),
        True,
    ),
    "forget": _Command(
        _forget,
        _OWNER,
        Message("forget WORDS|ID: stop a whole note from loading"),
        True,
    ),
    "mark": _Command(
        _mark,
        _OWNER_IN_PRIVATE,
        Message("mark fact|rule|safety WORDS|ID: say what a note is"),
        True,
    ),
    "release": _Command(
        lambda grid, words: _told(grid.release(words)),
        _OWNER_IN_PRIVATE,
        Message("release [ID]: see the notes that are held back, or let one load"),
    ),
    "pin": _Command(
        lambda grid, words: _told(grid.memory_pin(words, user=_is_in_profile(grid, words))),
        _OWNER,
        Message("pin WORDS: keep an entry in every conversation"),
        True,
    ),
    "unpin": _Command(
        lambda grid, words: _told(grid.memory_unpin(words, user=_is_in_profile(grid, words))),
        _OWNER,
        Message("unpin WORDS: let it be demoted again"),
        True,
    ),
    "restore": _Command(
        lambda grid, words: _told(grid.memory_restore(words)),
        _OWNER_IN_PRIVATE,
        Message("restore WORDS: bring a demoted entry back"),
        True,
    ),
    "close": _Command(
        lambda grid, words: _told(grid.close_checkpoint(words)),
        _OWNER,
        Message("close DOMAIN: close its checkpoint"),
        True,
    ),
    "private": _Command(
        lambda grid, words: _told(grid.make_private(words)),
        _OWNER,
        Message("private WORDS|DOMAIN: keep those notes for you alone"),
        True,
    ),
    "share": _Command(
        lambda grid, words: _told(grid.set_domain(words, shared=True)),
        _OWNER,
        Message("share DOMAIN: let guests read it"),
        True,
    ),
    "unshare": _Command(
        lambda grid, words: _told(grid.set_domain(words, shared=False)),
        _OWNER,
        Message("unshare DOMAIN: stop that"),
        True,
    ),
    "guest": _Command(
        chat_people.as_guest,
        _ANYONE,
        Message("guest [MESSAGE]: what a guest here would see"),
    ),
    "mine": _Command(chat_people.mine, _OWNER, Message("mine [off]: only you can read this group")),
    "owner": _Command(
        chat_people.owner,
        _OWNER,
        Message("owner [add|remove ID]: see or change the owners"),
    ),
    "check": _Command(_check, _OWNER_IN_PRIVATE, Message("check [--fix]: look for faults")),
    "tidy": _Command(_tidy, _OWNER, Message("tidy [on|off]: file notes automatically")),
    "pending": _Command(
        lambda grid, words: _told(approval.pending(grid)),
        _OWNER_IN_PRIVATE,
        Message("pending: writes that wait for your approval"),
    ),
    "approve": _Command(
        lambda grid, words: _told(approval.approve(grid, words)),
        _OWNER_IN_PRIVATE,
        Message("approve ID|all: let them be saved"),
        True,
    ),
    "reject": _Command(
        lambda grid, words: _told(approval.reject(grid, words)),
        _OWNER_IN_PRIVATE,
        Message("reject ID|all: drop them"),
        True,
    ),
    "log": _Command(_log, _OWNER_IN_PRIVATE, Message("log: the latest changes")),
    "undo": _Command(_undo, _OWNER_IN_PRIVATE, Message("undo [NUMBER]: take a change back")),
}
