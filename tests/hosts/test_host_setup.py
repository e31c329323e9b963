"""Setting up in Docker, on a NAS and on Windows, and the settings files of the other hosts."""

import json
import os
import re
import shutil
import subprocess
import tomllib
import unicodedata
from types import SimpleNamespace

import pytest

from hermes_grid import GridError
from hermes_grid.hosts.agents import install as agents_install
from hermes_grid.hosts.setup import own_command
from tests.conftest import need
from tests.hermes_host import Host
from tests.homes import NAS, ROOT, Home, git

as_root = pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="needs root, to be another user")


@pytest.fixture
def user(tmp_path):
    return Home(tmp_path / "user")


@as_root
def test_install_fails_when_the_user_that_hermes_runs_as_cannot_run_us(home):
    """The test's folders, which are root's alone, stand in for what `docker exec` leaves under /root."""
    os.chown(home.root, 10000, 10000)
    done = home.cli("install", "hermes")
    assert done.returncode == 1
    assert "user 10000" in done.stderr
    assert not (home / "plugins").exists()


@as_root
def test_install_warns_when_the_program_is_outside_what_the_container_keeps(home):
    assert "container" not in home.cli("install", "hermes", "--dry-run").stdout
    os.chown(home.root, 10000, 10000)
    assert "container" in home.cli("install", "hermes", "--dry-run").stdout


@pytest.mark.host
@as_root
def test_busybox_crontab_with_no_table_yet(home, sandbox, tmp_path):
    busybox, tables = need(shutil.which("busybox"), "BusyBox"), tmp_path / "tables"
    need("crontab" in subprocess.check_output([busybox, "--list"], text=True), "BusyBox's crontab")
    tables.mkdir()
    (sandbox / "crontab").write_text(f'#!/bin/sh\nexec {busybox} crontab -c "{tables}" "$@"\n')
    assert home.cli("install", "cron").returncode == 0
    assert "--scheduled" in (tables / "root").read_text()


@pytest.mark.host
def test_hermes_installs_the_plugin_from_its_folder_and_it_finds_the_program(home, hermes_on_path, tmp_path):
    source = Home(tmp_path / "source")
    folder = "hermes_grid/hosts/hermes/plugin"
    shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    assert git(source, "init") and git(source, "add", ".") and git(source, "commit", "-m", "Plugin")
    with Host(home.root) as hermes:
        done = hermes.hermes("plugins", "install", f"{source.root.as_uri()}#{folder}", "--enable")
        assert "pipx install" in done.stdout
        turn = hermes.agent(["Is my NAS all right?"])
    assert "Snapshot before" in turn.user
    assert "grid_remember" in json.dumps(turn.requests[0]["tools"])


