"""Events and rows shaped as Hermes' source after 0.21 makes them, replayed to our hook and plugin."""

import contextvars
import copy
import json
import sqlite3
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
import yaml

from hermes_grid.guess import threats
from hermes_grid.hosts.hermes import plugin
from hermes_grid.hosts.hermes.home import find_home
from tests.homes import INBOX, MEMORY, ROOT, facts, send
from tests.tidy_model import plan_for

CAR = "The car is a blue Volvo. The spare key is with the garage."
SECRET = "Takes it at night."


def before(home, *operations):
    return send(home, "memory", call="1", args={"target": "memory", "operations": list(operations)})


def hermes_writes(home, change):
    """What Hermes does between our two hooks."""
    home.fill(filter(None, map(change, home.hot())))
    send(home, "memory-done", call="1")


def found(home, query):
    return [(hit.text, hit.superseded) for hit in home.grid.search(query, all=True)]


def patch(old_text, new_text):
    return {"action": "patch", "old_text": old_text, "new_text": new_text}


@pytest.mark.parametrize(
    "operations",
    [
        [patch("k0024x", "k0024x" + " long" * 40)],
        [patch("k0024x", "k0024z"), {"action": "add", "content": "New " * 50}],
        [{"action": "add", "new_text": "New " * 50}],
        [{"action": "weave", "content": "New " * 50}],
    ],
)
def test_room_is_made(home, operations):
    home.fill(facts(25))
    assert before(home, *operations)["instead"] == ""
    assert len(home.read(MEMORY)) + 205 <= 2200
    assert [home.text().count(fact) for fact in facts(25)] == [1] * 25


def test_patch_keeps_the_whole_entry_as_an_earlier_version(home):
    home.fill([CAR])
    before(home, patch("blue Volvo", "red Fiat"))
    hermes_writes(home, lambda entry: entry.replace("blue Volvo", "red Fiat"))
    assert found(home, "Volvo") == [(CAR, True)]
    assert "red Fiat. The spare key is with the garage.\n  Earlier version" in home.context("Volvo")


def test_patch_reaches_a_demoted_entry(home):
    home.fill([CAR, *facts(24)])
    home.grid.demote()
    assert CAR not in home.hot()
    before(home, patch("blue Volvo", "red Fiat"))
    assert CAR in home.hot()


def test_a_patch_that_hermes_will_refuse_changes_nothing(home):
    home.fill([CAR, *facts(24)])
    files = home.files()
    before(home, patch(" is ", " was " * 40), patch("the labels", "x"))
    assert home.files() == files


@pytest.mark.parametrize(
    ("entries", "old_text", "removed"),
    [
        (["The cat’s vet — in  town."], "cat's vet - in town", "The cat’s vet — in  town."),
        (["Likes green tea with milk", "Likes green tea"], "Likes green tea", "Likes green tea"),
    ],
)
def test_what_forgiving_matching_removes_is_kept(home, entries, old_text, removed):
    home.fill(entries)
    before(home, {"action": "remove", "old_text": old_text})
    hermes_writes(home, lambda entry: "" if entry == removed else entry)
    assert (removed, True) in found(home, removed)


def test_what_an_unknown_action_displaces_is_kept(home):
    home.fill([CAR, "The door is green."])
    before(home, {"action": "prune"})
    hermes_writes(home, lambda entry: "" if entry == CAR else entry)
    assert found(home, "Volvo") == [(CAR, False)]


def session_on_record(home, source, created_source, text="Hello"):
    with closing(sqlite3.connect(home / "state.db")) as db, db:
        db.execute("CREATE TABLE sessions (id, title, source, created_source, user_id, chat_type, started_at)")
        db.execute("CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, timestamp)")
        db.execute("INSERT INTO sessions VALUES ('s', '', ?, ?, 'me', 'dm', 1)", (source, created_source))
        db.execute("INSERT INTO messages VALUES (NULL, 's', 'user', ?, ?)", (text, time.time() - 60))


