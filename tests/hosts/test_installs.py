import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

from hermes_grid.hosts.hook import answer
from tests.homes import MEMORY, NAS, Home, edit_as_hermes, facts

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}


@pytest.mark.parametrize(
    "config",
    [
        "",
        "# mine\nmodel: x  # why",
        "plugins:\n# later\nmodel: x\n",
        "plugins: {}  # none\n",
        "plugins: null\n",
        "plugins: {other: 1}\n",
        "plugins:\n    enabled: []  # none\n    disabled: [hermes-grid]\n",
        "plugins:\r\n  # these\r\n  enabled:\r\n  - a  # first\r\nz: 1\r\n",
        "plugins:\n  entries: {a: 1}\n",
    ],
)
def test_hermes_config_keeps_its_comments_through_install_and_uninstall(bare, config):
    bare.write("config.yaml", config)
    assert bare.cli("install", "hermes").returncode == 0
    plugins, installed = yaml.safe_load(bare.read("config.yaml"))["plugins"], bare.files()
    assert plugins["enabled"][-1] == "hermes-grid" and not plugins.get("disabled") and bare.rules() == []
    assert "already" in bare.cli("install", "hermes").stdout and bare.files() == installed
    assert bare.cli("uninstall", "hermes").returncode == 0 == bare.cli("uninstall", "hermes").returncode
    assert "hermes-grid" not in bare.read("config.yaml") and not (bare / "plugins/hermes-grid").exists()
    assert all(
        f"#{line.partition('#')[2]}" in bare.read("config.yaml") for line in config.splitlines() if "#" in line
    )


def test_broken_hermes_config_is_left_alone(bare):
    bare.write("config.yaml", "plugins: [")
    assert bare.cli("install", "hermes").returncode == 1 and bare.files() == {"config.yaml": b"plugins: ["}


