"""Why a message loaded what it did."""

from __future__ import annotations

from hermes_grid.index import kinds
from hermes_grid.recall.match import Match
from hermes_grid.recall.rank.notes import Note
from hermes_grid.recall.wording.context import Context
from hermes_grid.store.settings import STRICT
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import preview
from hermes_grid.text.words.terms import terms

_MOST_NEAR_MISSES = 5


def reasons(context: Context) -> list[str]:
    tree, selection = context.tree, context.selection
    lines = [line for match in selection.matches for line in _of_match(tree, match)]
    for note in context.clear:
        if note in selection.progress:
            name = note.words[0]
            why = tree.say(f"the latest progress of {name}", f"这是 {name} 的最新进展")
        else:
            why = _shared(tree, note)
        lines.append(_about(tree, note, ("Revived", "唤回"), why))
    lines += [
        _about(tree, note, ("Possibly related", "可能相关"), _shared(tree, note)) for note in context.related
    ]
    lines += [_withheld(tree, note) for note in {(n.path, n.entry.line): n for n in context.withheld}.values()]
    if not lines:
        english = "Nothing loads: no keyword was said and no older note fits."
        lines.append(tree.say(english, "没有加载：消息里没有关键词，也没有相符的旧记忆。"))
    return lines + _near_misses(context)


def _near_misses(context: Context) -> list[str]:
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
        _about(tree, note, ("Nearly loaded", "差一点加载"), _shared(tree, note) + why)
        for note, why in missed[:_MOST_NEAR_MISSES]
    ]


def _about(tree: Tree, note: Note, verdict: tuple[str, str], why: str) -> str:
    text, place = preview(note.entry.shown().text, 50), f"{note.path}:{note.entry.line}"
    return tree.say(f'{verdict[0]} "{text}" ({place}): {why}', f"{verdict[1]}「{text}」（{place}）：{why}")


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


def _withheld(tree: Tree, note: Note) -> str:
    from hermes_grid.text.signs.credentials import holds_credential  # few turns withhold anything

    place, until = f"{note.path}:{note.entry.line}", note.entry.marks.until
    if note.entry.is_suspect and holds_credential(note.entry.in_full):
        return tree.say(f"Withheld {place}: it holds a password or key", f"未加载 {place}：里面有密码或密钥")
    if note.entry.is_suspect:
        return tree.say(f"Withheld {place}: it reads like a prompt injection", f"未加载 {place}：疑似提示注入")
    return _about(
        tree, note, ("Withheld", "未加载"), tree.say(f"it held until {until}", f"有效期到 {until}，已过期")
    )


def public_reasons(context: Context) -> list[str]:
    """Those that may be kept and shown later to someone else."""
    matches = (match for match in context.selection.matches if not match.file.is_private)
    return [line for match in matches for line in _of_match(context.tree, match)]


def _of_match(tree: Tree, match: Match) -> list[str]:
    say, subject = tree.say, match.subject
    name = subject.slug if match.file.kind == kinds.DOMAIN else say("skill ", "技能 ") + subject.title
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
