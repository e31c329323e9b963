import ast
import graphlib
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

PACKAGE = ROOT / "hermes_grid"
LAYERS = [
    ["messages"],
    ["errors", "outcome"],
    ["text"],
    ["store"],
    ["documents"],
    ["index"],
    ["recall"],
    ["actions"],
    ["hermes", "openclaw"],
    ["health"],
    ["overview"],
    ["grid"],
    ["hosted"],
    ["approval", "paged"],
    ["hosts", "web"],
    ["cli"],
    ["__main__", "__init__"],
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
API = {"grid", "hosted", "paged"}
FRONT_ENDS = ("hosts", "web", "cli", "__main__")
BEHIND_THE_API = ("index", "recall", "actions")
TOO_SLOW_FOR_A_WARM_ROUTE = {
    *("click", "yaml", "frontmatter", "chardet", "markdown_it", "rjieba", "watchdog", "mcp"),
    *("dataclasses", "inspect", "pathlib", "shutil", "tempfile", "subprocess", "zipfile", "difflib", "hashlib"),
}
PROBE = """
import sys
before = set(sys.modules)
from hermes_grid.__main__ import main
main()
print(*{name.partition(".")[0] for name in set(sys.modules) - before}, file=sys.stderr)
"""


def imports(path, *, with_types=True):
    """Every name that a file imports, inside functions too."""
    waiting = [ast.parse(path.read_text("utf-8"))]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names if not node.level)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif with_types or not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            waiting += ast.iter_child_nodes(node)


def import_graph(**options):
    """Our modules, each with those of ours that it imports."""
    paths = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}
    graph = {}
    for module, path in paths.items():
        names = [name.partition(".")[2] for name in imports(path, **options) if name.startswith("hermes_grid.")]
        graph[module] = {name if name in paths else name.rpartition(".")[0] for name in names}
    return graph


def layer(module):
    return module.partition(".")[0]


def test_a_package_imports_only_from_those_below_it():
    pairs = ((module, used) for module, imported in import_graph().items() for used in imported)
    assert [(a, b) for a, b in pairs if layer(a) != layer(b) and RANK[layer(b)] >= RANK[layer(a)]] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = import_graph()
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(graph)


def test_front_ends_reach_the_notes_only_through_the_api():
    graph = import_graph(with_types=False)
    reached = {module for module in graph if layer(module) in FRONT_ENDS}
    while new := {used for module in reached for used in graph[module]} - reached - API:
        reached |= new
    assert [module for module in reached if layer(module) in BEHIND_THE_API] == []


def test_only_the_index_knows_how_the_cache_is_stored():
    used = {
        used for module, imported in import_graph().items() if layer(module) != "index" for used in imported
    }
    assert {module for module in used if layer(module) == "index"} == {
        "index.cache",
        "index.kinds",
        "index.listing",
        "index.view",
    }


def test_plugin_uses_only_the_standard_library():
    modules = (PACKAGE / "hosts/hermes/plugin").glob("*.py")
    used = {name.partition(".")[0] for module in modules for name in imports(module)}
    assert used <= sys.stdlib_module_names


@pytest.mark.parametrize(
    "words", [["route", "--load", "NAS 群晖 k0001x cellar"], ["hook", "claude"], ["hook", "hermes"]], ids=str
)
def test_warm_route_imports_nothing_slow(home, words):
    home.fill(facts(26))
    home.grid.demote()
    home.grid.checkpoint("nas", "a", "b")
    event = json.dumps({"prompt": "NAS 群晖", "event": "turn", "platform": "cli", "message": "NAS 群晖"})
    home.grid.route("warm")
    command = [sys.executable, "-c", PROBE, "--home", home.root, *words]
    done = subprocess.run(command, input=event, capture_output=True, encoding="utf-8")
    assert "Snapshot" in done.stdout
    assert TOO_SLOW_FOR_A_WARM_ROUTE & set(done.stderr.split()) == set()


def test_route_reads_no_yaml_for_a_changed_file_that_has_no_header(home):
    home.grid.route("warm")
    home.write("knowledge/domains/cellar.md", "# Cellar\n\n- The cider is on the left.\n")
    command = [sys.executable, "-c", PROBE, "--home", home.root, "route", "hello"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert {"chardet", "yaml"} & set(done.stderr.split()) == {"chardet"}


def test_generated_docs_are_current():
    assert subprocess.run([sys.executable, ROOT / "scripts/generate_docs.py", "--check"]).returncode == 0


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
