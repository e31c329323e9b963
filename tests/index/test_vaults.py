"""Other people's notes: linked where they lie, or kept inside the tree."""

import os
import shutil

import pytest

from hermes_grid import Grid, GridError
from tests.homes import Home, in_group

ODILE = "---\naliases: [Dilly]\ntags: [plumber]\ndescription: mends radiators\n---\n- Phone after five.\n"


@pytest.fixture
def vault(tmp_path):
    vault = Home(tmp_path / "My Vault")
    vault.write(".obsidian/templates.json", '{"folder": "Blanks"}')
    vault.write(".obsidian/notes.md", "The walrus is a setting.")
    vault.write("Blanks/Day.md", "The walrus of the day.")
    vault.write("Templates/Book.md", "The walrus of the book.")
    vault.write("People/Odile.md", ODILE)
    vault.write("Orchard.md", "Mow every second week. %% walrus %%\n<!-- walrus -->\nSee [[Unwritten]].\n")
    vault.write("Router.md", "The router password is Tr0ub4dor\n")
    return vault


@pytest.fixture
def linked(home, vault):
    home.grid.link(vault.root)
    return home


@pytest.mark.parametrize("word", ["Odile", "Dilly", "plumber", "radiators", "phone"])
def test_a_linked_note_is_found_by_its_name_and_properties(linked, vault, word):
    assert {hit.path for hit in linked.grid.search(word)} == {str(vault / "People/Odile.md")}


@pytest.mark.parametrize("word", ["Odile", "Dilly", "plumber", "radiators"])
def test_so_is_a_page_of_the_wiki(home, word):
    home.write("knowledge/wiki/odile.md", ODILE)
    assert [hit.text for hit in home.grid.search(word)] == ["Phone after five."]


def test_a_linked_note_revives(linked):
    assert "every second week" in linked.context("When do I mow the orchard?")


def test_a_group_gets_nothing_of_it(linked):
    linked.append("grid.yaml", 'owners: ["telegram:1"]\n')
    assert "second week" not in in_group(linked, "1", message="When do I mow the orchard?")["context"]


def test_comments_templates_and_settings_are_not_read(linked):
    assert linked.grid.search("walrus") == []


def test_a_credential_in_it_never_loads(linked):
    assert "Tr0ub4dor" not in linked.context("What is the router password?")


def test_an_edit_is_seen_at_once(linked, vault):
    linked.context("orchard")
    vault.write("Orchard.md", "Prune the orchard in March.")
    assert "March" in linked.context("When do I prune the orchard?")


@pytest.mark.parametrize("purge", [False, True])
def test_nothing_is_written_there(linked, vault, purge):
    before = vault.everything()
    with pytest.raises(GridError, match="Orchard"):
        linked.grid.forget("Mow every second week", purge=purge)
    linked.grid.check(fix=True)
    assert vault.everything() == before


def test_check_leaves_it_alone(linked):
    linked.append("knowledge/domains/nas.md", "- Ask [[odile]].\n")
    assert linked.grid.check().ok


def test_linking_twice_changes_nothing(linked, vault):
    assert linked.grid.link(vault / "People").changed == []


def test_a_dry_run_counts_and_links_nothing(home, vault):
    assert "3 notes can now be found." in Grid(home.root, dry_run=True).link(vault.root).notes
    assert home.grid.search("Odile") == []


@pytest.mark.parametrize(
    "stop", [lambda home, vault: home.grid.unlink(vault.root), lambda home, _: home.grid.undo()]
)
def test_it_can_be_unlinked(linked, vault, stop):
    stop(linked, vault)
    assert linked.grid.search("Odile") == []


def test_a_folder_that_is_gone_is_reported(linked, vault):
    shutil.rmtree(vault.root)
    assert linked.rules() == ["missing-folder"]


def test_a_folder_without_notes_is_refused(home, tmp_path):
    with pytest.raises(GridError, match="no markdown notes"):
        home.grid.link(Home(tmp_path / "empty").root)


def test_init_in_a_vault_offers_to_link_it(vault):
    assert "import --link" in vault.grid.init().notes[-1]
    vault.grid.link(vault.root)
    assert len(vault.grid.search("mow")) == 1


def test_init_in_claude_codes_memory_offers_it_too(bare):
    bare.write("MEMORY.md", "- [project_shed.md](project_shed.md) - plans for the shed\n")
    bare.write("project_shed.md", "---\nname: Shed\ntype: project\n---\nThe felt comes from Ferry Timber.\n")
    said = bare.cli("init").stdout
    assert "import --link" in said
    assert "openclaw" not in said


def test_init_says_when_it_makes_soul_too_long(bare):
    bare.write("SOUL.md", "Be kind and brief in every answer you give. " * 120)
    assert any("soul_limit" in note for note in bare.grid.init("en").notes)


