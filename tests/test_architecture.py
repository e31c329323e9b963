import ast
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from hermes_grid import Grid
from tests.homes import ROOT, Home, facts

LAYERS = [
    ["errors"],
    ["text"],
    ["store"],
    ["documents"],
    ["index"],
    ["recall"],
    ["actions"],
    ["health"],
    ["grid"],
    ["hosts", "web"],
    ["cli"],
    ["__main__", "__init__"],
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
WARM_ROUTE = {
    *(
        "__future__",
        "_functools",
        "errno",
        "functools",
        "gc",
        "types",
        "_collections",
        "_datetime",
        "_operator",
        "_sqlite3",
        "collections",
        "datetime",
        "itertools",
    ),
    *(
        "keyword",
        "math",
        "operator",
        "reprlib",
        "sqlite3",
        "Stemmer",
        "unicodedata",
        "warnings",
        "zlib",
        "hermes_grid",
    ),
}
PROBE = """
import sys
before = set(sys.modules)
from hermes_grid.__main__ import main
main()
print(*{name.partition(".")[0] for name in set(sys.modules) - before}, file=sys.stderr)
"""


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_a_package_imports_only_from_those_below_it():
    for path in (ROOT / "hermes_grid").rglob("*.py"):
        own = path.relative_to(ROOT / "hermes_grid").parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imports(path) if name.startswith("hermes_grid.")} - {own}
        assert [name for name in used if RANK[name] >= RANK[own]] == [], path


def test_plugin_uses_only_the_standard_library():
    used = {name.partition(".")[0] for name in imports(ROOT / "hermes_grid/hosts/hermes_plugin/__init__.py")}
    assert used <= sys.stdlib_module_names


@pytest.mark.parametrize(
    "words", [["route", "--load", "NAS 群晖 k0001x cellar"], ["hook", "claude"], ["hook", "hermes"]], ids=str
)
def test_modules_that_a_warm_route_may_import(home, words):
    home.fill(facts(26))
    home.grid.demote()
    home.grid.checkpoint("nas", "a", "b")
    event = json.dumps({"prompt": "NAS 群晖", "event": "turn", "platform": "cli", "message": "NAS 群晖"})
    home.grid.route("warm")
    command = [sys.executable, "-c", PROBE, "--home", home.root, *words]
    done = subprocess.run(command, input=event, capture_output=True, encoding="utf-8")
    allowed = WARM_ROUTE | ({"_json"} if words[0] == "hook" else set())
    assert (
        "Snapshot" in done.stdout
        and {name for name in done.stderr.split() if "cython" not in name} - allowed == set()
    )


def test_generated_docs_are_current():
    assert subprocess.run([sys.executable, ROOT / "docs/generate.py", "--check"]).returncode == 0


def test_manual_documents_the_whole_api():
    manual = (ROOT / "docs/python-api.md").read_text("utf-8")
    assert [name for name in vars(Grid) if not name.startswith("_") and f"`{name}(" not in manual] == []


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_readme_commands_run(tmp_path, readme):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / readme).read_text("utf-8"), re.DOTALL)
    commands = [
        shlex.split(line, comments=True)
        for block in blocks
        for line in block.splitlines()
        if line.startswith("hermes-grid")
    ]
    output = ""
    for words in commands:
        done = subprocess.run(words, capture_output=True, encoding="utf-8", cwd=tmp_path)
        assert done.returncode == 0, done
        output += done.stdout
    assert len(commands) >= 4 and "[memory-grid]" in output


def test_wheel_holds_the_templates_and_works_away_from_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    home = Home(tmp_path / "home")
    options = {"env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}, "cwd": tmp_path}
    for words in (
        ["init", "--lang", "zh"],
        ["install", "hermes"],
        ["view", "--output", "page.html"],
        ["check"],
    ):
        assert home.cli(*words, **options).returncode == 0
    where = subprocess.run(
        [sys.executable, "-c", "import hermes_grid; print(hermes_grid.__file__)"],
        capture_output=True,
        text=True,
        **options,
    )
    assert where.stdout.startswith(str(tmp_path))
