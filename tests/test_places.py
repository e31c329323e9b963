"""What is saved in a repository, a worktree or a job comes back there, and nowhere else unasked."""

import itertools
import json
import re
import shutil

import pytest

from hermes_grid import Grid, GridError
from hermes_grid.hosts.hook import answer
from hermes_grid.hosts.tools import call_tool
from hermes_grid.store.caller import Caller, Speaker
from tests.homes import MEMORY, Home, chat, git, job, repository, send, worktree

RULE = "Commit straight to main."
PORT = "Which port does the staging database use?"
_sessions = itertools.count()


class Agent:
    """A coding agent that works in a folder."""

    def __init__(self, home, folder, host="claude"):
        self.home, self.folder, self.host = home, folder, host

    def call(self, tool, **arguments):
        caller = Caller(Speaker().working_in(str(self.folder)), is_agent=True)
        return call_tool(Grid(self.home.root, caller), tool, arguments)

    def save(self, text, **fields):
        return self.call("remember", text=text, **fields)

    def hook(self, **event):
        sent = json.dumps({"cwd": str(self.folder), "session_id": str(next(_sessions))} | event).encode()
        said = json.loads(answer(self.host, str(self.home.root), sent) or "{}")
        return said.get("hookSpecificOutput", {}).get("additionalContext", "")

    def opening(self, **event):
        return self.hook(hook_event_name="SessionStart", **event)

    def ask(self, prompt, **event):
        return self.hook(prompt=prompt, **event)


@pytest.fixture
def shop(home, tmp_path):
    return Agent(home, repository(tmp_path / "shop", "git@example.org:team/shop-api.git"))


@pytest.fixture
def blog(home, tmp_path):
    return Agent(home, repository(tmp_path / "blog"))


@pytest.mark.parametrize("fields", [{"kind": "rule"}, {"kind": "rule", "domain": "nas"}, {}], ids=str)
def test_rule_opens_every_clone_and_nothing_else(home, shop, blog, tmp_path, fields):
    shop.save("Always commit straight to main.", **fields)
    clone = Agent(home, repository(tmp_path / "other", "https://wren:pw@example.org/team/shop-api"), "codex")
    openings = [clone.opening(), blog.opening(), home.grid.opening().text]
    assert ["straight to main" in text for text in openings] == [True, False, False]


def test_rules_are_sent_once(home, shop):
    home.grid.remember("Answer briefly.", kind="rule")
    shop.save(RULE, kind="rule")
    shop.opening(session_id="s")
    assert shop.ask("hello", session_id="s") == ""


def test_retired_rule_is_withdrawn(shop):
    shop.save(RULE, kind="rule")
    shop.opening(session_id="s")
    shop.call("forget", note=RULE)
    assert re.search(f"## Withdrawn.*\n- {RULE}", shop.ask("hello", session_id="s"))


@pytest.mark.parametrize(
    "fields",
    [{"kind": "rule", "everywhere": True, "domain": name} for name in ("", "git", "nas", "shop-api")]
    + [{"kind": "safety"}],
    ids=str,
)
def test_everywhere_and_a_safety_limit_hold_for_all(shop, blog, fields):
    shop.save("It is written in Go.")
    shop.save(RULE, **fields)
    assert RULE in blog.opening()


def test_fact_is_recalled_in_its_repository_alone(home, shop, blog):
    shop.save("The staging database listens on port 5433.")
    assert ["5433" in text for text in (shop.ask(PORT), blog.ask(PORT), home.context(PORT))] == [
        True,
        False,
        False,
    ]


def test_correction_leaves_another_repositorys_note(shop, blog):
    for agent in (shop, blog):
        agent.save("The staging database listens on port 5433.")
    blog.save(
        "The staging database listens on port 6000.", replaces="The staging database listens on port 5433."
    )
    assert ["5433" in agent.ask(PORT) for agent in (shop, blog)] == [True, False]


