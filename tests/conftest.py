import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.homes import DATA, Home

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_FAKE_CRONTAB = """#!/bin/sh
store="$(dirname "$0")/crontab.txt"
[ "$1" = -l ] || exec cp "$1" "$store"
cat "$store" 2>/dev/null || { echo "no crontab for you" >&2; exit 1; }
"""


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """No test can reach the real home, the real crontab or a host's real settings."""
    user, programs = tmp_path / "user", tmp_path / "bin"
    user.mkdir()
    programs.mkdir()
    (programs / "crontab").write_text(_FAKE_CRONTAB)
    (programs / "crontab").chmod(0o755)
    monkeypatch.chdir(user)  # or an agent would work in this project's repository
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(user))
    for name in (
        "HERMES_HOME",
        "HERMES_TIMEZONE",
        "CLAUDE_CONFIG_DIR",
        "CODEX_HOME",
        "GEMINI_CLI_HOME",
        *(name for name in os.environ if name.startswith("OPENCLAW_")),
        "LC_ALL",
        "LC_MESSAGES",
        "LANGUAGE",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("PATH", os.pathsep.join([str(programs), str(Path(sys.executable).parent), os.defpath]))
    return programs


@pytest.fixture
def bare(tmp_path):
    """An empty folder."""
    return Home(tmp_path / "my home")


@pytest.fixture
def home(bare):
    """A new English tree with one domain, `nas`."""
    bare.grid.init("en")
    bare.grid.add_domain("nas", ["NAS"], title="Home NAS", rules=["Snapshot before changing permissions."])
    return bare


@pytest.fixture
def by_hand(bare):
    shutil.copytree(DATA / "by-hand", bare.root, dirs_exist_ok=True)
    return bare


def need(found, what):
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_HOSTS") else pytest.skip)(f"{what} is not installed")
    return found


@pytest.fixture
def tab():
    """A page of Chromium. A script error or a request to elsewhere fails the test."""
    from playwright.sync_api import sync_playwright

    from tests.browser import CHROMIUM

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=need(CHROMIUM, "Chromium"), args=quiet)
        page, problems = browser.new_page(has_touch=True), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:")) or problems.append(sent)
        )
        yield page
        assert problems == []


@pytest.fixture
def hermes_on_path(monkeypatch, sandbox):
    venv = Path(need(os.environ.get("HERMES_VENV"), "Hermes (run ./dev test)"))
    (sandbox / "hermes").symlink_to(venv / "bin" / "hermes")


@pytest.fixture
def hermes(home, hermes_on_path):
    """Real Hermes on the `home` tree, with a scripted model."""
    from tests.hermes_host import Host

    with Host(home.root) as host:
        yield host
