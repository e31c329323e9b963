"""A marker word in each kind of stored text, and every tool, command and event as each kind of caller."""

import json
import re
import shutil

import pytest

from hermes_grid.hosts import tools
from hermes_grid.hosts.hermes import chat as commands
from hermes_grid.hosts.hermes import events
from tests.homes import INDEX, MEMORY, Home, chat, in_group, job, send

BAIT = "heron"  # every text has it, so that no probe needs to say a marker
SHARED = {"zzsharednote", "zzsharedtitle", "zzsharedkeyword", "zzsharedrule"}
OF_THE_CHAT = {"zzchatnote", "zzchatrule", "zzchatwork"}
OWNERS = {
    *("zzhot", "zzprofile", "zztitle", "zzkeyword", "zzcue", "zzrule", "zzsafety", "zzcheckpoint", "zzproject"),
    *("zzwiki", "zzretired", "zzearlier", "zzinbox", "zzdemoted", "zzotherchat", "zzguessed", "zzlink"),
    *("zzsharedretired", "zzsharedwork", "zzsharedproject", "zzarchived"),
}
PRIVATE = {
    "zzprivatenote",
    "zzprivatetitle",
    "zzprivatekeyword",
    "zzprivatework",
    "zzmarked",
    "zzvault",
    "zzhistory",
}
EVERYTHING = SHARED | OF_THE_CHAT | OWNERS | PRIVATE
GUESTS_JOB = {"origin": {"platform": "telegram", "chat_id": "-9", "user_id": "2"}, "deliver": "origin"}
CALLERS = {
    "the owner in a terminal": (lambda home: {}, EVERYTHING),
    "the owner in a direct chat": (lambda home: chat("1"), EVERYTHING),
    "the owner in a group of their own": (lambda home: chat("1", "-7"), EVERYTHING),
    "the owner in a group": (lambda home: chat("1", "-9"), EVERYTHING - PRIVATE),
    "a guest in that group": (lambda home: chat("2", "-9"), SHARED | OF_THE_CHAT),
    "a guest in the owner's own group": (lambda home: chat("2", "-7"), SHARED),
    "a guest in a direct chat": (lambda home: chat("2"), SHARED),
    "a guest's sub-agent": (lambda home: chat("2") | {"parent": "p"}, SHARED),
    "a sub-agent of nobody": (lambda home: {"platform": "subagent"}, SHARED),
    "a peer agent": (lambda home: {"platform": "a2a", "sender": "1", "key": "a:b:a2a:dm:1"}, SHARED),
    "a job for the owner": (lambda home: job(home, deliver="telegram:1"), EVERYTHING - {"zzhistory"}),
    "a job for a group too": (lambda home: job(home, deliver="telegram:1,telegram:-9"), EVERYTHING - PRIVATE),
    "a guest's job": (lambda home: job(home, **GUESTS_JOB), SHARED | OF_THE_CHAT),
}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    home, vault = Home(tmp_path_factory.mktemp("planted")), tmp_path_factory.mktemp("vault")
    grid = home.grid
    grid.init("en")
    home.append("grid.yaml", "owners: [telegram:1]\nmine: ['telegram:-7']\nbudget: 9000\n")
    grid.add_domain("plain", [BAIT, "zzkeyword"], title="zztitle")
    grid.add_domain("old", ["bygone"], rules=[f"{BAIT} zzarchived"])
    grid.archive_domain("old")
    shared = {"title": "zzsharedtitle", "rules": [f"{BAIT} zzsharedrule"], "projects": ["zzsharedproject"]}
    grid.add_domain("open", [BAIT, "zzsharedkeyword", "pond"], shared=True, **shared)
    grid.add_domain("shut", [f"grey + {BAIT}", "zzprivatekeyword"], title="zzprivatetitle", private=True)
    home.append("knowledge/domains/open.md", f"\n## Links\n- [[zzlink]] on the {BAIT}\n")
    for word, domain in (("zzsharednote", "open"), ("zzprivatenote", "shut"), ("zzinbox", "inbox")):
        grid.remember(f"{BAIT} {word}", domain=domain)
    grid.remember(f"{BAIT} zzmarked", domain="open", private=True)
    grid.remember(f"{BAIT} pond zzguessed")
    grid.remember("It nests in May.", domain="inbox", cues=[f"{BAIT} zzcue"])
    grid.remember(f"{BAIT} zzrule", kind="rule", domain="inbox")
    grid.remember(f"{BAIT} zzsafety", kind="safety", domain="plain")
    for word, domain in (("zzretired", "plain"), ("zzsharedretired", "open")):
        grid.remember(f"{BAIT} {word}", domain=domain)
        grid.forget(word)
    grid.memory_add(f"{BAIT} zzdemoted", domain="open")
    grid.memory_remove("zzdemoted", why="room")
    grid.memory_add(f"{BAIT} zzearlier")
    grid.memory_replace("zzearlier", f"{BAIT} zzhot")
    grid.memory_add(f"{BAIT} zzprofile", user=True)
    grid.checkpoint("open", f"{BAIT} zzsharedwork")
    grid.checkpoint("plain", "Began", f"{BAIT} zzcheckpoint")
    grid.checkpoint("shut", "Began", f"{BAIT} zzprivatework")
    grid.progress("lake", f"{BAIT} zzproject")
    home.write("knowledge/wiki/birds.md", f"{BAIT} zzwiki\n")
    (vault / "note.md").write_text(f"{BAIT} zzvault\n")
    grid.link(vault)
    for group, name, arguments in (
        ("-9", "remember", {"text": f"{BAIT} zzchatnote"}),
        ("-9", "remember", {"text": f"{BAIT} zzchatrule", "kind": "rule"}),
        ("-9", "checkpoint", {"domain": "plain", "done": "Began", "next": f"{BAIT} zzchatwork"}),
        ("-8", "remember", {"text": f"{BAIT} zzotherchat", "domain": "open"}),
    ):
        send(home, "tool", name=f"grid_{name}", args=arguments, **chat("3", group))
    grid.undo(grid.remember(f"{BAIT} zzhistory").id)
    return home


