import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks import fuzz_targets
from hermes_grid import GridError


@given(st.lists(st.sampled_from(fuzz_targets.PIECES) | st.text(max_size=3), max_size=30).map("".join))
@example("#\t\nDD")
@example("x\n```\n[2026-06-09] x\n· Next: b\n```\ny")
@example("title: 'a'#")
@example("a + \ufeff")
@settings(max_examples=300)
def test_parsers_and_splicer_keep_their_promises(text):
    for target in fuzz_targets.TARGETS.values():
        target(text)


def refuse(*_):
    raise ValueError


@pytest.mark.parametrize(
    ("target", "name", "broken"),
    [
        ("header", "text.yaml_edit.set_value", refuse),
        ("header", "text.yaml_edit.add_item", lambda text, *_: text),
        ("hot_file", "formats.hot.separated", lambda entry, **_: ["".join(sorted(set(entry)))]),
        ("hot_file", "formats.hot.separated", lambda entry, **_: entry.split("\n")[:1]),
        ("hot_file", "formats.hot.without_blocks", lambda entry, blocks: ""),
    ],
)
def test_fuzz_target_fails_on_broken_code(monkeypatch, target, name, broken):
    monkeypatch.setattr(f"hermes_grid.{name}", broken)
    with pytest.raises((AssertionError, GridError)):
        fuzz_targets.TARGETS[target]("- tea at ten\n- ten at tea")
