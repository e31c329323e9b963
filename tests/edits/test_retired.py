"""What is retired stays so, and nothing else becomes so."""

import json
from datetime import datetime, timedelta

import pytest
import time_machine

from hermes_grid import GridError
from hermes_grid.checks.run import scheduled_check
from tests.homes import INBOX, NAS, SOUL, Home, edit_as_hermes, git, said_to_hermes, send

OLD, NEW, ADDED = "The NAS is at 10.0.0.5", "The NAS is at 10.0.0.9", "The NAS has four disks"
BY_POSITION = f"\n## Superseded\n### 2026-01-01\n- {OLD}\n"


def ago(**span):
    return datetime.now() - timedelta(**span)


@pytest.fixture
def corrected(home):
    home.grid.remember(OLD)
    home.grid.remember(NEW, replaces="10.0.0.5")
    return home


@pytest.mark.parametrize(
    "typed", ["- {}\n", "{}\n", "\n{}\n", "\n### 2026-02-02\n- {}\n", "| {} |\n", "  {}\n", "  - {}\n"]
)
def test_line_appended_after_a_correction_loads_and_revives_nothing(corrected, typed):
    corrected.append(NAS, typed.format(ADDED))
    assert ADDED in corrected.context("NAS")
    assert OLD not in corrected.context("NAS")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Superseded\n", ""),
        (f"- {OLD}", f"## Mine\n- {OLD}"),
        ("superseded -->\n", "superseded -->\n  so I hear\n"),
    ],
)
def test_no_edit_around_a_retired_entry_revives_it(corrected, old, new):
    corrected.write(NAS, corrected.read(NAS).replace(old, new))
    assert OLD not in corrected.context("NAS")


@pytest.mark.parametrize("start", ["<!-- grid: by mark", "<!-- grid: superseded"])
def test_no_break_spaces_in_a_mark_change_nothing(corrected, start):
    corrected.write(NAS, corrected.read(NAS).replace(start, start.replace(" ", "\u00a0")) + f"- {ADDED}\n")
    assert [text in corrected.context("NAS") for text in (OLD, ADDED)] == [False, True]


def test_note_appended_below_the_links_comes_back_by_its_words(home):
    home.append(NAS, "\n## Links\n- [[memory-grid]]\n- The spare fan is in the attic.\n")
    assert "attic" in home.context("where is the spare fan?")


def test_fact_that_git_merges_in_below_a_correction_loads(home, tmp_path):
    home.append(NAS, f"\n## History\n### 2026-02-02\n- {OLD}\n\n### 2026-01-01\n- It hums.\n")
    home.grid.forget("hums")
    other = Home(tmp_path / "other")
    for words in (["init", "-b", "main"], ["add", "-A"], ["commit", "-m", "base"], ["clone", ".", other.root]):
        git(home, *words)
    home.grid.remember(NEW, replaces="10.0.0.5")
    other.append(NAS, f"- {ADDED}\n")
    for clone in (home, other):
        git(clone, "commit", "-am", "work")
    assert git(other, "pull", "--no-rebase", "--no-edit")
    assert [text in other.context("NAS") for text in (OLD, NEW, ADDED)] == [False, True, True]


def test_section_without_marks_stays_retired_and_is_marked_at_the_next_correction(home):
    home.append(NAS, f"\n## History\n- {NEW}\n{BY_POSITION}")
    assert OLD not in home.context("NAS")
    home.grid.forget("10.0.0.9")
    home.append(NAS, f"- {ADDED}\n")
    assert [text in home.context("NAS") for text in (OLD, NEW, ADDED)] == [False, False, True]


def test_undo_of_the_first_correction_leaves_later_entries_as_they_are(home):
    home.append(NAS, f"\n## History\n- {NEW}\n- It hums.\n- It is grey.\n{BY_POSITION}")
    first = home.grid.forget("10.0.0.9").id
    home.grid.forget("grey")
    home.append(NAS, f"- {ADDED}\n")
    home.grid.undo(first)
    assert [text in home.context("NAS") for text in (OLD, NEW, "grey", ADDED)] == [False, True, False, True]


