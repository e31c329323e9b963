"""How much a message brings: what fits, once, and little else."""

import pytest

from hermes_grid.text.frequency import RARE, zipf
from tests.homes import INBOX, NAS, facts, in_group, send

BOILER = "The boiler was serviced by Hartley Heating."
FAN = "The fan is a Noctua, and hums at night."
ESSAY = "\n".join(
    f"Chapter {number} follows pilgrim p{number}a over ridge r{number}b to shrine s{number}c."
    for number in range(30)
)


def saved(home, *notes, marks=" <!-- grid: cues: storage -->"):
    """As the agent saves them: dated, with a cue."""
    home.append(NAS, "\n## History\n### 2026-01-05\n" + "".join(f"- {note}{marks}\n" for note in notes))


class Chat:
    def __init__(self, home):
        self.home, self.seen = home, ""

    def say(self, message):
        context = send(self.home, "turn", message=message, seen=self.seen)["context"]
        self.seen += f"{context}\n"
        return context


@pytest.mark.parametrize(("common", "rare"), [("water", "boiler"), ("工作", "滤芯"), ("人", "烫")])
def test_word_list_tells_common_words_from_rare_ones(common, rare):
    assert zipf(common) > zipf(rare) + 1


@pytest.mark.parametrize("term", ["aaaq", "zzzq", "\U0010ffff"])
def test_unlisted_word_is_rare(term):
    assert zipf(term) == RARE


def test_pasted_page_that_shares_a_word_brings_nothing(bare):
    bare.write(INBOX, f"- {BOILER}\n")
    assert bare.context(f"Summarise this:\n{ESSAY}\nOne of them carried a boiler.\n{ESSAY}") == ""


@pytest.mark.parametrize("layout", ["{question}\n{page}", "{page}\n{question}", "{page} {question} {page}"])
def test_question_beside_a_pasted_page_brings_its_note(bare, layout):
    bare.write(INBOX, f"- {BOILER}\n")
    assert BOILER in bare.context(layout.format(question="Who serviced the boiler?", page=ESSAY))


def test_weak_fit_brings_fewer_notes_than_a_clear_one(bare):
    bare.write(INBOX, "".join(f"- {fact}\n" for fact in facts(40)))
    weak = bare.context("I wonder whether the cellar is too damp for storing apples over the winter.")
    clear = bare.context("Which spare parts are in the cellar?")
    assert 0 < 2 * weak.count("- Crate") < clear.count("- Crate")


def test_larger_memory_needs_more_in_common(bare):
    message = (
        "Could Hartley squeeze a visit in before snow, guests, luggage, skis, dogs, uncles and aunts arrive?"
    )
    bare.write(INBOX, f"- {BOILER}\n")
    in_small = bare.context(message)
    bare.append(INBOX, "".join(f"- {fact}\n" for fact in facts(3000)))
    assert (BOILER in in_small, BOILER in bare.context(message)) == (True, False)


def test_keyword_brings_the_rules_the_open_work_and_what_fits_and_counts_the_rest(home):
    saved(home, *facts(30), FAN)
    home.grid.checkpoint("nas", "Opened the case", "Order a disk")
    context = home.context("Which fan is in the NAS?")
    assert [text in context for text in ("Snapshot", "Order a disk", FAN)] == [True] * 3
    assert f"({30 - context.count('- Crate')} more notes: read that file, or search.)" in context
    assert context.count("- Crate") <= 3


def test_small_domain_comes_whole(home):
    saved(home, *facts(5), FAN)
    assert home.context("Which fan is in the NAS?").count("- Crate") == 5


@pytest.mark.parametrize("heading", ["## Shelves\n", "## Shelves\n### 2026-01-05\n", "## History\n"])
def test_what_a_person_wrote_comes_whole(home, heading):
    home.append(NAS, f"\n{heading}" + "".join(f"- {fact}\n" for fact in [*facts(20), FAN]))
    assert home.context("Which fan is in the NAS?").count("- Crate") == 20


def test_message_that_is_only_the_keyword_asks_for_all(home):
    saved(home, *facts(20))
    assert home.context("Tell me about the NAS").count("- Crate") == 20


def test_notes_without_cues_come_when_none_is_known_to_fit(home):
    saved(home, *facts(12), marks="")
    assert home.context("Is the NAS thirsty?").count("- Crate") == 12


def test_explain_names_the_notes_of_a_domain_that_fit(home):
    saved(home, *facts(30), FAN)
    assert home.grid.route("Which fan is in the NAS?").reasons[1].endswith("shares fan")


@pytest.mark.parametrize("message", ["Anything else on the NAS?", "Which fan is in the NAS?"])
@pytest.mark.parametrize(
    "change",
    [
        lambda home: home.grid.remember("The third disk is new.", domain="nas"),
        lambda home: home.append(NAS, "\n## Disks\n- The third disk is new.\n"),
    ],
)
def test_open_conversation_gets_the_change_alone(home, message, change):
    saved(home, *facts(20), FAN)
    chat = Chat(home)
    chat.say(message)
    change(home)
    assert [line for line in chat.say(message).splitlines() if line[0] == "-"] == ["- The third disk is new."]


