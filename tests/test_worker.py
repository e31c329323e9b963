"""The plugin's worker: a real process, driven by the installed plugin."""

import importlib.util
import json
import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from hermes_grid.store.locks import locked
from tests.homes import NAS, ROOT, Home

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
RULE = "Snapshot before changing permissions."


@pytest.fixture
def program(home, monkeypatch, request):
    home.cli("install", "hermes", check=True)
    home.context("NAS")
    monkeypatch.setenv("HERMES_HOME", str(home.root))
    name = f"plugin_{abs(hash(request.node.name))}"
    spec = importlib.util.spec_from_file_location(name, home / "plugins/hermes-grid/__init__.py")
    monkeypatch.setitem(sys.modules, name, importlib.util.module_from_spec(spec))
    spec.loader.exec_module(sys.modules[name])
    yield sys.modules[name].program
    sys.modules[name].program.worker.stop()


def context(program, message="NAS", **who):
    return program.ask("turn", session="s", message=message, **{"platform": "cli"} | who)["context"]


def pid(program):
    return program.worker._process.pid


def use_program(home, code):
    """Point the plugin at a command that runs this first."""
    start = f"import sys\n{code}\nfrom hermes_grid.__main__ import run\nrun()"
    home.write("plugins/hermes-grid/grid.json", json.dumps({"command": [sys.executable, "-c", start]}))


def test_one_process_answers_turn_after_turn_and_sees_each_edit(program, home):
    context(program)
    first = pid(program)
    home.append(NAS, "- It has four disks.\n")
    assert "four disks" in context(program)
    assert pid(program) == first


def test_it_does_not_serve_from_a_cache_that_a_purge_deleted(program, home):
    context(program)
    home.grid.forget("Snapshot before", purge=True)
    assert RULE not in context(program)
    assert (home / ".grid/cache/index.sqlite").exists()


def test_profiles_and_audiences_stay_apart(program, home, tmp_path, monkeypatch):
    home.grid.add_domain("clinic", ["knee"], rules=["Physio on Fridays."], private=True)
    assert "Physio" in context(program, "knee")
    assert "Physio" not in context(
        program, "knee", platform="telegram", sender="9", key="agent::telegram:group"
    )
    monkeypatch.setenv("HERMES_HOME", str(Home(tmp_path / "other").root))
    assert context(program, "knee") == ""


@pytest.mark.parametrize("harm", [signal.SIGKILL, signal.SIGSTOP])
def test_it_is_replaced_after_a_crash_or_a_hang(program, harm):
    context(program)
    first = pid(program)
    os.kill(first, harm)
    assert RULE in context(program)
    assert pid(program) != first


def test_an_event_that_hangs_is_given_up_and_the_next_is_answered(program, home):
    use_program(home, "import hermes_grid.hosted as h, time\nh.HostedGrid.guidance = lambda _: time.sleep(600)")
    assert "no answer in 6 seconds" in program.ask("guidance", 6)["fault"]
    assert RULE in context(program)


def test_a_write_is_not_repeated_when_the_worker_dies_over_it(program, home):
    use_program(home, "import hermes_grid.hosts.hermes.chat as c, os\nc._told = lambda _: os._exit(1)")
    home.grid.remember("It has four disks.", domain="nas")
    assert "died" in program.ask("command", words="undo", platform="cli")["fault"]
    assert [change.command for change in home.grid.log(2)] == ["undo", "remember"]


def test_it_is_replaced_after_an_upgrade(program, home, tmp_path):
    installed = tmp_path / "worker.py"
    installed.write_text("old")
    use_program(home, f"import hermes_grid.hosts.hermes.worker as w\nw.__file__ = {str(installed)!r}")
    context(program)
    first = pid(program)
    installed.write_text("new")
    assert RULE in context(program)
    assert pid(program) != first


def test_it_ends_when_idle(program, home):
    use_program(home, "import hermes_grid.hosts.hermes.worker as w\nw.IDLE_SECONDS = 0.2")
    context(program)
    assert program.worker._process.wait(60) == 0
    assert RULE in context(program)


def test_it_ends_with_its_parent(program, home):
    code = """
import os, sys
sys.path.insert(0, sys.argv[1])
from importlib import import_module
program = import_module("hermes-grid").program
program.ask("guidance")
print(program.worker._process.pid, flush=True)
os.kill(os.getpid(), 9)
"""
    orphan = subprocess.run(
        [sys.executable, "-c", code, home / "plugins"], capture_output=True, cwd=ROOT
    ).stdout
    state = ["ps", "-o", "stat=", "-p", str(int(orphan))]
    for _ in range(600):
        if not (running := subprocess.run(state, capture_output=True).stdout.strip(b" \nZs")):
            break
        time.sleep(0.1)
    assert not running


def test_a_program_with_no_worker_is_called_for_each_event(program, home):
    use_program(home, "'hermes-worker' in sys.argv and sys.exit(0)")
    assert all(RULE in context(program) for _ in range(5))


def test_a_turn_does_not_wait_for_a_write_that_is_held_up(program, home):
    context(program)
    write = threading.Thread(
        target=program.ask, args=["command"], kwargs={"words": "remember Tea", "platform": "cli"}
    )
    with locked(str(home / ".grid/lock"), 0):
        write.start()
        while write.is_alive() and not program.worker._lock.locked():
            time.sleep(0.01)
        assert RULE in context(program)
    write.join()


def test_the_home_may_be_a_relative_path(program, home, monkeypatch):
    monkeypatch.chdir(home.root.parent)
    monkeypatch.setenv("HERMES_HOME", home.root.name)
    assert RULE in context(program)


PRUNING = "When do I prune the orchard?"


def edited_vault(program, home, tmp_path, *, trusted, repeat):
    """The worker takes it for a large one, and has looked at it just before the edit."""
    vault = Home(tmp_path / "vault")
    vault.write("Orchard.md", "Prune the orchard in March.")
    home.grid.link(vault.root)
    timing = f"looks.QUICK_SECONDS, looks.TRUSTED_SECONDS, looks.REPEAT_SECONDS = 0, {trusted}, {repeat}"
    use_program(home, f"import hermes_grid.index.linked_looks as looks\n{timing}")
    time.sleep(2.1)  # a fresher file is read again in any case
    assert "March" in context(program, PRUNING)
    vault.write("Orchard.md", "Prune the orchard in January.")
    return vault


@pytest.mark.parametrize(("trusted", "repeat"), [(600, 0), (0.1, 600)], ids=["between turns", "by the turn"])
def test_an_edit_in_a_large_vault_is_seen_after_a_pause(program, home, tmp_path, trusted, repeat):
    edited_vault(program, home, tmp_path, trusted=trusted, repeat=repeat)
    time.sleep(3)
    assert "January" in context(program, PRUNING)


def test_a_turn_trusts_a_recent_look_at_the_vault_but_a_search_does_not(program, home, tmp_path):
    edited_vault(program, home, tmp_path, trusted=600, repeat=600)
    assert "March" in context(program, PRUNING)
    assert "January" in program.ask("command", words="search orchard", platform="cli")["text"]


def test_an_unlinked_vault_is_gone_at_once(program, home, tmp_path):
    home.grid.unlink(edited_vault(program, home, tmp_path, trusted=600, repeat=600).root)
    assert "orchard" not in context(program, PRUNING)