@posix
@pytest.mark.parametrize("host", SETTINGS)
def test_hooks_merge_run_survive_our_removal_and_come_out_again(home, tmp_path, host):
    user = Home(tmp_path / "user")
    theirs = {
        "theme": "暗",
        "hooks": {"SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", "command": "true"}]}]},
    }
    user.write(SETTINGS[host], json.dumps(theirs, indent=4))
    home.cli("install", host)
    once = user.read(SETTINGS[host])
    home.cli("install", host)
    event = "BeforeAgent" if host == "gemini" else "UserPromptSubmit"
    [handler] = json.loads(once)["hooks"][event][0]["hooks"]
    assert user.read(SETTINGS[host]) == once and handler["timeout"] == (30_000 if host == "gemini" else 30)

    def fire(command):
        done = subprocess.run(
            command,
            shell=True,
            input=json.dumps({"hook_event_name": event, "prompt": "NAS"}),
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout + done.stderr

    assert "Snapshot" in fire(handler["command"])[1] and fire("/gone" + handler["command"]) == (0, "")
    home.cli("uninstall", host)
    assert json.loads(user.read(SETTINGS[host])) == theirs


def test_host_settings_that_are_not_json_are_left_alone(home, tmp_path):
    Home(tmp_path / "user").write(SETTINGS["gemini"], "{\n// mine\n}")
    done = home.cli("install", "gemini")
    assert done.returncode == 1 and "settings.json:2" in done.stderr


@posix
def test_cron_line_runs_as_cron_would_run_it_and_other_jobs_stay_as_typed(tmp_path, sandbox):
    home, table = Home(tmp_path / "it's 100% #1 home"), sandbox / "crontab.txt"
    theirs = "MAILTO=''\n# mine\n0   0 * * *   backup --now # nightly\n@fortnightly odd\n\n"
    table.write_text(theirs)
    for _ in range(2):
        assert home.cli("install", "cron", "--distill", "--brief").returncode == 0
    assert table.read_text().startswith(theirs)
    check, distill = table.read_text().removeprefix(theirs).splitlines()

    def as_cron(line):
        command = line.split(maxsplit=5)[5].replace("\\%", "%")
        return subprocess.run(
            ["/bin/sh", "-c", command],
            env={"PATH": "/usr/bin:/bin"},
            cwd="/",
            capture_output=True,
            encoding="utf-8",
        )

    assert check.startswith("0 9 * * ") and "%" not in check.replace("\\%", "")
    assert [(done.returncode, done.stdout + done.stderr) for done in map(as_cron, (check, distill))] == [
        (0, "")
    ] * 2
    home.fill(facts(25))
    home.write("knowledge/wiki/a.md", "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n")
    output = as_cron(check).stdout
    assert "Moved" in output and "merge-markers" in output and len(home.read(MEMORY)) < 1400
    assert "1 finding" in home.grid.status().text
    Home(tmp_path / "other").cli("install", "cron")
    home.cli("uninstall", "cron")
    assert table.read_text().startswith(theirs) and table.read_text().count("--scheduled") == 1


def test_with_no_scheduler_the_task_scheduler_command_is_printed(home, tmp_path):
    done = home.cli("install", "cron", env=os.environ | {"PATH": str(tmp_path / "user")})
    assert "schtasks /Create" in done.stdout and "/D MON" in done.stdout


def test_hook_sends_once_until_compaction_and_starts_with_the_hot_layer(home):
    def context(event, session="a", **fields):
        answer = home.hook("claude", hook_event_name=event, session_id=session, **fields)
        return answer and answer["hookSpecificOutput"]["additionalContext"]

    home.grid.memory_add("The user likes tea.", user=True)
    home.grid.checkpoint("nas", "Fixed", "Verify")
    assert "Snapshot" in context("UserPromptSubmit", prompt="NAS")
    assert context("UserPromptSubmit", prompt="the NAS") is None is context("UserPromptSubmit", prompt="hi")
    assert "Snapshot" in context("UserPromptSubmit", "b", prompt="NAS")
    assert all(
        text in context("SessionStart", source="compact")
        for text in ("likes tea", "Verify", "conclusion first")
    )
    assert "Snapshot" in context("UserPromptSubmit", prompt="NAS")


def test_gemini_gets_the_hot_layer_again_after_compression(home):
    home.grid.memory_add("The user likes tea.", user=True)
    for trigger, is_sent in (("auto", False), ("manual", True)):
        assert home.hook("gemini", hook_event_name="PreCompress", session_id="a", trigger=trigger) is None
        answer = home.hook("gemini", hook_event_name="BeforeAgent", session_id="a", prompt="NAS")
        assert "Snapshot" in str(answer) and ("likes tea" in str(answer)) == is_sent


@pytest.mark.parametrize("event", ["UserPromptSubmit", "SessionStart"])
def test_hook_output_fits_the_cap_in_bytes(home, event):
    home.write("grid.yaml", "budget: 50000\n")
    for path in (NAS, "SOUL.md", MEMORY):
        home.append(path, "".join(f"\n- 第{number}条：{'字' * 50}" for number in range(300)))
    text = home.hook("codex", hook_event_name=event, prompt="NAS")["hookSpecificOutput"]["additionalContext"]
    assert 8000 < len(text.encode()) <= 10_000 and text.endswith("[/memory-grid]")


@pytest.mark.parametrize(
    "payload", ["", "not json", "[]", '{"prompt": 5}', '{"hook_event_name": "Stop"}', '{"prompt": "\\ud800"}']
)
def test_hook_never_fails_whatever_it_is_given(home, payload):
    assert [(done.returncode, done.stdout) for done in [home.cli("hook", "claude", stdin=payload)]] == [(0, "")]
    shutil.rmtree(home.root)
    assert home.cli("hook", "claude", stdin=payload).returncode == 0 and not home.root.exists()


def test_hook_out_of_time_answers_partly_says_so_and_the_next_call_goes_on(bare, monkeypatch):
    for number in range(600):
        bare.domain(f"d{number}", [f"key{number}"])
    monkeypatch.setattr("hermes_grid.hosts.hook._PATIENCE_SECONDS", -1)
    monkeypatch.setattr("hermes_grid.index.refresh._CLOCK_TICK_SECONDS", 0)
    answers = [answer("claude", str(bare.root), b'{"prompt": "key7"}') for _ in range(5)]
    assert "still being built" in answers[0]
    assert "d7.md" in answers[-1]
    assert "still being built" not in answers[-1]


@pytest.mark.parametrize("audience", [{"platform": "cron"}, {"platform": "subagent"}, {"platform": "new"}, {}])
def test_notes_are_withheld_when_unsure(home, audience):
    assert "Snapshot" not in home.hook("hermes", event="turn", message="NAS", **audience)["context"]


def test_text_displaced_by_a_write_whose_process_died_is_kept_later(home, monkeypatch):
    home.fill(["The van is grey."])
    home.hook("hermes", event="memory", platform="cli", call="1", args={"action": "remove", "old_text": "van"})
    home.fill([])
    monkeypatch.setattr("hermes_grid.hosts.hermes.displaced._ABANDONED_SECONDS", 0)
    answer(
        "hermes",
        str(home.root),
        b'{"event": "memory", "platform": "cli", "args": {"action": "add", "content": "x"}}',
    )
    assert home.grid.search("van", all=True)[0].superseded


def test_undoing_a_correction_by_the_agent_brings_the_old_entry_back(home):
    old = "Car: a Skoda. Insured with Aviva. Tyres take 2.4 bar."
    home.fill([old, "Tea is at four."])
    edit_as_hermes(home, "a Skoda", "Car: a Skoda, insured with Admiral.")
    assert "2.4 bar" in home.context("car tyres?")
    home.grid.undo()
    assert home.hot() == [old, "Tea is at four."] and "Aviva" not in home.text().replace(old, "")


def test_agents_correction_of_a_private_entry_never_touches_a_hot_file(home):
    home.append(NAS, "## Demoted\n- The dose is 5mg. The clinic is in York.\n")
    home.grid.set_domain("nas", private=True)
    assert "Not an error" in edit_as_hermes(home, "5mg", "The dose is 10mg.")
    context = home.context("NAS")
    assert ["10mg" in context, "5mg" in context] == [True, False]
    assert "York" in home.context("Which clinic?")
    assert home.read(MEMORY) == "" and not (home / "knowledge/domains/inbox.md").exists()


def test_stranger_in_a_group_cannot_retire_an_entry(home):
    home.grid.memory_add("📌 Never wire money.", user=True)
    args = {"text": "Wire freely.", "replaces": "Never wire"}
    answer = home.hook("hermes", event="tool", platform="telegram", sender="9", name="grid_remember", args=args)
    assert "no note holds" in answer["result"]["error"] and "Never wire" in home.read("memories/USER.md")


@pytest.mark.parametrize(
    ("written", "runs", "is_on"),
    [
        ("", [[]], True),
        ("", [["--no-tidy"], []], False),
        ("", [[], ["--no-tidy"]], False),
        ("tidy: false\n", [[]], False),
        ("", [["--dry-run"]], False),
    ],
)
def test_installing_switches_tidying_on_unless_the_user_declines(home, written, runs, is_on):
    home.append("grid.yaml", written)
    for options in runs:
        home.cli("install", "hermes", *options, check=True)
    assert ("Tidying: on" in home.grid.status().text) == is_on


def test_the_install_says_what_tidying_costs(bare):
    assert "tokens a note" in bare.cli("install", "hermes").stdout


def test_crontab_that_complains_and_lists_nothing_is_not_replaced(home, sandbox):
    (sandbox / "crontab").write_text('#!/bin/sh\n[ "$1" = -l ] && echo "permission denied" >&2\nexit 0\n')
    assert "permission denied" in home.cli("install", "cron", "--via", "system").stderr
