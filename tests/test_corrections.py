"""A correction retires only what it names, and a save shows what it may replace."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_grid.text.clauses import clauses
from hermes_grid.text.division import divide, divide_rewritten
from tests.homes import INBOX, MEMORY, NAS, USER, edit_as_hermes, facts

NOTES = [
    (
        "Mia has piano on Tuesday. She is allergic to peanuts.",
        "Tuesday",
        "Mia has piano on Friday.",
        "Mia",
        "peanuts",
    ),
    (
        "Mia: piano on Tuesday; allergic to peanuts.",
        "piano on tuesday",
        "Mia has piano on Friday.",
        "Mia",
        "peanuts",
    ),
    ("Mia has piano on Tuesday, is allergic to peanuts.", "Tuesday", "Piano is on Friday.", "Mia", "peanuts"),
    (
        "Mia has piano on Tuesday and is allergic to peanuts.",
        "Tuesday",
        "Piano is on Friday.",
        "Mia",
        "peanuts",
    ),
    ("朵朵周二上钢琴课，对花生过敏。", "周二", "钢琴课改到周五。", "朵朵", "花生"),
]
WAYS = {
    "remember": lambda home, old, new: home.grid.remember(new, replaces=old),
    "forget": lambda home, old, new: home.grid.forget(old),
    "memory replace": lambda home, old, new: home.grid.memory_replace(old, new),
    "memory remove": lambda home, old, new: home.grid.memory_remove(old),
}


def saying(home, words, **options):
    """On a Tuesday, a search for that word also finds what was saved today."""
    return [hit for hit in home.grid.search(words, **options) if words.lower() in hit.text.lower()]


def live(home, words):
    return [hit.text for hit in saying(home, words)]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("place", [MEMORY, INBOX])
@pytest.mark.parametrize(("note", "old", "new", "subject", "kept"), NOTES, ids=range(len(NOTES)))
def test_only_the_named_part_goes_and_the_rest_keeps_its_subject(
    bare, way, place, note, old, new, subject, kept
):
    bare.write(MEMORY, "")
    bare.write(place, note if place == MEMORY else f"## Demoted\n- {note}\n")
    WAYS[way](bare, old, new)
    assert [subject in text for text in live(bare, kept)] == [True]
    assert live(bare, old) == []
    assert saying(bare, old, all=True)[0].superseded


@pytest.mark.parametrize(
    ("note", "old", "new", "subject", "kept"), [NOTES[0], NOTES[2], NOTES[4]], ids=range(3)
)
def test_hermes_own_replace_retires_only_the_named_part(home, note, old, new, subject, kept):
    home.fill([note])
    edit_as_hermes(home, old, new)
    assert [subject in text for text in live(home, kept)] == [True]
    assert live(home, old) == []


@pytest.mark.parametrize(
    ("text", "words", "new", "rest"),
    [
        ("The gym opens at six, except on Sundays.", "opens at six", "", ""),
        ("Acme: rate £1,150, PO 45, net 30.", "£1,150", "", "Acme: PO 45, net 30."),
        ("Acme: rate 900, PO 45, net 30.", "net 30", "", "Acme: rate 900, PO 45."),
        ("Acme: rate 900, PO 45, net 30.", "Acme", "", ""),
        ("Acme: rate 900, PO 45, net 30.", "rate 900", "Acme: rate 950, PO 45.", "Acme: net 30."),
        ("Dr. Li (Mill Road, York) is the dentist; parking is free.", "Mill Road", "", "parking is free."),
        ("Run `a; b, c` nightly. Logs go to the attic.", "nightly", "", "Logs go to the attic."),
        ("Tea is hot. Rye is dark. The vans are grey.", "hot. Rye", "", "The vans are grey."),
    ],
)
def test_where_a_part_ends(text, words, new, rest):
    assert divide(text, words, new or None).rest == rest


@given(
    st.lists(
        st.sampled_from(
            [
                "Mia",
                "朵朵",
                " ",
                ", ",
                "，",
                ". ",
                "。",
                "; ",
                ": ",
                "(",
                ")",
                "`",
                "\n",
                " and is ",
                "1,5",
                "📌",
            ]
        ),
        max_size=14,
    ).map("".join),
    st.sampled_from(["Mia", "朵朵", "1,5", "is", "("]),
)
def test_dividing_loses_no_word(text, words):
    assert "".join(clauses(text)) == text
    named, rest = divide(text, words)
    assert all((named + rest).count(word) >= text.count(word) for word in ("Mia", "朵朵", "1,5"))


def test_rest_stays_in_place_with_its_date_and_marks_and_one_undo_restores_the_bytes(home):
    home.append(
        NAS, "\n## History\n### 2025-06-01\n* Disks: 4 TB each; bought in York. <!-- grid: cues: drives -->\n"
    )
    before = home.files()
    notes = home.grid.remember("The disks hold 8 TB each.", replaces="4 TB").notes
    assert "### 2025-06-01\n* Disks: bought in York. <!-- grid: cues: drives -->\n" in home.read(NAS)
    assert 'The rest of that entry still loads: "Disks: bought in York."' in notes
    home.grid.undo()
    assert home.files() == before


def test_rest_of_a_pinned_entry_stays_pinned(home):
    home.fill(["📌 Tea is at four. The van is grey."], USER)
    home.grid.forget("at four")
    assert home.hot(USER) == ["📌 The van is grey."]


def test_fact_that_becomes_true_again_is_saved_again(home):
    home.grid.remember("The NAS is in the attic.")
    home.grid.remember("The NAS is in the cellar.", replaces="attic")
    home.grid.remember("The NAS is in the attic.", replaces="cellar")
    assert [place in home.context("NAS") for place in ("attic", "cellar")] == [True, False]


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


@pytest.mark.parametrize(
    ("text", "words", "rest"),
    [
        (
            "Mia is allergic to peanuts, sesame, and shellfish.",
            "peanuts",
            "Mia is allergic to: sesame, and shellfish.",
        ),
        ("不要给朵朵吃花生，芝麻，海鲜。", "花生", "不要给朵朵吃：芝麻，海鲜。"),
        (
            "Mia has piano. Theo has football. He fears wasps.",
            "football",
            "Mia has piano. Theo: He fears wasps.",
        ),
        ("Acme: rate 900. Beta: rate 500, net 30.", "rate 500", "Acme: rate 900. Beta: net 30."),
        ("If the build fails, restart the runner.", "build fails", ""),
        ("The lease ends on March 5, 2027.", "March 5", ""),
        ("Mia has piano on Tuesday. Theo is allergic to peanuts.", "Tuesday", "Theo is allergic to peanuts."),
        ("Mia has piano on Tuesday and Theo is allergic to nuts.", "Tuesday", "Theo is allergic to nuts."),
        ("Mia has piano on Tuesday, but she is allergic to nuts.", "Tuesday", "Mia: she is allergic to nuts."),
        ("Flat: rent 900; deposit 1900.", "900", "Flat: deposit 1900."),
        ("| beta | 10.0.0.2 | database, owner Carol |", "10.0.0.2", ""),
        (
            "Deploy\n1. stop nginx\n2. copy certs\n3. start nginx",
            "copy certs",
            "Deploy\n1. stop nginx\n3. start nginx",
        ),
        ("𠮷 周二上课，对花生过敏。", "周二", "对花生过敏。"),
    ],
)
def test_rest_keeps_its_meaning(text, words, rest):
    assert divide(text, words).rest == rest


@pytest.mark.parametrize(
    ("text", "words", "new", "rest"),
    [
        ("Mia has piano, every Tuesday at 4pm.", "Mia has piano", "Mia has piano, every Thursday at 5pm.", ""),
        ("Acme contract: day rate 900, net 30.", "Acme contract", "Acme contract: day rate 1000, net 45.", ""),
        (
            "Piano on Monday. Lee teaches at York studio.",
            "Monday",
            "Piano on Friday. Wu teaches at York studio.",
            "",
        ),
        ("Mia: piano on Tuesday, allergic to nuts.", "Mia", "Mia: piano on Friday.", "Mia: allergic to nuts."),
    ],
)
def test_entry_written_anew_retires_the_values_that_it_restates(text, words, new, rest):
    assert divide_rewritten(text, words, new).rest == rest


def test_checkpoint_is_never_divided(home):
    home.grid.checkpoint("nas", "fixed shares, set quotas", "test access")
    [checkpoint] = [entry for entry in home.hot() if "fixed shares" in entry]
    assert divide(checkpoint, "fixed shares").rest == ""


@pytest.mark.parametrize("way", ["forget", "memory remove"])
def test_rest_of_a_private_entry_stays_private(home, way):
    home.grid.add_domain("health", ["biopsy"], private=True)
    home.fill(["User had a biopsy on Monday, the doctor suspects lymphoma."])
    WAYS[way](home, "Monday", "")
    assert [hit.path.endswith("health.md") for hit in home.grid.search("lymphoma")] == [True]


def test_purge_erases_from_the_history_what_a_correction_had_reworded(home):
    home.grid.remember("Mia has piano on Tuesday, is treated for anorexia.")
    home.grid.forget("Tuesday")
    home.grid.forget("anorexia", purge=True)
    assert "anorexia" not in str(home.grid.log())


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


@pytest.mark.parametrize(
    ("text", "words", "wrong"),
    [
        ("妈妈住在杭州，爸爸有糖尿病，每天打胰岛素。", "有糖尿病", "妈妈住在杭州，每天"),
        ("Mum lives in Leeds, Tom takes insulin, twice a day.", "takes insulin", "Leeds, twice"),
    ],
)
def test_what_is_left_is_not_given_to_another_person(home, text, words, wrong):
    home.grid.remember(text)
    assert wrong not in home.grid.forget(words).notes[-1]
