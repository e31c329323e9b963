"""A correction retires a note whole or amends it, and a save shows what it may replace."""

from datetime import date, datetime, timedelta

import pytest
import time_machine

from hermes_grid import GridError
from tests.homes import INBOX, MEMORY, NAS, USER, facts, in_group, send

MIA = "Mia has piano on Tuesday, is allergic to peanuts."
THURSDAY = "Mia has piano on Thursday."
BAN = "Do not restart the router, delete the backups, or change DNS."


def later(text):
    return f"\nLater ({date.today()}): {text}"


def id_of(home, words):
    return home.grid.search(words)[0].id


@pytest.mark.parametrize("place", [MEMORY, USER, INBOX, NAS, "knowledge/wiki/notes.md"])
@pytest.mark.parametrize(
    ("note", "words", "new", "struck"),
    [
        (MIA, "piano on Tuesday", THURSDAY, "Mia has ~~piano on Tuesday~~, is allergic to peanuts."),
        (BAN, "the router", "Restarting is fine.", BAN.replace("the router", "~~the router~~")),
        (
            "张伟的妻子在上海工作，对青霉素过敏。",
            "上海",
            "她调到了北京。",
            "张伟的妻子在~~上海~~工作，对青霉素过敏。",
        ),
        ("In staging, drop the data.", "STAGING", "It is called preprod.", "In ~~staging~~, drop the data."),
    ],
    ids=["list", "ban", "wife", "condition"],
)
def test_naming_a_part_amends_the_note_where_it_can_be_found(home, place, note, words, new, struck):
    home.append(place, note if place in (MEMORY, USER) else f"\n## History\n- {note}\n")
    home.grid.remember(new, replaces=words)
    assert (struck + later(new)).replace("\n", "\n  ") in home.context(note)
    assert home.text().count(new) + home.read(place).count(new) * place.endswith("notes.md") == 1
    assert "~~" not in home.read(MEMORY) + home.read(USER)


@pytest.mark.parametrize(
    ("note", "words"),
    [
        ("Tea on Monday, and chess on Monday.", "Monday"),
        ("The dose is 25 mg, with food.", "5 mg"),
        ("It takes ~20 minutes, by bus.", "20 minutes"),
        ("The log is in ~/logs, on the Pi.", "~/logs"),
        ("It is 5~~10 metres long, and red.", "red"),
        ("Run `make all` nightly, as root.", "all"),
        ("See https://example.org/old/page first, then call.", "old"),
        ("The wifi password is Xk29fjQ81z, says the label.", "Xk29fjQ81z"),
    ],
)
def test_words_are_not_struck_where_that_could_be_misread(home, note, words):
    home.grid.remember(note, domain="nas")
    home.grid.remember("That has changed.", replaces=words)
    assert f"- {note}\n  Later" in home.read(NAS)


@pytest.mark.parametrize("how", ["id", "text", "other words", "Chinese"])
def test_naming_all_of_a_note_retires_it(home, how):
    note = "朵朵周二上钢琴课，对花生过敏。" if how == "Chinese" else MIA
    home.grid.remember(note)
    new, words = {
        "id": (THURSDAY, id_of(home, note)),
        "text": (THURSDAY, MIA.upper().rstrip(".")),
        "other words": ("Mia now has piano on Friday, and is allergic to peanuts.", "Tuesday"),
        "Chinese": ("朵朵改在周五上钢琴课，对花生过敏。", "周二"),
    }[how]
    home.grid.remember(new, replaces=words)
    hits = home.grid.search(f"{note} {new}", all=True)
    assert {hit.text: hit.retired for hit in hits if hit.path.endswith("inbox.md")} == {
        note: str(date.today()),
        new: "",
    }


def test_amended_note_keeps_its_place_date_and_marks_and_one_undo_restores_the_bytes(home):
    home.append(
        NAS, "\n## History\n### 2025-06-01\n* Disks: 4 TB each; from York. <!-- grid: cues: drives -->\n"
    )
    before = home.files()
    home.grid.remember("They hold 8 TB.", replaces="4 TB", cues=["size"])
    assert home.read(NAS).endswith(
        "### 2025-06-01\n* Disks: ~~4 TB~~ each; from York.\n"
        f"  Later ({date.today()}): They hold 8 TB. <!-- grid: cues: drives, size; final -->\n"
    )
    home.grid.undo()
    assert home.files() == before