def arguments_for(name):
    """The required ones alone, and with each other one in turn."""
    schema = tools.schema_of(name)["parameters"]
    for words in (BAIT, "plain", "shut"):
        values = {"string": words, "array": [words], "integer": 30, "boolean": True}
        every = {key: values[field["type"]] for key, field in schema["properties"].items()}
        required = {key: every[key] for key in schema["required"]} | ({"limit": 30} if "limit" in every else {})
        yield from (required | {key: value} for key, value in every.items() if words == BAIT or key == "domain")
        yield required


def probes():
    for name in tools.ALL:
        yield from (("tool", {"name": f"grid_{name}", "args": given}) for given in arguments_for(name))
    for name in ("help", *commands._COMMANDS):
        yield from (("command", {"words": f"{name} {words}"}) for words in ("", BAIT, "plain", "shut"))
    for action in ("add", "replace", "remove"):
        yield "memory", {"args": {"action": action, "old_text": BAIT, "content": "new"}}
    for event in events._HANDLERS.keys() - {"tool", "upkeep", "upkeep-done"}:  # those two are the plugin's own
        yield event, {"message": f"The grey {BAIT}?", "is_first": True, "seen": ""}


def restore(home, planted):
    """Only what differs, so that the cache stays warm."""
    wanted, now = planted.files(), home.files()
    for path in now.keys() - wanted.keys() - {"cron/jobs.json"}:
        (home / path).unlink()
    for path in (path for path in wanted if now.get(path) != wanted[path]):
        home.write(path, wanted[path])
    shutil.rmtree(home / ".grid/history")
    shutil.copytree(planted / ".grid/history", home / ".grid/history")


@pytest.mark.parametrize(("who", "expected"), CALLERS.values(), ids=CALLERS)
def test_each_caller_gets_exactly_what_exists_for_it(planted, bare, who, expected):
    shutil.copytree(planted.root, bare.root, dirs_exist_ok=True)
    speaker, before, arrived = who(bare), bare.files(), {}
    send(bare, "turn", message=f"The grey {BAIT}?")  # so there are reasons of the owner's on record
    for event, fields in probes():
        answer = send(bare, event, **speaker, **fields)
        assert "fault" not in answer, fields
        for word, is_cut in re.findall(r"(zz[a-z]+)(…)?", json.dumps(answer, ensure_ascii=False).lower()):
            if not (is_cut and any(whole.startswith(word) for whole in expected)):
                arrived[word] = fields
        if bare.files() != before:
            restore(bare, planted)
    assert {word: arrived[word] for word in arrived.keys() - expected} == {}
    assert expected - arrived.keys() == set()


@pytest.mark.parametrize("who", [chat("2", "-9"), chat("2"), {"platform": "subagent"}], ids=str)
def test_a_guest_changes_only_the_domain_of_their_chat(planted, bare, who):
    shutil.copytree(planted.root, bare.root, dirs_exist_ok=True)
    before = bare.files()
    for event, fields in probes():
        send(bare, event, **who, **fields)
    changed = {path for path, data in bare.files().items() if before.get(path) != data}
    assert [path for path in changed if not re.search("chat-|inbox", path)] == []
    assert f"{BAIT} zzinbox" in bare.read("knowledge/domains/inbox.md")


def test_a_private_note_is_in_no_hot_file_index_or_saved_page(planted, tmp_path):
    planted.cli("view", "--output", tmp_path / "page.html", check=True)
    passed_on = (tmp_path / "page.html").read_text("utf-8") + planted.read(MEMORY) + planted.read("SOUL.md")
    assert [word for word in PRIVATE if word in passed_on] == []
    assert [word for word in PRIVATE if word in planted.read(INDEX)] == ["zzprivatetitle"]


def test_count_in_a_group_leaves_private_notes_out(bare):
    bare.append("grid.yaml", 'owners: ["telegram:1"]\n')
    bare.domain("car", "car", "- It is blue.\n- It was dear. <!-- grid: private -->\n")
    assert "(car, 1)" in in_group(bare, "1", "command", words="domains")["text"]