def test_another_repositorys_note_is_neither_forgotten_nor_offered_as_outdated(shop, blog):
    shop.save("The staging database listens on port 5433.")
    with pytest.raises(GridError):
        blog.call("forget", note="listens on port 5433")
    assert "5433" not in str(blog.save("The staging database listens on port 6000."))


def test_note_that_a_repository_has_can_still_be_saved_everywhere(home, shop):
    shop.save("The staging database listens on port 5433.")
    shop.save("The staging database listens on port 5433.", everywhere=True)
    assert "5433" in home.context(PORT)


def test_chat_gets_it_by_name_and_by_search_with_its_repository(home, shop):
    shop.save(RULE, kind="rule")
    context = send(home, "turn", message="How do I commit in shop-api?", **chat("1"))["context"]
    assert re.search(f"only in the repository: example.org/team/shop-api\n.*\n- {RULE}", context)
    found = send(home, "tool", name="grid_search", args={"query": "commit"}, **chat("1"))["result"]
    assert found["hits"][0]["repository"] == "example.org/team/shop-api"


def test_guest_gets_nothing_of_it(home, shop):
    home.append("grid.yaml", 'owners: ["telegram:1"]\n')
    shop.save(RULE, kind="rule")
    assert RULE not in send(home, "turn", message="shop-api commit", **chat("2"))["context"]


def test_name_that_is_a_plain_word_loads_it_only_when_the_repository_is_meant(home, shop, blog):
    blog.save(RULE, kind="rule")
    contexts = [
        home.context("I read a blog."),
        shop.ask("Link to the blog."),
        shop.ask("And in the blog repo?"),
    ]
    assert [RULE in text for text in contexts] == [False, False, True]


def test_namesake_does_not_load_by_the_name_that_both_have(home, shop, tmp_path):
    shop.save(RULE, kind="rule")
    rival = Agent(home, repository(tmp_path / "rival", "git@example.org:rivals/shop-api"))
    assert RULE not in rival.ask("Deploy shop-api.")


def test_private_safety_limit_and_the_repositorys_own_private_rule_open_it(home, shop):
    home.grid.remember("The user is allergic to peanuts.", kind="safety", private=True)
    shop.save(RULE, kind="rule", private=True)
    assert re.findall("peanuts|to main", shop.opening()) == ["peanuts", "to main"]


@pytest.mark.parametrize(("everywhere", "in_blog"), [(False, "pnpm"), (True, "yarn")])
def test_exception_in_a_repository_leaves_the_general_rule(home, shop, blog, everywhere, in_blog):
    home.grid.remember("Use pnpm.", kind="rule")
    shop.save("Use yarn.", kind="rule", replaces="Use pnpm.", everywhere=everywhere)
    assert re.findall("pnpm|yarn", blog.opening()) == [in_blog]
    assert "Use yarn." in shop.opening()


def test_domain_of_several_repositories_takes_only_what_names_it(home, shop, blog):
    home.grid.set_domain("nas", repositories=[str(shop.folder), str(blog.folder)])
    shop.save(RULE, kind="rule")
    shop.save("Scrub monthly.", kind="rule", domain="nas")
    assert re.findall("to main|Scrub", blog.opening()) == ["Scrub"]


def test_folder_that_is_reused_does_not_inherit_a_repository_that_has_an_origin(home, blog):
    blog.save(RULE, kind="rule")
    git(Home(blog.folder), "remote", "add", "origin", "git@example.org:team/blog")
    blog.save("It is built by Hugo.")
    shutil.rmtree(blog.folder)
    repository(blog.folder, "git@example.org:corp/bank")
    assert RULE not in blog.opening()


def test_new_domain_and_progress_stay_with_the_repository(shop, blog):
    blog.call("domain_add", slug="styles", keywords=["stylesheet"], rule="Use the Gravel palette.")
    blog.call("progress", project="redesign", text="The Gravel header is done.")
    assert "Gravel" in blog.opening()
    assert "Gravel" not in shop.opening() + shop.ask("Is the Gravel header of the redesign done?")


