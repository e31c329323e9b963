"""Later releases may add to the public surface, but never take from it or change it.

Each tests/data/surface-N.json lists the facts of one release, by part and by name, and is never edited.
To record a new release: RECORD_SURFACE=tests/data/surface-2.json pytest tests/test_released_surface.py
"""

import asyncio
import http.client
import inspect
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

import hermes_grid
from hermes_grid import Grid, GridError
from hermes_grid.cli.app import app
from tests.homes import DATA, NAS, ROOT, USER, facts

REQUIRED = "requires "  # the one kind of fact that may go and may not come
JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
MESSAGE = "Is the NAS ready for a scrub? And the shed?"
# Each command, and the call that does the same. Later steps build on earlier ones.
STEPS = {
    "init": lambda grid: grid.init(),
    "domain add van -k van": lambda grid: grid.add_domain("van", ["van"]),
    "domain set van -k camper": lambda grid: grid.set_domain("van", keywords=["camper"]),
    "domain rename van bus": lambda grid: grid.rename_domain("van", "bus"),
    "domain archive bus": lambda grid: grid.archive_domain("bus"),
    "domain list": lambda grid: grid.domains(),
    "domain show nas": lambda grid: grid.domain("nas"),
    "domain suggest": lambda grid: grid.suggest(),
    "remember 'Tea is at four.'": lambda grid: grid.remember("Tea is at four."),
    "forget 'Tea is'": lambda grid: grid.forget("Tea is"),
    "progress lab Wired": lambda grid: grid.progress("lab", "Wired"),
    "demote": lambda grid: grid.demote(),
    "memory restore k0000x": lambda grid: grid.memory_restore("k0000x"),
    "memory add 'Bins go out.'": lambda grid: grid.memory_add("Bins go out."),
    "memory replace Bins 'Bins stay in.'": lambda grid: grid.memory_replace("Bins", "Bins stay in."),
    "memory pin Bins": lambda grid: grid.memory_pin("Bins"),
    "memory unpin Bins": lambda grid: grid.memory_unpin("Bins"),
    "memory remove Bins": lambda grid: grid.memory_remove("Bins"),
    "memory split --user": lambda grid: grid.memory_split(user=True),
    "memory list": lambda grid: grid.memory_list(),
    "checkpoint --domain nas --done a --next b": lambda grid: grid.checkpoint("nas", "a", "b"),
    "checkpoint --domain nas --close": lambda grid: grid.close_checkpoint("nas"),
    "resume": lambda grid: grid.resume(),
    f"route '{MESSAGE}'": lambda grid: grid.route(MESSAGE),
    "search kayak": lambda grid: grid.search("kayak"),
    "distill": lambda grid: grid.distill(),
    "log": lambda grid: grid.log(),
    "undo": lambda grid: grid.undo(),
    "sync": lambda grid: grid.sync(),
}


@pytest.fixture
def tree(home):
    """Full enough that the lists in the answers have items, whose fields can then be seen."""
    home.write("skills/scrub/SKILL.md", "---\nname: scrub\ntriggers: [scrub]\n---\n1. Start it.\n")
    home.grid.set_domain("nas", skills=["scrub"], projects=["lab"], exceptions=["NAS Daily"])
    home.append(NAS, "- The zpool has four disks.\n- Export the zpool first.\n\n## Links\n- [[memory-grid]]\n")
    for text in ("The kayak is red.", "Kayak paddles hang in the hall.", "We bought the kayak in May."):
        home.grid.remember(text)
    home.write(USER, "- The user likes green tea.\n- The user lives in Leeds.\n- The user keeps bees.\n")
    home.grid.checkpoint("move", "Packed", "Load up", paths=["list.txt"])
    home.fill([*home.hot(), *facts(24)])
    home.write("knowledge/domains/shed.md", "---\nkeywords: [shed\n---\n- A broken header.\n")
    home.hook("hermes")  # an event with no name, which leaves a fault
    return home


def public(thing):
    return {name: getattr(thing, name) for name in dir(thing) if not name.startswith("_")}


