"""Why a message loaded what it did."""

from typing import NamedTuple

from hermes_grid.documents.records import Subject
from hermes_grid.index import kinds
from hermes_grid.recall.match import Match
from hermes_grid.recall.rank.notes import Note
from hermes_grid.recall.wording.context import Context
from hermes_grid.store import places
from hermes_grid.store.settings import STRICT
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import preview
from hermes_grid.text.words.terms import terms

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
    for note in context.clear:
        if note in selection.progress:
            name = note.words[0]
            why = tree.say(f"the latest progress of {name}", f"这是 {name} 的最新进展")
        else:
            why = _shared(tree, note)
        found.append(_about(tree, note, naming, ("Revived", "唤回"), why)._replace(loads=True))
    for note in context.related:
        reason = _about(tree, note, naming, ("Possibly related", "可能相关"), _shared(tree, note))
        found.append(reason._replace(loads=True))
    for note in context.rules:
        why = tree.say("a note of its domain came", "同一个域里有笔记被加载")
        found.append(_about(tree, note, naming, ("Core rule", "核心规则"), why)._replace(loads=True))
    if context.has_version and (version := selection.version):
        note, words = Note(version.path, version.entry, version.words), ", ".join(version.words)
        why = tree.say(f"only it has {words}", f"只有它提到了 {words}")
        found.append(_about(tree, note, naming, ("Earlier version", "旧版本"), why)._replace(loads=True))
    withheld = {(note.path, note.entry.line): note for note in context.withheld}
    found += [_withheld(tree, note, naming) for note in withheld.values()]
    if not found:
        found.append(Reason(_why_nothing(context)))
    return found + _near_misses(context, naming)


def _why_nothing(context: Context) -> str:
    if any(path.startswith(places.DOMAINS) for path in context.view.problems()):
        return context.tree.say(
            "Nothing loads. A domain cannot be read, so its keywords may have been missed.",
            "没有加载。有的域文件读不了，它的关键词可能因此没有生效。",
        )
    english = "Nothing loads: no keyword was said and no older note fits."
    return context.tree.say(english, "没有加载：消息里没有关键词，也没有相符的旧记忆。")


def _near_misses(context: Context, naming: Naming) -> list[Reason]:
    tree = context.tree
    is_strict = tree.settings.revival == STRICT
    too_little = (
        tree.say(", too little for `revival: strict`", "，不够 `revival: strict` 的要求")
        if is_strict
        else tree.say(", which is too little", "，关联太弱")
    )
    missed = [(note, tree.say(", but there was no room", "，但放不下了")) for note in context.left_out]
    missed += [(note, too_little) for note in context.selection.notes.too_weak if not context.has(note)]
    return [
        _about(tree, note, naming, ("Nearly loaded", "差一点加载"), _shared(tree, note) + why)
        for note, why in missed[:_MOST_NEAR_MISSES]
        if note.words or note.earlier_words
    ]


def _about(tree: Tree, note: Note, naming: Naming, verdict: tuple[str, str], why: str) -> Reason:
    text, place = preview(naming.text(note), 50), naming.place(note)
    said = tree.say(f'{verdict[0]} "{text}" ({place}): {why}', f"{verdict[1]}「{text}」（{place}）：{why}")
    return Reason(said, note.path, note.entry.line)


def _shared(tree: Tree, note: Note) -> str:
    parts = []
    if words := ", ".join(note.words):
        parts.append(tree.say(f"shares {words}", f"都提到了 {words}"))
    if earlier := ", ".join(note.earlier_words):
        parts.append(tree.say(f"the message before says {earlier}", f"上一条消息提到了 {earlier}"))
    said = terms(" ".join([*note.words, *note.earlier_words]))
    if cues := ", ".join(cue for cue in note.entry.marks.cues if said & terms(cue)):
        parts.append(tree.say(f"by its cue {cues}", f"线索词是 {cues}"))
    return tree.say("; ", "；").join(parts)


def _withheld(tree: Tree, note: Note, naming: Naming) -> Reason:
    from hermes_grid.text.signs.credentials import holds_credential  # few turns withhold anything

    place, until = naming.place(note), note.entry.marks.until
    if not note.entry.is_suspect:
        why = tree.say(f"it held until {until}", f"有效期到 {until}，已过期")
        return _about(tree, note, naming, ("Withheld", "未加载"), why)
    why = tree.say("it reads like a prompt injection", "疑似提示注入")
    if holds_credential(note.entry.in_full):
        why = tree.say("it holds a password or key", "里面有密码或密钥")
    return Reason(tree.say(f"Withheld {place}: {why}", f"未加载 {place}：{why}"), note.path, note.entry.line)


def public_reasons(context: Context) -> list[str]:
    """Those that quote no note, and so may be shown later in a group."""
    matches = (match for match in context.selection.matches if not match.file.is_private)
    return [line for match in matches for line in _of_match(context.tree, match, _PLAIN)]


def _of_match(tree: Tree, match: Match, naming: Naming) -> list[str]:
    say, subject = tree.say, match.subject
    name = naming.domain(subject) if match.file.kind == kinds.DOMAIN else say("skill ", "技能 ") + subject.title
    lines = []
    if said := ", ".join(match.keywords):
        lines.append(say(f"{name}: the message says {said}", f"{name}：消息里有关键词 {said}"))
    if words := ", ".join(match.fitting_words):
        lines.append(
            say(f"{name}: no keyword, but its text fits: {words}", f"{name}：没有关键词，但内容相符：{words}")
        )
    if excepted := ", ".join(match.excepted):
        phrases = ", ".join(subject.all("not"))
        english = f"{name}: {excepted} does not count inside a `not` phrase ({phrases})"
        lines.append(say(english, f"{name}：{excepted} 只出现在排除短语里（{phrases}），不算命中"))
    return lines
