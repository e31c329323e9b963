"""The `/grid` command of a chat."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from hermes_grid.edits import owners
from hermes_grid.edits.owner_only import is_tidying_on, keep_in_soul, switch_tidying
from hermes_grid.edits.purge import to_be_purged
from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.hosts import approval
from hermes_grid.hosts.hermes.turns import last_reasons
from hermes_grid.messages import Count, Message
from hermes_grid.model import SOURCE_LABELS
from hermes_grid.outcome import Outcome
from hermes_grid.recall.lately import learned_lately
from hermes_grid.recall.questions import questions_in_words
from hermes_grid.recall.route import route
from hermes_grid.text.amended import in_one_line
from hermes_grid.text.fold import fold
from hermes_grid.text.plain import preview

_OTHER_NAMES = {
    "domains": "subjects",
    "主题": "subjects",
    "私密": "private",
    "共享": "share",
    "取消共享": "unshare",
    "访客": "guest",
    "我的": "mine",
    "主人": "owner",
}
_VERBS = {"add": True, "添加": True, "remove": False, "移除": False, "删除": False}
_SWITCHES = {"": True, "on": True, "开": True, "开启": True, "off": False, "关": False, "关闭": False}

_MOST_LINES = 10
_MOST_NOTES = 6  # of one change
_QUOTES = {'"': '"', "“": "”", "「": "」", "'": "'"}
_ANYONE, _OWNER, _OWNER_IN_PRIVATE = range(3)


class _Command(NamedTuple):
    who: int
    usage: Message
    run: Callable[[Grid, str], list[str] | Outcome]

    @property
    def needs_words(self) -> bool:
        """In its usage, what follows the name is not in square brackets."""
        return self.usage.template.partition(":")[0].partition(" ")[2][:1] not in ("", "[")


def answer(grid: Grid, typed: str) -> str:
    """The grid's caller has had its role settled."""
    name, words = [*typed.split(maxsplit=1), "", ""][:2]
    name = _OTHER_NAMES.get(fold(name), fold(name) or "status")
    command, words, caller, say = _COMMANDS.get(name), _unquoted(words.strip()), grid.caller, grid.voice.say
    if command is None:
        offered = (each for each in _COMMANDS.values() if caller.may_decide or each.who == _ANYONE)
        return "\n".join(f"/grid {say(each.usage)}" for each in offered)
    if not caller.may_decide and (command.who != _ANYONE or name == "status"):
        return _to_guest(grid)
    if command.who == _OWNER_IN_PRIVATE and not caller.is_alone:
        return say("Others can read this chat, so do that in a direct chat.")
    if command.needs_words and not words:
        return f"/grid {say(command.usage)}"
    try:
        result = command.run(grid, words)
    except GridError as error:
        return say(error.reason)
    return "\n".join(result.notes if isinstance(result, Outcome) else result)


def _unquoted(words: str) -> str:
    return words[1:-1] if len(words) > 2 and _QUOTES.get(words[0]) == words[-1] else words


def _status(grid: Grid, words: str) -> list[str]:
    more = grid.voice.say("More commands: /grid help")
    news = [*grid.run(learned_lately), *grid.run(questions_in_words)] if grid.caller.is_alone else []
    return [grid.status().text, *news, *(_why(grid, "") if grid.run_without_index(last_reasons) else []), more]


def _why(grid: Grid, words: str) -> list[str]:
    say = grid.voice.say
    reasons = grid.run(route, words, is_trial=True).reasons if words else grid.run_without_index(last_reasons)
    if not reasons:
        return [say("Nothing was loaded.")]
    lead = say("For that message:") if words else say("Why the last context loaded:")
    return [lead, *(f"- {reason}" for reason in reasons)]


def _search(grid: Grid, words: str) -> list[str]:
    say, lines = grid.voice.say, []
    for hit in grid.search(words, _MOST_LINES):
        marks = [say(SOURCE_LABELS[hit.source]), say("past") * hit.past]
        label = " · ".join(filter(None, [hit.date, os.path.basename(hit.path), *marks]))
        lines.append(f"- [{label}] {in_one_line(hit.text, 300)}")
    return lines or [say("Nothing found.")]


def _domains(grid: Grid, words: str) -> list[str]:
    say, lines = grid.voice.say, []
    for each in grid.domains()[:50]:
        readers = say(", private") if each.private else say(", shared") * each.shared
        keywords = preview(", ".join(each.keywords))
        lines.append(f"- {each.title} ({each.slug}, {each.entries}{readers}): {keywords}".rstrip(": "))
    return lines or [say("There are no subjects to show.")]


