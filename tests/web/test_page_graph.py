"""The graph on the page."""

import math
from itertools import combinations
from statistics import mean

import pytest
from playwright.sync_api import expect

from tests.browser import saved

pytestmark = pytest.mark.host


def test_a_node_opens_its_notes_by_click_and_by_keyboard(tab, home):
    home.grid.add_domain("van", ["van"], rules=["The dashcam uploads to the NAS."], projects=["camper"])
    open_saved(tab, home)
    expect(tab.locator(".node")).to_have_count(4)
    tab.click('.node[aria-label="van"]')
    expect(tab.locator("#pane .note")).to_contain_text("The dashcam uploads to the NAS.↔ Home NAS")
    tab.go_back()
    tab.focus('.node[aria-label="Home NAS"]')
    tab.keyboard.press("Enter")
    expect(tab.locator("#pane")).to_contain_text("Snapshot before")


def test_a_finger_scrolls_the_page_and_not_the_graph(tab, home):
    tab.set_viewport_size({"width": 360, "height": 640})
    open_saved(tab, home)
    tab.locator("#graph").scroll_into_view_if_needed()
    box, top = tab.locator("#graph").bounding_box(), tab.evaluate("scrollY")
    touch = tab.context.new_cdp_session(tab)
    for kind, down in (("touchStart", 0), *(("touchMove", step) for step in range(10, 150, 10))):
        points = [{"x": 180, "y": box["y"] + 100 + down}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert tab.evaluate("scrollY") < top


def test_saved_page_in_chinese_dark_and_at_five_hundred_domains(tab, bare):
    for number in range(500):
        bare.domain(
            f"d{number}",
            [f"词{number}号"],
            f"# 主题{number}\n- 一条很普通的笔记\n## Links\n- [[d{number // 3}]]\n",
        )
    tab.emulate_media(color_scheme="dark")
    open_saved(tab, bare)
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
    tab.click("#list li a")
    expect(tab.locator("#pane h2")).to_have_text("主题499")


def open_saved(tab, home):
    tab.goto(saved(home).as_uri())
    expect(tab.locator("#drawing")).to_be_hidden()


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


def test_nodes_do_not_overlap(tab, bare, links):
    open_saved(tab, bare)
    pairs = combinations(circles(tab).values(), 2)
    assert min(math.dist(a["centre"], b["centre"]) - a["radius"] - b["radius"] for a, b in pairs) > 0


def test_linked_nodes_are_much_nearer_than_average(tab, bare, links):
    open_saved(tab, bare)
    centres = {title: circle["centre"] for title, circle in circles(tab).items()}
    linked = mean(math.dist(centres[a], centres[b]) for a, b in links)
    average = mean(math.dist(a, b) for a, b in combinations(centres.values(), 2))
    assert linked < average / 2


def test_layout_is_the_same_on_each_load(tab, bare, links):
    def places():
        tab.goto("about:blank")
        open_saved(tab, bare)
        return tab.locator(".node").evaluate_all("(nodes) => nodes.map((n) => n.getAttribute('transform'))")

    first = places()
    assert len(first) == 80
    assert places() == first


@pytest.mark.parametrize("count", [0, 1])
def test_empty_tree_and_lone_domain_are_drawn(tab, bare, count):
    if count:
        bare.domain("lone", ["lone"])
    open_saved(tab, bare)
    expect(tab.locator(".node")).to_have_count(count)


def test_only_the_largest_nodes_are_drawn(tab, bare):
    bare.domain("a-small", ["small"], "# Small\n")
    for number in range(1500):
        bare.domain(f"d{number}", [f"d{number}x"], "- A note on [[a-small]].\n")
    open_saved(tab, bare)
    expect(tab.locator(".node")).to_have_count(1500)
    expect(tab.locator('.node[aria-label="Small"]')).to_have_count(0)
    tab.fill("#filter", "small")
    tab.click("#list li a")
    expect(tab.locator("#pane h2")).to_have_text("Small")
