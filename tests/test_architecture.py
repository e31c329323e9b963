"""The rules of docs/architecture.md, read from the source."""

import ast
import graphlib
import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.homes import ROOT, Home, facts

PACKAGE = ROOT / "hermes_grid"
LAYERS = [
    *("late", "messages", "errors", "outcome", "places", "text", "model", "guess", "store", "formats", "index"),
    *("recall", "edits", "checks", "hosts", "grid", "web", "cli", "__main__"),
]
# With all of cli/, these are the front ends. The other modules of hosts/ and web/ hold jobs.
FRONT_ENDS = {
    *(
        "hosts.hook",
        "hosts.mcp",
        "hosts.tools",
        "hosts.watcher",
        "hosts.agents.events",
        "hosts.openclaw.events",
    ),
    *("hosts.hermes.events", "hosts.hermes.chat", "hosts.hermes.redirect", "hosts.hermes.worker"),
    *("hosts.openclaw.install", "web.actions", "web.page", "web.server", "web.slow_parts"),
}
WAYS_AROUND_THE_GRID = {"Tree", "run_job", "changing", "editing", "Database", "HermesLayout", "OpenClawLayout"}
# Each spares a warm route, or the first one after an edit, the import of a module that it has no use for.
IMPORTS_IN_FUNCTIONS = {
    "cli.console": {"json", "hermes_grid.text.decode"},
    "errors": {"json"},
    "messages": {"gettext"},
    "model": {"hashlib"},
    "store.own_files": {"json"},
    "store.settings": {"locale"},
    "store.settings_files": {"difflib"},
    "store.tree": {"zoneinfo"},
    "text.chinese": {"rjieba"},
    "text.decode": {"chardet", "hermes_grid.text.diff"},
    "text.front_matter": {"hermes_grid.text.yaml_read"},
}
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

SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in PACKAGE.rglob("*.py")
    if path.name != "__init__.py" or path.parent.name == "plugin"
}


def imports(tree):
    """Every dotted name that is imported, inside functions too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def modules_used_by(module):
    """With those that it reaches late, through their package."""
    names = [name.partition(".")[2] for name in imports(SOURCES[module]) if name.startswith("hermes_grid.")]
    bound = {name.rpartition(".")[2]: name for name in names}
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Attribute) and (first := ast.unparse(node).partition("."))[0] in bound:
            names.append(f"{bound[first[0]]}.{first[2]}")
    return {used for name in names for used in (name, name.rpartition(".")[0]) if used in SOURCES} - {module}


GRAPH = {module: modules_used_by(module) for module in SOURCES}


def layer(module):
    return module.partition(".")[0]


def is_front_end(module):
    return module in FRONT_ENDS or layer(module) in ("cli", "__main__")


def test_a_package_imports_only_from_those_below_it():
    pairs = ((module, used) for module in GRAPH for used in GRAPH[module])
    upward = [(a, b) for a, b in pairs if LAYERS.index(layer(b)) > LAYERS.index(layer(a))]
    assert [(a, b) for a, b in upward if not (is_front_end(a) and b == "grid")] == []


def test_no_modules_import_each_other_in_a_circle():
    assert set(graphlib.TopologicalSorter(GRAPH).static_order()) == set(GRAPH)


def test_only_front_ends_use_the_grid_or_one_another():
    users = (module for module in GRAPH if any(used == "grid" or is_front_end(used) for used in GRAPH[module]))
    assert [module for module in users if not is_front_end(module)] == []


def test_no_front_end_reaches_around_the_grid():
    names = ((module, name) for module in filter(is_front_end, SOURCES) for name in imports(SOURCES[module]))
    assert [pair for pair in names if pair[1].rpartition(".")[2] in WAYS_AROUND_THE_GRID] == []


def test_only_the_index_knows_how_the_cache_is_stored():
    used = {used for module in GRAPH if layer(module) != "index" for used in GRAPH[module]}
    assert {m for m in used if layer(m) == "index"} == {
        "index.cache",
        "index.kinds",
        "index.listing",
        "index.view",
    }


def test_imports_inside_functions_are_the_few_that_are_listed():
    found = {}
    for module, tree in SOURCES.items():
        inner = (
            node for each in ast.walk(tree) if isinstance(each, ast.FunctionDef) for node in ast.walk(each)
        )
        for node in (node for node in inner if isinstance(node, ast.Import | ast.ImportFrom)):
            found.setdefault(module, set()).add(getattr(node, "module", None) or node.names[0].name)
    assert found == IMPORTS_IN_FUNCTIONS


def test_plugin_uses_only_the_standard_library():
    trees = (tree for module, tree in SOURCES.items() if module.startswith("hosts.hermes.plugin."))
    assert {name.partition(".")[0] for tree in trees for name in imports(tree)} <= sys.stdlib_module_names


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
    for _ in range(2):  # the first opening works out what the inbox is about
        done = subprocess.run(command, input=event, capture_output=True, encoding="utf-8")
    assert "Snapshot" in done.stdout
    assert TOO_SLOW_FOR_A_WARM_ROUTE & set(done.stderr.split()) == set()


def test_route_reads_no_yaml_for_a_changed_file_that_has_no_header(home):
    home.grid.route("warm")
    home.write("knowledge/domains/cellar.md", "# Cellar\n\n- The cider is on the left.\n")
    command = [sys.executable, "-c", PROBE, "--home", home.root, "route", "hello"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "yaml" not in done.stderr.split()


def test_generated_docs_are_current():
    assert subprocess.run([sys.executable, ROOT / "scripts/generate_docs.py", "--check"]).returncode == 0


def test_wheel_holds_the_templates_and_catalogues_and_works_away_from_the_checkout(tmp_path):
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
    assert home.cli("--help", **options).stdout.startswith("用法")
    where = subprocess.run(
        [sys.executable, "-c", "import hermes_grid; print(hermes_grid.__file__)"],
        capture_output=True,
        text=True,
        **options,
    )
    assert where.stdout.startswith(str(tmp_path))