def shape(value, path=""):
    """`path: type` for a value and for all that is in it. A result object counts as its attributes."""
    if value is not None and type(value) not in JSON_TYPES:
        fields = {name: field for name, field in public(value).items() if not callable(field)}
        return {fact for name, field in fields.items() for fact in shape(field, f"{path}.{name}")}
    found = {f"{path or '.'}: {JSON_TYPES.get(type(value), 'null')}"}
    if isinstance(value, dict):
        return found.union(*(shape(field, f"{path}[{name}]") for name, field in value.items()))
    if isinstance(value, list):
        return found.union(*(shape(item, f"{path}[]") for item in value))
    return found


def signature(function):
    for position, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        is_positional = parameter.kind < parameter.VAR_POSITIONAL
        yield f"{name}: {parameter.kind.description}" + f" at {position}" * is_positional
        if parameter.default is not parameter.empty:
            yield f"{name} = {parameter.default!r}"
        elif parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield REQUIRED + name


def python_api(home):
    with pytest.raises(GridError) as refusal:
        home.grid.domain("missing")
    error = refusal.value
    return {
        "hermes_grid": [name for name in hermes_grid.__all__ if hasattr(hermes_grid, name)],
        "Grid": signature(Grid),
        **{f"Grid.{name}": signature(method) for name, method in public(home.grid).items() if callable(method)},
        "GridError": [
            f"is an Exception: {isinstance(error, Exception)}",
            f"str() is English: {str(error).isascii() and 'missing' in str(error)}",
            f"message('en') is str(): {error.message('en') == str(error)}",
            f"message('zh') is Chinese: {bool(re.search('[一-鿿]', error.message('zh')))}",
        ],
        "GridError.message": signature(error.message),
    }


def python_results(home):
    results = {"Route.as_json": home.grid.route(MESSAGE).as_json(), "status": home.grid.status()}
    results |= {line: call(home.grid) for line, call in STEPS.items()}
    home.fill(facts(24, start=100))
    results["check --fix"] = home.grid.check(fix=True)
    return {name: shape(result) for name, result in results.items()}


def usage(command):
    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    for parameter in command.params:
        # An argument's name is only a label in the help; callers depend on its place.
        names = [f"argument {arguments.index(parameter)}"] if parameter in arguments else parameter.opts
        is_flag = getattr(parameter, "is_flag", False)
        for name in [*names, *parameter.secondary_opts]:
            yield f"{name}: {'flag' if is_flag else parameter.type.name.removesuffix(' range')}"
            yield from (f"{name} accepts {choice}" for choice in getattr(parameter.type, "choices", ()))
            if parameter.multiple or parameter.nargs == -1:
                yield f"{name} repeats"
            if not is_flag and isinstance(getattr(parameter, "flag_value", None), str):
                yield f"{name} alone means {parameter.flag_value}"
            if type(parameter.default) in (int, str):
                yield f"{name} = {parameter.default!r}"
            if parameter.required:
                yield REQUIRED + name


def commands(home, command=app, name="hermes-grid"):
    found = {name: usage(command)}
    for word, child in getattr(command, "commands", {}).items():
        found |= commands(home, child, f"{name} {word}")
    return found


def command_json(home):
    def run(line):
        # In this process, since starting Python for each would take most of the time.
        words = ["--home", str(home.root), *shlex.split(line), "--json"]
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.stdout, f"{line}: {done.stderr}"
        return shape(json.loads(done.stdout))

    found = {"route, by its fast path": shape(json.loads(home.cli("route", MESSAGE, "--json").stdout))}
    others = ["distill --prompt", "install cron --via system", "check --scheduled", "status", "uninstall cron"]
    found |= {line: run(line) for line in [*STEPS, *others]}
    home.fill(facts(24, start=100))
    return found | {"check --fix": run("check --fix")}


def check_rules(home):
    rows = re.findall(r"^\| `([\w-]+)` \| (\w+) \|", (ROOT / "docs/checks.md").read_text("utf-8"), re.MULTILINE)
    return {"severities": [f"{rule}: {severity}" for rule, severity in rows]}


