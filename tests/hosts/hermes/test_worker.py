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


def pid():
    """That of the worker, or None if none is running."""
    listed = subprocess.run(["ps", "-ww", "-eo", "pid=,ppid=,args="], capture_output=True, text=True).stdout
    rows = (line.split(maxsplit=2) for line in listed.splitlines() if line.endswith("hook hermes-worker"))
    return next((int(row[0]) for row in rows if int(row[1]) == os.getpid()), None)


def comes_true(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def use_program(home, code):
    """Point the plugin at a command that runs this first."""
    start = f"import sys\n{code}\nfrom hermes_grid.__main__ import run\nrun()"
    home.write("plugins/hermes-grid/grid.json", json.dumps({"command": [sys.executable, "-c", start]}))


def test_one_process_answers_turn_after_turn_and_sees_each_edit(program, home):
    context(program)
    first = pid()
    home.append(NAS, "- It has four disks.\n")
    assert "four disks" in context(program)
    assert pid() == first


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
    first = pid()
    os.kill(first, harm)
    assert RULE in context(program)
    assert pid() != first


def test_an_event_that_hangs_is_given_up_and_the_next_is_answered(program, home):
    use_program(home, "import hermes_grid.hosts.plugins as p, time\np.guidance = lambda _: time.sleep(600)")
    assert "no answer in 6 seconds" in program.ask("guidance", 6)["fault"]
    assert RULE in context(program)


def test_a_write_is_not_repeated_when_the_worker_dies_over_it(program, home):
    use_program(
        home,
        "import hermes_grid as g, os\nundo = g.Grid.undo\ng.Grid.undo = lambda *a: (undo(*a), os._exit(1))",
    )
    home.grid.remember("It has four disks.", domain="nas")
    assert "died" in program.ask("command", words="undo", platform="cli")["fault"]
    assert [change.command for change in home.grid.log(2)] == ["undo", "remember"]


def test_it_is_replaced_after_an_upgrade(program, home, tmp_path):
    installed = tmp_path / "worker.py"
    installed.write_text("old")
    use_program(home, f"import hermes_grid.hosts.hermes.worker as w\nw.__file__ = {str(installed)!r}")
    context(program)
    first = pid()
    installed.write_text("new")
    assert RULE in context(program)
    assert pid() != first


def test_it_ends_when_idle(program, home):
    use_program(home, "import hermes_grid.hosts.hermes.worker as w\nw.IDLE_SECONDS = 0.2")
    context(program)
    assert comes_true(lambda: pid() is None)
    assert RULE in context(program)


def test_it_ends_with_its_parent(program, home, tmp_path):
    use_program(
        home, f"import os, pathlib\npathlib.Path({str(tmp_path / 'pid')!r}).write_text(str(os.getpid()))"
    )
    code = """
import os, sys
sys.path.insert(0, sys.argv[1])
from importlib import import_module
import_module("hermes-grid").program.ask("guidance")
os.kill(os.getpid(), 9)
"""
    subprocess.run([sys.executable, "-c", code, home / "plugins"], capture_output=True, cwd=ROOT)
    state = ["ps", "-o", "stat=", "-p", (tmp_path / "pid").read_text()]
    assert comes_true(lambda: not subprocess.run(state, capture_output=True).stdout.strip(b" \nZs"))


def test_a_program_with_no_worker_is_called_for_each_event(program, home):
    use_program(home, "'hermes-worker' in sys.argv and sys.exit(0)")
    assert all(RULE in context(program) for _ in range(5))


def test_a_turn_does_not_wait_for_a_write_that_is_held_up(program, home, tmp_path):
    begun = tmp_path / "begun"
    announced = f"lambda *a, **k: (open({str(begun)!r}, 'w').close(), save(*a, **k))[1]"
    use_program(home, f"from hermes_grid import Grid\nsave = Grid.remember\nGrid.remember = {announced}")
    context(program)
    write = threading.Thread(
        target=program.ask, args=["command"], kwargs={"words": "remember Tea", "platform": "cli"}
    )
    with locked(str(home / ".grid/lock"), 0):
        write.start()
        assert comes_true(begun.exists)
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
    use_program(home, f"import hermes_grid.index.listing as looks\n{timing}")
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
