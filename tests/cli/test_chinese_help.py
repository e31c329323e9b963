"""Help and usage errors follow the user's language."""

import re

import pytest

from hermes_grid.cli.app import app, run

ENGLISH_PROSE = re.compile(
    r"\b[A-Z]?[a-z]+ (?:is|not|the|for|an?|of|you|such|extra|argument|option)\b|Usage|Error|Options"
)


def every_command(command=app, words=()):
    yield words, command
    for name, child in getattr(command, "commands", {}).items():
        yield from every_command(child, (*words, name))


@pytest.fixture
def said(bare, capsys):
    bare.grid.init("zh")

    def say(*words):
        run([*words, "--home", str(bare.root)])
        return "".join(capsys.readouterr())

    return say


def test_no_help_page_has_english_prose(said):
    assert [words for words, _ in every_command() if ENGLISH_PROSE.search(said(*words, "--help"))] == []


@pytest.mark.parametrize(
    "line",
    [
        *("serch x", "search", "install", "install foo", "remember a b", "remember a b c", "remember x --rul"),
        *("log --limit 0", "log --limit x", "log --json=1", "undo x", "view --output .", "tidy", "domain"),
    ],
)
def test_usage_errors_are_in_chinese(said, line):
    assert ENGLISH_PROSE.findall(said(*line.split())) == []


def test_before_there_is_a_tree_the_system_decides(monkeypatch, capsys):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    run(["--help"])
    assert capsys.readouterr().out.startswith("用法")