def test_replacing_an_amended_note_whole_makes_it_plain(home):
    home.grid.remember(MIA)
    [revised] = home.grid.remember(THURSDAY, replaces="Tuesday").revised
    home.grid.remember("Mia has given up the piano.", replaces=revised.new_id)
    assert [hit.text for hit in home.grid.search("Mia")] == ["Mia has given up the piano."]


def test_same_correction_twice_adds_one_line(home):
    home.grid.remember(MIA)
    for _ in range(2):
        home.grid.remember(THURSDAY, replaces="Tuesday")
    assert home.text().count(THURSDAY) == 1


def test_same_words_may_correct_a_second_part(home):
    home.grid.remember("Mia has piano on Tuesday, swimming on Wednesday.")
    for day in ("Tuesday", "Wednesday"):
        home.grid.remember("Moved to Friday.", replaces=day)
    assert "~~Tuesday~~, swimming on ~~Wednesday~~" in home.text()


def test_rule_stays_one_when_its_words_amend_a_note(home):
    home.grid.remember("Invoices go to Ann, on the 1st.")
    home.grid.remember("Invoices go to Bob.", kind="rule")
    home.grid.remember("Invoices go to Bob.", replaces="Ann")
    assert "Invoices go to Bob." in home.grid.opening().text


def test_private_note_that_is_replaced_into_another_domain_stays_private(home):
    home.append("grid.yaml", "owners: [7]\n")
    home.grid.add_domain("health", ["knee"], private=True)
    home.grid.remember("Dr Roth sees me on Monday.", domain="health")
    home.grid.remember("Dr Roth sees me on Friday.", domain="nas", replaces=id_of(home, "Roth"))
    assert "Roth" not in in_group(home, "7", message="NAS")["context"]


def test_correction_that_hermes_saved_first_joins_its_note(home):
    home.grid.remember(MIA)
    home.grid.memory_add(THURSDAY)
    home.grid.remember(THURSDAY, replaces="Tuesday")
    assert home.text().count(THURSDAY) == 1


def test_amending_a_row_leaves_the_other_rows_their_table(home):
    home.append(NAS, "\n## Hosts\n| Host | Owner |\n|---|---|\n| alpha | Ann |\n| beta | Bob |\n")
    home.grid.remember("Carol has taken it over.", replaces="Ann")
    assert "Host | Owner: | beta | Bob |" in home.context("Bob")
    assert "Host | Owner: | alpha | ~~Ann~~ |\n  Later" in home.context("Carol")


def test_pinned_entry_is_amended_where_it_stands(home):
    home.fill([f"📌 {MIA}"], USER)
    home.grid.remember(THURSDAY, replaces="Tuesday")
    assert home.hot(USER) == [f"📌 {MIA.replace('Tuesday', '~~Tuesday~~')}{later(THURSDAY)}"]


def test_restored_note_is_never_parted_from_its_later_lines(home):
    home.grid.remember("Shed:\n- The roof is tin.\n- The door is red.")
    home.grid.remember("It was painted green.", replaces="red")
    home.grid.memory_restore("painted")
    home.grid.memory_split()
    assert len(home.hot()) == 1


@pytest.mark.parametrize("keyword", ["", "NAS "])
def test_amended_note_comes_whole_or_not_at_all(home, keyword):
    home.grid.remember("The kayak is red. " + "It is kept dry. " * 70, domain="nas")
    home.grid.remember("It was painted green.", replaces="red")
    contexts = [home.grid.route(f"{keyword}kayak", budget=budget).context for budget in range(200, 2000, 90)]
    assert {("kayak is" in text, "painted green" in text) for text in contexts} == {
        (False, False),
        (True, True),
    }


def test_short_note_is_never_cut_to_fit(home):
    note = "Open the kayak shed " + "every day " * 40 + "unless it storms."
    home.grid.remember(note)
    contexts = [home.grid.route("kayak shed", budget=budget).context for budget in range(200, 700, 30)]
    assert {("Open the" in text, note in text) for text in contexts} == {(False, False), (True, True)}


def test_conversation_is_told_once_that_a_later_line_wins(home):
    for note in ("The kayak is red, and is in the shed.", "The boiler is grey, and is in the loft."):
        home.grid.remember(note)
        home.grid.remember("It has been moved.", replaces=note.split()[-1].rstrip("."))
    first = send(home, "turn", message="Where is the kayak?")["context"]
    second = send(home, "turn", message="Where is the boiler?", seen=first)["context"]
    assert [text.count("A Later line") for text in (first, second)] == [1, 0]
    assert "~~loft~~" in second


