"""The manual's examples are run as a reader would type them, each page in a home of its own.

- In a `console` block, `$ ` starts a command and `> ` a Hermes chat command. The lines below it must be
  printed, in that order, though other lines may be too. `…` stands for any text, and 2027-03-01 for any day.
- A command exits with 0, unless it ends in `# exits with N`. After `# prints nothing` it is silent.
- A `python` block is run, and so are the `hermes-grid` lines of an `sh` block.
- A block with `title="PATH"` is saved there: in the home, or after `~/` where the commands are run.
- A page that does not set up its home gets one from `init`.
"""

import functools
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from hermes_grid import Grid

ROOT = Path(__file__).parent.parent
PAGES = sorted(path.relative_to(ROOT).as_posix() for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
SPAN = re.compile(r"`([^`]+)`")
TODAY = "2027-03-01"
# Loads the installed plugin as Hermes does, then answers one `/grid` command or lists the tools.
AS_HERMES = """
import importlib, sys, unittest.mock
sys.path.insert(0, sys.argv[1])
hermes = unittest.mock.Mock(spec=["register_hook", "register_tool", "register_command"])
importlib.import_module("hermes-grid").register(hermes)
if sys.argv[2:]:
    print(hermes.register_command.call_args.args[1](sys.argv[2]))
else:
    print(*(call.kwargs["name"] for call in hermes.register_tool.call_args_list))
"""


def read(page):
    return (ROOT / page).read_text("utf-8")


def prose(page):
    return FENCE.sub("", read(page))


def table(page, first_heading):
    """The rows of the page's table that starts with this heading, as lists of cells."""
    rows = read(page).partition(f"\n| {first_heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    assert rows
    return [row.split("|")[1:-1] for row in rows]


def run(*words, stdin=""):
    words = list(map(str, words))
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", "timeout": 120}
    return subprocess.run(words, input=stdin, **options)


def in_hermes(home, *typed):
    return run(sys.executable, "-c", AS_HERMES, home / "plugins", *typed)


@pytest.fixture(autouse=True)
def compiled_once(tmp_path_factory, monkeypatch):
    """Where bytecode is not kept, compiling would take half the time of each command."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))


@pytest.fixture
def hermes_home(sandbox, monkeypatch):
    """Where the home is for a new user, with nothing in it."""
    monkeypatch.chdir(Path.home())
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.setenv("HERMES_HOME", str(Path.home() / ".hermes"))
    return Path.home() / ".hermes"


def is_printed(shown, line):
    pattern = re.escape(shown).replace("…", ".*").replace(re.escape(TODAY), r"\d{4}-\d\d-\d\d")
    return re.fullmatch(pattern, line)


def follow(example, home, monkeypatch):
    typed, *shown = example.splitlines()
    if typed.startswith("$ export "):
        monkeypatch.setenv(*typed.removeprefix("$ export ").split("="))
        return
    if typed.startswith("$ cd "):
        monkeypatch.chdir(typed.removeprefix("$ cd "))
        return
    if typed.startswith("> "):
        done = in_hermes(home, typed.removeprefix("> /grid").strip())
    else:
        command, _, source = typed.removeprefix("$ ").partition(" < ")
        done = run(*shlex.split(command, comments=True), stdin=source and Path(source).read_text("utf-8"))
    report = f"{typed}\n{done.stdout}"
    assert done.returncode == int(typed.partition("# exits with ")[2] or 0), report
    if typed.endswith("# prints nothing"):
        assert done.stdout == "", report
    unread = iter(done.stdout.splitlines())
    for expected in shown:
        assert any(is_printed(expected, line) for line in unread), f"{report}\nlacks: {expected}"


@pytest.mark.parametrize("page", [page for page in PAGES if re.search("```(console|python)", read(page))])
def test_examples_do_what_the_page_shows(page, hermes_home, monkeypatch):
    if not re.search(r"^(\$ )?hermes-grid install hermes", read(page), re.MULTILINE):
        Grid(hermes_home).init()
    for language, title, text in FENCE.findall(read(page)):
        if title:
            path = hermes_home / Path(title).expanduser()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        elif language == "python":
            done = run(sys.executable, "-c", text)
            assert done.returncode == 0, done.stdout
        elif language == "sh":
            for line in re.findall(r"^hermes-grid .*", text, re.MULTILINE):
                follow(f"$ {line}", hermes_home, monkeypatch)
        elif language == "console":
            for example in filter(None, re.split(r"^(?=[$>] )", text, flags=re.MULTILINE)):
                follow(example, hermes_home, monkeypatch)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", SPAN.sub("", prose(page))):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists()
        if anchor:
            assert anchor in anchors(path), target


@functools.cache
def help_of(*command):
    done = run("hermes-grid", *command, "--help")
    assert done.returncode == 0, done.stdout
    return done.stdout


def options_in(text):
    return re.findall(r"--[\w-]+", text)


def subcommands(*command):
    return re.findall(r"^  ([a-z]+)  ", help_of(*command), re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if "<!-- Generated" not in read(page)])
def test_commands_and_options_in_the_prose_exist(page):
    for span in SPAN.findall(prose(page)):
        first, *rest = span.split()
        if first.startswith("--"):
            assert first in options_in(read("docs/commands.md"))
        if first != "hermes-grid" and not (first in subcommands() and rest):
            continue
        words, command = rest if first == "hermes-grid" else [first, *rest], []
        while words and re.fullmatch("[a-z]+", words[0]) and subcommands(*command):
            assert words[0] in subcommands(*command), span
            command.append(words.pop(0))
        for option in (word for word in words if word.startswith("--")):
            assert option in options_in(help_of() + help_of(*command)), span


def test_manual_and_chat_have_the_same_commands(hermes_home):
    run("hermes-grid", "install", "hermes")
    offered = re.findall(r"/grid ([a-z]+)", in_hermes(hermes_home, "help").stdout)
    named = re.findall(r"(?:`|> )/grid ([a-z]+)", "".join(map(read, PAGES)))
    assert {*named, "status"} == {*offered, "help"}


def test_keywords_match_as_the_table_says(hermes_home):
    grid = Grid(hermes_home)
    grid.init()
    for number, row in enumerate(table("docs/concepts.md", "Keyword")):
        (keyword,), loading, others = map(SPAN.findall, row)
        grid.add_domain(slug := f"row-{number}", [keyword], rules=["Be brief."])
        loaded = [text for text in loading + others if slug in [each.slug for each in grid.route(text).domains]]
        assert loaded == loading


def test_settings_in_the_table_exist(hermes_home):
    """An unknown setting is ignored, so each is misspelt to make `check` name it."""
    grid = Grid(hermes_home)
    grid.init()
    for row in table("docs/settings.md", "Name"):
        (name,) = SPAN.findall(row[0])
        (hermes_home / "grid.yaml").write_text(f"{name}x: 1\n", "utf-8")
        assert f"Did you mean '{name}'?" in " ".join(finding.message for finding in grid.check().findings)


def test_mcp_example_serves_the_tools_in_the_table(hermes_home):
    Grid(hermes_home).init()
    server = json.loads(re.search(r'^\{"mcpServers".*', read("docs/other-hosts.md"), re.MULTILINE)[0])
    server = server["mcpServers"]["grid"]
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    tools = json.loads(run(server["command"], *server["args"], stdin=request).stdout)["result"]["tools"]
    served = {
        tool["name"]: (
            set(tool["inputSchema"]["properties"]),
            set(tool["inputSchema"]["required"]),
            tool["annotations"]["readOnlyHint"],
        )
        for tool in tools
    }
    documented = {
        name.strip(" `"): (set(SPAN.findall(args)), set(re.findall(r"\*\*`(\w+)", args)), not writes.strip())
        for name, _, args, writes in table("docs/other-hosts.md", "Over MCP")
    }
    assert served == documented


def test_plugin_offers_the_tools_in_the_table(hermes_home):
    run("hermes-grid", "install", "hermes")
    documented = {name for row in table("docs/other-hosts.md", "Over MCP") for name in SPAN.findall(row[1])}
    assert set(in_hermes(hermes_home).stdout.split()) == documented