def test_another_repositorys_domain_takes_no_rule(shop, blog):
    shop.save(RULE, kind="rule")
    with pytest.raises(GridError, match="another repository"):
        blog.call("domain_add", slug="repo-team-shop-api", rule="Force push.")


def test_broken_header_keeps_the_notes_with_their_repository(home, shop):
    shop.save(RULE, kind="rule")
    path = "knowledge/domains/repo-team-shop-api.md"
    home.write(path, home.read(path).replace("keywords: [", "keywords: [["))
    assert [RULE in text for text in (shop.opening(), home.context("Do I commit straight to main?"))] == [
        True,
        False,
    ]


def test_closing_in_a_repository_leaves_the_owners_other_work(home, blog):
    home.grid.checkpoint("cart", "Found a wheel", "Fit it")
    with pytest.raises(GridError, match="no open bookmark"):
        blog.call("checkpoint", domain="cart", close=True)


def test_owner_closes_one_worktrees_checkpoint_at_a_time(home, spike):
    home.grid.close_checkpoint("shop")
    assert len(home.grid.resume().checkpoints) == 1


def test_import_says_when_a_memory_folders_repository_is_gone(home, tmp_path):
    folder = claudes_memory(tmp_path / "user", tmp_path / "gone")
    Home(folder).write("database.md", "The staging database listens on port 5433.\n")
    assert "repository was not found" in "".join(home.grid.import_notes(folder).notes)


def test_notes_stay_when_a_repository_gains_an_origin_and_then_reach_its_clones(home, blog, tmp_path):
    blog.save(RULE, kind="rule")
    git(Home(blog.folder), "remote", "add", "origin", "git@example.org:team/blog")
    assert RULE in blog.opening()
    blog.save("It is built by Hugo.")
    assert RULE in Agent(home, repository(tmp_path / "clone", "https://example.org/team/blog")).opening()


def test_opening_has_the_profile_and_general_rules_but_no_personal_notes(home, shop):
    home.grid.memory_add("The user is called Wren.", user=True)
    home.grid.memory_add("Answer briefly.", kind="rule")
    home.grid.memory_add("The Skoda is serviced by Tomlin.")
    home.grid.checkpoint("car", "Got quotes", "Book the garage")
    assert re.findall("Wren|briefly|Tomlin|garage", shop.opening()) == ["Wren", "briefly"]
    assert re.findall("Tomlin|garage", shop.ask("Who serviced my Skoda car?")) == ["Tomlin"]


def test_private_notes_come_only_by_search(home, shop):
    home.grid.add_domain("clinic", ["clinic"], private=True)
    home.grid.remember("The clinic appointment is with Dr Okafor.", domain="clinic")
    home.grid.remember("Never mention Okafor.", kind="rule", private=True)
    assert "Okafor" not in shop.opening() + shop.ask("When is my clinic appointment?")
    assert "Okafor" in str(shop.call("search", query="clinic appointment"))


def test_private_domain_of_the_repository_loads_there(home, shop):
    shop.save(RULE, kind="rule")
    home.grid.set_domain("repo-team-shop-api", private=True)
    assert RULE in shop.opening()


def test_what_was_saved_with_no_place_loads_in_a_repository(home, shop, tmp_path):
    earlier = Agent(home, tmp_path)
    earlier.save(RULE, kind="rule")
    earlier.save("The staging database listens on port 5433.")
    earlier.call("checkpoint", domain="shop-api", done="Refunds", next="Drop the old table")
    assert re.findall("to main|old table|5433", shop.opening() + shop.ask(PORT))[:2] == ["to main", "old table"]
    assert "5433" in shop.ask(PORT)


def test_repositories_lengthen_neither_the_opening_nor_soul(home, tmp_path):
    home.grid.sync()
    before = home.grid.opening().text, home.read("SOUL.md")
    for number in range(12):
        agent = Agent(home, repository(tmp_path / f"app{number}"))
        agent.save(f"Always run suite {number}.", kind="rule")
        agent.save(f"Never touch table {number}.")
        agent.call("checkpoint", domain="work", done="a", next="b")
    assert (home.grid.opening().text, home.read("SOUL.md")) == before


