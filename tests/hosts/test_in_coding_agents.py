"""Judged by what the model receives from the real programs."""

import pytest

from tests.clients.claude import Claude
from tests.clients.codex import Codex
from tests.clients.gemini import Gemini
from tests.homes import repository

pytestmark = pytest.mark.host

HOT, RULE = "likes green tea", "Snapshot before changing permissions."


@pytest.fixture(autouse=True)
def a_hot_entry(home):
    home.grid.memory_add(f"The user {HOT}.", user=True)


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini])
def test_context_arrives_once_and_a_resumed_conversation_repeats_and_loses_nothing(home, kind):
    with kind() as client:
        client.install(home)
        first = client.ask("Is my NAS all right?")
        resumed = client.ask("The NAS again", resume=True)
    assert (first.count(HOT), first.count(RULE)) == (1, 1)
    assert (resumed.count(HOT), resumed.count(RULE)) == (1, 1)
    assert "Is my NAS all right?" in resumed
    assert "You are Hermes" not in first
    assert client.strays == []


@pytest.mark.parametrize(("saver", "reader"), [(Claude, Codex), (Codex, Gemini), (Gemini, Claude)])
def test_a_fact_saved_in_one_host_comes_back_in_another(home, saver, reader):
    with saver() as one, reader() as other:
        one.install(home)
        other.install(home)
        one.ask("请记下来", saving="NAS 有四块硬盘。")
        assert "NAS 有四块硬盘。" in other.ask("我的NAS有几块盘？")


def test_codex_gets_everything_again_after_compaction_and_nothing_after_uninstall(home):
    with Codex() as codex:
        config = codex.user / ".codex/config.toml"
        before = config.read_text()
        assert "/hooks" in codex.install(home)
        with codex.app_server() as request:
            thread = request("thread/start", cwd=str(codex.project))["thread"]["id"]
            said = {"threadId": thread, "input": [{"type": "text", "text": "My NAS?"}]}
            request("turn/start", "turn/completed", **said)
            request("thread/compact/start", "turn/completed", threadId=thread)
            request("turn/start", "turn/completed", **said)
        assert (codex.received.count(HOT), codex.received.count(RULE)) == (1, 1)
        codex.grid("uninstall", "codex", "--home", home.root)
        assert config.read_text() == before
        assert not config.with_name("hooks.json").exists()
        assert HOT not in codex.ask("My NAS?")


def test_gemini_repeats_nothing_in_a_conversation_and_gets_everything_again_after_clear(home):
    with Gemini() as gemini:
        gemini.install(home)
        with gemini.terminal() as terminal:
            terminal.type("My NAS please")
            terminal.type("The NAS again")
            second = gemini.received
            terminal.type("/clear", until="Type your message")
            terminal.type("The NAS once more")
    assert (second.count(HOT), second.count(RULE)) == (1, 1)
    assert "My NAS please" not in gemini.received
    assert (gemini.received.count(HOT), gemini.received.count(RULE)) == (1, 1)


@pytest.mark.parametrize(("saver", "reader"), [(Claude, Codex), (Codex, Gemini), (Gemini, Claude)])
def test_a_rule_saved_in_a_repository_opens_its_other_clone_alone(home, saver, reader):
    rule = "Commit straight to main."
    with saver() as one, reader() as other:
        one.project = repository(one.project / "shop", "git@example.org:team/shop-api.git")
        one.install(home)
        other.install(home)
        one.ask("Remember that.", saving=rule, kind="rule")
        above, received = other.project, []
        for name, owner in (("clone", "team"), ("shop-api", "rivals")):
            other.project = repository(above / name, f"https://example.org/{owner}/shop-api")
            received.append(other.ask("Add a field."))
    assert [text.count(rule) for text in received] == [1, 0]
