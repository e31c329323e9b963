"""Kills, races and full disks."""

import errno
import itertools
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from hermes_grid import GridError
from hermes_grid.store.locks import locked
from tests.homes import INBOX, MEMORY, NAS, Home, facts

ENTRIES = [f"NAS {fact}" if number % 2 else fact for number, fact in enumerate(facts(26))]
STEPS = ("replace", "rename", "fsync", "unlink")
# Dies without any clean-up, just before the Nth call that changes the disk.
DYING = f"""
import os, sys
from hermes_grid import Grid
grid, left = Grid(sys.argv[1]), [int(sys.argv[2])]
def mortal(call):
    def wrapped(*args, **options):
        left[0] -= 1
        return os._exit(9) if left[0] < 0 else call(*args, **options)
    return wrapped
for name in {STEPS}:
    setattr(os, name, mortal(getattr(os, name)))
exec(sys.argv[3])
"""


def copies_stopped_at_each_step(home, tmp_path, job):
    for step in itertools.count():
        copy = Home(shutil.copytree(home.root, tmp_path / f"copy-{step}"))
        status = subprocess.run([sys.executable, "-c", DYING, copy.root, str(step), job]).returncode
        assert status in (0, 9)
        yield copy
        if status == 0:
            assert step > 8
            return


@pytest.mark.parametrize("job", ["grid.demote()", "grid.rename_domain('nas', 'box')", "grid.undo()"])
def test_kill_at_every_step_ends_wholly_before_or_wholly_after(home, tmp_path, job):
    home.fill([*ENTRIES, f"Older notes → {NAS}"])
    if "undo" in job:
        home.grid.demote()
    results = []
    for copy in copies_stopped_at_each_step(home, tmp_path, job):
        assert all(entry in copy.text() for entry in ENTRIES)
        copy.grid.status()
        assert [path for path in copy.root.rglob("*.tmp") if path.parent.name != "cache"] == []
        results.append(copy.files())
    assert results[0] == home.files() != results[-1]
    assert all(result in (results[0], results[-1]) for result in results)


def test_edits_between_the_kill_and_the_next_command_are_kept(home, tmp_path):
    home.fill(ENTRIES)
    for copy in copies_stopped_at_each_step(home, tmp_path, "grid.demote()"):
        copy.append(MEMORY, "\n§\nHermes wrote this.")
        copy.append(NAS, "- The user wrote this.\n")
        copy.grid.sync()
        assert all(
            copy.text().count(entry) == 1 for entry in [*ENTRIES, "Hermes wrote this.", "The user wrote this."]
        )


def test_full_disk_at_every_step_loses_and_doubles_nothing(home, tmp_path, monkeypatch):
    home.fill(ENTRIES)
    for step in range(10):
        copy, calls = Home(shutil.copytree(home.root, tmp_path / f"copy-{step}")), itertools.count()

        def fsync(descriptor, calls=calls, step=step):
            if next(calls) >= step:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            try:
                copy.grid.demote()
            except GridError as error:
                assert "disk is full" in str(error) and copy.files() == home.files()
            else:
                assert step > 3
        assert all(copy.text().count(entry) == 1 for entry in ENTRIES)


@pytest.mark.skipif(sys.platform == "win32", reason="resource limits")
def test_write_that_the_system_refuses_halfway_changes_nothing(home):
    import resource

    home.fill(ENTRIES)
    home.append(NAS, "- padding\n" * 9000)
    before = home.files()
    done = home.cli("demote", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "disk is full" in done.stderr
    assert home.files() == before


def test_editor_that_saves_in_the_middle_of_our_change_loses_nothing(home, monkeypatch):
    home.fill(ENTRIES)
    replace = os.replace

    def save_meanwhile(source, target):
        if str(target).endswith("pending.zip"):
            home.write(NAS, home.read(NAS).replace("# Home NAS\n", "# Home NAS\nTyped just now.\n"))
        replace(source, target)

    monkeypatch.setattr(os, "replace", save_meanwhile)
    home.grid.demote()
    assert all(home.text().count(entry) == 1 for entry in [*ENTRIES, "Typed just now."])


def test_racing_processes_all_land(home):
    def write(number):
        command = ["memory", "add"] if number % 2 else ["remember", "--domain", "nas"]
        return home.cli(*command, facts(1, 100 + number)[0]).returncode

    home.fill(facts(20))
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(write, range(16))) == {0}
    assert all(home.text().count(fact) == 1 for fact in facts(20) + facts(16, 100))


def test_we_wait_for_hermes_lock_and_read_again_while_routing_does_not_wait(home):
    home.fill(facts(26))
    with ThreadPoolExecutor(1) as pool:
        with locked(str(home / f"{MEMORY}.lock"), 1):
            demoting = pool.submit(home.grid.demote)
            assert home.cli("route", "NAS").stdout.strip() == str(home / NAS)
            assert not demoting.done() and not (home / INBOX).exists()
            home.append(MEMORY, "\n§\nAdded by Hermes.")
        demoting.result()
    assert all(home.text().count(entry) == 1 for entry in [*facts(26), "Added by Hermes."])


def test_edit_of_the_same_lines_after_a_kill_takes_the_change_back(home, tmp_path):
    home.append(NAS, "- Ask first.\n")
    taken_back = 0
    for copy in copies_stopped_at_each_step(home, tmp_path, "grid.remember('Tea.', replaces='Ask first')"):
        if (copy / ".grid/history/pending.zip").exists() and copy.read(NAS) == home.read(NAS):
            copy.write(NAS, edited := home.read(NAS).replace("Ask first", "Ask twice"))
            copy.grid.status()
            assert copy.read(NAS) == edited
            taken_back += 1
    assert taken_back


def test_writer_that_never_lets_go_gets_a_refusal_and_no_write(home, monkeypatch):
    monkeypatch.setattr("hermes_grid.store.tree._LOCK_WAIT", 0.1)
    before = home.files()
    with locked(str(home / ".grid/lock"), 1):
        with pytest.raises(GridError):
            home.grid.remember("Tea.")
        assert home.slugs("NAS") == ["nas"]
    assert home.files() == before


def test_history_has_the_text_that_an_old_buffer_overwrote(home):
    buffer = home.read(NAS)
    home.grid.remember("The NAS hums.")
    home.write(NAS, buffer)
    assert "The NAS hums." in home.everything()