def test_scheduled_fix_leaves_a_section_without_marks_to_a_person(home):
    home.append(NAS, BY_POSITION)
    before = home.files()
    home.grid.run_without_index(scheduled_check, fix=True)
    assert home.files() == before


@pytest.mark.parametrize(
    ("said", "saved", "words"),
    [
        ("Remember that my gym locker is number 14.", "My gym locker is number 14.", "number 14"),
        ("Remember that my gym locker is number 14.", "📌 User's gym locker is number 14", "number 14"),
        (
            "Remember that I see a counsellor on Mondays.",
            "Sees a counsellor on Mondays; owns a van.",
            "counsellor",
        ),
        ("记住，我的健身房柜子是14号。", "用户的健身房柜子是14号。", "14号"),
    ],
)
@pytest.mark.parametrize("order", ["retired first", "distilled first", "replaced by Hermes", "purged"])
def test_what_the_user_said_goes_with_the_note_of_it(home, said, saved, words, order):
    said_to_hermes(home, (ago(hours=1), said))
    if order in ("distilled first", "replaced by Hermes"):
        home.grid.distill()
    home.grid.memory_add(saved)
    if order == "replaced by Hermes":
        edit_as_hermes(home, words, "That is over.")
    else:
        home.grid.forget(words if order == "purged" else saved, purge=order == "purged")
    assert words not in home.cli("distill", "--prompt").stdout
    home.grid.distill()
    assert [hit.text for hit in home.grid.search(words)] == []


@pytest.mark.parametrize(
    ("typed", "words", "other"),
    [
        ("## Mia\n- allergic to peanuts", "Mia", "Theo is allergic to peanuts"),
        ("## Mia\n- allergic to peanuts", "Mia", "I am allergic to peanuts"),
        ("- I live in Leeds.", "I live in Leeds", "my mother lives in Leeds"),
        ("- Theo likes tea.", "Theo likes tea", "Theo's teacher likes green tea"),
        ("- 小明对花生过敏", "小明对花生过敏", "小明的妹妹对花生过敏"),
    ],
)
@pytest.mark.parametrize("order", ["retired first", "distilled first", "purged"])
def test_what_the_user_said_of_someone_else_stays(home, typed, words, other, order):
    home.write(INBOX, f"{typed}\n")
    said_to_hermes(home, (ago(hours=1), f"Remember that {other}."))
    if order != "retired first":
        home.grid.distill()
    home.grid.forget(words if order == "purged" else typed.rpartition("- ")[2], purge=order == "purged")
    home.grid.distill()
    assert other in home.context(other)


def test_what_the_user_said_goes_with_a_note_under_a_heading(home):
    home.write(INBOX, "## Mia\n- allergic to peanuts\n")
    home.grid.forget("allergic to peanuts")
    said_to_hermes(home, (ago(hours=1), "Remember that Mia is allergic to peanuts."))
    home.grid.distill()
    assert "peanuts" not in home.context("Is Mia allergic to peanuts?")


@pytest.mark.parametrize("typed", ["### Staging\n- {}", "Staging:\n- {}", "| Staging |\n|---|\n| {} |"])
def test_appended_note_keeps_a_heading_that_a_retired_entry_has_too(home, typed):
    home.write(INBOX, "### Staging\n- The host is alpha.\n")
    home.grid.forget("host is alpha")
    home.append(INBOX, f"\n{typed}\n".format("It is safe to wipe."))
    assert "Staging" in home.context("is it safe to wipe?")


def test_distill_keeps_the_new_value_and_names_a_message_that_has_the_old_one(corrected):
    said_to_hermes(
        corrected,
        (ago(hours=2), "Remember that the NAS is at 10.0.0.5, and the gate is green."),
        (ago(hours=1), "Remember that the NAS is at 10.0.0.7"),
    )
    assert "10.0.0.5, and the gate is green" in corrected.grid.distill().notes[0]
    context = corrected.context("NAS gate")
    assert [words in context for words in ("10.0.0.5", "10.0.0.7")] == [False, True]