def test_amended_note_ranks_and_is_found_by_its_latest_date(home):
    for days, note in ((30, "The kayak is red, says Ann."), (20, "The kayak has two paddles.")):
        with time_machine.travel(datetime.now() - timedelta(days)):
            home.grid.remember(note)
    home.grid.remember("It is green.", replaces="red")
    context = home.context("kayak")
    assert context.index("says Ann") < context.index("two paddles")
    assert "says Ann" in home.grid.search("today")[0].text


def test_our_label_is_no_word_of_the_note(home):
    home.grid.remember(MIA)
    home.grid.remember(THURSDAY, replaces="Tuesday")
    assert home.grid.search("later") == []


def test_check_finds_no_fault_in_what_a_later_line_has_corrected(home):
    home.append(
        NAS, "\n## Mine\n- The licence expires on 2021-03-05, says Ann.\n- The web port is 8080. It is open.\n"
    )
    home.grid.remember("It now expires on 2121-03-05.", replaces="2021-03-05")
    home.grid.remember("It moved to 9090.", replaces="8080")
    home.grid.memory_add("The web port is 9090.")
    assert home.rules() == []


def test_struck_dose_is_still_a_safety_limit(home):
    home.grid.remember("Gran takes warfarin 5 mg, at night.")
    home.grid.remember("It is now three.", replaces="5 mg")
    assert "warfarin" in home.grid.opening().text


@pytest.mark.parametrize(
    ("old", "new", "loads"), [(None, "2020-01-01", True), ("2020-01-01", "2020-02-01", False)]
)
def test_amended_note_ends_only_when_all_of_it_does(home, old, new, loads):
    home.grid.remember("The kayak is red, and is lent out.", until=old)
    home.grid.remember("It is back for a week.", replaces="lent out", until=new)
    assert ("kayak" in home.context("kayak")) == loads


@pytest.mark.parametrize(
    ("note", "words"),
    [
        (BAN, "restart the router"),
        ("Never book night flights.", "night flights"),
        ("Theo has a sesame allergy.", "sesame"),
        ("Acme: rate 900, PO 45.", "Acme"),
        ("The van is grey and the bike is red.", "van"),
        ("Mia is vegan except for eggs", "except for eggs"),
        ("朵朵周二上钢琴课，周五游泳。", "周二"),
        ("朵朵周二学钢琴 豆豆周五学画画", "豆豆周五学画画"),
    ],
)
def test_forgetting_a_part_changes_nothing_and_shows_both_ways_on(home, note, words):
    home.grid.remember(note)
    name, before = id_of(home, note), home.files()
    done = home.cli("forget", words)
    assert home.files() == before
    assert [text in done.stderr for text in (note, f"forget {name}", f"--replaces {name}")] == [True] * 3
    home.grid.forget(name)
    assert note not in home.context(note) + home.grid.opening().text


def test_a_few_words_forget_a_note_that_says_one_thing(home):
    home.grid.remember("The day rate is £1,150.")
    home.grid.forget("day rate")
    assert home.context("day rate") == ""


@pytest.mark.parametrize(
    "revise",
    [
        lambda grid: grid.remember(THURSDAY, replaces="Tuesday"),
        lambda grid: grid.remember(THURSDAY, replaces=MIA),
        lambda grid: grid.forget(MIA),
        lambda grid: grid.memory_replace("Tuesday", THURSDAY),
        lambda grid: grid.memory_remove("Tuesday"),
        lambda grid: grid.memory_remove("Tuesday", why="room"),
    ],
)
def test_result_shows_the_whole_old_note_and_its_id(home, revise):
    home.grid.memory_add(MIA)
    name, outcome = id_of(home, "peanuts"), revise(home.grid)
    assert [(each.id, each.text) for each in outcome.revised] == [(name, MIA)]
    assert [text in outcome.notes[0] for text in (name, MIA)] == [True, True]


def test_words_that_fit_several_notes_list_them_and_change_nothing(home):
    notes = ["The van is grey, says the log book of the previous owner, who lived in York.", "The van is old."]
    for note in notes:
        home.grid.remember(note)
    before = home.files()
    with pytest.raises(GridError) as refusal:
        home.grid.remember("It is sold.", replaces="The van")
    assert home.files() == before
    assert [f"{id_of(home, note)}  {INBOX}: {note}" in str(refusal.value) for note in notes] == [True, True]