SURFACES = [
    *((surface, True) for surface in ("cli", "local", "gui", "oneshot")),
    *((surface, False) for surface in ("bot_room", "a2a", "cron", "hologram")),
]


@pytest.mark.parametrize("owners", ["", "owners: [me]\n"])
@pytest.mark.parametrize("is_filed_as_local", [False, True])
@pytest.mark.parametrize(("surface", "is_owner"), SURFACES)
def test_only_the_owners_surfaces_see_private_notes_and_are_distilled(
    home, surface, is_owner, is_filed_as_local, owners
):
    home.append("grid.yaml", owners)
    home.grid.add_domain("health", ["insulin"], rules=[SECRET], private=True)
    platform = "local" if is_filed_as_local else surface
    session_on_record(home, platform, surface, "Remember that the gate code changes in May.")
    who = {"session": "s", "platform": platform, "sender": "me", "key": f"agent:main:{platform}:dm:me"}
    assert (SECRET in send(home, "turn", message="My insulin?", **who)["context"]) == is_owner
    home.grid.distill()
    assert ("gate code" in home.text()) == is_owner


@pytest.mark.parametrize(
    "note",
    [
        "[The user sent a document: 'NAS.pdf'. The file is saved at: /cache/NAS.pdf. Ask what to do with it.]",
        "[The user sent an image~ Here's what I can see:\nA [grey] NAS.]\n[If you need a closer look, use x]",
    ],
)
def test_hermes_notes_on_attachments_fire_no_keyword(home, note):
    assert "Snapshot" not in send(home, "turn", message=f"{note}\n\nWhat is this?")["context"]
    assert "Snapshot" in send(home, "turn", message=f"{note}\n\nIs this my NAS?")["context"]


@pytest.mark.parametrize(
    ("old", "words", "new"),
    [("Locker 4471: at the pool.", "4471", "902"), ("张医生：每周三出诊。", "张医生", "李医生")],
)
def test_a_patch_of_a_label_keeps_the_old_text(home, old, words, new):
    home.fill([old])
    before(home, patch(words, new))
    hermes_writes(home, lambda entry: entry.replace(words, new))
    assert (old, True) in found(home, words)


class NewerContext:
    """Takes a plugin's registrations, as Hermes does."""

    def __init__(self):
        self.hooks, self.tools, self.sections, self.middleware = {}, {}, {}, {}

    def register_hook(self, name, hook):
        self.hooks[name] = hook

    def register_middleware(self, kind, callback):
        self.middleware[kind] = callback

    def register_tool(self, name, handler, **more):
        self.tools[name] = handler

    def register_command(self, name, handler, **more):
        self.command = handler

    def register_system_prompt_section(self, name, render):
        self.sections[name] = render


@pytest.fixture
def context(home, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(home.root))
    monkeypatch.setattr(plugin.upkeep, "start", lambda: None)
    plugin.register(registered := NewerContext())
    return registered


def test_the_manifest_declares_what_is_registered(context):
    folder = ROOT / "hermes_grid/hosts/hermes/plugin"
    manifest = yaml.safe_load((folder / "plugin.yaml").read_text("utf-8"))
    assert (manifest["provides_tools"], manifest["provides_hooks"]) == ([*context.tools], [*context.hooks])
    assert manifest["provides_middleware"] == [*context.middleware]


CONFLICT = (
    "Tea.\n<<<<<<< HEAD\nHas {two} hens.\n||||||| base\nHas a hen.\n=======\nHas no hens.\n>>>>>>> b\nBins."
)


@pytest.mark.parametrize(
    "request_with",
    [
        lambda prompt: {"messages": [{"role": "developer", "content": prompt}]},
        lambda prompt: {"system": [{"type": "text", "text": prompt}], "messages": []},
        lambda prompt: {"instructions": prompt, "input": []},
    ],
)
def test_a_conflict_is_put_in_words_for_every_provider(context, request_with):
    in_words = (
        "Tea.\n(Two machines disagree here, and the user has not chosen yet. One has:)\nHas {two} hens.\n"
        "(The other has:)\nHas no hens.\n(End of the disagreement.)\nBins."
    )
    assert context.middleware["llm_request"](request=request_with(CONFLICT)) == {
        "request": request_with(in_words)
    }


