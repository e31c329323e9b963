"""What the opening says about the memory itself: a map of what is kept, upkeep, and new guests."""

from __future__ import annotations

import os
from itertools import chain, zip_longest

from hermes_grid import places, recall
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.recall.sent import Sent
from hermes_grid.store import own_files
from hermes_grid.store.jobs import ModelCalls
from hermes_grid.store.notices import load_guests, save_guests, take_count, take_findings, take_weekly_turn
from hermes_grid.store.repository import address_of
from hermes_grid.store.tree import Tree, linked_folders
from hermes_grid.text.chinese import NO_DICTIONARY
from hermes_grid.text.plain import clip, one_line, preview

_MAP_ROOM = 700
_MOST_DOMAINS = 40
_LONGEST_NAME = 40

_WORTH_TIDYING = 20
_FINDINGS_ROOM = 130
_MOST_CUT_RULES, _LONGEST_CUT_RULE = 3, 400

_MOST_NAMED = 3
_LONGEST_ADDRESS = 120


def map_of_notes(view: View, sent: Sent, *, room_taken: int = 0) -> str:
    tree = view.tree
    heading = tree.say("## What is kept")
    if sent.has_lines(heading):
        return ""
    starter = view.file_at(places.STARTER)
    total = view.totals(kinds.DOMAIN, kinds.PAGE, kinds.LINKED)[1] - (starter.size if starter else 0)
    total -= view.notes_of_other_repositories()
    if not total:
        return ""
    lead = tree.say("{notes} that you cannot see", notes=Count(total, "note", "notes"))
    advice = tree.say("Search them (grid_search, or `hermes-grid search`) before you say that you do not know.")
    room, names = _MAP_ROOM - room_taken - len(heading) - len(lead) - len(advice) - 20, []
    for name in [] if view.caller.repositories else _subjects(view):
        room -= len(name) + 2
        if room < 0:
            break
        names.append(name)
    about = tree.say(", on: {names}", names=names) if names else ""
    return f"{heading}\n{lead}{about}{tree.say('.')}\n{advice}"


def this_repository(view: View, sent: Sent) -> str:
    if not view.caller.repositories:
        return ""
    line = view.tree.say(
        "You are in the repository {name}, and what you save holds only here. For what is true of the user "
        "anywhere, pass everywhere=true to hermes-grid's remember tool.",
        name=clip(address_of(view.caller.repositories[0]), _LONGEST_ADDRESS),
    )
    return "" if sent.has_lines(line) else line


def domains_to_come(view: View, sent: Sent) -> str:
    """Those that only hot entries name so far. Otherwise the model would name each anew every time."""
    lead = view.tree.say("Domains that you have begun to use: ")
    if sent.has_line_starting(lead) or view.caller.repositories:
        return ""
    names = dict.fromkeys(entry.marks.domain for _, entry in view.all_entries(kinds.HOT))
    new = [clip(name, _LONGEST_NAME) for name in names if name and not view.for_owner().subject_named(name)]
    return lead + ", ".join(new[:_MOST_DOMAINS]) if new else ""


def _subjects(view: View) -> list[str]:
    """Domains, projects and the inbox take turns, so that none crowds the others out."""
    titles = view.largest_domains(_MOST_DOMAINS)
    domains = [title for file, title in titles.items() if file.path not in (places.INBOX, places.STARTER)]
    projects = [view.title_of(file) or file.path.split("/")[1] for file in view.projects()[:_MOST_DOMAINS]]
    linked = [os.path.basename(folder) for folder in linked_folders(view.tree) if view.caller.is_alone]
    in_turns = chain.from_iterable(zip_longest(domains, projects, linked, view.inbox_subjects()))
    return list(dict.fromkeys(clip(one_line(name), _LONGEST_NAME) for name in in_turns if name))


def take_notices(view: View) -> str:
    if not view.caller.is_alone:
        return ""
    notices = [
        _cut_rules(view),
        _restored_rules(view.tree),
        _waiting_notes(view),
        _tidied_away(view.tree),
        _new_findings(view.tree),
        _awaiting_approval(view.tree),
        _no_dictionary(view),
    ]
    lines = list(filter(None, notices))
    upkeep = [view.tree.say("## Upkeep"), *lines] if lines else []
    return "\n".join(filter(None, [*upkeep, recall.questions.take_weekly_note(view)]))


