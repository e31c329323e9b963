import os
import shutil
import subprocess
import sys

import pytest

from hermes_grid import Grid, GridError
from tests.homes import INDEX, MEMORY, ROOT, SOUL, USER, Home, facts, run

MANIFEST = """\
language: zh
identity: 你是小助。
rules: [先给结论，再解释]
profile:
  - 单位: 公制
domains:
  car: {title: 汽车, keywords: [轮胎, no, 007], private: false, rules: [胎压 2.4]}
"""


@pytest.mark.parametrize("language", ["en", "zh"])
def test_new_tree_is_whole_silent_and_stable(bare, language):
    bare.grid.init(language)
    before = bare.files()
    assert {SOUL, MEMORY, USER, INDEX, "DIRECTORY.md", "grid.yaml"} <= before.keys()
    assert all(
        (bare / folder).is_dir()
        for folder in ("knowledge/wiki", "knowledge/library", "projects", "skills", "tmp")
    )
    assert sys.platform == "win32" or os.stat(bare / "secrets").st_mode & 0o777 == 0o700
    assert bare.slugs("hermes-grid") == ["memory-grid"] and bare.rules() == []
    assert bare.grid.init().changed == [] and bare.files() == before


def test_both_languages_have_the_same_templates():
    assert sorted(os.listdir(ROOT / "templates/en")) == sorted(os.listdir(ROOT / "templates/zh"))


def test_existing_home_is_only_added_to_and_never_demoted(by_hand):
    by_hand.fill(facts(25))
    by_hand.write(USER, "用户不写代码，喜欢简短的回答。" * 40)
    before = by_hand.files()
    outcome = by_hand.grid.init()
    assert all(by_hand.files()[name].startswith(data) for name, data in before.items())
    assert by_hand.files()[MEMORY] == before[MEMORY] and "demote --dry-run" in outcome.notes[-1]
    assert "language: zh" in by_hand.read("grid.yaml")
    assert by_hand.slugs("星盘") == ["astrology"]


def test_language_falls_back_to_the_locale_past_hermes_default_soul(bare, monkeypatch):
    bare.write(SOUL, "You are Hermes Agent, an intelligent AI assistant created by Nous Research.")
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert "接下来" in bare.cli("init").stdout


def test_manifest(bare, tmp_path):
    (tmp_path / "m.yaml").write_text(MANIFEST, "utf-8")
    bare.grid.init(manifest=tmp_path / "m.yaml")
    assert "你是小助。" in bare.read(SOUL) and "- 先给结论，再解释\n" in bare.read(SOUL)
    assert bare.hot(USER) == ["单位: 公制"]
    assert bare.grid.domain("car").keywords == ["轮胎", "no", "007"] and "胎压 2.4" in bare.context("轮胎")
    assert bare.grid.init(manifest=tmp_path / "m.yaml").changed == []


@pytest.mark.parametrize(
    "manifest",
    ["domains: {../x: {keywords: [a]}}", "domains: {x: {title: X}}", "rules: [We raid Mythic]", "rule: x", "["],
)
def test_bad_manifest_creates_nothing(tmp_path, manifest):
    (tmp_path / "m.yaml").write_text(manifest)
    with pytest.raises(GridError):
        Grid(tmp_path / "new").init(manifest=tmp_path / "m.yaml")
    assert not (tmp_path / "new").exists()


def test_dry_run_creates_nothing(tmp_path):
    done = run("init", "--dry-run", "--home", tmp_path / "new")
    assert str(tmp_path / "new") in done.stdout and not (tmp_path / "new").exists()


def test_home_is_the_flag_then_the_variable_then_the_active_profile(tmp_path, monkeypatch):
    root = tmp_path / "user" / ("hermes" if sys.platform == "win32" else ".hermes")
    assert Grid().home == str(root)
    root.mkdir()
    (root / "active_profile").write_text("work\n")
    assert Grid().home == str(root / "profiles" / "work")
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "variable"))
    assert (Grid().home, Grid(tmp_path).home) == (str(tmp_path / "variable"), str(tmp_path))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_example_is_silent_and_the_demo_runs(tmp_path, language):
    shutil.copytree(ROOT / "examples" / language, tmp_path / "copy", copy_function=shutil.copyfile)
    assert Home(tmp_path / "copy").rules() == []
    done = subprocess.run(
        [sys.executable, ROOT / "examples/demo.py", language], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0 and done.stdout.count("[memory-grid]") == 2
    assert os.listdir(tmp_path / "user") == []


def test_openclaw_workspace_works_in_place_and_gets_no_hermes_format(bare):
    notes = "# Memory\n## Setup\n" + "".join(f"- {fact}\n" for fact in facts(40))
    for path, text in {"MEMORY.md": notes, "USER.md": "- Name: Ada\n", SOUL: "# Soul\nBe kind.\n"}.items():
        bare.write(path, text)
    bare.write("memory/2026-03-01.md", "- Bought a theremin.\n")
    bare.grid.init()
    bare.grid.add_domain("music", ["theremin"], rules=["Tune first."])
    bare.grid.checkpoint("music", "Unboxed", "Practise")
    bare.grid.rename_domain("music", "sound")
    assert "Practise" in bare.context("theremin") and bare.rules() == []
    assert str(bare / "memory/2026-03-01.md") in [hit.path for hit in bare.grid.search("bought theremin")]
    assert bare.grid.search("k0007x")[0].line == 10
    for write in (bare.grid.demote, lambda: bare.grid.memory_add("x")):
        with pytest.raises(GridError, match="OpenClaw"):
            write()
    assert bare.read("MEMORY.md") == notes and not (bare / "memories").exists()
