"""Judged by what the model receives from the real gateway. It is slow to start, so one test does it all."""

import pytest

from tests.clients.codex import Codex
from tests.clients.openclaw import GROUP, GUEST, OWNER, OpenClaw
from tests.homes import Home

RULE, PRIVATE, DAILY = "Snapshot before changing permissions.", "Takes it at night.", "the walnut chisel"


@pytest.mark.host
def test_from_a_fresh_workspace_to_uninstall():
    with OpenClaw() as claw, Codex() as codex:
        home = Home(claw.workspace)
        claw.grid("install", "openclaw")
        assert not (home / "memories").exists()
        assert "already installed" in claw.grid("install", "openclaw")
        home.grid.add_domain("nas", ["NAS"], rules=[RULE], shared=True)
        home.grid.add_domain("health", ["insulin"], rules=[PRIVATE], private=True)
        home.write("memory/2025-03-04.md", f"- Lent {DAILY} to the carpentry club.\n")

        with claw.gateway():
            assert claw.say(OWNER, OWNER, "Is my NAS all right?").count(RULE) == 1
            assert claw.say(OWNER, OWNER, "The NAS again").count(RULE) == 1
            assert PRIVATE in claw.say(OWNER, OWNER, "When is my insulin due?")
            assert DAILY in claw.say(OWNER, OWNER, "Who has my chisel, the carpentry club?")
            claw.say(OWNER, OWNER, "Note this", ("grid_remember", {"text": "NAS 有四块硬盘。"}))

            in_group = claw.say(GROUP, GUEST, "The NAS, the insulin, and the chisel at the carpentry club?")
            assert RULE in in_group
            assert PRIVATE not in in_group
            assert DAILY not in in_group
            assert PRIVATE not in claw.say(GROUP, GUEST, "Look", ("grid_search", {"query": "insulin night"}))
            claw.say(GROUP, GUEST, "Note this", ("grid_remember", {"text": "The NAS is loud."}))
            assert "is loud. <!-- grid: guest -->" in home.text()
            assert PRIVATE not in claw.say(GROUP, OWNER, "When is my insulin due?")
            assert PRIVATE not in claw.say(GUEST, GUEST, "When is the insulin due?")

            assert PRIVATE in claw.say_in_web_chat("When is my insulin due?")

        codex.install(home)
        assert "NAS 有四块硬盘。" in codex.ask("我的NAS有几块盘？")
        claw.grid("uninstall", "openclaw")
        assert "hermes-grid" not in (claw.user / ".openclaw/openclaw.json").read_text()
        assert not (claw.user / ".openclaw/extensions/hermes-grid").exists()
        assert claw.strays == []
