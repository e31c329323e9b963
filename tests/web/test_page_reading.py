"""What the page shows, in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import saved, serving
from tests.homes import INBOX, NAS, ROOT, Home, facts

pytestmark = pytest.mark.host
OUR_WORDS = (
    r"\bdomain|layer|demot|supersed|reviv|checkpoint|\bentr(?:y|ies)|\brev \w|hermes-grid \w|域|降级|断点|条目"
)


@pytest.fixture(params=["en", "zh"])
def example(request, tmp_path):
    return Home(shutil.copytree(ROOT / "examples" / request.param, tmp_path / request.param))


@pytest.fixture
def opened(tab, home):
    with serving(home, "--edit") as url:
        yield lambda fields: tab.goto(f"{url}&{fields}")


@pytest.mark.parametrize("action", ["Forget", "Save"])
def test_of_three_equal_notes_only_the_one_meant_changes(tab, home, opened, action):
    home.append(
        NAS, "\n## History\n" + "".join(f"### 2026-01-0{day}\n- Took the tablets.\n" for day in (3, 2, 1))
    )
    opened(f"file={NAS}")
    tab.locator(".note", has_text="2026-01-02").get_by_role("button").click()
    if action == "Save":
        tab.fill("dialog textarea", "Skipped them.")
    tab.locator("dialog").get_by_role("button", name=action).click()
    expect(tab.locator(".note:not(.retired):has(.text:text('Took'))").locator("> time")).to_have_text(
        ["2026-01-03", "2026-01-01"]
    )


def test_markdown_is_drawn_and_links_work(tab, home, opened):
    links = "[[nas]], [the shop](https://example.org/a) or https://example.org/b"
    home.domain("van", ["van"], f"- **Red**, `x`, see {links}.\n- [x] Washed\n")
    opened("file=knowledge/domains/van.md")
    expect(tab.locator("#pane .text")).to_have_text(
        ["Red, x, see Home NAS, the shop or https://example.org/b.", "Washed"]
    )
    expect(tab.locator("#pane .text input")).to_be_checked()
    assert tab.locator("#pane .text a").evaluate_all("links => links.map(a => a.href).slice(1)") == [
        "https://example.org/a",
        "https://example.org/b",
    ]
    tab.locator("#pane .text a").first.click()
    expect(tab.locator("#pane h2")).to_have_text("Home NAS")


def test_corrections_versions_sources_and_ends_are_plain_to_see(tab, home, opened, tmp_path):
    home.grid.remember("Four disks, from York.", domain="nas", section="Disks")
    home.grid.remember("Five now.", replaces="Four")
    home.grid.remember("It is red.", domain="nas")
    home.grid.remember("It is blue.", replaces="It is red.")
    home.grid.remember("On loan.", domain="nas", until="2020-01-02")
    (tmp_path / "list.txt").write_text("It hums.")
    home.grid.import_notes(tmp_path / "list.txt", domain="nas")
    opened(f"file={NAS}")
    expect(tab.locator("#pane h3")).to_have_text(["Rules", "Disks", "History", "Retired: no longer used"])
    expect(tab.locator("#pane del")).to_have_text("Four")
    expect(tab.locator(".later")).to_have_text(f"Corrected {home.today}: Five now.")
    expect(tab.locator(".earlier")).to_contain_text("It is red.")
    expect(tab.locator(".retired", has_text="On loan")).to_contain_text("no longer sent")
    expect(tab.locator(".note", has_text="It hums")).to_contain_text("imported from list.txt")


def test_a_heading_with_nothing_under_it_is_found_and_shown(tab, home, opened):
    home.append(NAS, "\n## Warranty\n")
    opened("q=warranty")
    tab.locator(".places a").click()
    expect(tab.locator("h3.wanted")).to_have_text("Warranty")


def test_in_a_private_subject_the_box_is_ticked(tab, home, opened):
    home.grid.set_domain("nas", private=True)
    opened(f"file={NAS}")
    tab.locator("button.edit").click()
    expect(tab.locator("[name=private]")).to_be_checked()


def test_a_page_that_only_reads_says_so_at_the_top(tab, home):
    with serving(home) as url:
        tab.goto(url)
        expect(tab.locator("#read-only")).to_be_in_viewport()


def test_a_subjects_name_or_keyword_finds_it(tab, example):
    with serving(example) as url:
        tab.goto(url)
        for domain in (domain for domain in example.grid.domains() if domain.keywords):
            for words in (domain.title, domain.keywords[0]):
                tab.fill("#query", words), tab.press("#query", "Enter")
                expect(tab.locator("#pane h2")).to_contain_text(words)
                expect(tab.locator(".places")).to_contain_text(domain.title)


def test_the_counts_are_those_of_status_and_an_absent_plugin_is_named(tab, example):
    status = example.grid.status()
    with serving(example) as url:
        tab.goto(url)
        expect(tab.locator("#cold dd")).to_have_text([str(status.domains), str(status.entries)])
        expect(tab.locator("#verdict")).not_to_contain_text("✓")
        tab.click("#verdict")
        expect(tab.locator("#pane")).to_contain_text("install hermes")


def test_neighbours_are_no_hits(tab, home, opened):
    home.append(INBOX, "- 净水器半年换一次。\n- 菜市场周一休市。\n- 超市的时蔬不错。\n")
    opened("q=菜市场什么时候休市")
    expect(tab.locator("#pane .text")).to_have_text(["菜市场周一休市。"])


def test_a_long_list_says_where_it_stops_and_keeps_its_place(tab, home, opened):
    home.write(INBOX, "".join(f"- {fact}\n" for fact in facts(120)))
    opened("q=crate")
    expect(tab.locator("#pane")).to_contain_text("best 100")
    tab.locator("#pane .more").click()
    home.grid.add_domain("van", ["van"])
    expect(tab.locator("#list")).to_contain_text("van")
    last = tab.locator("#pane .note small a").nth(55)
    last.click()
    expect(tab.locator(".wanted")).to_be_focused()
    tab.go_back()
    expect(tab.locator("#pane .note")).to_have_count(60)
    expect(last).to_be_in_viewport()


def test_the_saved_copy_is_dated_says_what_it_lacks_and_has_no_comments(tab, home):
    home.append(NAS, "- It is red. %%zzaside%% <!-- zzremark -->\n")
    tab.goto(saved(home).as_uri())
    expect(tab.locator("#notice")).to_have_text(f"A copy made on {home.today}. Private notes were left out.")
    assert not re.search("zzaside|zzremark", saved(home).read_text("utf-8"))


def test_no_screen_uses_our_own_words_for_things(tab, example):
    example.grid.archive_domain("memory-grid")  # it is the manual
    example.grid.forget(example.grid.search("NAS")[0].id)
    example.fill(facts(26)), example.grid.demote(), example.grid.undo()
    with serving(example, "--edit") as url:
        for fields, part in (
            ("try=NAS", "#answer li"),
            ("view=changes", ".item"),
            ("view=demoted", "#pane .note"),
        ):
            tab.goto(f"{url}&{fields}")
            expect(tab.locator(part).first).to_be_visible()
            assert re.findall(f".*(?:{OUR_WORDS}).*", tab.inner_text("body"), re.IGNORECASE) == []
