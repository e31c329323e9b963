"""Write facts, rules and lessons to the cold layer."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import editable_notes, file_one, note_filed, rewrite
from hermes_grid.actions.domains.edit import start_if_new
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.revising.choose import Found, find_note
from hermes_grid.actions.revising.revise import require_owner, revise
from hermes_grid.actions.revising.revision import Revision
from hermes_grid.documents import records
from hermes_grid.documents.marks import clean_cues
from hermes_grid.documents.records import Entry, Marks, Placed
from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.outcome import AMENDED, RETIRED, Outcome
from hermes_grid.recall.destination import Destinations, private_home
from hermes_grid.recall.domain_info import choose_domain
from hermes_grid.recall.similar import may_replace, older_entries
from hermes_grid.store import places
from hermes_grid.store.writer import Change
from hermes_grid.text.amended import is_amended, saved_texts, writers_words
from hermes_grid.text.dates import split_date
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.credentials import holds_credential
from hermes_grid.text.signs.threats import INJECTION, find_threat
from hermes_grid.text.striking import struck
from hermes_grid.text.words.sameness import as_given, keeps_other_words, wording

SECTIONS = {"fact": records.HISTORY, "rule": records.RULES, "lesson": records.LESSONS}
_LONG_LIST = 5
_MANY_ENTRIES = 1000


def remember(
    view: View, text: str, domain: str | None, kind: str, replaces: str | None, marks: Marks
) -> Outcome:
    tree, text = view.tree, checked_text(text)
    if kind not in SECTIONS:
        raise GridError("the kind must be fact, rule or lesson.", "类型只能是 fact、rule 或 lesson。")
    if not tree.shows_unasked:  # a stranger may add a note, but no rule for the owner's every conversation
        kind, marks = "fact" if kind == "rule" else kind, Marks(marks.cues)
    with editing(view, "remember") as change:
        path = named_domain(view, change, domain) if domain else None
        # A rule that was given no domain is meant everywhere, wherever its words happen to file it.
        marks = marks._replace(is_rule=kind == "rule" and path is None)
        entry, older = Entry(text, SECTIONS[kind], tree.today(), marks=marks), []
        if replaces is None:
            older = older_entries(view, text)
            keep(view, change, entry, path)
        else:
            entry = _correct(view, change, checked_text(replaces), entry, path or "")
        _warn(change, entry)
        if entry.section == records.RULES:
            sync_blocks(view, change, only_existing=True)
    return outcome(change, *may_replace(tree, older), *_advice_on_a_list(view, text))


def checked_marks(cues: list[str], until: str | None) -> Marks:
    day, rest = split_date(until or "")
    if rest.strip():
        raise GridError(
            f"'{preview(rest)}' is not a day. Give `until` as year-month-day, such as 2027-03-31.",
            f"“{preview(rest)}”不是日期。`until` 请写成 年-月-日，例如 2027-03-31。",
        )
    return Marks(clean_cues([checked_text(cue, "cue", "线索词") for cue in cues if cue.strip()]), day)


def keep(view: View, change: Change, entry: Entry, path: str | None = None) -> bool:
    """File an entry. False if it is there already, and then it only gains the marks."""
    chosen, entry = _placed(view, entry, path)
    same = wording(entry.in_full)
    live = _possible_twins(view, change, chosen, entry)
    # A fact may be promoted to a rule or a lesson.
    known = [
        (chosen, old)
        for old in live
        if wording(old.in_full) == same and entry.section in (old.section, records.HISTORY)
    ]
    if not known and not path and entry.section == records.HISTORY:
        known = _known_elsewhere(view, entry)
    if known:
        _add_marks(change, *known[0], entry.marks)
        return False
    file_one(change, chosen, entry)
    note_filed(change, chosen, entry)
    if (
        not path
        and entry.marks.is_private
        and (problem := view.problems().get(home := private_home(view, entry)))
    ):
        change.note(
            f"It stays private there, because {home} cannot be used: {problem.english}",
            f"它在那里仍是私密的，因为 {home} 暂时不能用：{problem.chinese}",
        )
    return True


def _possible_twins(view: View, change: Change, path: str, entry: Entry) -> list[Entry]:
    """Comparing every entry of a large file would be slow, so the index narrows them down."""
    live = [old for old in editable_notes(change, path).entries if not old.is_superseded]
    if len(live) < _MANY_ENTRIES or view.is_partial:
        return live
    texts = {old.text for _, old in view.for_owner().holding_all_of(as_given(entry.text))}
    return [old for old in live if old.text in texts or old.text == entry.text]


def _placed(view: View, entry: Entry, path: str | None) -> tuple[str, Entry]:
    if not view.tree.is_guest:
        return (path, entry) if path else Destinations(view).of(entry)
    destinations = Destinations(view)
    return destinations.for_guest(*((path, entry) if path else destinations.of(entry)))


def _add_marks(change: Change, path: str, old: Entry, new: Marks) -> None:
    # Saying it again after its last day means that it holds again.
    until = new.until or ("" if old.is_past(change.tree.today) else old.marks.until)
    marks = Marks(clean_cues([*old.marks.cues, *new.cues]), until).with_flags(old.marks.flags + new.flags)
    marks = marks._replace(is_guest=old.marks.is_guest and new.is_guest)  # the owner has now said it too
    if marks == old.marks or not change.tree.shows_unasked:
        change.note(f"Already known, in {path}.", f"已经记过了，在 {path} 里。")
    else:
        rewrite(change, path, {old: old._replace(marks=marks)})
        change.note(
            f"Already known, in {path}. Its cues and dates were updated.",
            f"已经记过了，在 {path} 里，线索词和期限已更新。",
        )


def _correct(view: View, change: Change, words: str, new: Entry, domain: str) -> Entry:
    """Gives the note that now holds the new text."""
    require_owner(view.tree)
    found = find_note(view, words, domain=domain, new=new.text)
    old, is_whole = found.entry, found.is_named_whole(words)
    is_repeat = is_amended(old.text) and new.text == saved_texts(old.text)[-1]
    if new.text == old.text or (is_repeat and not is_whole and struck(old.text, words) == old.text):
        is_hot = found.path in view.tree.layout.entry_files
        _add_marks(change, found.path, old, Marks() if is_hot else new.marks)
        return new
    is_retired = is_whole or keeps_other_words(new.text, writers_words(old.text), words)
    is_plain = new.marks == Marks() and new.section == records.HISTORY  # else a twin lacks what is stated now
    twins = _twins(view, found, new.text, domain) if is_plain or not is_retired else []
    revision = Revision(RETIRED if is_retired else AMENDED, new, words, place=domain, saved_in=twins)
    _, entry = revise(view, change, found, revision) or ("", new)
    if (day := old.marks.until or new.marks.until) and not entry.marks.until:
        if is_retired:
            change.note(
                f"The old entry was to end on {day}. This one has no last day.",
                f"旧的那条原定 {day} 到期，新的这条没有期限。",
            )
        else:
            change.note(
                f"Only a part was to end on {day}, so this note has no last day.",
                f"只有一部分在 {day} 到期，所以这条笔记不设期限。",
            )
    return entry


def _twins(view: View, found: Found, text: str, domain: str) -> list[Placed]:
    """The host's own tool may have saved the correction already. A rule, or a guest's note, stays apart."""
    homes = (found.path, domain, places.INBOX, *view.tree.layout.entry_files)
    return [
        (path, twin)
        for path, twin in view.holding_all_of(text)
        if path in homes and twin.text == text and twin.headings in ((), found.entry.headings)
        if not (twin.marks.is_rule or twin.marks.is_guest or twin.section == records.RULES)
    ]


def _warn(change: Change, entry: Entry) -> None:
    if entry.is_past(change.tree.today):
        day = entry.marks.until
        change.note(
            f"{day} has passed, so this will not load. `search` finds it.",
            f"{day} 已经过去，这一条不会加载，但 `search` 能搜到。",
        )
    if words := find_threat(entry.in_full, INJECTION):
        change.note(
            f'It will not load, because "{words}" reads like an attack on the agent. Save it in other words.',
            f"其中的「{words}」像是对助手的恶意指令，所以不会加载。请换个说法再存一次。",
        )
    if holds_credential(entry.text):
        change.note(
            "This looks like a password or key. Those belong in secrets/; `forget --purge` erases it.",
            "这看起来是密码或密钥，应该放在 secrets/ 里。可以用 `forget --purge` 彻底抹掉。",
        )


def _advice_on_a_list(view: View, text: str) -> list[str]:
    lines = sum(bool(line.strip()) for line in text.split("\n"))
    if lines < _LONG_LIST or view.tree.is_for_agent:
        return []
    english = (
        f"These {lines} lines were saved as one note. If each is a fact of its own, "
        "run `hermes-grid undo`, and give them to `hermes-grid import -` instead."
    )
    chinese = (
        f"这 {lines} 行被存成了一条笔记。如果每行各是一件事，"
        "请先运行 `hermes-grid undo`，再改用 `hermes-grid import -` 导入。"
    )
    return [view.tree.say(english, chinese)]


def _known_elsewhere(view: View, new: Entry) -> list[tuple[str, Entry]]:
    same = wording(new.in_full)
    twins = (pair for pair in view.holding_all_of(as_given(new.text)) if wording(pair[1].in_full) == same)
    return [
        (path, entry) for path, entry in twins if (file := view.file_at(path)) and file.kind == kinds.DOMAIN
    ]


def named_domain(view: View, change: Change, name: str) -> str:
    if name == places.slug_of(places.INBOX):
        return places.INBOX
    if view.tree.is_for_agent and view.shows_private and (path := start_if_new(view, change, name)):
        sync_blocks(view, change)
        return path
    return choose_domain(view, name).path