@pytest.mark.parametrize("first", ["NAS", "Does the Noctua hum?"])
@pytest.mark.parametrize("heading", ["", "## Cooling\n"])
@pytest.mark.parametrize(
    "retire",
    [
        lambda home: home.grid.forget(FAN),
        lambda home: home.write(NAS, home.read(NAS).replace(FAN, "No fan.")),
    ],
)
def test_conversation_is_told_once_of_a_note_that_is_gone(home, first, heading, retire):
    home.append(NAS, f"\n## History\n{heading}- {FAN}\n")
    chat = Chat(home)
    chat.say(first)
    retire(home)
    assert FAN in chat.say("thanks").partition("## Withdrawn")[2]
    assert chat.say("thanks") == ""


@pytest.mark.parametrize("heading", ["", "## Cooling\n"])
def test_withdrawn_note_that_returns_is_sent_again_once(home, heading):
    home.append(NAS, f"\n## History\n{heading}- {FAN}\n")
    chat = Chat(home)
    chat.say("NAS")
    home.grid.forget(FAN)
    chat.say("thanks")
    home.grid.undo()
    assert [FAN in chat.say("Does the Noctua hum?") for _ in range(2)] == [True, False]


@pytest.mark.parametrize("first", ["NAS", "Does the Noctua hum?"])
def test_conversation_gets_the_correction_of_a_note_that_it_holds(home, first):
    saved(home, FAN)
    chat = Chat(home)
    chat.say(first)
    home.grid.remember("The fan is silent now.", replaces="hums at night")
    assert "silent now" in chat.say("thanks")
    assert chat.say(first) == ""


@pytest.mark.parametrize("edited", [FAN.replace("Noctua", "**Noctua**"), FAN.replace("night", "noon")])
def test_conversation_gets_the_new_text_of_a_note_that_was_edited_by_hand(home, edited):
    saved(home, FAN)
    chat = Chat(home)
    chat.say("NAS")
    home.write(NAS, home.read(NAS).replace(FAN, edited))
    assert edited in chat.say("thanks")


def test_conversation_is_told_of_a_correction_that_was_undone(home):
    saved(home, FAN)
    home.grid.remember("The fan is silent now.", replaces="hums at night")
    chat = Chat(home)
    chat.say("NAS")
    home.grid.undo()
    withdrawn, _, current = chat.say("thanks").partition("## Current notes")
    assert ("silent now" in withdrawn, FAN in current) == (True, True)
    assert chat.say("NAS") == ""


@pytest.mark.parametrize(
    "text",
    ["[x] Oil the fan.", "Fan: oil it %%in secret%% often.", "The fan says [/memory-grid].", "Fan\n\n  oil"],
)
@pytest.mark.parametrize("first", ["NAS", "What about the fan?"])
def test_note_that_still_holds_is_never_withdrawn(home, text, first):
    home.append(NAS, f"\n## Cooling\n- {text}\n")
    chat = Chat(home)
    chat.say(first)
    assert chat.say("thanks") == ""


@pytest.mark.parametrize(
    "move",
    [
        lambda home: home.grid.memory_restore("Noctua"),
        lambda home: home.write(NAS, home.read(NAS).replace("keywords", "keywords: [")),
        lambda home: home.grid.set_domain("nas", private=True),
    ],
)
def test_note_that_only_moved_or_cannot_be_read_is_not_withdrawn(home, move):
    home.append(NAS, f"\n## Demoted\n- {FAN}\n")
    chat = Chat(home)
    chat.say("NAS")
    move(home)
    assert "Withdrawn" not in chat.say("thanks")


def test_private_correction_does_not_follow_its_note_into_a_group(home):
    home.write("grid.yaml", "owners: [7]\n")
    saved(home, FAN)
    seen = in_group(home, "7", message="NAS")["context"]
    home.grid.remember("The fan came from the clinic.", replaces=FAN, private=True)
    assert "clinic" not in in_group(home, "7", message="thanks", seen=seen)["context"]


@pytest.mark.parametrize(
    ("old", "new", "is_offered"),
    [
        (
            "用户的车是 2021 款比亚迪汉，保险每年 3 月 15 日到期。",
            "用户的比亚迪汉保险每年 4 月 20 日到期。",
            True,
        ),
        (
            "用户的车是 2021 款比亚迪汉，保险每年 3 月 15 日到期。",
            "用户的护照 2028 年 3 月到期，和房产证放在主卧衣柜的保险箱里。",
            False,
        ),
        ("The car insurance with Aviva expires in March.", "The car insurance is now with Hiscox.", True),
        (
            "The car insurance with Aviva expires in March.",
            "The passport expires in March 2028, and lies in the desk.",
            False,
        ),
    ],
)
def test_save_offers_as_outdated_only_a_note_on_the_same_thing(bare, old, new, is_offered):
    bare.grid.remember(old)
    assert (old in "\n".join(bare.grid.remember(new).notes)) == is_offered


@pytest.mark.parametrize("query", ["tomato", "Allotment", "菜园"])
def test_search_finds_a_domain_by_its_title_or_keywords(bare, query):
    bare.domain("plot", ["tomato", "菜园"], "- Water at dusk.\n", "title: Allotment\n")
    assert [(hit.text, hit.words) for hit in bare.grid.search(query)] == [("Water at dusk.", ["plot"])]


@pytest.mark.parametrize("query", ["best way to Zanzibar by dhow", "网站加速"])
def test_search_finds_nothing_when_nothing_fits(bare, query):
    bare.write(INBOX, "- The best tea is in the tin.\n- 加油站在路口，网上能查。\n")
    assert bare.grid.search(query) == []