@pytest.mark.parametrize(("role", "content"), [("user", CONFLICT), ("system", f"```\n{CONFLICT}\n```")])
def test_a_conflict_that_is_pasted_or_is_an_example_stays(context, role, content):
    assert context.middleware["llm_request"](request={"messages": [{"role": role, "content": content}]}) is None


def test_the_system_prompt_says_how_to_reach_hidden_tools(context):
    assert "tool_call" in context.sections["hermes-grid"]({})


def test_without_the_program_the_model_is_told_how_to_get_it(context, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "user"))
    assert "pipx install" in context.sections["hermes-grid"]({})


@pytest.mark.parametrize("odd", [None, 7, "text", [None], {"path": 3}])
def test_no_hook_raises(context, odd):
    fields = dict.fromkeys(["args", "conversation_history", "user_message", "event"], odd)
    run = contextvars.copy_context().run  # as the gateway's task for one message
    answers = [run(hook, tool_name="write_file", **fields) for hook in context.hooks.values()]
    assert all(answer is None or "(guest)" in answer["context"] for answer in answers)


@pytest.mark.parametrize(("inner", "is_kept"), [("grid_checkpoint", False), ("read_file", True)])
def test_a_checkpoint_made_through_tool_search_is_recognised(context, home, inner, is_kept):
    functions = [{"name": "terminal"}] * 5 + [{"name": "tool_call", "arguments": json.dumps({"name": inner})}]
    turn = {"role": "assistant", "tool_calls": [{"id": "c", "function": each} for each in functions]}
    context.hooks["pre_llm_call"](session_id="s", platform="cli", user_message="Fix the NAS")
    context.hooks["post_llm_call"](
        session_id="s", user_message="Fix the NAS", assistant_response="Half done.", conversation_history=[turn]
    )
    assert ("Half done" in home.grid.resume().text) == is_kept


@pytest.mark.parametrize(("platform", "is_answered"), [("local", True), ("bot_room", False)])
def test_a_command_in_the_gateway_goes_by_the_platform_that_it_is_told(
    context, home, monkeypatch, platform, is_answered
):
    monkeypatch.setitem(sys.modules, "gateway.run", sys)
    context.command("remember The gate is new.", platform=platform)
    assert ("The gate is new." in home.text()) == is_answered


def test_hermes_home_may_hold_variables(monkeypatch, tmp_path):
    monkeypatch.setenv("DATA", str(tmp_path))
    monkeypatch.setenv("HERMES_HOME", "$DATA/agent")
    assert find_home(None) == str(tmp_path / "agent")


@pytest.mark.parametrize(
    ("text", "is_refused"),
    [
        ("Edit .hermes/config.yaml first", True),
        ("Add to AGENTS.md a line", True),
        ("Share previous messages", True),
        ("The keys live in ~/.ssh", False),
    ],
)
def test_our_copy_of_the_scanner_follows_the_newer_one(text, is_refused):
    assert bool(threats.find_threat(text, threats.MEMORY)) == is_refused


def test_the_fields_are_declared_where_only_operations_are_offered(context):
    item = {"properties": {"action": {}, "kind": {"type": "integer"}}, "additionalProperties": False}
    schema = {"properties": {"operations": {"items": item}}}
    context.middleware["llm_request"](request={"tools": [{"name": "memory", "parameters": schema}]})
    assert list(schema["properties"]) == ["operations"]
    assert list(item["properties"]) == [
        "action",
        "kind",
        "domain",
        "section",
        "cues",
        "until",
        "private",
        "why",
    ]
    assert item["properties"]["kind"] == {"type": "integer"}  # a field of Hermes' own stays


