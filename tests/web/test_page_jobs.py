"""What a person does on the page, at desktop and phone width and in both languages."""

import json
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from hermes_grid.messages import Voice
from tests.browser import saved, serving
from tests.homes import INBOX, MEMORY, NAS, ROOT, USER, facts

pytestmark = pytest.mark.host
TEXTS = {
    "en": SimpleNamespace(
        note="The fan is a Noctua.",
        word="fan",
        new="The fan is an Arctic.",
        miss="Why the racket?",
        cue="racket",
    ),
    "zh": SimpleNamespace(
        note="风扇是猫头鹰的。", word="风扇", new="风扇是利民的。", miss="噪音怎么这么大", cue="噪音"
    ),
}
VAN = "knowledge/domains/van.md"
MARKUP = '</script><img src=x onerror="window.hit=1"><script>window.hit=1</script> {{data}}'


class User:
    """Finds things by what the page says."""

    def __init__(self, tab, home, language):
        self.tab, self.home, self.text = tab, home, TEXTS[language]
        self.words = json.loads((ROOT / "hermes_grid/web/static/words.json").read_text("utf-8"))
        del self.words["commands"]
        self.words = {
            name: Voice(language).translated(text, context="page") for name, text in self.words.items()
        }

    def press(self, label, within="body"):
        self.tab.locator(within).get_by_role("button", name=self.words[label], exact=True).first.click()

    def enter(self, field, text):
        self.tab.fill(field, text)
        self.tab.press(field, "Enter")

    def go(self, view):
        self.tab.click(f'#tabs [data-view="{view}"]')

    def open(self, title):
        if self.tab.viewport_size["width"] < 500:
            self.go("files")
        self.tab.locator("#list li a", has_text=title).click()
        expect(self.tab.locator("#pane h2")).to_have_text(title)

    def edit(self, words):
        self.enter("#query", words)
        expect(self.tab.locator("#pane h2")).to_contain_text(words)
        self.press("edit", "#pane")

    def finish(self, label, within="dialog"):
        self.press(label, within)
        self.dismiss()

    def dismiss(self):
        assert self.tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        self.press("close", "#toast")


@pytest.fixture(params=[("en", 1280), ("en", 360), ("zh", 1280), ("zh", 360)], ids=str)
def user(request, tab, bare):
    language, width = request.param
    bare.grid.init(language)
    bare.grid.add_domain("nas", ["NAS"], title="Home NAS")
    bare.grid.add_domain("van", ["van"], title="Van", rules=["Lock it."])
    bare.grid.remember(TEXTS[language].note, domain="nas")
    tab.set_viewport_size({"width": width, "height": 740})
    with serving(bare, "--edit") as url:
        tab.goto(url)
        yield User(tab, bare, language)


def test_find_correct_and_undo(user):
    user.edit(user.text.word)
    user.tab.fill("dialog textarea", user.text.new)
    user.finish("save")
    expect(user.tab.locator("#pane .text")).to_have_text([user.text.new])
    assert user.text.note not in user.home.context("NAS")
    user.go("changes")
    user.finish("undo", "#pane")
    assert user.text.note in user.home.context("NAS")


def test_one_save_takes_all_of_the_dialog_and_one_undo_takes_it_back(user):
    before = user.home.files()
    user.edit(user.text.word)
    user.tab.fill("dialog textarea", user.text.new)
    user.tab.fill("[name=cues]", "cooler，散热")
    user.tab.fill("[name=topic]", "Noise")
    user.tab.select_option("[name=kind]", "rule")
    user.tab.select_option("[name=domain]", label="Van")
    user.tab.check("[name=private]")
    user.press("save", "dialog")
    expect(user.tab.locator("#pane .text")).to_have_text([user.text.new])
    assert re.search(f"## Noise\n- {user.text.new} .*cues: cooler, 散热; rule; private", user.home.read(VAN))
    user.press("undo", "#toast")
    expect(user.tab.locator("#pane .text")).to_have_text([user.text.note])
    assert user.home.files() == before


