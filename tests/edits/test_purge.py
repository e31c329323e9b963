"""A purge takes whole words, shows what it takes, and leaves no trace."""

import os
import subprocess
import sys

import pytest

from hermes_grid import GridError
from tests.homes import INBOX, MEMORY, NAS, edit_as_hermes, facts, send

SECRET = "The safe code is 48151623"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The annual boiler service is due in March.", "Ann"),
        ("The router is at 10.0.0.55.", "10.0.0.5"),
        ("The dose is 2.5 ml.", "5 ml"),
        ("女儿在研究生院读书。", "生院"),
        ("Анна живёт в Твери.", "Ан"),
        ("Don't give Theo peanuts.", "Don"),
        ("We'll sail in May.", "well"),
        ("The van needs a new tyre.", "anew"),
        ("Ann-Marie has the key.", "Ann"),
    ],
)
def test_part_of_a_word_erases_nothing(home, text, words):
    home.grid.remember(text)
    with pytest.raises(GridError, match="as whole words"):
        home.grid.forget(words, purge=True)
    assert text in home.read(INBOX)


@pytest.mark.parametrize(
    ("text", "words", "other"),
    [
        ("Ann's flat is in Leeds.", "ann", "The annual service is in March."),
        ("房东姓王。", "房东", "厨房东西太多。"),
    ],
)
def test_whole_word_is_erased_and_its_look_alike_stays(home, text, words, other):
    home.grid.remember(text)
    home.grid.remember(other)
    notes = home.grid.forget(words, purge=True).notes
    assert text in notes[1]
    assert (text in home.everything(), other in home.read(INBOX)) == (False, True)


def test_near_miss_is_shown_so_that_more_can_be_given(home):
    home.grid.remember("李明天天跑步五公里")
    with pytest.raises(GridError, match="李明天天跑步五公里"):
        home.grid.forget("李明", purge=True)


@pytest.mark.parametrize("is_retired", [False, True])
def test_name_in_a_heading_goes_with_its_last_entry(home, is_retired):
    home.write(INBOX, "## Zelda Quinn\n### Money\n- Owes me 500 pounds.\n\n## Garden\n\n## Van\n- It is red.\n")
    if is_retired:
        home.grid.forget("500 pounds")
    home.grid.forget("Zelda Quinn", purge=True)
    assert "Zelda" not in home.everything()
    assert "## Garden\n\n## Van\n- It is red.\n" in home.read(INBOX)


def test_number_of_an_erased_record_is_not_given_to_another_change(home):
    home.grid.remember(SECRET)
    erased = home.grid.forget("48151623").id
    home.grid.forget("48151623", purge=True)
    assert home.grid.remember("The gate is green.").id > erased


def demote(home):
    home.fill(home.hot() + facts(30))
    home.grid.demote()


def restore_with_cues(home):
    demote(home)
    home.grid.remember(SECRET, cues=["48151623 vault"])
    home.grid.memory_restore("safe code")


PASTS = {
    "pinned": lambda home: home.grid.memory_pin("safe code"),
    "demoted": demote,
    "restored": restore_with_cues,
    "forgotten": lambda home: home.grid.forget("safe code"),
    "reworded": lambda home: home.grid.memory_replace("safe code", "The vault opens with 48151623"),
    "reworded by Hermes": lambda home: edit_as_hermes(home, "safe code", "The vault opens with 48151623"),
    "undone": lambda home: home.grid.undo(),
    "deleted by hand": lambda home: home.write(MEMORY, "Tea."),
    "copied": lambda home: home.grid.remember(SECRET, domain="nas", kind="rule"),
    "sent": lambda home: (demote(home), send(home, "turn", message="the safe code?", session="s")),
}


@pytest.mark.parametrize("past", PASTS.values(), ids=PASTS)
def test_words_are_in_no_file_whatever_happened_before(home, past):
    home.grid.memory_add(SECRET)
    past(home)
    home.grid.forget("48151623", purge=True)
    assert "48151623" not in home.everything()


@pytest.mark.parametrize(
    "path", ["SOUL.md", "memories/MEMORY.md.bak.1780000000", "knowledge/domains/nas - Copy.md"]
)
def test_copy_that_is_not_ours_to_erase_is_named(home, path):
    home.grid.remember(SECRET, domain="nas")
    home.append(path, f"\n{SECRET}\n")
    assert f"{path}:" in home.grid.forget("48151623", purge=True).notes[-1]


def test_chat_shows_what_would_go_and_waits(home):
    home.grid.remember("Ann owns a van.", domain="nas")
    shown = send(home, "command", words="forget —purge Ann")["text"]
    assert "Ann owns a van." in shown
    assert "Ann" in home.read(NAS)
    send(home, "command", words=shown.splitlines()[-1].removeprefix("/grid "))
    assert "Ann" not in home.read(NAS)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("typed", "is_kept"), [(b"\n", True), (b"y\n", False)])
def test_terminal_shows_what_would_go_and_asks(home, typed, is_kept):
    home.grid.remember("Ann owns a van.", domain="nas")
    ours, theirs = os.openpty()
    os.write(ours, typed)
    command = [sys.executable, "-m", "hermes_grid", "--home", home.root, "forget", "--purge", "Ann"]
    subprocess.run(command, stdin=theirs, stdout=theirs, timeout=60)
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    assert "Ann owns a van." in shown
    assert ("Ann" in home.read(NAS)) == is_kept