def _log(grid: Grid, words: str) -> list[str]:
    say, lines = grid.voice.say, []
    for change in grid.log(_MOST_LINES):
        undone = say(" (undone)") * change.undone
        lines.append(f"{change.id}  {change.time[:16].replace('T', ' ')}  {change.command}{undone}")
        lines += [f"    {preview(note, 200)}" for note in change.notes[:_MOST_NOTES]]
    return lines or [say("Nothing has been changed yet.")]


def _undo(grid: Grid, words: str) -> list[str]:
    if words and not (words.isdecimal() and len(words) < 10):
        raise GridError("give the number of a change, as /grid log shows it.")
    return grid.undo(int(words) if words else None).notes


def _forget(grid: Grid, words: str) -> list[str]:
    first, _, rest = re.sub(r"(?<!\S)[—–]+(?=purge|yes)", "--", words).partition(" ")  # phones join two hyphens
    if first != "--purge":
        return grid.forget(words).notes
    if not grid.caller.is_alone:
        raise GridError("erase a note in a direct chat.")
    if rest.lstrip().startswith("--yes "):
        return grid.forget(_unquoted(rest.lstrip().removeprefix("--yes").strip()), purge=True).notes
    again = grid.voice.say("It cannot be undone. To go ahead, send:")
    return [
        *grid.run(to_be_purged, _unquoted(rest.strip())),
        again,
        f"/grid forget --purge --yes {rest.strip()}",
    ]


def _remember(grid: Grid, words: str) -> list[str]:
    text, *replaces = re.split(r"\s(?:--|[—–]+)replaces\s+", words, maxsplit=1)
    return grid.remember(_unquoted(text.strip()), replaces=_unquoted(replaces[0]) if replaces else None).notes


def _mark(grid: Grid, words: str) -> list[str]:
    kind, note = [*words.split(maxsplit=1), ""][:2]
    return grid.mark(_unquoted(note), kind).notes


def _is_in_profile(grid: Grid, words: str) -> bool:
    in_memory, in_profile = (
        any(fold(words) in fold(entry.text) for entry in grid.memory_list(user=user)) for user in (False, True)
    )
    return in_profile and not in_memory


def _check(grid: Grid, words: str) -> list[str]:
    say, report = grid.voice.say, grid.check(fix=words.strip("-—") == "fix")
    found = [finding for finding in report.findings if finding.is_worth_telling]
    lines = [f"- {os.path.relpath(f.path, grid.home)}:{f.line}: {f.message}" for f in found[:_MOST_LINES]]
    if (more := len(found) - _MOST_LINES) > 0:
        lines.append(say("And {more} more.", more=more))
    return [*report.fixed, *lines] or [say("All is well.")]


def _tidy(grid: Grid, words: str) -> list[str]:
    if words and fold(words) in _SWITCHES:
        return grid.run(switch_tidying, _SWITCHES[fold(words)]).notes
    say, task = grid.voice.say, grid.tidy_task()
    lead = say(
        "Waiting to be tidied: {notes}.", notes=Count(len(task.entries) + task.remaining, "note", "notes")
    )
    if grid.run(is_tidying_on):
        return [
            lead,
            say("It is automatic; /grid tidy off stops it."),
            say('Private notes wait until you ask me to "tidy my notes".'),
        ]
    return [lead, say('Ask me to "tidy my notes", or make it automatic with /grid tidy on.')]


def _to_guest(grid: Grid) -> str:
    if grid.run_without_index(lambda tree: tree.settings.are_owners_unreadable):
        return grid.voice.say(
            "The settings cannot be read, so no owner is known. `hermes-grid check` shows what to mend."
        )
    name = grid.caller.speaker.name or "ID"
    return grid.voice.say(
        "You are a guest here: you get what the owner has shared, and this chat's own notes. Only the "
        "owner can do more. They can make you one with `/grid owner add {name}`, or `hermes-grid owner "
        "add` in a terminal.",
        name=name,
    )


def _as_guest(grid: Grid, words: str) -> list[str]:
    say, guest = grid.voice.say, Grid(grid.home, grid.caller.as_guest())
    if words:
        context = guest.run(route, words, is_trial=True).context
        return [context or say("A guest here would get no note for that.")]
    titles = [f"- {domain.title}" for domain in guest.domains()]
    lead = say("A guest here can read these subjects:")
    return [
        *([lead, *titles] if titles else [say("A guest here gets no notes.")]),
        say("Every guest also gets your own text in SOUL.md. To try a message: /grid guest MESSAGE"),
    ]