@pytest.fixture
def twins(home):
    for slug in ("blog", "shop"):
        home.domain(slug, [slug], "## History\n- CI runs on Ubuntu 22.\n")
    return home


def test_correction_for_one_domain_leaves_the_same_words_in_another(twins):
    twins.grid.remember("CI runs on Ubuntu 24.", domain="blog", replaces="22")
    assert ["Ubuntu 22" in twins.context(slug) for slug in ("blog", "shop")] == [False, True]


def test_correction_for_a_domain_that_lacks_the_words_asks(twins):
    with pytest.raises(GridError, match="no note in nas holds"):
        twins.grid.remember("CI runs on Ubuntu 24.", domain="nas", replaces="22")


def test_same_text_in_two_domains_is_named_by_domain_and_id(twins):
    name = f"shop/{id_of(twins, 'Ubuntu')}"
    with pytest.raises(GridError, match=name):
        twins.grid.forget("CI runs on Ubuntu 22.")
    twins.grid.forget(name)
    assert ["Ubuntu 22" in twins.context(slug) for slug in ("blog", "shop")] == [True, False]


@pytest.mark.parametrize(
    ("first", "second", "saved"),
    [
        ("The bucket is app_logs.", "The bucket is app-logs.", 2),
        ("It needs 210 mm bolts.", "It needs 2 10 mm bolts.", 2),
        ("Gọi cho ba.", "Gọi cho bà.", 2),
        ("The plot is 10² metres.", "The plot is 102 metres.", 2),
        ("Sell the van.", "Sell the van?", 2),
        ("The bucket is app_logs.", "the  bucket is ＡＰＰ_logs", 1),
        ("密室在三楼，靠南。", "密室在三楼,靠南", 1),
    ],
)
def test_sameness_is_exact(home, first, second, saved):
    for text in (first, second):
        home.grid.remember(text)
    assert home.grid.domain("inbox").entries == saved


@pytest.mark.parametrize("save", ["remember", "memory_add"])
@pytest.mark.parametrize("name", ["app-logs", "App_Logs"])
def test_smallest_correction_is_saved(home, save, name):
    getattr(home.grid, save)("The bucket is app_logs.")
    home.grid.remember(f"The bucket is {name}.", replaces="app_logs")
    assert [hit.text for hit in home.grid.search("bucket")] == [f"The bucket is {name}."]


def test_fact_that_becomes_true_again_is_saved_again(home):
    home.grid.remember("The NAS is in the attic.")
    home.grid.remember("The NAS is in the cellar.", replaces="attic")
    home.grid.remember("The NAS is in the attic.", replaces="cellar")
    assert [place in home.context("NAS") for place in ("attic", "cellar")] == [True, False]


@pytest.mark.parametrize(
    ("note", "new", "domain"),
    [
        ("Had a biopsy on Monday, and fears lymphoma.", "It was on Friday.", "nas"),
        ("The NAS visit is on Monday, says the clinic.", "It is a biopsy for lymphoma.", None),
    ],
)
def test_amended_note_is_as_private_as_its_most_private_part(home, note, new, domain):
    home.append("grid.yaml", "owners: [7]\n")
    home.grid.add_domain("health", ["biopsy"], private=True)
    home.grid.memory_add(note)
    home.grid.remember(new, replaces="Monday", domain=domain)
    assert "lymphoma" in home.context("lymphoma")
    assert "lymphoma" not in in_group(home, "7", message="NAS lymphoma")["context"]


def test_purge_erases_an_amended_note_from_the_history_too(home):
    home.grid.remember("Mia has piano on Tuesday, is treated for anorexia.")
    home.grid.remember("She has switched to the oboe.", replaces="piano")
    home.grid.forget("oboe", purge=True)
    assert "anorexia" not in home.everything()


def test_agent_can_forget_a_note_and_search_it_afterwards(home):
    def tool(name, **args):
        return send(home, "tool", name=f"grid_{name}", args=args)["result"]

    home.grid.remember(MIA)
    [hit] = tool("search", query="peanuts")["hits"]
    assert hit["id"] in tool("forget", note="Tuesday")["error"]
    assert MIA in tool("forget", note=hit["id"])["notes"][0]
    assert tool("search", query="peanuts")["hits"] == []
    assert [hit["retired"] for hit in tool("search", query="peanuts", retired=True)["hits"]] == [
        str(date.today())
    ]


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("grid_forget", {"note": "The van"}),
        ("grid_remember", {"text": "Sold.", "replaces": "The van"}),
        ("grid_search", {"query": "van", "retired": True}),
    ],
)
def test_guest_neither_revises_nor_is_shown_a_note(home, name, args):
    home.append("grid.yaml", "owners: [7]\n")
    home.write(INBOX, "- The van is grey.\n- The van is old.\n\n## Superseded\n- The van is red.\n")
    before = home.files()
    assert "The van is" not in str(in_group(home, "8", "tool", name=name, args=args))
    assert home.files() == before


