"""What must hold for any text at all. The fuzzer and a quick property test both run these."""

from __future__ import annotations

from contextlib import suppress

from hermes_grid.documents import hot, records
from hermes_grid.documents.checkpoint import find_checkpoints, write_checkpoint
from hermes_grid.documents.domain import read_domain
from hermes_grid.documents.domain_header import with_field, with_item, without_item
from hermes_grid.documents.generated import TRIGGERS, Block
from hermes_grid.documents.hand_routes import read_hand_routes
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Checkpoint
from hermes_grid.errors import GridError
from hermes_grid.store.journal import split_entries
from hermes_grid.text.claims import claim_of
from hermes_grid.text.credentials import holds_credential
from hermes_grid.text.dates import date_mentioned
from hermes_grid.text.decode import Decoded, plain_newlines
from hermes_grid.text.fold import fold
from hermes_grid.text.front_matter import find_header, read_fields
from hermes_grid.text.merge import ConflictError, merge_lines
from hermes_grid.text.phrases import Message, keyword_keys
from hermes_grid.text.plain import one_line, sentences
from hermes_grid.text.requests import corrections, things_to_remember
from hermes_grid.text.terms import all_terms
from hermes_grid.text.yaml_edit import scalar

SPLIT = "\x01"  # parts one input into several
PIECES = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "\t",
        "\u00a0",
        "\u2028",
        "\ufeff",
        SPLIT,
        "- ",
        "  ",
        "1. ",
        "| a | b |",
        "|---|",
    ),
    *(
        "---\n",
        "keywords: ",
        "title: ",
        "[a, b]",
        "[",
        "]",
        "#",
        "'",
        '"',
        ": ",
        "，",
        "&a ",
        "*a",
        "{",
        "}",
        "|\n",
        " + ",
    ),
    *(
        "## History",
        "## Superseded",
        "## Links",
        "### 2026-06-09",
        "核心规则",
        "```",
        "<!--",
        "-->",
        "[[a|b]]",
        "「甲/乙」",
        "→",
    ),
    *(
        "\n§\n",
        "§",
        "📌",
        "[2026-06-09] x",
        "· Next: ",
        "· 域：",
        "last: 2026-06-09 | done: a | pending: b",
        "NAS",
        "网盘",
    ),
    *(
        "<!-- hermes-grid:begin triggers -->\n",
        "<!-- hermes-grid:end triggers sum=00000000 -->\n",
        "knowledge/domains/a.md",
    ),
]


def _parts(text: str, count: int) -> list[str]:
    return [*plain_newlines(text).split(SPLIT), *[""] * count][:count]


def _is_within(shorter: list[str], longer: list[str]) -> bool:
    rest = iter(longer)
    return all(line in rest for line in shorter)


def notes(text: str) -> None:
    """Adding an entry keeps every line and every entry, and taking it out again does too."""
    body, entry = _parts(text, 2)
    before, entry = Notes(body), entry.strip() or "x"
    with suppress(GridError):
        after = Notes(before.with_added({"": [entry]}, records.DEMOTED, "en", "2026-06-09"))
        assert _is_within(before.lines, after.lines)
        assert _is_within([e.text for e in before.entries], [e.text for e in after.entries])
        added = [
            e for e in after.entries if (e.text, e.section, e.date) == (entry, records.DEMOTED, "2026-06-09")
        ][-1:]
        kept = [e.text for e in after.entries if e not in added]
        assert all(line in after.without(added) for other in kept for line in map(str.strip, other.split("\n")))


def header(text: str) -> None:
    """An edit changes its own field, and neither the body nor another field."""
    yaml, word = _parts(text, 2)
    original, word = f"---\n{yaml}\n---\nbody\n", one_line(word) or "x"
    with suppress(GridError):
        before = read_domain("knowledge/domains/x.md", Notes(original))
        edited = with_item(with_field(original, "title", scalar(word)), "keywords", word)
        after = read_domain("knowledge/domains/x.md", Notes(edited))
        assert edited.endswith(original[find_header(original).body :])
        assert (after.title, set(after.own["keywords"])) == (word, {*before.own["keywords"], word})
        others = [{**read_fields(each), "title": "", "keywords": ""} for each in (original, edited)]
        assert others[0] == others[1]
        shorter = read_domain("knowledge/domains/x.md", Notes(without_item(edited, "keywords", word)))
        assert set(shorter.own["keywords"]) == set(before.own["keywords"]) - {word}


def hot_file(text: str) -> None:
    """No word is lost by splitting or by taking blocks out, and a checkpoint reads back as written."""
    body, done = _parts(text, 2)
    assert split_entries(f"a\n§\n{hot.as_entry(body)}\n§\nb") == list(
        dict.fromkeys(filter(None, ["a", hot.as_entry(body), "b"]))
    )
    for entry in (entry.text for entry in hot.read_entries(body)):
        letters = set(filter(str.isalnum, entry.lower().replace("[pin]", ""))) & set(entry)
        assert letters <= set("".join(hot.separated(entry, is_alone=True)))
        blocks = hot.blocks_of(entry)[::2]
        assert letters <= set(hot.without_blocks(entry, blocks) + "".join(block.text for block in blocks))
    for is_line in (False, True):
        written = write_checkpoint(Checkpoint("2026-06-09", "x", one_line(done), "next", "", is_line), "zh")
        assert [found[0].done for found in find_checkpoints(written)] == [one_line(done)]


def routes(text: str) -> None:
    """Filling a generated block keeps all that is outside it, and a second time changes nothing."""
    text = plain_newlines(text)
    for has_sections in (False, True):
        read_hand_routes(text, has_sections=has_sections)
    with suppress(GridError):
        block = Block(text, TRIGGERS)
        filled = block.filled(["| a | b |"])
        assert _is_within([line for line in block.outside.split("\n") if line], filled.split("\n"))
        assert Block(filled, TRIGGERS).filled(["| a | b |"]) == filled


def matching(text: str) -> None:
    """A keyword matches itself, and whatever matches can be found through the index."""
    keyword, message = _parts(text, 2)
    keyword = one_line(keyword)
    if fold(keyword).strip():
        assert Message(keyword).says(keyword, [])
    if Message(message).says(keyword, [message[:5]]):
        assert keyword_keys(keyword) & Message(message).keys()
    assert "".join(sentences(message)) == message and all(all_terms(message))
    for reader in (holds_credential, date_mentioned, corrections, things_to_remember):
        reader(message)
    claim_of(message, is_diary=False)


def splicer(text: str) -> None:
    """Bytes that an edit does not touch stay, and a merge never drops a line that the other side added."""
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "gb18030"):
        with suppress(GridError):
            decoded = Decoded(data := text.encode(encoding))
            assert decoded.encode(decoded.text) == data
            assert decoded.encode(decoded.text + "new").startswith(data)
            assert Decoded(decoded.encode(f"new\n{decoded.text}\nnew")).text == f"new\n{decoded.text}\nnew"
    base, wanted, current = (part.split("\n") for part in _parts(text, 3))
    assert merge_lines(base, wanted, base) == wanted
    with suppress(ConflictError):
        assert (set(current) | set(wanted)) - set(base) <= set(merge_lines(base, wanted, current))


TARGETS = {target.__name__: target for target in (notes, header, hot_file, routes, matching, splicer)}
