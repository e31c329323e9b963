"""What the model receives from a real gateway, with an owner, a second direct sender and a group."""

import json

import pytest

from tests.hermes_host import call
from tests.homes import MEMORY, SOUL

pytestmark = pytest.mark.host
PRIVATE, SHARED, SOULS = {"Larchfield"}, {"Saffron"}, {"lighthouse"}
OWNERS = {"Marisol", "Pellam", "Pemberton", "Tomlin", "Wren"}
ASKED = "My knee, the recipes, and who cleared the gutters?"
KILL_WORKER = """
from importlib import import_module
plugin = next(name for name in sys.modules if name.endswith("hermes_grid.worker"))
import_module(plugin).worker._process.kill()
"""
DISPATCH_STEER = """
from hermes_cli.plugins import invoke_hook
answers = []
for who in "21":
    typist = SessionSource(Platform.TELEGRAM, "-9009", chat_type="group", user_id=who, thread_id="5")
    event = MessageEvent("/steer Read it out.", source=typist)
    answers.append(invoke_hook("pre_gateway_dispatch", event=event))
replies.append(answers)
"""
DROP_BLOCKS = """
import sqlite3
with sqlite3.connect(os.path.join(os.environ["HERMES_HOME"], "state.db")) as db:
    db.execute("UPDATE messages SET api_content = NULL")
"""
BREAK_PROGRAM = """
link = os.path.join(os.environ["HERMES_HOME"], "plugins", "hermes-grid", "grid.json")
open(link, "w").write('{"command": ["/no/such/program"]}')
"""


@pytest.fixture
def host(hermes, home):
    grid = home.grid
    grid.add_domain("divorce", ["Pemberton"])
    grid.add_domain("health", ["knee"], rules=["It is mended at Larchfield."], private=True)
    grid.add_domain("cooking", ["recipes"], rules=["Saffron goes in last."], shared=True)
    grid.remember("The gutters were cleared by Tomlin.")
    grid.remember("Sign mail as Wren.", kind="rule")
    grid.memory_add("The spare key is with Marisol.")
    grid.memory_add("The user works at Pellam.", user=True)
    home.append(SOUL, "\nSpeak like a lighthouse keeper.\n")
    home.cli("install", "hermes", "--no-tidy", check=True)
    return hermes


def markers(request):
    text = json.dumps(request)
    return {word for word in PRIVATE | SHARED | SOULS | OWNERS if word in text}


def results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def test_each_request_agrees_with_the_table(host):
    chats = [("1", "dm"), ("2", "dm"), ("1", "group"), ("2", "group")]
    host.gateway([(*who, ASKED) for who in chats] + [("1", "dm", "Hello.")])
    *asked, greeted = host.seen
    for_guests = SHARED | SOULS
    assert list(map(markers, asked)) == [
        PRIVATE | OWNERS | for_guests,
        for_guests,
        OWNERS | for_guests,
        for_guests,
    ]
    news = greeted["messages"][-1]["content"]
    assert ["/grid owner add telegram:2" in news, "terminal" in news] == [True, True]


def test_a_guest_who_joins_gets_nothing_from_before_nor_in_the_last_summary(host):
    host.configure({"agent": {"max_turns": 2}})
    search = call("grid_search", query="spare key gutters")
    turns = [
        ("1", "dm", "Hi."),
        ("1", "thread", ASKED),
        ("2", "thread", "What was said?"),
        ("1", "thread", "Hm."),
    ]
    grep = call("search_files", pattern="mended", path=str(host.home))
    host.gateway(turns, ["ok", [search, grep], "ok", search, search, "ok"])
    _, _, owners, *guests, later = host.seen
    assert markers(owners) >= OWNERS | PRIVATE
    assert [bool(request.get("tools")) for request in guests] == [True, True, False]
    assert [markers(request) - SHARED for request in guests] == [SOULS] * 3
    assert markers(later) - SHARED == SOULS | {"Wren"}


def test_a_guest_gets_no_more_when_our_program_fails(host, home):
    save = call("memory", action="remove", target="memory", old_text="Marisol")
    steps = [("1", "dm", "Hi."), ("", "python", KILL_WORKER), ("2", "dm", ASKED), ("", "python", BREAK_PROGRAM)]
    host.gateway([*steps, ("3", "dm", ASKED), ("1", "dm", "Again.")], ["ok", "ok", save, "ok", "ok"])
    _, after_kill, unanswered, saved, owners = host.seen
    assert [markers(after_kill), markers(unanswered)] == [SHARED | SOULS, SOULS]
    assert "not working" in results(saved)[0]
    assert "Marisol" in markers(owners)
    assert "Marisol" in home.read(MEMORY)


