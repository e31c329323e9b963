"""Why a message loaded what it did."""

from typing import NamedTuple

from hermes_grid import guess, places
from hermes_grid.index import kinds
from hermes_grid.messages import Message
from hermes_grid.model import Subject
from hermes_grid.recall.context import Context
from hermes_grid.recall.note_list import Note
from hermes_grid.recall.query import Match
from hermes_grid.store.settings import STRICT
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import preview
from hermes_grid.text.terms import terms

_MOST_NEAR_MISSES = 5


class Reason(NamedTuple):
    text: str
    path: str = ""
    line: int = 0
    loads: bool = False


class Naming:
    """As a terminal needs it. The page names things otherwise."""

    def domain(self, subject: Subject) -> str:
        return subject.slug

    def place(self, note: Note) -> str:
        return f"{note.path}:{note.entry.line}"

    def text(self, note: Note) -> str:
        return note.entry.shown().text


_PLAIN = Naming()


def reasons(context: Context, naming: Naming = _PLAIN) -> list[Reason]:
    tree, selection = context.tree, context.selection
    found = [
        Reason(text, match.file.path, loads=bool(match.keywords or match.fitting_words))
        for match in selection.matches
        for text in _of_match(tree, match, naming)
    ]
    named = {match.file.path for match in selection.domains}
    verdict = (
        Message("Also sent") if selection.notes.is_clear or selection.progress else Message("Possibly related")
    )
    for note in context.notes:
        is_progress = note in selection.progress
        why = (
            tree.say("the latest progress of {name}", name=note.words[0])
            if is_progress
            else _shared(tree, note)
        )
        found.append(_about(tree, note, naming, verdict, why)._replace(loads=True))
    for note in selection.notes.fitting:
        if note.path in named and context.has(note):
            found.append(_about(tree, note, naming, Message("Fits"), _shared(tree, note))._replace(loads=True))
    for note in context.rules:
        why = tree.say("a note of its subject came")
        found.append(_about(tree, note, naming, Message("Core rule"), why)._replace(loads=True))
    if context.has_version and (version := selection.version):
        note, words = Note(version.path, version.entry, version.words), ", ".join(version.words)
        why = tree.say("only it has {words}", words=words)
        found.append(_about(tree, note, naming, Message("Earlier version"), why)._replace(loads=True))
    withheld = {(note.path, note.entry.line): note for note in context.withheld}
    found += [_withheld(tree, note, naming) for note in withheld.values()]
    if not found:
        found.append(Reason(_why_nothing(context)))
    return found + _near_misses(context, naming)


def _why_nothing(context: Context) -> str:
    if any(path.startswith(places.DOMAINS) for path in context.view.problems()):
        return context.tree.say(
            "Nothing loads. A subject cannot be read, so its keywords may have been missed."
        )
    return context.tree.say("Nothing loads: no keyword was said and no older note fits.")


def _near_misses(context: Context, naming: Naming) -> list[Reason]:
    tree = context.tree
    is_strict = tree.settings.revival == STRICT
    too_little = (
        tree.say(", too little for `revival: strict`") if is_strict else tree.say(", which is too little")
    )
    missed = [(note, tree.say(", but there was no room")) for note in context.left_out]
    missed += [(note, too_little) for note in context.selection.notes.too_weak if not context.has(note)]
    return [
        _about(tree, note, naming, Message("Nearly loaded"), _shared(tree, note) + why)
        for note, why in missed[:_MOST_NEAR_MISSES]
        if note.words or note.earlier_words
    ]


def _about(tree: Tree, note: Note, naming: Naming, verdict: Message, why: str) -> Reason:
    text, place = preview(naming.text(note), 50), naming.place(note)
    said = tree.say('{verdict} "{text}" ({place}): {why}', verdict=verdict, text=text, place=place, why=why)
    return Reason(said, note.path, note.entry.line)


def _shared(tree: Tree, note: Note) -> str:
    parts = []
    if words := ", ".join(note.words):
        parts.append(tree.say("shares {words}", words=words))
    if earlier := ", ".join(note.earlier_words):
        parts.append(tree.say("the message before says {earlier}", earlier=earlier))
    said = terms(" ".join([*note.words, *note.earlier_words]))
    if cues := ", ".join(cue for cue in note.entry.marks.cues if said & terms(cue)):
        parts.append(tree.say("by its cue {cues}", cues=cues))
    return tree.say("; ").join(parts)


def _withheld(tree: Tree, note: Note, naming: Naming) -> Reason:
    place, until = naming.place(note), note.entry.marks.until
    if not note.entry.is_suspect:
        why = tree.say("it held until {until}", until=until)
        return _about(tree, note, naming, Message("Withheld"), why)
    why = tree.say("it reads like a prompt injection")
    if guess.credentials.holds_credential(note.entry.in_full):
        why = tree.say("it holds a password or key")
    return Reason(tree.say("Withheld {place}: {why}", place=place, why=why), note.path, note.entry.line)


def public_reasons(context: Context) -> list[str]:
    """Those that quote no note, and so may be shown later in a group."""
    matches = (match for match in context.selection.matches if not match.file.is_private)
    return [line for match in matches for line in _of_match(context.tree, match, _PLAIN)]


def _of_match(tree: Tree, match: Match, naming: Naming) -> list[str]:
    say, subject = tree.say, match.subject
    name = naming.domain(subject) if match.file.kind == kinds.DOMAIN else say("skill ") + subject.title
    lines = []
    if said := ", ".join(match.keywords):
        lines.append(say("{name}: the message says {said}", name=name, said=said))
    if words := ", ".join(match.fitting_words):
        lines.append(say("{name}: no keyword, but its text fits: {words}", name=name, words=words))
    if excepted := ", ".join(match.excepted):
        phrases = ", ".join(subject.all("not"))
        lines.append(
            say(
                "{name}: {excepted} does not count inside a `not` phrase ({phrases})",
                name=name,
                excepted=excepted,
                phrases=phrases,
            )
        )
    return lines