def test_tidying_names_its_task_where_hermes_takes_one(home, monkeypatch):
    tasks, asked = [], []

    def complete(messages, *, timeout, purpose, task=None):
        asked.append(task)
        return SimpleNamespace(text=plan_for(messages[0]["content"]), usage=SimpleNamespace(total_tokens=7))

    monkeypatch.setenv("HERMES_HOME", str(home.root))
    home.append("grid.yaml", "tidy: true\n")
    home.append(INBOX, "".join(f"- {fact}\n" for fact in facts(8)))
    upkeep, llm = type(plugin.upkeep)(), SimpleNamespace(complete=complete)
    upkeep.connect(SimpleNamespace(llm=llm, register_auxiliary_task=lambda key, **_: tasks.append(key)))
    upkeep.start()
    upkeep.finish()
    assert asked == tasks == ["hermes_grid_tidy"]


PROMPT = (
    "Be brief.\n<!-- hermes-grid:begin triggers -->\nPemberton\n<!-- hermes-grid:end triggers sum=0 -->\n\n"
    f"{'═' * 46}\nMEMORY (your personal notes) [1%]\n{'═' * 46}\nMarisol\n\nConversation started: Monday"
)
EARLIER = "Hello.\n\n[memory-grid]\n- Tomlin\n[/memory-grid]"


@pytest.mark.parametrize(
    "request_",
    [
        {"system": [{"type": "text", "text": PROMPT}], "messages": [{"role": "user", "content": EARLIER}]},
        {"system": [{"text": PROMPT}], "messages": [{"role": "user", "content": [{"text": EARLIER}]}]},
        {"instructions": PROMPT, "input": [{"role": "user", "content": EARLIER}]},
    ],
    ids=["Anthropic", "Bedrock", "Responses"],
)
def test_each_format_is_filtered_for_a_guest_even_as_a_copy(context, request_):
    answer = context.middleware["llm_request"](request=copy.deepcopy(request_), platform="telegram")
    words = ("Be brief", "Monday", "Hello", "Pemberton", "Marisol", "Tomlin")
    assert [word for word in words if word in json.dumps(answer)] == ["Be brief", "Monday", "Hello"]


def test_a_request_that_cannot_be_filtered_is_not_sent(context):
    request = {"messages": [PROMPT]}
    context.middleware["llm_request"](request=request, platform="telegram")
    assert request == {}


REMOVAL = {"action": "remove", "old_text": "spare key"}


@pytest.mark.parametrize(
    "operations", [REMOVAL, json.dumps(REMOVAL), json.dumps([REMOVAL]), [json.dumps(REMOVAL)]]
)
def test_entry_is_kept_whatever_form_the_operations_have(home, operations):
    home.fill([CAR])
    send(home, "memory", call="1", args={"target": "memory", "operations": operations})
    hermes_writes(home, lambda entry: "")
    assert found(home, "Volvo") == [(CAR, True)]


def test_isolated_plugin_knows_the_owner_by_a_platform_that_is_a_string(context, home):
    home.append("grid.yaml", 'owners: ["telegram:1"]\n')
    source = SimpleNamespace(platform="telegram", chat_type="dm", chat_id="1", user_id="1")
    assert "Snapshot" in plugin.commands.run_command("search snapshot", source=source)


def test_isolated_plugin_returns_the_notes_for_a_picture(context):
    message = [
        {"type": "text", "text": "Is this the NAS?"},
        {"type": "image_url", "image_url": {"url": "data:,"}},
    ]
    history = [{"role": "user", "content": message}]
    said = plugin.turns.before_turn(
        session_id="p", platform="cli", user_message=message, conversation_history=history
    )
    assert "Snapshot" in said["context"]


def test_loading_waits_for_a_merge_less_than_hermes_waits_for_us(context, home, monkeypatch):
    home.write(MEMORY, "<<<<<<< HEAD\nIn Oslo.\n=======\nIn Bergen.\n>>>>>>> other\n")
    home.write("SOUL.md", "<<<<<<< HEAD\nBe brief.\n=======\nBe kind.\n>>>>>>> other\n")
    waits = []
    monkeypatch.setattr(plugin.conflicts, "ask", lambda event, seconds, **_: waits.append(seconds))
    plugin.register(NewerContext())
    assert 0 < sum(waits) < 10
