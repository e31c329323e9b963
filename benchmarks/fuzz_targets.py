"""What must hold for any text at all. The fuzzer and a quick property test both run these."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress

from hermes_grid import model
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.checkpoint import find_checkpoints, write_checkpoint
from hermes_grid.formats.generated import TRIGGERS, GeneratedBlock
from hermes_grid.formats.hand_routes import read_hand_routes
from hermes_grid.formats.header_edit import with_field, with_item, without_item
from hermes_grid.formats.headers import read_domain
from hermes_grid.formats.notes import Notes
from hermes_grid.guess.claims import claim_of
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.days import date_mentioned
from hermes_grid.guess.restating import end_of_request
from hermes_grid.model import Checkpoint, Entry
from hermes_grid.text.decode import Decoded, plain_newlines
from hermes_grid.text.diff import ConflictError, merge_lines
from hermes_grid.text.fold import fold
from hermes_grid.text.front_matter import find_header, read_fields
from hermes_grid.text.markdown import heading_text, split_entries
from hermes_grid.text.phrases import Said, keyword_keys
from hermes_grid.text.plain import one_line, sentences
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
        after = Notes(before.with_added([Entry(entry, model.DEMOTED, "2026-06-09")], "en"))
        assert _is_within(before.lines, after.lines)
        assert _is_within([e.text for e in before.entries], [e.text for e in after.entries])
        added = [
            e for e in after.entries if (e.text, e.section, e.date) == (entry, model.DEMOTED, "2026-06-09")
        ][-1:]
        kept = [e.text for e in after.entries if e not in added]
        assert all(line in after.without(added) for other in kept for line in map(str.strip, other.split("\n")))


def header(text: str) -> None:
    """An edit changes its own field, and neither the body nor another field.

    Odd YAML may be refused, but never a header that we would write ourselves.
    """
    yaml, word = _parts(text, 2)
    word = one_line(word) or "x"
    _edit_header(f"title: {scalar(one_line(yaml))}\nkeywords: [a, {scalar(one_line(yaml))}] # b", word)
    with suppress(GridError):
        _edit_header(yaml, word)


def _edit_header(yaml: str, word: str) -> None:
    original = f"---\n{yaml}\n---\nbody\n"
    before = read_domain("knowledge/domains/x.md", Notes(original))
    edited = with_item(with_field(original, "title", scalar(word)), "keywords", word)
    after = read_domain("knowledge/domains/x.md", Notes(edited))
    assert edited.endswith(original[find_header(original).body :])
    assert after.title == word
    assert set(after.own["keywords"]) == {*before.own["keywords"], word}
    others = [{**read_fields(each), "title": "", "keywords": ""} for each in (original, edited)]
    assert others[0] == others[1]
    shorter = read_domain("knowledge/domains/x.md", Notes(without_item(edited, "keywords", word)))
    assert set(shorter.own["keywords"]) == set(before.own["keywords"]) - {word}


def _words(*texts: str) -> Counter[str]:
    """A pin may change its spelling, so it does not count."""
    return Counter(word for text in texts for word in re.findall(r"[^\W_]+", re.sub(r"(?i)\[pin\]", " ", text)))


def hot_file(text: str) -> None:
    """No word is lost by splitting or by taking blocks out, and a checkpoint reads back as written."""
    body, done = _parts(text, 2)
    assert split_entries(f"a\n§\n{hot.as_entry(body)}\n§\nb") == list(
        dict.fromkeys(filter(None, ["a", hot.as_entry(body), "b"]))
    )
    for entry in (entry.text for entry in hot.read_entries(body)):
        # Equal headings may be said once, so they are compared as a set.
        separated = _words(*hot.separated(entry, is_alone=True))
        assert _words(entry).keys() <= separated.keys()
        headings = {name for block in hot.blocks_of(entry) for name in block.headings}
        lines = (line for line in entry.split("\n") if not line.startswith("#"))
        assert _words(*(line for line in lines if heading_text(line) not in headings)) <= separated
        blocks = hot.blocks_of(entry)[::2]
        assert _words(entry) <= _words(hot.without_blocks(entry, blocks), *(block.text for block in blocks))
    for is_line in (False, True):
        written = write_checkpoint(Checkpoint("2026-06-09", "x", one_line(done), "next", "", is_line), "zh")
        assert [found[0].done for found in find_checkpoints(written)] == [one_line(done)]


def routes(text: str) -> None:
    """Filling a generated block keeps all that is outside it, and a second time changes nothing."""
    text = plain_newlines(text)
    for has_sections in (False, True):
        read_hand_routes(text, has_sections=has_sections)
    with suppress(GridError):
        block = GeneratedBlock(text, TRIGGERS)
        filled = block.filled(["| a | b |"])
        assert _is_within([line for line in block.outside.split("\n") if line], filled.split("\n"))
        assert GeneratedBlock(filled, TRIGGERS).filled(["| a | b |"]) == filled


def matching(text: str) -> None:
    """A keyword matches itself, and whatever matches can be found through the index."""
    keyword, message = _parts(text, 2)
    keyword = one_line(keyword)
    if fold(keyword).strip():
        assert Said(keyword).says(keyword, [])
    if Said(message).says(keyword, [message[:5]]):
        assert keyword_keys(keyword) & Said(message).keys()
    assert "".join(sentences(message)) == message
    assert all(all_terms(message))
    for reader in (holds_credential, date_mentioned, end_of_request):
        reader(message)
    claim_of(message, is_diary=False)


def splicer(text: str) -> None:
    """Bytes that an edit does not touch stay, and a merge never drops a line that the other side added."""
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "gb18030"):
        with suppress(GridError):
            decoded = Decoded(data := text.encode(encoding))
            assert decoded.encode(decoded.text) == data
            assert decoded.encode(decoded.text + "new").startswith(data)
            longer = f"new\n{decoded.text}\nnew"
            assert plain_newlines(decoded.encode(longer).decode(decoded.encoding)) == decoded.mark + longer
    base, wanted, current = (part.split("\n") for part in _parts(text, 3))
    assert merge_lines(base, wanted, base) == wanted
    with suppress(ConflictError):
        assert (set(current) | set(wanted)) - set(base) <= set(merge_lines(base, wanted, current))


TARGETS = {target.__name__: target for target in (notes, header, hot_file, routes, matching, splicer)}
