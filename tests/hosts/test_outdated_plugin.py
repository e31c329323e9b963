"""A plugin that an older release copied is still answered, and the user is told to install again."""

import json

import pytest

from hermes_grid.hosts.hook import answer
from tests.homes import send

ADVICE = "Run `hermes-grid install hermes`"


@pytest.fixture
def outdated(home):
    home.cli("install", "hermes", check=True)
    (home / "plugins/hermes-grid/tools.json").unlink()  # as in the first release
    return home


def context(home, **fields):
    return send(home, "turn", message="NAS", **fields)["context"]


def test_turn_has_the_advice(outdated):
    assert ADVICE in context(outdated)


def test_turn_still_has_its_notes(outdated):
    assert "Snapshot" in context(outdated)


def test_conversation_is_told_once(outdated):
    assert ADVICE not in context(outdated, seen=context(outdated))


def test_grid_command_has_the_advice(outdated):
    assert ADVICE in send(outdated, "command", words="")["text"]


def test_installing_again_ends_it(outdated):
    outdated.cli("install", "hermes", check=True)
    assert ADVICE not in context(outdated)


def test_openclaw_is_told_too(home, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(tmp_path / "state"))
    (tmp_path / "state/extensions/hermes-grid").mkdir(parents=True)
    (tmp_path / "state/extensions/hermes-grid/grid.json").write_text('{"command": [], "tools": []}')
    event = {"event": "turn", "channel": "webchat", "trigger": "user", "message": "NAS"}
    assert (
        "install openclaw"
        in json.loads(answer("openclaw", str(home.root), json.dumps(event).encode()))["opening"]
    )


def test_guest_is_not_told(outdated):
    group = {"platform": "telegram", "sender": "7", "key": "agent:main:telegram:group:-1"}
    assert ADVICE not in context(outdated, **group) + send(outdated, "command", words="", **group)["text"]


def test_status_says_so(outdated):
    assert "from an older release" in outdated.grid.status().text


def test_event_that_only_the_first_plugin_sent_gets_the_advice(outdated):
    assert ADVICE in send(outdated, "status")["fault"]
