"""Rules on SOUL.md, and on the blocks that `sync` keeps in step with the domains."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid import places
from hermes_grid.checks import example
from hermes_grid.checks.finding import ERROR, WARNING
from hermes_grid.checks.rule import RUN_FIX, Edit, Problem, Repair, rule
from hermes_grid.checks.survey import Survey, shared, soul_edits
from hermes_grid.edits.blocks import current_domains, index_text, soul_text
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError
from hermes_grid.formats.checkpoint import find_checkpoints
from hermes_grid.formats.generated import BLOCKS, GeneratedBlock
from hermes_grid.formats.hot import pointer_target
from hermes_grid.messages import Message
from hermes_grid.recall.checkpoints import domain_of
from hermes_grid.store import history

_RENDERERS = {places.INDEX: index_text, places.SOUL: soul_text}
_VAN = example.write("knowledge/domains/van.md", "---\nkeywords: [van]\n---\nIt is grey.")

_STOCK = "You are Hermes Agent, an intelligent AI assistant."


@shared
def _blocks(survey: Survey) -> dict[str, GeneratedBlock | GridError]:
    blocks: dict[str, GeneratedBlock | GridError] = {}
    for path in _RENDERERS:
        try:
            blocks[path] = GeneratedBlock(survey.text(path), BLOCKS[path])
        except GridError as error:
            blocks[path] = error
    return blocks


def _sync(repair: Repair) -> None:
    # A block would make a SOUL.md that was lost look healthy.
    is_lost = any(finding.rule == "soul-reset" for finding in repair.findings)
    for path in sync_blocks(repair.view, repair.change, leave=places.SOUL if is_lost else ""):
        repair.change.note("Updated the list of subjects in {path}.", path=path)


@rule(
    "stale-block",
    WARNING,
    "A generated block is out of date.",
    fails=_VAN,
    passes=_VAN + example.SYNC,
    fix=Edit(_sync),
)
def stale_block(survey: Survey) -> Iterator[Problem]:
    domains = current_domains(survey.view)
    for path, block in _blocks(survey).items():
        if isinstance(block, GridError) or path in survey.problems:
            continue
        if not (block.exists or domains) or (path == places.SOUL and survey.is_soul_reset):
            continue
        text = survey.text(path) if survey.tree.exists(path) else None
        if _RENDERERS[path](survey.tree, text, domains) not in (None, text):
            yield Problem(
                path,
                block.start + 1 if block.exists else 1,
                Message("The generated list of subjects is out of date. Run `{command[sync]}`."),
            )


@rule(
    "broken-markers",
    ERROR,
    "The markers of a generated block do not form one pair.",
    fails=example.append(places.SOUL, "<!-- hermes-grid:end triggers -->\n"),
    passes=example.append(places.SOUL, "The block ends at `hermes-grid:end`.\n"),
)
def broken_markers(survey: Survey) -> Iterator[Problem]:
    for path, block in _blocks(survey).items():
        if isinstance(block, GridError):
            yield Problem(path, block.line, block.reason)


@rule(
    "private-in-hot",
    WARNING,
    "A private domain has a checkpoint or pointer in a hot file.",
    fails="MEMORY.md holds yesterday's checkpoint of a private domain.",
    passes="The same after `hermes-grid sync`, which moves it into the domain.",
    fix=Edit(_sync),
)
def private_in_hot(survey: Survey) -> Iterator[Problem]:
    private = {d.path for d in survey.domains if d.is_private and d.path not in survey.problems}
    if not private:
        return
    for path in survey.hot_files:
        text = survey.text(path)
        lines = [n for n, line in enumerate(text.split("\n"), 1) if pointer_target(line) in private]
        lines += [start + 1 for c, start, _ in find_checkpoints(text) if domain_of(survey.view, c) in private]
        for line in lines:
            yield Problem(
                path,
                line,
                Message(
                    "This belongs to a private subject, and group chats receive this file. {remedy}",
                    remedy=RUN_FIX,
                ),
            )


@shared
def _state(survey: Survey) -> str:
    """'broken', 'missing', 'reset' or 'own'."""
    if places.SOUL in survey.problems:
        return "broken"
    if not survey.own_text(places.SOUL).strip():
        return "missing"
    return "reset" if survey.is_soul_reset else "own"


def _way_back(survey: Survey) -> Message:
    if edits := soul_edits(survey.tree.home):
        return Message("`{command[undo]} {id}` brings back the earlier text.", id=edits[0].id)
    return Message("Run `hermes-grid init`, and write your rules in it.")


@rule(
    "soul-missing",
    ERROR,
    "SOUL.md is missing or empty.",
    fails=example.write(places.SOUL, " \n"),
    passes=example.write(places.SOUL, "简短。") + example.SYNC,
)
def soul_missing(survey: Survey) -> Iterator[Problem]:
    if _state(survey) == "missing":
        message = Message(
            "It is missing or empty, so the agent has none of your rules. {remedy}", remedy=_way_back(survey)
        )
        yield Problem(places.SOUL, 1, message)


@rule(
    "soul-reset",
    ERROR,
    "SOUL.md of a tree that was set up is Hermes' default again.",
    fails=example.write(places.SOUL, _STOCK),
    passes=example.write(places.SOUL, f"{_STOCK}\nBe kind.") + example.SYNC,
)
def soul_reset(survey: Survey) -> Iterator[Problem]:
    if _state(survey) == "reset":
        message = Message(
            "It is Hermes' default text, which replaces a lost file. {remedy}", remedy=_way_back(survey)
        )
        yield Problem(places.SOUL, 1, message)


@rule(
    "soul-changed",
    WARNING,
    "SOUL.md changed while the agent was working, in the last week.",
    fails="A line is added to SOUL.md during one of the agent's turns.",
    passes="The same line is added between turns.",
)
def soul_changed(survey: Survey) -> Iterator[Problem]:
    if _state(survey) != "own":
        return
    by_agent = [edit for edit in soul_edits(survey.tree.home) if edit.command == history.EDIT_DURING_TURN]
    if by_agent:
        yield Problem(
            places.SOUL,
            1,
            Message(
                "It changed while the agent was working. If that was not you, run `{command[undo]} {id}`.",
                id=by_agent[0].id,
            ),
        )


@rule(
    "soul-too-long",
    WARNING,
    "SOUL.md is longer than `soul_limit`.",
    fails=example.append(places.SOUL, "word ", times=1100) + example.SYNC,
    passes=example.append(places.SOUL, "字", times=3000),
)
def soul_too_long(survey: Survey) -> Iterator[Problem]:
    size, limit = len(survey.text(places.SOUL).strip()), survey.tree.settings.soul_limit
    if size > limit and _state(survey) != "broken":
        yield Problem(
            places.SOUL,
            1,
            Message(
                "It has {size:,} characters, over {limit:,}, and is sent with every message. Move detail "
                "into subjects.",
                size=size,
                limit=limit,
            ),
        )
