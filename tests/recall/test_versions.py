"""An entry that Hermes replaces is kept whole, and comes only beneath the current text."""

import json
from datetime import date

import pytest

from tests.homes import INBOX, MEMORY, edit_as_hermes, facts, in_group, send

OLD = "Greenhouse: the vents open at 24 degrees. The spare fuse is in the blue tin."
NEW = "Greenhouse: vents open at 26 degrees."
ASKED = "Where is the spare fuse?"
ALLERGY = "Theo is allergic to peanuts and sesame, and takes the 8:10 bus."


@pytest.fixture(params=["Hermes", "memory replace"])
def rewrite(request, home):
    def rewritten(first, *texts):
        home.grid.memory_add(first)
        for old, new in zip([first, *texts], texts, strict=False):
            words = old[:12]
            edit_as_hermes(home, words, new) if request.param == "Hermes" else home.grid.memory_replace(
                words, new
            )

    return rewritten


@pytest.fixture
def rewritten(home):
    home.grid.memory_add(OLD)
    home.grid.memory_replace("Greenhouse", NEW)
    return home


@pytest.mark.parametrize(
    ("old", "new", "asked", "unasked"),
    [
        (OLD, NEW, ASKED, "When do the greenhouse vents open?"),
        (
            "温室：通风口24度打开。备用保险丝在蓝色铁盒里。",
            "温室：通风口26度打开。",
            "备用保险丝放哪了",
            "温室通风口几度打开",
        ),
    ],
)
def test_earlier_version_comes_only_for_words_that_it_alone_holds(home, rewrite, old, new, asked, unasked):
    rewrite(old, new)
    assert home.hot() == [new]
    assert f"{new}\n  Earlier version" in home.context(asked)
    assert f", replaced {date.today()}: {old}\n" in home.context(asked)
    assert old not in home.context(unasked) + home.grid.opening().text


def test_one_version_comes_of_many_and_it_is_the_newest_that_fits(home, rewrite):
    rewrite(OLD, OLD.replace("blue", "green"), "Greenhouse: the tap drips.", NEW)
    context = home.context(f"{ASKED} And which tap drips?")
    assert context.count("Earlier version") == 1
    assert "green tin" in home.context(ASKED)


def test_no_break_spaces_in_its_mark_do_not_revive_a_version(rewritten):
    rewritten.write(INBOX, rewritten.read(INBOX).replace("earlier version of", "earlier\u00a0version\u00a0of"))
    assert "blue tin" not in rewritten.context("greenhouse vents")


def test_version_stays_away_when_a_live_note_has_the_words(rewritten):
    rewritten.grid.remember("The spare fuse is in the drawer.")
    assert "blue tin" not in rewritten.context(ASKED)


@pytest.mark.parametrize(
    "move",
    [
        lambda home: home.grid.memory_pin("Greenhouse"),
        lambda home: home.grid.memory_remove("Greenhouse", why="room"),
        lambda home: home.grid.remember("It is now 28.", replaces="26 degrees"),
        lambda home: [home.grid.memory_add(fact) for fact in facts(30)],
    ],
    ids=["pinned", "removed for room", "amended", "demoted"],
)
def test_version_follows_the_current_text(rewritten, move):
    move(rewritten)
    assert OLD in rewritten.context(ASKED)


def test_version_follows_a_long_entry_that_is_read_in_parts(home):
    home.fill([OLD])
    edit_as_hermes(home, "Greenhouse", "## Greenhouse\n- The vents open at 26.\n- The door sticks.")
    assert "The door sticks.\n  Earlier version" in home.context(ASKED)


def test_text_that_returns_leads_nowhere_in_a_circle(home, rewrite):
    rewrite(OLD, NEW, OLD, NEW)
    assert home.context(ASKED).count(OLD) == 1


@pytest.mark.parametrize("way", ["forget", "memory_remove"])
def test_retiring_the_current_text_retires_its_versions_for_good(rewritten, way):
    getattr(rewritten.grid, way)(NEW)
    rewritten.grid.memory_add(NEW)
    assert rewritten.context(ASKED) == ""
    assert [hit.current for hit in rewritten.grid.search("fuse", all=True)] == [""]


def test_undo_brings_the_versions_back_too(rewritten):
    rewritten.grid.forget(NEW)
    rewritten.grid.undo()
    assert OLD in rewritten.context(ASKED)


@pytest.mark.parametrize("is_retired", [False, True])
def test_purge_erases_the_versions_too(rewritten, is_retired):
    if is_retired:
        rewritten.grid.forget(NEW)
    rewritten.grid.forget("26 degrees", purge=True)
    assert "blue tin" not in rewritten.everything()


def test_agent_finds_a_version_with_its_current_text(rewritten):
    [hit] = send(rewritten, "tool", name="grid_search", args={"query": "fuse", "retired": True})["result"][
        "hits"
    ]
    assert (hit["text"], hit["current"], hit["retired"]) == (OLD, NEW, str(date.today()))


def test_guest_gets_no_version(rewritten):
    rewritten.append("grid.yaml", "owners: [7]\n")
    sent = [in_group(rewritten, sender, message=ASKED)["context"] for sender in ("7", "8")]
    assert ["blue tin" in text for text in sent] == [True, False]