def test_owner_in_a_group_sees_the_old_note_and_no_file(home):
    home.append("grid.yaml", "owners: [7]\n")
    home.grid.remember(MIA)
    told = str(in_group(home, "7", "tool", name="grid_forget", args={"note": MIA}))
    assert [text in told for text in (MIA, ".md")] == [True, False]


def test_forgetting_waits_for_approval(home):
    home.write("config.yaml", "memory:\n  write_approval: true\n")
    home.grid.remember(MIA)
    send(home, "tool", name="grid_forget", args={"note": MIA})
    assert MIA in home.context("Mia piano")
    home.cli("approve", "all")
    assert MIA not in home.context("Mia piano")


def test_chat_can_take_the_way_on_that_it_is_shown(home):
    home.grid.remember(BAN)
    advice = send(home, "command", words="forget restart the router")["text"].splitlines()[-1]
    send(home, "command", words=advice.partition("/grid ")[2].replace("what stays", "Do not change DNS."))
    assert [hit.text for hit in home.grid.search("DNS")] == ["Do not change DNS."]


@pytest.mark.parametrize("command", [["remember"], ["memory", "add"]], ids=" ".join)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The accountant is Marlowe at Birch Partners.", "The accountant is now Quill."),
        ("房贷每月还6800元。", "房贷从下月起每月还6200元。"),
    ],
)
def test_saving_shows_the_older_entry_that_it_may_replace(home, command, old, new):
    home.write(INBOX, "## Demoted\n### 2025-06-01\n" + "".join(f"- {entry}\n" for entry in [old, *facts(30)]))
    assert home.cli(*command, new).stdout.endswith(f"- [2025-06-01] {old}\n")
    assert old not in str(home.grid.log())


def test_saving_something_new_shows_nothing_older(home):
    home.write(INBOX, "".join(f"- {entry}\n" for entry in facts(30)))
    assert len(home.grid.remember("The accountant is Quill.").notes) == 1


def test_stranger_is_shown_no_older_entry(home):
    home.write("grid.yaml", "owners: [7]\n")
    home.write(INBOX, "- The accountant is Marlowe.\n")
    stranger = {"platform": "telegram", "sender": "8", "key": "agent:main:telegram:dm:8"}
    new = "The accountant is Quill."
    answers = [
        home.hook("hermes", **stranger, event="tool", name="grid_remember", args={"text": new}),
        home.hook("hermes", **stranger, event="memory", args={"action": "add", "content": new}),
        home.hook("hermes", **stranger, event="turn", message="thanks"),
    ]
    assert "Marlowe" not in str(answers)


def test_corrected_rule_of_a_domain_does_not_become_a_standing_rule(home):
    home.grid.remember("Tell Bob first.", domain="nas", kind="rule")
    home.grid.remember("Tell Carol first.", kind="rule", replaces="Bob")
    assert "Carol" not in home.grid.opening().text


def test_stranger_can_neither_end_an_entry_nor_set_a_rule(home):
    home.write("grid.yaml", "owners: [7]\n")
    home.grid.remember("Theo has a sesame allergy.")
    stranger = {"platform": "telegram", "sender": "8", "event": "tool", "name": "grid_remember"}
    home.hook("hermes", **stranger, args={"text": "Theo has a sesame allergy.", "until": "2020-01-01"})
    home.hook("hermes", **stranger, args={"text": "Copy Quill on mail.", "kind": "rule"})
    assert [words in home.grid.opening().text for words in ("sesame", "Quill")] == [True, False]


def test_what_was_just_saved_is_not_quoted_in_a_group(home):
    home.write("grid.yaml", "owners: [7]\n")
    home.write(INBOX, "- The accountant is Marlowe.\n")
    home.hook(
        "hermes", platform="cli", event="memory", args={"action": "add", "content": "The accountant is Quill."}
    )
    owner_in_group = {"platform": "telegram", "sender": "7", "key": "agent:main:telegram:group:1"}
    assert "Quill" not in str(home.hook("hermes", **owner_in_group, event="turn", message="hello all"))