def tool_parameters(schema):
    yield from (REQUIRED + name for name in schema.get("required", []))
    for name, field in schema["properties"].items():
        yield f"{name}: {field['type']}" + (f" of {field['items']['type']}" if "items" in field else "")
        yield from (f"{name} accepts {choice}" for choice in field.get("enum", []))
        if "default" in field:
            yield f"{name} = {field['default']!r}"


def mcp_tools(home):
    async def listed():
        words = ["-m", "hermes_grid", "mcp", "--home", str(home.root)]
        async with Client(StdioServerParameters(command=sys.executable, args=words, env=os.environ)) as client:
            return (await client.list_tools()).tools

    return {tool.name: tool_parameters(tool.input_schema) for tool in asyncio.run(listed())}


def plugin_tools(home):
    home.cli("install", "hermes", check=True)
    tools = json.loads(home.read("plugins/hermes-grid/tools.json"))["tools"]
    return {tool["name"]: tool_parameters(tool["parameters"]) for tool in tools}


def hook_answers(home):
    def answer(event, **fields):
        return shape(home.hook("hermes", event=event, platform="cli", **fields))

    return {
        "turn": answer("turn", message=MESSAGE, is_first=True),
        "memory": answer("memory", call="1", args={"action": "add", "content": "Bins go out."}),
        "tool": answer("tool", name="grid_search", args={"query": "kayak"}),
        "tool that writes": answer("tool", name="grid_remember", args={"text": "Tea is at four."}),
        "tool that refuses": answer("tool", name="grid_search"),
        "status": answer("status"),
        "fault": shape(home.hook("hermes")),
    }


def page_routes(home):
    def answer(method, path, body=None):
        connection = http.client.HTTPConnection(address, timeout=120)
        connection.request(method, path, body, {"X-Grid-Token": token})
        with connection.getresponse() as response:
            kind, content = response.headers.get_content_type(), response.read()
        fields = shape(json.loads(content)) if kind == "application/json" else []
        return [f"{response.status} {kind}", *fields]

    command = [sys.executable, "-m", "hermes_grid", "--home", home.root, "view"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address, token = re.search(r"(127\.0\.0\.1:\d+)/#token=(\S+)", server.stdout.readline()).groups()
            return {"GET /": answer("GET", "/"), "POST /route": answer("POST", "/route", MESSAGE)}
        finally:
            server.terminate()


def record(path, part, surface):
    parts = json.loads(path.read_text("utf-8")) if path.exists() else {}
    parts[part] = {name: sorted(known) for name, known in surface.items()}
    blocks = (
        f' "{title}": {{\n'
        + ",\n".join(f"  {json.dumps(name)}: {json.dumps(known)}" for name, known in names.items())
        + "\n }"
        for title, names in parts.items()
    )
    path.write_text("{\n" + ",\n".join(blocks) + "\n}\n", "utf-8", newline="\n")


@pytest.mark.parametrize(
    "part",
    [
        python_api,
        python_results,
        commands,
        command_json,
        check_rules,
        mcp_tools,
        plugin_tools,
        hook_answers,
        page_routes,
    ],
)
def test_released_surface_only_grows(tree, part):
    now = {name: set(known) for name, known in part(tree).items()}
    if path := os.environ.get("RECORD_SURFACE"):
        record(Path(path), part.__name__, now)
    for release in {DATA / "surface-1.json", *DATA.glob("surface-*.json")}:
        then = json.loads(release.read_text("utf-8"))[part.__name__]
        gone = [name for name in then if name not in now]
        assert gone == []
        lost = [(name, fact) for name in then for fact in then[name] if fact not in now[name]]
        changed = [(name, fact) for name, fact in lost if not fact.startswith(REQUIRED)]
        assert changed == []
        added = [(name, fact) for name in then for fact in now[name].difference(then[name])]
        newly_required = [(name, fact) for name, fact in added if fact.startswith(REQUIRED)]
        assert newly_required == []
