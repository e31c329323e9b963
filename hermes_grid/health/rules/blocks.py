"""Rules on what `sync` keeps in step with the domains."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.actions.domains.blocks import current_domains, index_text, soul_text
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.documents.checkpoint import find_checkpoints
from hermes_grid.documents.generated import BLOCKS, GeneratedBlock
from hermes_grid.documents.pointer import pointer_target
from hermes_grid.errors import GridError
from hermes_grid.health import example
from hermes_grid.health.finding import ERROR, WARNING
from hermes_grid.health.fixes import RUN_FIX, Edit, Repair
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey, shared
from hermes_grid.messages import Message
from hermes_grid.recall.checkpoints import domain_of
from hermes_grid.store import places

_RENDERERS = {places.INDEX: index_text, places.SOUL: soul_text}
_VAN = example.write("knowledge/domains/van.md", "---\nkeywords: [van]\n---\nIt is grey.")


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
        repair.change.note("Updated the generated block in {path}.", path=path)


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
                Message("The generated list of domains is out of date. Run `{command[sync]}`."),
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
                    "This belongs to a private domain, and group chats receive this file. {remedy}",
                    remedy=RUN_FIX,
                ),
            )