def test_a_private_note_is_not_pinned(user):
    before = user.home.files()
    user.edit(user.text.word)
    user.tab.check("[name=private]")
    user.tab.check("[name=pinned]")
    user.press("save", "dialog")
    expect(user.tab.locator("#refusal .problem")).to_be_visible()
    assert user.home.files() == before


def test_a_pinned_note_keeps_its_marks_and_returns_to_its_subject(user):
    user.edit(user.text.word)
    user.tab.fill("[name=cues]", "cooler")
    user.tab.check("[name=pinned]")
    user.finish("save")
    user.edit(user.text.word)
    user.tab.fill("dialog textarea", user.text.new)
    user.finish("save")
    assert user.home.hot() == [f"📌 {user.text.new}"]
    user.edit(user.text.word)
    user.tab.uncheck("[name=pinned]")
    user.finish("save")
    assert f"{user.text.new} <!-- grid: cues: cooler" in user.home.read(NAS)


def test_a_forgotten_note_is_brought_back(user):
    user.edit(user.text.word)
    user.finish("forget")
    assert user.home.grid.search(user.text.word) == []
    user.open("Home NAS")
    user.finish("bring_back", "#pane")
    assert user.text.note in user.home.context("NAS")


def test_a_password_is_erased(user):
    user.home.grid.remember("The van password is Xk7pQ92mZr4Lw", domain="van")
    user.edit("password")
    user.press("erase", "dialog")
    user.finish("erase_now")
    assert "Xk7pQ92" not in user.home.everything()


def test_a_subject_is_made_renamed_and_shared(user):
    if user.tab.viewport_size["width"] < 500:
        user.go("files")
    user.press("new_subject")
    user.tab.fill("dialog [name=text]", "烘焙")
    user.enter("[name=keywords]", "the")
    expect(user.tab.locator("#refusal")).to_contain_text("the")
    user.enter("[name=keywords]", "cake, pastry，蛋糕")
    expect(user.tab.locator("#pane h2")).to_have_text("烘焙")
    user.dismiss()
    for text, is_private in (("Uses rye.", False), ("Hates Tom's buns.", True)):
        user.press("new_note", "#pane")
        user.tab.fill("dialog textarea", text)
        user.tab.set_checked("[name=private]", is_private)
        user.finish("save")
    user.press("change_subject")
    user.tab.fill("dialog [name=text]", "Baking")
    user.tab.select_option("[name=readers]", "shared")
    user.finish("save")
    assert user.home.grid.domain("Baking").keywords == ["cake", "pastry", "蛋糕"]
    user.go("guest")
    expect(user.tab.locator("#pane .text")).to_have_text(["Uses rye."])


def test_a_note_is_added_to_a_hot_file_and_marked(user):
    user.open(user.words["file_user"])
    user.press("new_note", "#pane")
    user.tab.fill("dialog textarea", "No nuts.")
    user.finish("save")
    user.press("edit", "#pane")
    user.tab.select_option("[name=kind]", "safety")
    user.finish("save")
    assert user.home.hot(USER) == ["No nuts."]
    expect(user.tab.locator("#pane .chips")).to_have_text(user.words["safety"])


def test_typing_outlasts_escape_close_and_a_change_on_disk(user):
    user.open("Home NAS")
    user.press("edit", "#pane")
    user.tab.fill("dialog textarea", "Mine.")
    for _ in range(2):
        user.tab.keyboard.press("Escape")
    user.press("close", "dialog")
    user.press("keep_editing", "dialog")
    user.home.write(NAS, user.home.read(NAS).replace(user.text.note, user.text.new))
    expect(user.tab.locator("#pane")).to_contain_text(user.text.new)
    user.press("save", "dialog")
    expect(user.tab.locator("#refusal")).to_contain_text(user.text.new)
    user.finish("save")
    assert "- Mine." in user.home.context("NAS")