@pytest.mark.host
def test_hermes_installs_and_updates_the_plugin_from_the_projects_url(home, hermes_on_path, tmp_path):
    source = Home(tmp_path / "source")
    shutil.copytree(ROOT / "hermes_grid", source / "hermes_grid", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("__init__.py", "plugin.yaml", "after-install.md", ".gitignore"):
        shutil.copy(ROOT / name, source / name)
    assert git(source, "init") and git(source, "add", ".") and git(source, "commit", "-m", "Plugin")
    with Host(home.root) as hermes:
        hermes.hermes("plugins", "install", source.root.as_uri(), "--enable")
        assert "hermes plugins update" in home.cli("install", "hermes", "--no-tidy").stdout
        source.append("hermes_grid/hosts/hermes/plugin/turns.py", "# Newer.\n")
        assert git(source, "commit", "-am", "Newer")
        assert "updated" in hermes.hermes("plugins", "update", "hermes-grid").stdout
        turn = hermes.agent(["Is my NAS all right?"])
    assert "Snapshot before" in turn.user
    assert "Hermes plugin: on\n" in home.grid.status().text


@pytest.mark.host
@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
def test_hook_that_is_written_for_windows_runs_in_powershell(bare, tmp_path, monkeypatch, host):
    pwsh = need(os.environ.get("PWSH"), "PowerShell (run ./dev hosts)")
    home, program = Home(tmp_path / "Ann’s $home"), tmp_path / "it's a program"
    home.grid.init("en")
    home.grid.remember("The NAS is in the cellar.")
    program.symlink_to(own_command()[0])
    monkeypatch.setattr(agents_install, "own_command", lambda: [str(program)])
    monkeypatch.setattr(agents_install, "sys", SimpleNamespace(platform="win32"))
    hook = agents_install.hook_command(host, str(home.root))
    words = (
        [hook["command"], *hook["args"]]
        if "args" in hook
        else [pwsh, "-NoProfile", "-Command", hook["command"]]
    )
    quiet = {
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
    done = subprocess.run(
        words, input=b'{"prompt": "Where is the NAS?"}', capture_output=True, env=os.environ | quiet
    )
    assert b"cellar" in done.stdout


def test_uninstall_takes_our_orders_out_of_soul_until_the_next_install(home):
    home.cli("install", "hermes", check=True)
    home.write("SOUL.md", home.read("SOUL.md").replace("## Memory grid\n", "## Memory grid\n- Call me Wren.\n"))
    home.cli("uninstall", "hermes", check=True)
    home.grid.add_domain("van", ["van"])
    home.grid.check(fix=True)
    assert re.findall("Call me Wren|hermes-grid opening", home.read("SOUL.md")) == ["Call me Wren"]
    home.cli("install", "hermes", check=True)
    assert "hermes-grid opening" in home.read("SOUL.md")


@pytest.mark.parametrize(("refusals", "is_saved"), [(3, True), (1000, False)])
def test_a_rename_that_windows_refuses_for_a_moment_is_retried(home, monkeypatch, refusals, is_saved):
    left, replace = [refusals], os.replace

    def refusing(origin, target):
        if str(target).endswith("nas.md") and left[0]:
            left[0] -= 1
            error = PermissionError(13, "Access is denied", origin)
            error.winerror = 32
            raise error
        replace(origin, target)

    monkeypatch.setattr(os, "replace", refusing)
    if is_saved:
        home.grid.remember("The NAS is blue.")
    else:
        with pytest.raises(GridError, match="another program has it open"):
            home.grid.remember("The NAS is blue.")
    assert ("is blue" in home.read(NAS)) == is_saved


def test_a_domain_whose_file_name_is_decomposed_gets_no_twin(home):
    home.domain(unicodedata.normalize("NFD", "café"), ["espresso"])
    with pytest.raises(GridError, match="already"):
        home.grid.add_domain("café", ["latte"])


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
def test_uninstall_leaves_no_file_of_ours(home, user, host):
    assert "trust" in home.cli("install", host).stdout
    home.cli("uninstall", host)
    assert user.files() == {}


def test_codex_keeps_trusting_the_hooks_that_stood_behind_ours(home, user):
    home.cli("install", "codex")
    hooks = json.loads(user.read(".codex/hooks.json"))
    hooks["hooks"]["SessionStart"].append({"hooks": [{"type": "command", "command": "true"}]})
    user.write(".codex/hooks.json", json.dumps(hooks))
    key = f"{user / '.codex/hooks.json'}:session_start"
    for number, name in enumerate(["ours", "theirs"]):
        user.append(".codex/config.toml", f"[hooks.state.'{key}:{number}:0']\ntrusted_hash = '{name}'\n")
    home.cli("uninstall", "codex")
    left = tomllib.loads(user.read(".codex/config.toml"))
    assert left == {"hooks": {"state": {f"{key}:0:0": {"trusted_hash": "theirs"}}}}


@pytest.mark.parametrize("config", ["model = \n", "[mcp_servers.grid]\ncommand = 'other'\n"])
def test_a_refusal_leaves_all_of_a_hosts_files_alone(home, user, config):
    user.write(".codex/config.toml", config)
    assert "config.toml" in home.cli("install", "codex").stderr
    assert user.files() == {".codex/config.toml": config.encode()}


def test_route_and_the_mcp_server_can_be_told_that_their_audience_is_shared(home):
    home.grid.set_domain("nas", shared=True)
    home.grid.add_domain("health", ["insulin"], rules=["Takes it at night."], private=True)
    asked = {"name": "route", "arguments": {"message": "NAS insulin"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": asked})
    for words, stdin in ((["route", "--load", "NAS insulin"], ""), (["mcp"], request)):
        assert "at night" in home.cli(*words, stdin=stdin).stdout
        shared = home.cli(*words, "--shared", stdin=stdin).stdout
        assert "Snapshot" in shared
        assert "at night" not in shared


def test_the_mcp_server_answers_bad_lines_and_goes_on(home):
    lines = ["{", "[]", '{"id": 1, "method": "nope"}', '{"id": 2, "method": "tools/call"}']
    done = home.cli("mcp", stdin="\n".join([*lines, '{"id": 3, "method": "ping"}']))
    *refusals, ping = map(json.loads, done.stdout.splitlines())
    assert [refusal["error"]["code"] for refusal in refusals] == [-32700, -32600, -32601, -32602]
    assert ping["result"] == {}


def test_a_fresh_openclaw_workspace_is_no_hermes_home(bare):
    for name in ("AGENTS.md", "BOOTSTRAP.md", "IDENTITY.md", "SOUL.md", "USER.md"):
        bare.write(name, f"# {name}\n")
    assert "install openclaw" in bare.cli("init").stdout
    assert not (bare / "memories").exists()
    assert "memories/" not in bare.read("DIRECTORY.md")


def test_a_workspace_that_the_first_release_took_for_a_hermes_home_is_searched(home):
    for name in ("AGENTS.md", "IDENTITY.md"):
        home.write(name, f"# {name}\n")
    home.write("MEMORY.md", "- The gate is green.\n")
    assert [hit.text for hit in home.grid.search("gate")] == ["The gate is green."]


def test_openclaws_daily_notes_revive_with_their_day(bare):
    bare.write("MEMORY.md", "")
    bare.grid.init("en")
    bare.write("memory/2025-03-04.md", "- Lent the walnut chisel to the carpentry club.\n")
    assert "[2025-03-04 · memory/2025-03-04.md] Lent the" in bare.context("Who has my walnut chisel?")


def test_codex_keeps_the_settings_below_a_dotted_key(home, user):
    settings = 'mcp_servers.a.command = "a"\nsandbox_mode = "read-only"\n'
    user.write(".codex/config.toml", settings)
    home.cli("install", "codex", check=True)
    assert tomllib.loads(user.read(".codex/config.toml"))["sandbox_mode"] == "read-only"
    home.cli("uninstall", "codex", check=True)
    assert user.read(".codex/config.toml") == settings


def test_codex_keeps_a_comment_below_our_table(home, user):
    home.cli("install", "codex", check=True)
    user.append(".codex/config.toml", "\n# for work\n[profiles.work]\nmodel = 'a'\n")
    home.cli("uninstall", "codex", check=True)
    assert user.read(".codex/config.toml").strip() == "# for work\n[profiles.work]\nmodel = 'a'"


def test_claude_keeps_the_permission_of_another_server_called_grid(home, user):
    user.write(".claude.json", '{"mcpServers": {"grid": {"command": "power"}}}')
    user.write(".claude/settings.json", '{"permissions": {"allow": ["mcp__grid"]}}')
    home.cli("uninstall", "claude", check=True)
    assert "mcp__grid" in user.read(".claude/settings.json")


def test_claude_keeps_half_an_emoji_in_its_history(home, user):
    user.write(".claude.json", json.dumps({"history": ["tea \ud83d"]}))
    home.cli("install", "claude", check=True)
    assert json.loads(user.read(".claude.json"))["history"] == ["tea \ud83d"]
