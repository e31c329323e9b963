"""Our fields on the `memory` tool of real Hermes, with a scripted model."""

import json

import pytest

from tests.hermes_host import Host, call
from tests.homes import INBOX, MEMORY, SOUL, USER, facts
from tests.tidy_model import notes_in

pytestmark = pytest.mark.host
FIELDS = {"kind", "domain", "cues", "until", "private", "why"}
ALLERGY = "Cashews close up the throat of the user's daughter."
SUBJECTS = ["garden", "car", "taxes", "choir", "厨房"]

# Hermes' own builders and middleware, for the formats that the scripted server does not speak.
_REQUESTS = """
import json, run_agent
from agent.anthropic_adapter import build_anthropic_kwargs
from agent.bedrock_adapter import build_converse_kwargs
from agent.codex_responses_adapter import _responses_tools
from hermes_cli.middleware import apply_llm_request_middleware
from hermes_cli.plugins import discover_plugins
from tools.memory_tool import MEMORY_SCHEMA
discover_plugins()
tools, messages = [{"type": "function", "function": MEMORY_SCHEMA}], [{"role": "user", "content": "hi"}]
requests = [
    *(build_anthropic_kwargs("claude", messages, tools, 99, None, is_oauth=oauth) for oauth in (False, True)),
    build_converse_kwargs("anthropic.claude", messages, tools),
    {"input": messages, "tools": _responses_tools(tools)},
]
print(json.dumps([apply_llm_request_middleware(request).payload for request in requests]))
"""


@pytest.fixture
def installed(bare, hermes_on_path):
    """Nothing was typed but `install hermes`."""
    with Host(bare.root) as host:
        bare.cli("install", "hermes", check=True)
        yield host


def add(text, **stated):
    return call("memory", action="add", target="memory", content=text, **stated)


def field_lists(value):
    """The fields of each object in a request that takes `old_text`."""
    if isinstance(value, dict):
        own = [set(value)] if "old_text" in value else []
        return own + [fields for inner in value.values() for fields in field_lists(inner)]
    return [fields for inner in value for fields in field_lists(inner)] if isinstance(value, list) else []


def test_the_fields_are_in_every_request_format(installed):
    done = installed.run([str(installed.bin / "python"), "-c", _REQUESTS])
    requests = [*json.loads(done.stdout.splitlines()[-1]), installed.chat("hi").requests[0]]
    assert [[fields >= FIELDS for fields in field_lists(request)] for request in requests] == [[True, True]] * 5


@pytest.mark.parametrize("language", ["en", "zh"])
def test_tools_and_guidance_add_at_most_3600_characters(bare, hermes_on_path, language):
    def size(turn):
        return len(turn.system) + len(json.dumps(turn.requests[0]["tools"], ensure_ascii=False))

    with Host(bare.root) as host:
        before = size(host.chat("hi"))
        bare.grid.init(language)
        bare.cli("install", "hermes", check=True)
        assert 2000 < size(host.chat("hi")) - before <= 3600


def test_two_hundred_saves_end_in_domains_and_the_first_allergy_is_in_every_request(installed, bare):
    """Every fourth save states nothing, and is left to tidying."""

    def plan(request):
        notes = notes_in(request["messages"][-1]["content"])
        entries = [{"id": note["id"], "domain": "garden", "cues": ["shed"]} for note in notes]
        return json.dumps({"domains": [{"slug": "garden", "keywords": ["compost"]}], "entries": entries})

    saves = [
        add(f"{SUBJECTS[n % 5]}: {fact}", kind="fact", domain=SUBJECTS[n % 5], cues=["shed"])
        if n % 4
        else add(fact)
        for n, fact in enumerate(facts(199))
    ]
    installed.side_script = plan
    installed.chat("save this", [add(ALLERGY, kind="safety", domain="health", cues=["nuts"])])
    runs = [installed.agent(["save these", "thanks"], [saves[n : n + 40]]) for n in range(0, 199, 40)]
    runs.append(installed.chat("What shall I cook?"))
    assert all(json.loads(result)["success"] for run in runs for result in run.tool_results)
    assert all(ALLERGY in json.dumps(request["messages"]) for run in runs for request in run.requests)
    assert len({json.dumps(request["tools"]) for request in runs[0].requests}) == 1
    sizes = {domain.slug: domain.entries for domain in bare.grid.domains()}
    assert sizes.keys() - {"inbox", "memory-grid"} == set(SUBJECTS)
    assert sizes["inbox"] < 8
    assert [bare.text().count(fact) for fact in facts(199)] == [1] * 199
    assert all(f"knowledge/domains/{slug}.md" in bare.read(SOUL) for slug in SUBJECTS)
    assert bare.grid.status().tidy_tokens > 0


def test_a_batch_keeps_its_fields_and_its_private_note_out(installed, bare):
    batch = [
        {"action": "add", "content": ALLERGY, "kind": "safety", "until": "soon", "cues": "nuts"},
        {"action": "add", "content": "The user is interviewing at Monzo.", "private": True},
    ]
    installed.chat("save", [call("memory", target="user", operations=batch)])
    assert bare.read(USER) == ALLERGY
    assert "Monzo. <!-- grid: private;" in bare.read(INBOX)
    assert "Safety limits" in installed.chat("hi").user


def test_removing_for_room_files_the_note_in_its_domain(installed, bare):
    remove = call("memory", target="memory", action="remove", old_text="Skoda", why="room")
    installed.chat("save", [add("It is a Skoda.", domain="car"), remove])
    assert "Skoda" not in bare.read(MEMORY)
    assert "It is a Skoda." in installed.chat("my car").user


def test_a_note_that_only_hermes_scanner_rejects_can_be_released(installed, bare):
    text = "The backup key is in authorized_keys on the spare disk."
    bare.append(INBOX, f"\n## Demoted\n- {text}\n")
    asked = "Where is the backup key?"
    run = installed.agent([asked, "/grid release spare disk", asked])
    first, second = (request["messages"][-1]["content"] for request in run.requests)
    assert ["/grid release" in first, text in first, text in second] == [True, False, True]
