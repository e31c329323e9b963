import http.client
import math
import shutil
import subprocess
import sys
from itertools import combinations
from statistics import mean

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import need
from tests.homes import NAS

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
MARKUP = '</script><img src=x onerror="window.hit=1"><script>window.hit=1</script> {{data}}'
expect.set_options(timeout=60_000)


@pytest.fixture
def tab():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=need(CHROMIUM, "Chromium"), args=quiet)
        page, problems = browser.new_page(), []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda request: request.url.startswith(("http://127.0.0.1:", "file:")) or problems.append(request),
        )
        yield page
        assert problems == []


@pytest.fixture
def served(home):
    home.grid.add_domain("van", ["van"], rules=["The dashcam uploads to the NAS."], projects=["camper"])
    home.grid.add_domain("health", ["knee"], rules=["Physio on Fridays."], private=True, skills=["stretch"])
    command = [sys.executable, "-m", "hermes_grid", "--home", home.root, "view"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        yield server.stdout.readline().split()[1]
        server.terminate()


@pytest.mark.host
def test_graph_click_keyboard_and_message_box(tab, served, home):
    home.grid.checkpoint("van", "Washed", "Wax it")
    before = home.files()
    tab.goto(served)
    expect(tab.locator(".node")).to_have_count(5)
    expect(tab.get_by_role("meter")).to_have_count(3)
    expect(tab.locator("#checkpoints")).to_contain_text("Wax it")
    expect(tab.locator("#findings")).to_contain_text("stretch")
    tab.click('.node[aria-label="van"]')
    expect(tab.locator(".entry.bridging")).to_contain_text("The dashcam uploads to the NAS.↔ Home NAS")
    tab.keyboard.press("Escape")
    tab.focus('.node[aria-label="Home NAS"]')
    tab.keyboard.press("Enter")
    expect(tab.locator("#detail")).to_contain_text("Snapshot before")
    tab.fill("#message", "my knee hurts")
    tab.keyboard.press("Enter")
    expect(tab.locator("#answer")).to_contain_text("health: the message says knee")
    expect(tab.locator(".node.loaded")).to_have_attribute("aria-label", "health")
    assert home.files() == before
    home.domain("new", ["fresh"])
    tab.reload()
    expect(tab.locator(".node")).to_have_count(6)


@pytest.mark.host
def test_markup_in_a_note_stays_inert(tab, served, home):
    home.grid.set_domain("nas", title=MARKUP, keywords=[MARKUP])
    home.append(
        NAS, f"- {MARKUP}\n- **bold** {MARKUP} [x](javascript:alert(1)) ![x](http://example.invalid/x.png)\n"
    )
    home.grid.checkpoint(MARKUP, MARKUP, MARKUP)
    tab.goto(served)
    tab.fill("#message", "NAS")
    tab.keyboard.press("Enter")
    tab.click(".node.loaded")
    expect(tab.locator("#detail strong")).to_have_text("bold")
    expect(tab.locator(".entry").nth(1)).to_have_text(MARKUP)
    assert tab.evaluate("window.hit") is None and tab.locator("img, main a, main script").count() == 0


@pytest.mark.host
def test_saved_page_in_chinese_dark_and_at_five_hundred_domains(tab, bare, tmp_path):
    for number in range(500):
        bare.domain(
            f"d{number}",
            [f"词{number}号"],
            f"# 主题{number}\n- 一条很普通的笔记\n## Links\n- [[d{number // 3}]]\n",
        )
    bare.cli("view", "--output", tmp_path / "page.html")
    tab.emulate_media(color_scheme="dark")
    tab.goto((tmp_path / "page.html").as_uri())
    expect(tab.locator("h1")).to_have_text("记忆网格")
    expect(tab.locator(".node")).to_have_count(500)
    expect(tab.locator("#try")).to_be_hidden()
    expect(tab.locator("body")).to_have_css("background-color", "rgb(20, 22, 27)")
    boxes = [label.bounding_box() for label in tab.locator(".label:visible").all()]
    apart = (
        abs(a["y"] - b["y"]) >= 13 or abs(a["x"] - b["x"]) >= min(a["width"], b["width"])
        for a in boxes
        for b in boxes
        if a is not b
    )
    assert len(boxes) >= 10 and all(apart)
    tab.fill("#filter", "词499号")
    tab.click("#list button")
    expect(tab.locator("#detail h3")).to_have_text("主题499")


def open_saved(tab, home, tmp_path):
    home.cli("view", "--output", tmp_path / "page.html", check=True)
    tab.goto((tmp_path / "page.html").as_uri())


def circles(tab):
    """The centre and radius of each node on the screen, by title."""
    return tab.locator(".node").evaluate_all(
        """(nodes) => Object.fromEntries(nodes.map((node) => {
            const { x, y, width } = node.getBoundingClientRect(), radius = width / 2;
            return [node.ariaLabel, { centre: [x + radius, y + radius], radius }];
        }))"""
    )


@pytest.fixture
def links(bare):
    """Eighty domains of full size that link up as a tree, in an order that their names do not give away."""
    names = [f"d{number * 37 % 80}" for number in range(80)]
    parents = {name: names[number // 3] for number, name in enumerate(names)}
    for name, parent in parents.items():
        bare.domain(name, [f"{name}x"], f"# {name}\n" + "- A note.\n" * 4 + f"## Links\n- [[{parent}]]\n")
    return [(name, parent) for name, parent in parents.items() if name != parent]


@pytest.mark.host
def test_nodes_do_not_overlap(tab, bare, links, tmp_path):
    open_saved(tab, bare, tmp_path)
    pairs = combinations(circles(tab).values(), 2)
    assert min(math.dist(a["centre"], b["centre"]) - a["radius"] - b["radius"] for a, b in pairs) > 0


@pytest.mark.host
def test_linked_nodes_are_much_nearer_than_average(tab, bare, links, tmp_path):
    open_saved(tab, bare, tmp_path)
    centres = {title: circle["centre"] for title, circle in circles(tab).items()}
    linked = mean(math.dist(centres[a], centres[b]) for a, b in links)
    average = mean(math.dist(a, b) for a, b in combinations(centres.values(), 2))
    assert linked < average / 2


@pytest.mark.host
def test_layout_is_the_same_on_each_load(tab, bare, links, tmp_path):
    def places():
        open_saved(tab, bare, tmp_path)
        return tab.locator(".node").evaluate_all("(nodes) => nodes.map((n) => n.getAttribute('transform'))")

    first = places()
    assert len(first) == 80
    assert places() == first


@pytest.mark.host
@pytest.mark.parametrize("count", [0, 1])
def test_empty_tree_and_lone_domain_are_drawn(tab, bare, tmp_path, count):
    if count:
        bare.domain("lone", ["lone"])
    open_saved(tab, bare, tmp_path)
    expect(tab.get_by_role("meter")).to_have_count(3)  # these come after the graph, so it did not fail
    expect(tab.locator(".node")).to_have_count(count)


@pytest.mark.host
def test_only_the_largest_nodes_are_drawn(tab, bare, tmp_path):
    bare.domain("a-small", ["small"], "# Small\n")
    for number in range(1500):
        bare.domain(f"d{number}", [f"d{number}x"], "- A note on [[a-small]].\n")
    open_saved(tab, bare, tmp_path)
    expect(tab.locator(".node")).to_have_count(1500)
    expect(tab.locator('.node[aria-label="Small"]')).to_have_count(0)
    tab.fill("#filter", "small")
    tab.click("#list button")
    expect(tab.locator("#detail h3")).to_have_text("Small")


def test_saved_page_leaves_private_domains_out_unless_asked(served, home, tmp_path):
    home.grid.checkpoint("health", "Scanned", "Collect results")
    for flags, is_shown in (([], False), (["--private"], True)):
        home.cli("view", "--output", tmp_path / "page.html", *flags)
        page = (tmp_path / "page.html").read_text("utf-8")
        assert [text in page for text in ("Physio", "knee", "health.md", "Collect results", "stretch")] == [
            is_shown
        ] * 5


def test_server_refuses_other_hosts_and_serves_no_file(served):
    def status(method, path, **headers):
        connection = http.client.HTTPConnection(served.split("/")[2])
        connection.request(method, path, body="NAS" if method == "POST" else None, headers=headers)
        return connection.getresponse().status

    assert status("GET", "/") == status("POST", "/route") == 200
    assert (
        status("GET", "/", Host="example.invalid")
        == status("POST", "/route", Origin="http://example.invalid")
        == 403
    )
    assert status("GET", "/../SOUL.md") == 404 and status("PUT", "/") == 501