def test_a_question_is_answered(user):
    user.home.append(NAS, "- Read an article on diabetes.\n")
    user.tab.locator("#questions button").nth(1).click()
    expect(user.tab.locator("#deciding")).to_be_hidden()
    assert "diabetes" not in user.home.grid.opening().text


def test_a_lost_subject_is_brought_back(user):
    (user.home / VAN).unlink()
    user.go("health")
    user.finish("bring_back", "#pane")
    assert "Lock it." in user.home.context("van")


def test_it_can_be_used_by_keyboard_alone(user):
    keys = user.tab.keyboard
    expect(user.tab.locator("#week .note").first).to_be_visible()
    keys.press("Tab"), keys.press("Enter")
    expect(user.tab.locator("main")).to_be_focused()
    user.enter("#query", user.text.word)
    expect(user.tab.locator("#pane h2")).to_be_focused()
    keys.press("Tab"), keys.press("Tab"), keys.press("Enter")
    keys.press("Control+A"), keys.insert_text(user.text.new)
    user.tab.locator("dialog .main").press("Enter")
    expect(user.tab.locator("#pane .text")).to_have_text([user.text.new])


def test_the_focus_outlasts_a_save_and_a_tried_message(user):
    user.enter("#message", "NAS")
    expect(user.tab.locator("#answer .loads").first).to_be_visible()
    expect(user.tab.locator("#message")).to_be_focused()
    user.open("Home NAS")
    user.press("new_note", "#pane")
    user.tab.fill("dialog textarea", "Red.")
    user.finish("save")
    expect(user.tab.locator("main")).to_be_focused()


def test_a_password_is_erased_from_its_finding(user):
    user.home.append(NAS, "- The NAS password is Xk7pQ92mZr4Lw\n")
    user.go("health")
    user.press("erase", "#pane")
    user.finish("erase_now")
    assert "Xk7pQ92" not in user.home.everything()


def test_a_finding_leads_to_its_note_and_can_be_fixed(user):
    user.home.append(NAS, "- See [[nowhere]].\n")
    user.home.domain("shed", ["shed"])
    expect(user.tab.locator("#verdict")).to_have_text(user.words["unhealthy"].replace("#", "3"))
    user.tab.click("#verdict")
    user.finish("fix", "#pane")
    assert user.home.rules() == ["dangling-link"]
    user.tab.locator(".item a", has_text="Home NAS").first.click()
    expect(user.tab.locator(".wanted")).to_contain_text("See [[nowhere]].")


def test_teach_it_from_a_miss(user):
    assert user.tab.locator("#message").bounding_box()["width"] > 250
    user.enter("#message", user.text.miss)
    user.tab.click("#teach summary")
    user.enter("[name=missed]", user.text.word)
    user.press("this_one")
    user.tab.locator(".cue", has_text=user.text.cue).click()
    expect(user.tab.locator("#answer .loads")).to_contain_text(user.text.note)
    expect(user.tab.locator(".node.loaded")).to_have_attribute("aria-label", "Home NAS")


def test_it_follows_the_disk_and_refuses_an_edit_of_what_changed(user):
    user.open("Home NAS")
    user.tab.reload()
    user.press("edit", "#pane")
    user.home.write(NAS, user.home.read(NAS).replace(user.text.note, user.text.new))
    expect(user.tab.locator("#pane")).to_contain_text(user.text.new)
    user.press("forget", "dialog")
    expect(user.tab.locator("#refusal")).to_contain_text(user.text.new)
    assert user.text.new in user.home.context("NAS")


def test_the_latest_demotions_come_first_and_all_can_be_seen(user):
    user.home.fill(facts(22, 100))
    user.home.grid.demote()
    user.home.fill(["The NAS is in the loft.", *facts(22)])
    user.home.grid.demote()
    user.tab.reload()
    user.tab.locator("#demotions a", has_text="→").click()
    expect(user.tab.locator("#pane .note")).to_have_count(user.home.grid.status().demoted)
    batches = ["k01" in text for text in user.tab.locator("#pane .text").all_inner_texts()]
    assert batches == sorted(batches)