def _cut_rules(view: View) -> str:
    """One whose whole text is known is named until it is restored, and a doubtful one once."""
    tree = view.tree
    if tree.exists(places.NO_CUT_RULES) or view.is_partial:
        return ""
    cut = [remnant for remnant in recall.remnants.find_remnants(view) if remnant.is_rule_or_limit]
    if not (tree.dry_run or any(remnant.original for remnant in cut)):
        own_files.save(tree.home, places.NO_CUT_RULES, "")
    lead = tree.say(
        "Only a piece may be left of {rules}, which can change the meaning. "
        "Go by the whole text, or ask. Tell the user; `{command[check]} --fix` mends it or says how.",
        rules=_rules(len(cut)),
    )
    lines = [
        tree.say('- "{text}" was cut from "{original}"', text=entry.text, original=original)
        if original
        else f"- {entry.text}"
        for _, entry, original, _ in cut
        if not entry.is_suspect
    ]
    short = [one_line(line) for line in lines if len(line) <= _LONGEST_CUT_RULE]
    return "\n".join([lead, *short[:_MOST_CUT_RULES]]) if cut else ""


def _rules(number: int) -> Count:
    return Count(number, "rule or safety limit", "rules or safety limits")


def _restored_rules(tree: Tree) -> str:
    number = take_count(tree, places.RESTORED)
    if not number:
        return ""
    return tree.say(
        "Restored, since only a piece was left: {rules}. Tell the user; `{command[log]}` shows the text.",
        rules=_rules(number),
    )


def _waiting_notes(view: View) -> str:
    tree = view.tree
    if len(view.untidied(_WORTH_TIDYING)) < _WORTH_TIDYING:
        return ""
    is_automatic = tree.is_in_chat and tree.settings.tidy and not ModelCalls(tree.home).error
    if is_automatic or not take_weekly_turn(tree, places.TIDY_REMINDER):
        return ""
    how = Message("grid_tidy, or `hermes-grid tidy --task`")
    if tree.is_in_chat:
        how = Message("grid_tidy; `/grid tidy on` makes it automatic")
    return tree.say(
        "{number:,} notes wait for a domain and cues. Offer to tidy them ({how}).",
        number=len(view.untidied()),
        how=how,
    )


def _tidied_away(tree: Tree) -> str:
    number = take_count(tree, places.TIDIED_AWAY)
    if not number:
        return ""
    return tree.say(
        "Tidying corrected or time-limited {notes}. Tell the user; `{command[log]}` lists them.",
        notes=Count(number, "note", "notes"),
    )


def _new_findings(tree: Tree) -> str:
    found = take_findings(tree)
    if not found:
        return ""
    listed = clip(one_line("; ".join(dict.fromkeys(found))), _FINDINGS_ROOM)
    return tree.say(
        "The weekly check found {problems} ({listed}). Tell the user; `{command[check]}` has details.",
        problems=Count(len(found), "new problem", "new problems"),
        listed=listed,
    )


def _no_dictionary(view: View) -> str:
    is_due = view.lacks_dictionary and take_weekly_turn(view.tree, places.DICTIONARY_REMINDER)
    return view.tree.say("Tell the user: {news}", news=NO_DICTIONARY) if is_due else ""


def _awaiting_approval(tree: Tree) -> str:
    number = len(own_files.names_in(tree.home, places.PROPOSALS))
    # With approval off, only a plan's doubts wait, and the weekly note asks about those.
    if not number or not tree.settings.needs_approval:
        return ""
    return tree.say(
        "Waiting for the user's approval: {writes}. Tell them; `{command[pending]}` lists them.",
        writes=Count(number, "write", "writes"),
    )


def take_news_of_guests(tree: Tree) -> str:
    if not tree.caller.is_alone_in_person:
        return ""
    guests = load_guests(tree.home)
    new = [preview(name, 100) for name in guests.new if name not in tree.settings.owners]
    lines = [terminal_warning(tree, guests.new_terminals)] if guests.new_terminals else []
    if new:
        named = ", ".join(new[:_MOST_NAMED]) + ", …" * (len(new) > _MOST_NAMED)
        lines.append(
            tree.say(
                "Someone new wrote to you: {named}. A guest gets only what the user has shared. If "
                "it was the user, or someone who may see everything, the user can type "
                "`{command[owner]} add {new}`.",
                named=named,
                new=new[0],
            )
        )
    if not (lines and (tree.dry_run or save_guests(tree.home, guests._replace(new=[], new_terminals=[])))):
        return ""
    return "\n".join([tree.say("## Guests: tell the user"), *lines])


def terminal_warning(tree: Tree, platforms: list[str]) -> str:
    named = ", ".join(platforms)
    return tree.say(
        "Guests on {named} have had the terminal or code tool, which can read every note. `hermes tools` "
        "switches those off for a platform.",
        named=named,
    )
