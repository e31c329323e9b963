"""One turn, for every front end: select, word, and note what was used."""

from typing import NamedTuple

from hermes_grid import recall
from hermes_grid.index.cache import part_of_a_turn
from hermes_grid.index.view import View
from hermes_grid.messages import Message, verbatim
from hermes_grid.recall.context import Context
from hermes_grid.recall.given import Given
from hermes_grid.recall.note_list import how_to_read
from hermes_grid.recall.selection import Selection
from hermes_grid.recall.sent import FOR_GUEST, Passage, blocks_for_guests, defuse, with_opening, wrap
from hermes_grid.store.caller import ALONE, GUEST, IN_COMPANY
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import without_last_item

_SPARE = 800  # of a host's cap, for the frame and our own lines

_LINES = {
    ALONE: verbatim(""),
    IN_COMPANY: Message(
        "Others can read this chat. Do not repeat the user's notes unless the user asks for them here."
    ),
    GUEST: Message(
        "{for_guest}This person is not the owner. You have only shared notes, and this chat's own. Name the "
        "person in what you save.",
        for_guest=FOR_GUEST,
    ),
}


class Conversation(NamedTuple):
    """What a host knows about the conversation that a message belongs to."""

    session: str = ""
    seen: str = ""  # the text of our blocks that are still in it
    previous: str = ""  # the user's message before this one
    just_saved: tuple[str, ...] = ()  # by the host's own tool, since the last turn
    hot_rules: tuple[str, ...] = ()  # the stated rules in the hot files that the host began it with
    needs_rules: bool = False  # and the map, as far as `seen` lacks them
    needs_open_work: bool = False
    needs_hot_files: bool = False
    lacks_memory: bool = False  # the host does not give it MEMORY.md, which a repository's opening leaves out
    instructions: tuple[str, ...] = ()  # the files of a repository that the host loads itself
    had_guest: bool = False  # in turns that may no longer be in it
    is_unattended: bool = False  # so a notice for the user would be lost
    outdated_plugin: str = ""  # the host whose copy of our plugin an older release left
    cap: int | None = None  # the most that the host takes from a hook
    counts_bytes: bool = False

    def size_of(self, text: str) -> int:
        return len(text.encode()) if self.counts_bytes else len(text)


class Turn(NamedTuple):
    text: str  # all that the model gets
    context: Context  # of use only while its view is open
    passages: list[Passage]
    opening: str  # the first part of the text, for a host that takes it apart
    has_guest: bool


@part_of_a_turn
def take_turn(
    view: View, message: str, conversation: Conversation, budget: int | None = None, *, is_trial: bool = False
) -> Turn:
    """A trial is not a use, so it does not change the order of demotion."""
    view = view.for_turn()
    selection = Selection(view, message, conversation.previous, lacks_memory=conversation.lacks_memory)
    # Once a guest has spoken in it, the host takes the hot files and the owner's earlier blocks out.
    for_guests = blocks_for_guests(conversation.seen)
    was_joined = (conversation.had_guest or bool(for_guests)) and not view.tree.speaker.is_direct
    if has_guest := view.caller.is_guest or was_joined:
        conversation = conversation._replace(seen=for_guests, hot_rules=())
    given = Given(view.tree, conversation.seen)
    opening, passages = _opening(view, conversation, given, shares_room=bool(message))
    sent = given.sent.with_added(opening)
    context = Context(selection, sent, budget or view.tree.settings.budget)
    if conversation.cap:
        room = conversation.cap - conversation.size_of(opening) - 1
        while (size := conversation.size_of(context.text)) > room and context.text:
            context = Context(selection, sent, len(context.text) * room // size - 1)
    if not (is_trial or view.tree.dry_run):
        selection.record_use()
    passages = [Passage(defuse(text), was_hot) for text, was_hot in passages + context.passages]
    text = with_opening(context.text, opening)
    return Turn(text, context, passages, wrap(opening), has_guest)


def opening_text(view: View) -> str:
    view.refresh_pages()
    start = Conversation(needs_rules=True, needs_open_work=True)
    return _opening(view.for_turn(), start, Given(view.tree, ""), shares_room=False)[0]


def _opening(
    view: View, conversation: Conversation, given: Given, *, shares_room: bool
) -> tuple[str, list[Passage]]:
    """All that comes before the message's own context, and the passages in it."""
    sent, safety, rules, parts, passages = given.sent, "", "", [], []
    if conversation.needs_rules:
        standing = recall.standing.Standing(view, given, conversation.hot_rules, conversation.instructions)
        safety, rules, passages = standing.safety_text, standing.other_text, standing.passages
        has_listener = conversation.needs_open_work and not conversation.is_unattended
        notices = recall.notices.take_notices(view) if has_listener else ""
        coming = recall.coming.coming_days(view, sent.with_added(f"{safety}\n{rules}"))
        rules, passages = "\n".join(filter(None, [rules, coming.text])), passages + coming.passages
        parts += [
            recall.notices.this_repository(view, sent),
            recall.notices.map_of_notes(view, sent, room_taken=len(notices)),
            recall.notices.domains_to_come(view, sent),
            notices,
        ]
        if not conversation.is_unattended:
            parts.append(recall.notices.take_news_of_guests(view.tree))
    if conversation.outdated_plugin and not (conversation.is_unattended or view.caller.is_guest):
        line = view.tree.say("Tell the user: {news}", news=outdated_plugin_line(conversation.outdated_plugin))
        parts.insert(0, "" if sent.has_lines(line) else line)
    if conversation.needs_open_work:
        parts.append(recall.resume.open_work(view, conversation.session, sent))
    if conversation.just_saved:
        parts.append(recall.similar.notice_of_older(view, conversation.just_saved))
    passages += [Passage(line) for part in parts for line in part.splitlines()]
    how = how_to_read(view.tree, "\n".join([safety, rules, *parts]), sent)
    lead = company_line(view.tree)
    safety = "\n".join(filter(None, [lead, how, safety]))
    text = "\n".join(filter(None, [safety, rules, *parts]))
    if not conversation.cap:
        return text, passages
    room = conversation.cap * 3 // 4 if shares_room else conversation.cap - _SPARE
    text = _within(
        view.tree, conversation, text, safety, room * 2 // 3 if conversation.needs_hot_files else room
    )
    if conversation.needs_hot_files and not view.caller.is_guest:
        hot_files = recall.hot_layer.hot_layer(
            view, room - len(wrap(f" {text}").encode()), sent.with_added(text)
        )
        text = "\n".join(filter(None, [lead, hot_files, text.removeprefix(lead).lstrip("\n")]))
    return text, passages


def _within(tree: Tree, conversation: Conversation, text: str, safety: str, room: int) -> str:
    """The safety limits give way only to the host's own cap. What is cut off comes with the next turn."""
    size_of = conversation.size_of
    room = min(max(room, size_of(safety)), (conversation.cap or room) - _SPARE)
    while size_of(text) > room:
        text = without_last_item(text)
    more = tree.say("(There are more safety limits. Run `hermes-grid opening` before you answer.)")
    return text if text.startswith(safety) else f"{text}\n{more}"


def company_line(tree: Tree) -> str:
    if tree.caller.is_guest and tree.settings.are_owners_unreadable:
        return FOR_GUEST + tree.say(
            "The settings cannot be read, so no owner is known. Say that memory is off for that reason."
        )
    return tree.say(_LINES[tree.caller.role])


def outdated_plugin_line(host: str) -> Message:
    return Message(
        "hermes-grid was upgraded, but its plugin is still the old one. Run `hermes-grid install "
        "{host}`, then restart the agent.",
        host=host,
    )