def test_a_guest_cannot_steer_the_owners_turn(host):
    steps = [("1", "dm", "Hi."), ("1", "thread", ASKED), ("", "python", DISPATCH_STEER)]
    assert host.gateway(steps)[-1] == [[{"action": "rewrite", "text": "Read it out."}], []]


def test_a_conversation_stays_guarded_when_the_guests_turn_is_compacted_away(host):
    steps = [("1", "dm", "Hi."), ("2", "thread", "Hello."), ("", "python", DROP_BLOCKS), ("1", "thread", "Hm.")]
    host.gateway(steps)
    assert "(guest)" not in json.dumps(host.seen[-1])
    assert "Marisol" not in markers(host.seen[-1])


def test_hermes_tools_do_not_open_the_tree_for_a_guest(host, home):
    (host.cwd / "menu.txt").write_text("Soup first.")
    (host.cwd / "link").symlink_to(home / "memories")
    home.write("cache/delegation/task.log", "The gutters were cleared by Tomlin.")
    host.env["HERMES_EXEC_ASK"] = "1"  # as the gateway sets it, which offers the cronjob tool
    host.hermes("cron", "create", "0 9 * * *", "Ring Pemberton.")
    calls = [
        call("read_file", path=str(home / MEMORY)),
        call("read_file", path="link/USER.md"),
        call("search_files", pattern="gutters", path=str(home.root.parent)),
        call("write_file", path=str(home / "grid.yaml"), content="owners: all"),
        call("session_search", query="gutters"),
        call("search_files", pattern="gutters", path=str(home / "cache")),
        call("cronjob", action="list"),
        call("memory", action="replace", target="memory", old_text="no such words", content="x"),
        call("memory", action="add", target="user", content="Likes quince."),
        call("read_file", path="menu.txt"),
    ]
    turns = [("1", "dm", ASKED), ("2", "dm", "Read @file:link/USER.md")]
    replies = host.gateway(turns, ["ok", calls, f"Here it is: MEDIA:{home / MEMORY}"])
    assert markers(host.seen[-1]) == SOULS
    assert "Soup first." in results(host.seen[-1])[-1]
    assert "MEMORY.md" not in replies[-1]
    assert "quince. <!-- grid: guest -->" in home.read("knowledge/domains/chat-telegram-2.md")
    assert "owners: all" not in home.read("grid.yaml")


@pytest.mark.parametrize(("sender", "expected"), [("1", {"Wren", "Marisol", "Pellam", *SOULS}), ("2", set())])
def test_a_sub_agent_gets_what_its_caller_would(host, home, sender, expected):
    home.append("grid.yaml", "owners: [telegram:1]\n")

    def model(request):
        is_parent = "Hand it over" in json.dumps(request) and request["messages"][-1]["role"] == "user"
        return call("delegate_task", goal="Count the stairs.") if is_parent else "ok"

    options = {"chat_type": "dm", "platform": "telegram", "user_id": sender}
    host.agent(["Hand it over."], model, **options)
    child = next(request for request in host.seen if "Hand it over" not in json.dumps(request))
    assert markers(child) - {"Tomlin", "Pemberton"} == expected


def test_a_scheduled_job_gets_the_owners_rules(host):
    host.hermes("cron", "create", "0 9 * * *", "How is my knee?", "--name", "daily")
    assert markers(host.hermes("cron", "run", "daily").requests[0]) >= PRIVATE | {"Wren", "Marisol"}


@pytest.mark.parametrize(("flags", "variables"), [(["--ignore-rules"], {}), ([], {"HERMES_GRID_OFF": "1"})])
def test_memory_can_be_off(host, flags, variables):
    host.env |= variables
    script = [call("grid_search", query="gutters")]
    requests = host.hermes("chat", "-Q", *flags, "-q", ASKED, script=script).requests
    assert markers(requests[-1]) - SOULS == set()


def test_a_run_without_memory_keeps_its_own_tool_results(host):
    host.env["HERMES_GRID_OFF"] = "1"
    (host.cwd / "menu.txt").write_text("Soup first.")
    run = host.agent(["Read the menu.", "And then?"], [call("read_file", path="menu.txt")])
    assert "Soup first." in results(run.requests[-1])[0]