def test_hundreds_of_versions_do_not_hide_a_live_note(home):
    retired = "".join(f"- The kayak weighs {n} kg. <!-- grid: superseded -->\n" for n in range(400))
    home.write(INBOX, f"## Superseded\n{retired}")
    home.domain("shed", ["shed"], "- The kayak is red.\n")
    assert "is red" in home.context("kayak")


@pytest.mark.parametrize(
    ("old", "new", "is_left_out"),
    [
        (ALLERGY, "Theo takes the 8:25 bus.", True),
        (ALLERGY, "Theo is allergic to peanuts, and takes the 8:25 bus.", True),
        (ALLERGY, ALLERGY.replace("8:10", "8:25"), False),
        ("Gran takes warfarin 5 mg.", "Gran takes warfarin 3 mg.", False),
        (
            "Mia is allergic to nuts. Theo is allergic to sesame.",
            "Mia is allergic to nuts. Theo likes sesame.",
            True,
        ),
        ("Has asthma. Is allergic to nuts.", "Is allergic to nuts.", True),
        ("Theo is allergic to peanuts.", "Peanut allergy: Theo.", False),
        ("朵朵对花生过敏；周三学钢琴。", "朵朵周五学钢琴。", True),
        ("朵朵对花生过敏；周三学钢琴。", "朵朵对花生过敏；周五学画画。", False),
    ],
)
def test_limit_that_a_rewrite_leaves_out_comes_in_the_opening(home, rewrite, old, new, is_left_out):
    rewrite(old, new)
    assert (old in home.grid.opening().text) == is_left_out


@pytest.mark.parametrize(
    "settle",
    [
        lambda grid: grid.forget(grid.search("peanuts", all=True)[0].id),
        lambda grid: grid.forget(ALLERGY),
        lambda grid: grid.remember(ALLERGY.replace("8:10", "8:30")),
    ],
    ids=["by id", "by text", "saved again"],
)
def test_limit_that_was_left_out_can_be_settled(home, settle):
    home.grid.memory_add(ALLERGY)
    for text in ("Theo takes the 8:25 bus.", "Theo walks."):
        home.grid.memory_replace("Theo", text)
    assert ALLERGY in home.grid.opening().text
    settle(home.grid)
    assert "Earlier version" not in home.grid.opening().text


def test_limit_of_another_person_settles_nothing(home):
    home.grid.remember("Wife is allergic to penicillin.")
    home.grid.memory_add("Allergic to penicillin. Lives in Leeds.")
    home.grid.memory_replace("Leeds", "Lives in York.")
    assert "Lives in Leeds" in home.grid.opening().text


@pytest.fixture
def left_out(home):
    home.grid.memory_add(ALLERGY)
    for text in ("Theo is allergic to penicillin, and rides a bike.", "Theo takes the 8:25 bus."):
        home.grid.memory_replace("Theo", text)
    return home


def test_forgetting_a_version_spares_the_same_words_saved_again(left_out):
    name = left_out.grid.search("peanuts", all=True)[0].id
    left_out.grid.remember(ALLERGY)
    left_out.grid.forget(name)
    assert f"] {ALLERGY}" in left_out.grid.opening().text


@pytest.mark.parametrize(
    "change",
    [
        lambda grid: grid.forget(grid.search("penicillin", all=True)[0].id),
        lambda grid: grid.forget("penicillin", purge=True),
        lambda grid: grid.remember("Theo takes the 8:40 bus.", replaces="8:25"),
    ],
    ids=["a later version is settled", "or erased", "the current text is replaced"],
)
def test_limit_that_was_left_out_outlasts_other_changes(left_out, change):
    change(left_out.grid)
    assert ALLERGY in left_out.grid.opening().text


def test_forgetting_a_note_names_the_limit_that_goes_with_it(left_out):
    assert ALLERGY in "".join(left_out.grid.forget("Theo takes the 8:25 bus.").notes)


@pytest.mark.parametrize(("why", "loads"), [({}, False), ({"why": "wrong"}, False), ({"why": "room"}, True)])
def test_hermes_removes_the_whole_entry(home, why, loads):
    home.fill([OLD])
    send(home, "memory", call="1", args={"action": "remove", "old_text": "vents open"} | why)
    home.write(MEMORY, "")
    assert OLD in send(home, "memory-done", call="1")["notes"][0]
    assert [(hit.text, not hit.superseded) for hit in home.grid.search("fuse", all=True)] == [(OLD, loads)]


@pytest.mark.parametrize("is_together", [True, False])
def test_two_approved_edits_of_one_entry_lose_no_text(home, is_together):
    edits = ["The car is a Volvo. The spare key is with Ines.", "The car is a Volvo, insured with Northbank."]
    home.fill(["The car is a Volvo."])
    for number, text in enumerate(edits):
        args = {"action": "replace", "old_text": "Volvo", "content": text}
        send(home, "memory", call=str(number), args=args)
        home.write(f"pending/memory/{number}.json", json.dumps({"payload": args}))
        send(home, "memory-done", call=str(number))
    for number, text in enumerate(edits):
        home.fill([text])
        (home / f"pending/memory/{number}.json").unlink()
        if number or not is_together:
            send(home, "turn", message="Thanks.")
    assert [hit.text for hit in home.grid.search("Ines", all=True)] == edits[:1]