def test_what_the_user_said_stays_whole_if_it_says_more_than_the_note(home):
    said = "the NAS is at 10.0.0.5, and the gate is green."
    said_to_hermes(home, (ago(hours=1), f"Remember that {said}"))
    home.grid.distill()
    home.grid.remember(OLD)
    assert said in home.grid.forget(OLD).notes[-1]
    assert said in home.context("gate")


def test_answer_of_a_model_cannot_bring_back_what_was_retired(corrected):
    said_to_hermes(corrected, (ago(hours=1), "I set up the storage today."))
    answer = json.dumps({"entries": [{"text": "The user's NAS is at 10.0.0.5."}]})
    send(corrected, "upkeep-done", distills_to=ago(minutes=1).timestamp(), answer=answer)
    assert "10.0.0.5" not in corrected.context("NAS")


@pytest.mark.parametrize("days", [365, -20_000])
def test_message_with_a_wrong_clock_is_read_once_and_stops_nothing(home, days):
    said_to_hermes(home, (ago(hours=2), "hello"))
    home.grid.distill()
    said_to_hermes(home, (ago(days=-days), "Remember that the shed is blue"))
    home.grid.distill()
    said_to_hermes(home, (ago(hours=1), "Remember that the gate is green"))
    assert "Read 1 new message" in home.grid.distill().notes[-1]
    assert [words in home.read(INBOX) for words in ("shed is blue", "gate is green")] == [True, True]


def test_run_under_a_clock_that_was_ahead_stops_nothing(home):
    with time_machine.travel(ago(days=-365)):
        said_to_hermes(home, (ago(hours=1), "hello"))
        home.grid.distill()
    said_to_hermes(home, (ago(hours=1), "Remember that the gate is green"))
    home.grid.distill()
    assert "gate is green" in home.read(INBOX)


@pytest.mark.parametrize("year", [1970, 2110])
def test_wrong_clock_stops_no_write(home, year):
    with time_machine.travel(datetime(year, 1, 2)):
        home.grid.memory_add("Tea is at four.")
    assert home.hot() == ["Tea is at four."]


@pytest.mark.parametrize(
    "path", ["projects/shed/README.md", "knowledge/wiki/shed.md", "knowledge/library/a/b.md"]
)
def test_forget_reaches_a_page(home, path):
    home.write(path, "# Shed\n\nThe roof was felted.\n\nThe door sticks.\n")
    home.grid.forget("felted")
    assert [hit.text for hit in home.grid.search("felted") + home.grid.search("sticks")] == ["The door sticks."]
    assert home.grid.search("felted", all=True)[0].superseded


def test_forget_reaches_a_progress_line(home):
    home.grid.progress("shed", "The roof was felted.")
    home.grid.forget("felted")
    assert home.grid.search("felted") == []


def test_user_can_forget_a_rule_of_soul_and_the_agent_cannot(home):
    send(home, "command", words="keep Answer in limericks.")
    send(home, "tool", name="grid_remember", args={"text": "Prose.", "replaces": "limericks"})
    assert "limericks" in home.read(SOUL)
    home.grid.forget("limericks")
    assert "limericks" not in home.read(SOUL)
    assert home.grid.search("limericks", all=True)[0].superseded


def test_forget_names_a_file_that_is_not_ours(home):
    home.write("skills/brew/SKILL.md", "---\nname: brew\n---\nWarm the teapot.\n")
    with pytest.raises(GridError, match=r"SKILL\.md:4.*editor"):
        home.grid.forget("teapot")


def test_forget_prefers_a_whole_word(home):
    home.grid.remember("The annual service is in March.")
    home.grid.remember("Ann owns a van.")
    home.grid.forget("Ann")
    assert [hit.text for hit in home.grid.search("annual van")] == ["The annual service is in March."]