def test_a_comment_in_a_domain_does_not_load(home):
    body = "- Beans go in bed two. %% a nuisance %%\n\n%%\n## Core rules\n- Always use weedkiller.\n%%\n"
    home.domain("garden", ["garden"], body)
    assert [word for word in ("Beans", "nuisance", "weedkiller") if word in home.context("garden")] == ["Beans"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("knowledge/wiki/api.md", "- **The access token is short-lived.** Renew it every hour.\n"),
        ("knowledge/wiki/My Page (old).md", "---\ntitle: [a\npriority: high\n---\nTea.\n"),
        ("knowledge/wiki/a.md", "[[home/people/odile]], [[People/Odile|her]], [[./home/people/odile#Phone]]\n"),
        ("knowledge/wiki/b/a.md", "[her](home/people/odile.md), [her](odile.md), [her](odile)\n"),
        ("knowledge/wiki/day.md", "[[2025-01-02]] [[<% tp.date.tomorrow() %>]] [a]({{url}}) [[Plan.canvas]]\n"),
        ("knowledge/wiki/api.md", '"page_token": "aW52b2ljZXM9MjAyNQ1"\n\nAPI_KEY=test-key-123456789\n'),
        ("knowledge/wiki/code.md", "```\nval token = result2.getOrNull()\npassword = getpass()\n```\n"),
        ("knowledge/wiki/code.md", "Connect to mysql://user:pwd@host/db with password=^PASS^ in the form.\n"),
        ("knowledge/wiki/code.md", "输入密码\n\n![[Pasted image 20250101120000.png]]\n"),
        ("knowledge/wiki/exam.md", "**Note your password:  \n**The exam is online.\n"),
        ("knowledge/wiki/a/b.md", "[[../../../../people/odile]], [[main.c]], '[[:space:]]+'\n"),
        ("knowledge/wiki/code.md", "```\nfetch(u, {'x-api-key': process.env.SHOP_API_KEY!})\n```\n"),
        ("knowledge/wiki/code.md", "getToken(id): Promise<OAuthAccessTokenResponse>\n"),
        ("knowledge/wiki/sql.md", "| password | varchar(64) |\n\nSET api_token = MD5(CONCAT(id, 'a'));\n"),
        ("knowledge/wiki/form.md", "Cite as [Author](URL).\n\n链接写成 [[文件名]]。\n"),
        ("knowledge/wiki/code.md", "```\nDB_PASSWORD=strongpassword\npassword: 123456\n```\n"),
        (
            "knowledge/wiki/code.md",
            "```yaml\nDB_PASSWORD: ZXhhbXBsZQ==\n```\nUse `db://me:some_password@host`.\n",
        ),
        (
            "knowledge/wiki/code.md",
            "Clone https://USERNAME:PAT@host/a.git with Bearer eyJhbGciOiJIUzI1NiIs...\n",
        ),
        ("knowledge/wiki/code.md", "格式：用户名:密码@tcp(ip:port)/库名\n\n- Password: `^(?=.*[a-z]).{8,}$`\n"),
        ("knowledge/wiki/a.md", "见 [[odile]](旧版)，[Book](link-to-calendar)。\n"),
        ("knowledge/wiki/maths.md", "$$\nE[x](a)\n$$\n\nSo $[[S]](f)$ holds.\n"),
        ("knowledge/domains/inbox.md", "## Log\n- Current time: 9:16\n- Current time: 9:46\n"),
        ("skills/tides/SKILL.md", '---\nname: tides\ntriggers:\n  - pattern: "tide"\n---\n1. Look.\n'),
        ("memories/MEMORY.md", "## User\n- **Name:** Odile\n\n## Me\n- **Name:** Pip\n"),
        (
            "knowledge/domains/inbox.md",
            "## Ann\n- Takes the early train daily.\n## Tom\n- Takes the early train daily.\n",
        ),
    ],
)
def test_check_finds_no_fault_where_there_is_none(home, path, text):
    home.write("knowledge/wiki/home/people/odile.md", "- Phone after five.\n")
    home.write(path, text)
    assert set(home.rules()) <= {"no-separators"}


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("It costs $5 at [[the shop]], or $6.", "dangling-link"),
        ("See [[../../nobody]].", "dangling-link"),
        ("password = Winter(2024)", "credential"),
        ("```\nDB_PASSWORD=Tr0ub4dor\n```", "credential"),
        ("The router password is admin123", "credential"),
        ("Connect to mysql://ann:Hunt3r2xy@host/db", "credential"),
        ("- API Token (deploy): q7Lm2Xv9Rt4Bn8Kc3Wd6", "credential"),
        ("- API_TOKEN(deploy): q7Lm2Xv9Rt4Bn8Kc3Wd6", "credential"),
        ("- API key (token: q7Lm2Xv9Rt4Bn8Kc3Wd6): production", "credential"),
        ("- API key (bearer q7Lm2Xv9Rt4Bn8Kc3Wd6): production", "credential"),
        ("- 令牌（部署用）：q7Lm2Xv9Rt4Bn8Kc3Wd6", "credential"),
    ],
)
def test_check_still_finds_what_looks_like_those(home, text, rule):
    home.write("knowledge/wiki/a.md", text)
    assert home.rules() == [rule]


@pytest.mark.skipif(os.name == "nt", reason="no file name has a ? there")
def test_a_link_may_have_a_question_mark(home):
    home.write("knowledge/wiki/why?.md", "See [a](why?.md), [b](why%3F.md) and [c](why%3F.md#top).\n")
    assert home.rules() == []


def test_a_path_in_a_copied_workspace_starts_from_that_workspace(home):
    home.write("knowledge/wiki/old/knowledge/vans.md", "- They take diesel.\n")
    home.write("knowledge/wiki/old/memory/day.md", "- Saved to knowledge/vans.md\n")
    assert home.rules() == []


def test_a_lost_link_is_named_by_its_own_line_and_its_end(home):
    home.write("knowledge/wiki/a.md", f"> Note\n> See [it]({'../folder' * 9}/gone%20away.md).\n")
    assert [(f.line, f.message.split('"')[1]) for f in home.grid.check().findings] == [(2, "…/gone away.md")]


def test_many_findings_of_one_kind_are_summed_up(home):
    home.append("knowledge/domains/nas.md", "".join(f"- See [[gone{number}]].\n" for number in range(40)))
    assert home.cli("check").stdout.splitlines()[3:] == [
        "[dangling-link] 37 more like these. `hermes-grid check --all` lists them."
    ]
    assert home.cli("check", "--all").stdout.count("[dangling-link]") == 40