def _mine(grid: Grid, words: str) -> list[str]:
    if fold(words) not in _SWITCHES:
        raise GridError("type /grid mine, or /grid mine off.")
    return grid.run(owners.mark_as_mine, _SWITCHES[fold(words)]).notes


def _owner(grid: Grid, words: str) -> list[str]:
    verb, name = [*words.split(maxsplit=1), "", ""][:2]
    if fold(verb) in _VERBS and name:
        return grid.run(owners.add_owner if _VERBS[fold(verb)] else owners.remove_owner, name).notes
    if not grid.caller.is_alone:
        raise GridError("the list of people is shown only in a direct chat.")
    return grid.run(owners.list_people).notes


_COMMANDS = {
    "status": _Command(_ANYONE, Message("status: how memory is doing"), _status),
    "search": _Command(_ANYONE, Message("search WORDS: find notes"), _search),
    "why": _Command(_ANYONE, Message("why [MESSAGE]: why notes load"), _why),
    "subjects": _Command(_ANYONE, Message("subjects: list the subjects"), _domains),
    "remember": _Command(
        _OWNER_IN_PRIVATE, Message("remember TEXT [--replaces WORDS|ID]: save or correct a note"), _remember
    ),
    "keep": _Command(
        _OWNER, Message("keep RULE: put a rule into SOUL.md"), lambda grid, words: grid.run(keep_in_soul, words)
    ),
    "forget": _Command(_OWNER, Message("forget WORDS|ID: stop a whole note from loading"), _forget),
    "mark": _Command(_OWNER_IN_PRIVATE, Message("mark fact|rule|safety WORDS|ID: say what a note is"), _mark),
    "release": _Command(
        _OWNER_IN_PRIVATE,
        Message("release [ID]: see the notes that are held back, or let one load"),
        Grid.release,
    ),
    "pin": _Command(
        _OWNER,
        Message("pin WORDS: keep a note in every conversation"),
        lambda grid, words: grid.memory_pin(words, user=_is_in_profile(grid, words)),
    ),
    "unpin": _Command(
        _OWNER,
        Message("unpin WORDS: let it be moved out again"),
        lambda grid, words: grid.memory_unpin(words, user=_is_in_profile(grid, words)),
    ),
    "restore": _Command(
        _OWNER_IN_PRIVATE, Message("restore WORDS: bring back a note that was moved out"), Grid.memory_restore
    ),
    "close": _Command(_OWNER, Message("close SUBJECT: close its bookmark"), Grid.close_checkpoint),
    "private": _Command(
        _OWNER, Message("private WORDS|SUBJECT: keep those notes for you alone"), Grid.make_private
    ),
    "share": _Command(
        _OWNER,
        Message("share SUBJECT: let guests read it"),
        lambda grid, words: grid.set_domain(words, shared=True),
    ),
    "unshare": _Command(
        _OWNER, Message("unshare SUBJECT: stop that"), lambda grid, words: grid.set_domain(words, shared=False)
    ),
    "guest": _Command(_ANYONE, Message("guest [MESSAGE]: what a guest here would see"), _as_guest),
    "mine": _Command(_OWNER, Message("mine [off]: only you can read this group"), _mine),
    "owner": _Command(_OWNER, Message("owner [add|remove ID]: see or change the owners"), _owner),
    "check": _Command(_OWNER_IN_PRIVATE, Message("check [--fix]: look for faults"), _check),
    "tidy": _Command(_OWNER, Message("tidy [on|off]: file notes automatically"), _tidy),
    "pending": _Command(
        _OWNER_IN_PRIVATE,
        Message("pending: writes that wait for your approval"),
        lambda grid, words: grid.run_without_index(approval.pending),
    ),
    "approve": _Command(
        _OWNER_IN_PRIVATE,
        Message("approve ID|all: let them be saved"),
        lambda grid, words: grid.run_without_index(approval.approve, words),
    ),
    "reject": _Command(
        _OWNER_IN_PRIVATE,
        Message("reject ID|all: drop them"),
        lambda grid, words: grid.run_without_index(approval.reject, words),
    ),
    "log": _Command(_OWNER_IN_PRIVATE, Message("log: the latest changes"), _log),
    "undo": _Command(_OWNER_IN_PRIVATE, Message("undo [NUMBER]: take a change back"), _undo),
}