def test_the_saved_file_can_be_searched(user):
    user.tab.goto(saved(user.home).as_uri())
    user.enter("#query", user.text.word)
    user.tab.reload()
    expect(user.tab.locator("#pane .text")).to_have_text([user.text.note])
    expect(user.tab.locator("button.edit")).to_have_count(0)


def test_a_note_reads_as_it_was_saved(tab, home):
    texts = [
        r"Bed: 120*60*30 cm, at \\nas\photos\*",
        MARKUP,
        "[x](javascript:alert(1)) " + "long " * 2000 + "end",
    ]
    listed = "".join(f"{number}. {text}\n" for number, text in enumerate(texts, 7))
    home.write("knowledge/wiki/a.md", f"{listed}\n| Part | Price |\n|---|---|\n| Fan | 12 |\n")
    home.grid.set_domain("nas", title=MARKUP, keywords=[MARKUP])
    home.grid.checkpoint(MARKUP, MARKUP, MARKUP)
    with serving(home) as url:
        for page in (f"{url}&", f"{saved(home).as_uri()}#"):
            tab.goto(f"{page}file=knowledge/wiki/a.md")
            expect(tab.locator("#pane p.text")).to_have_text(
                [f"{n}. {text}" for n, text in enumerate(texts, 7)]
            )
            expect(tab.locator("th, td.text")).to_have_text(["Part", "Price", "Fan", "12"])
            assert tab.evaluate("window.hit") is None


def test_every_entry_can_be_reached(tab, home):
    home.write(INBOX, "".join(f"- {fact}\n" for fact in facts(250)))
    home.write(MEMORY, "Tea is at four.")
    with serving(home) as url:
        for page in (f"{url}&", f"{saved(home).as_uri()}#"):
            tab.goto(f"{page}file={INBOX}&page=1")
            tab.get_by_text("Next →").first.click()
            expect(tab.locator("#pane .text").last).to_have_text(facts(250)[-1])
            tab.locator("#list a", has_text="own notes").click()
            expect(tab.locator("#pane .text")).to_have_text(["Tea is at four."])


def test_notes_can_be_read_while_health_and_the_graph_never_answer(tab, home):
    def hold_up(route):
        if route.request.post_data_json["part"] not in ("health", "graph"):
            route.continue_()

    tab.route("**/part", hold_up)
    with serving(home) as url:
        tab.goto(url)
        tab.locator("#list a", has_text="Home NAS").click()
        expect(tab.locator("#pane")).to_contain_text("Snapshot before")


def test_a_broken_header_is_given_as_the_reason(tab, home):
    home.write("knowledge/domains/bank.md", "---\nkeywords: [loan\n---\n")
    with serving(home) as url:
        tab.goto(f"{url}&try=my loan")
        expect(tab.locator("#answer .problem")).to_contain_text("bank.md:")
        expect(tab.locator("#answer")).not_to_contain_text("no keyword was said")


def test_a_write_without_the_token_or_from_another_origin_is_refused(tab, home):
    before, statuses = home.files(), []
    body = json.dumps({"action": "add", "domain": "nas", "text": "Planted."})
    send = (
        """([url, body, headers]) => fetch(url + "edit", {method: "POST", body, headers}).catch(() => null)"""
    )
    tab.on("response", lambda response: response.url.endswith("/edit") and statuses.append(response.status))
    with serving(home, "--edit") as url:
        address, _, token = url.partition("#token=")
        tab.goto(address)
        expect(tab.locator("#read-only")).to_be_visible()
        tab.evaluate(send, [address, body, {}])
        assert statuses == [403]
        tab.route("http://127.0.0.1:1234/", lambda route: route.fulfill(body="Elsewhere"))
        tab.goto("http://127.0.0.1:1234/")
        assert tab.evaluate(send, [address, body, {"X-Grid-Token": token}]) is None
    assert home.files() == before