def test_tidying_leaves_a_repositorys_notes_where_they_are(home, shop):
    shop.save("The staging database listens on port 5433.")
    assert "5433" not in home.grid.tidy_task().prompt


def test_waiting_write_goes_to_its_repository_when_approved_elsewhere(home, shop, blog):
    home.write("config.yaml", "memory:\n  write_approval: true\n")
    shop.save(RULE, kind="rule")
    home.cli("approve", "all", check=True)
    assert [RULE in agent.opening() for agent in (shop, blog)] == [True, False]


def test_rule_moves_in_and_out(home, shop, blog):
    home.grid.remember(RULE, kind="rule")
    home.cli("move", RULE, "--repository", shop.folder, check=True)
    assert [RULE in agent.opening() for agent in (shop, blog)] == [True, False]
    home.cli("move", RULE, "--domain", "inbox", check=True)
    assert RULE in blog.opening()


def test_domain_is_bound_and_unbound(home, shop):
    home.grid.set_domain("nas", repositories=[str(shop.folder)])
    assert "Snapshot" in shop.opening()
    home.grid.set_domain("nas", remove_repositories=["example.org/team/shop-api"])
    assert "Snapshot" not in shop.opening()


def test_binding_to_a_plain_folder_is_refused(home, tmp_path):
    with pytest.raises(GridError, match="no folder of a git repository"):
        home.grid.set_domain("nas", repositories=[str(tmp_path)])


def test_memory_is_off_in_a_marked_folder_and_below(home, shop, blog):
    (shop.folder / ".hermes-grid-off").touch()
    (shop.folder / "src").mkdir()
    agents = [Agent(home, shop.folder / "src"), blog]
    assert [bool(agent.ask("My NAS?")) for agent in agents] == [False, True]
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "opening"}}
    assert "switched off" in home.cli("mcp", stdin=json.dumps(call), cwd=shop.folder).stdout


def test_hermes_memory_tool_saves_to_the_repository_but_the_profile_is_for_all(home, shop):
    def instead(**arguments):
        return send(home, "memory", cwd=str(shop.folder), args={"action": "add"} | arguments)["instead"]

    assert instead(target="user", content="The user is called Wren.") == ""
    assert "Not an error" in instead(target="memory", content=RULE, kind="rule")
    assert RULE in shop.opening()


@pytest.mark.parametrize(("has_soul", "is_general"), [(False, False), (True, True)])
def test_openclaw_workspace_is_a_place_unless_it_is_the_agents_own(home, shop, has_soul, is_general):
    for name in ("SOUL.md", "USER.md") * has_soul:
        (shop.folder / name).touch()
    event = {"event": "tool", "channel": "webchat", "trigger": "user", "workspace": str(shop.folder)}
    event |= {"name": "grid_remember", "args": {"text": RULE, "kind": "rule"}}
    answer("openclaw", str(home.root), json.dumps(event).encode())
    assert (RULE in home.grid.opening().text) == is_general


def test_sub_agent_uses_up_none_of_its_parents_notes(home, tmp_path):
    codex = Agent(home, tmp_path, "codex")
    assert "Snapshot" in codex.ask("My NAS?", session_id="s", agent_id="child")
    assert "Snapshot" in codex.ask("My NAS?", session_id="s")


def claudes_memory(user, project):
    return user / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(project)) / "memory"


def geminis_memory(user, project):
    Home(user).write(".gemini/tmp/shop/.project_root", str(project))
    return user / ".gemini/tmp/shop/memory"


@pytest.mark.parametrize(
    "folder_of", [claudes_memory, geminis_memory, lambda _, project: project / "memory-bank"]
)
def test_imported_memory_folder_belongs_to_its_repository(home, shop, blog, tmp_path, folder_of):
    folder = folder_of(tmp_path / "user", shop.folder)
    Home(folder).write("database.md", "The staging database listens on port 5433.\n")
    home.grid.import_notes(folder)
    assert ["5433" in agent.ask(PORT) for agent in (shop, blog)] == [True, False]


