import json
import os
import shlex
import signal
import subprocess
import sys
import time

import click
import pytest

from hermes_grid.cli.app import app
from tests.homes import INDEX, MEMORY, NAS, facts, run


def leaves(command=app, path=()):
    if isinstance(command, click.Group):
        return [leaf for name, child in command.commands.items() for leaf in leaves(child, (*path, name))]
    return [(path, command)]


def test_home_goes_before_or_after_and_json_has_the_promised_fields(home):
    routed = json.loads(run("route", "NAS", "--json", "--home", home.root).stdout)
    assert {"slug", "title", "path", "keywords", "skills", "projects", "links"} == routed["domains"][0].keys()
    assert routed == json.loads(home.cli("route", "--json", "--budget", "4000", "--", "NAS").stdout)
    assert {"text", "path", "line", "score"} <= json.loads(home.cli("search", "snapshot", "--json").stdout)[
        "hits"
    ][0].keys()
    home.fill(facts(25))
    finding = json.loads(home.cli("check", "--json").stdout)["findings"][0]
    assert {"rule", "severity", "path", "line", "message", "source"} == finding.keys()
    assert "nas" in run("domain", "--home", home.root, "list").stdout


def test_dash_reads_standard_input(home):
    assert home.cli("route", "-", stdin="我的NAS").stdout == f"{home / NAS}\n"
    home.cli("memory", "add", "-", stdin="- from\na pipe\n")
    assert home.hot() == ["- from\na pipe"]
    quiet = home.cli("route", "nothing here")
    assert (quiet.returncode, quiet.stdout, quiet.stderr) == (0, "", "")


@pytest.mark.parametrize(
    "words",
    [
        ["domain", "show", "nope"],
        ["domain", "add", "../x", "--keyword", "a"],
        ["domain", "add", "x", "--keyword", " "],
        ["domain", "set", "nas", "--remove-keyword", "nope"],
        ["remember", "a fact", "--domain", "nope"],
        ["remember", ""],
        ["memory", "add", "bad \udcff bytes"],
        ["memory", "remove", "nothing like this"],
        ["checkpoint", "--domain", "nas", "--close"],
        ["progress", "../x", "y"],
        ["undo", "999"],
        ["init", "--from", "missing.yaml"],
    ],
    ids=lambda words: ascii(" ".join(words)),
)
def test_bad_input_gets_one_line_and_changes_nothing(home, words):
    before, done = home.files(), home.cli(*words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "unexpected" not in done.stderr and home.files() == before


@pytest.mark.parametrize(
    "words", [["route", "x"], ["status"], ["demote"], ["check"], ["view"], ["watch"]], ids=str
)
def test_missing_home(tmp_path, words):
    done = run("--home", tmp_path / "nowhere", *words)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "nowhere" in done.stderr
    assert not (tmp_path / "nowhere").exists()


@pytest.mark.parametrize(
    "settings", ["budget: [", "budget: -1", "demote_to: 90%", "budgett: 5", "format: 2", "- a"]
)
def test_broken_settings(home, settings):
    home.write("grid.yaml", settings)
    for words in (["route", "NAS"], ["memory", "add", "x"]):
        done = home.cli(*words)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "grid.yaml:1" in done.stderr
    assert home.read(MEMORY) == "" and "grid.yaml" in home.cli("status").stdout


def test_saved_page_never_overwrites_a_note_or_shows_a_password(home):
    assert home.cli("view", "--output", home / MEMORY).returncode == 1 and home.read(MEMORY) == ""
    home.append(NAS, "- The password is Tr0ub4dor\n")
    home.grid.checkpoint("nas", "The password is Tr0ub4dor", "Log in; password: Tr0ub4dor")
    home.cli("view", "--output", home / "page.html")
    assert "Snapshot" in home.read("page.html") and "Tr0ub4dor" not in home.read("page.html")


def test_wrong_usage_exits_two_except_for_a_hook(home):
    assert [home.cli(*words).returncode for words in (["route"], ["nope"], ["hook"], ["hook", "x", "--y"])] == [
        2,
        2,
        0,
        0,
    ]


def test_chinese_tree_gets_chinese_messages(by_hand):
    assert "没有叫" in by_hand.cli("domain", "show", "nope").stderr


@pytest.mark.parametrize(
    "line",
    [
        "demote",
        "check --fix",
        "undo",
        "remember x",
        "forget snapshot --purge",
        "memory add x",
        "domain add x -k x",
        "domain rename nas y",
        "domain archive nas",
        "domain suggest --apply",
        "checkpoint --domain a --done b --next c",
        "progress a b",
        "install hermes",
        "install cron",
        "install claude",
    ],
)
def test_dry_run_changes_nothing_at_all(home, tmp_path, line):
    home.fill(facts(25))

    def everything():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before, done = everything(), home.cli(*line.split(), "--dry-run")
    assert done.stdout and not done.stderr and everything() == before


def test_every_command_has_an_example_that_parses():
    for path, command in leaves():
        words = shlex.split(command.epilog.rpartition("\n")[2].partition(" < ")[0])
        assert words[: len(path) + 1] == ["hermes-grid", *path]
        command.make_context(path[-1], words[len(path) + 1 :])


def test_shell_completion(home):
    def complete(line):
        variables = {
            "_HERMES_GRID_COMPLETE": "bash_complete",
            "COMP_WORDS": line,
            "COMP_CWORD": str(len(line.split()) - 1),
        }
        return run(env=os.environ | variables | {"HERMES_HOME": str(home.root)}).stdout.split()

    assert (complete("hermes-grid dem"), complete("hermes-grid domain show n")) == (
        ["plain,demote"],
        ["plain,nas"],
    )


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
def test_watch_follows_an_atomic_save_demotes_reports_once_and_rests(home):
    def wait_until(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    command = [sys.executable, "-m", "hermes_grid", "--home", home.root, "watch"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as watcher:
        try:
            assert "Watching" in watcher.stdout.readline()
            home.write(
                "knowledge/domains/.swap", home.read(NAS).replace("[NAS]", "[NAS, RAID]") + "- See [[van]].\n"
            )
            os.replace(home / "knowledge/domains/.swap", home / NAS)
            wait_until(lambda: "RAID" in home.read(INDEX))
            home.fill(facts(25))
            wait_until(lambda: 0 < len(home.read(MEMORY)) < 1400)
            time.sleep(2)
        finally:
            watcher.send_signal(signal.SIGINT)
        output = watcher.stdout.read()
    assert output.count("dangling-link") == 1 and output.count("to make room") == 1
    assert [change.command for change in home.grid.log()].count("check --fix") == 2