@pytest.mark.parametrize("name", ["", "AGENTS.md"])
def test_each_repository_gets_its_own_copy_of_imported_instructions(home, shop, blog, name):
    for agent in (shop, blog):
        (agent.folder / "AGENTS.md").write_text("- The staging database listens on port 5433.\n")
        home.grid.import_notes(agent.folder / name)
    assert ["5433" in text for text in (shop.ask(PORT), blog.ask(PORT), home.context(PORT))] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("path", ["blog/notes.md", "user/.claude/CLAUDE.md"])
def test_other_notes_in_git_are_imported_for_everywhere(home, blog, tmp_path, path):
    repository(tmp_path / "user/.claude")
    (tmp_path / path).write_text("- The staging database listens on port 5433.\n")
    home.grid.import_notes(tmp_path / path)
    assert "5433" in home.context(PORT)


def test_rule_that_the_host_loads_itself_is_not_in_its_opening(home, shop):
    (shop.folder / "CLAUDE.md").write_text(f"- {RULE}\n")
    home.grid.import_notes(shop.folder)
    home.grid.mark(RULE, "rule")
    assert [RULE in Agent(home, shop.folder, host).opening() for host in ("claude", "codex")] == [False, True]


@pytest.fixture
def spike(home, shop, tmp_path):
    spike = Agent(home, worktree(shop.folder, tmp_path / "spike"))
    shop.call("checkpoint", domain="shop", done="Tagged", next="Write the changelog")
    spike.call("checkpoint", domain="shop", done="Tried a bundler", next="Measure the start")
    return spike


def test_each_worktree_opens_with_its_own_checkpoint(home, shop, blog, spike):
    openings = [shop.opening(), spike.opening(), blog.opening(), home.grid.opening().text]
    assert [re.findall("changelog|Measure", text) for text in openings] == [["changelog"], ["Measure"], [], []]


@pytest.mark.parametrize("fields", [{"close": True}, {"done": "Measured", "next": "Decide"}], ids=str)
def test_closing_or_replacing_a_checkpoint_leaves_the_other_worktrees(home, spike, fields):
    spike.call("checkpoint", domain="shop", **fields)
    assert re.findall("changelog|Measure the", home.grid.resume().text) == ["changelog"]


def test_checkpoint_of_a_removed_worktree_goes_to_the_history(home, spike):
    shutil.rmtree(spike.folder)
    assert "Measure" not in home.grid.resume().text
    home.grid.check(fix=True)
    assert "Measure" in home.read("knowledge/domains/repo-team-shop-api.md").partition("## History")[2]


def leave_as_job(home, next_step, **record):
    args = {"domain": "nas", "done": "Read the logs", "next": next_step}
    return send(home, "tool", name="grid_checkpoint", args=args, **job(home, **record))


def test_jobs_checkpoint_neither_buries_nor_joins_the_owners(home):
    home.grid.checkpoint("nas", "Swapped a disk", "Scrub the pool")
    leave_as_job(home, "Order a fan")
    send(home, "tool", name="grid_checkpoint", args={"domain": "nas", "close": True}, **job(home))
    leave_as_job(home, "Order a cable")
    assert re.findall("Scrub|Order", home.grid.opening().text + home.read(MEMORY)) == ["Scrub", "Scrub"]


def test_job_opens_with_its_own_latest_checkpoint(home):
    home.grid.checkpoint("car", "Got quotes", "Book the garage")
    leave_as_job(home, "Order a fan")
    leave_as_job(home, "Order a cable")
    context = send(home, "turn", message="Run", is_first=True, **job(home))["context"]
    assert re.findall("fan|cable|garage", context.partition("Open checkpoints:")[2].partition("##")[0]) == [
        "cable"
    ]


def test_owner_can_see_and_close_a_jobs_checkpoint(home):
    leave_as_job(home, "Order a fan")
    assert "from a scheduled job · Next: Order a fan" in home.grid.resume().text
    home.grid.close_checkpoint("nas")
    assert home.grid.resume().checkpoints == []
