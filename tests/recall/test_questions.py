"""The weekly note to the owner, and what `/grid` tells of the week."""

import re
import time

from tests.homes import INBOX, chat, send

LIMIT = "\n## History\n### 2020-01-02\n- Read an article on diabetes.\n"


def opening(home, **who):
    return send(home, "turn", message="hello", is_first=True, **who)["context"]


def test_nothing_is_said_when_there_is_nothing_to_decide(home):
    assert "to decide" not in opening(home) + send(home, "command", words="")["text"]


def test_a_guessed_limit_is_asked_about_once_and_answered_in_the_chat(home):
    home.append(INBOX, LIMIT)
    no = re.search("No: `/grid (.*)`", opening(home))[1]
    assert "to decide" not in opening(home)
    assert "For you to decide" in send(home, "command", words="")["text"]
    send(home, "command", words=no)
    assert "diabetes" not in opening(home) + send(home, "command", words="")["text"]


def test_a_new_question_waits_for_the_next_week(home, time_machine):
    home.append(INBOX, LIMIT)
    opening(home)
    home.append(INBOX, "- A film about asthma.\n")
    assert "to decide" not in opening(home)
    time_machine.move_to(time.time() + 8 * 86400)
    assert re.findall(r'conversation\? "(.*)"', opening(home)) == ["A film about asthma."]


def test_a_group_is_asked_nothing_and_told_nothing_of_the_week(home):
    home.append("grid.yaml", "owners: [telegram:1]\n")
    home.append(INBOX, LIMIT)
    home.grid.remember("Bins go on Monday.")
    told = opening(home, **chat("1", "-9")) + send(home, "command", words="", **chat("1", "-9"))["text"]
    assert not re.search("to decide|this week", told)


def test_a_guest_is_a_question_until_they_are_made_an_owner(home):
    home.append("grid.yaml", "owners: [telegram:1]\n")
    opening(home, **chat("2"))
    yes = re.search("everything: `/grid (.*)`", send(home, "command", words="")["text"])[1]
    send(home, "command", words=yes)
    assert "to decide" not in send(home, "command", words="")["text"]


def test_grid_shows_what_was_learned_this_week(home):
    home.append(INBOX, "\n## History\n### 2020-01-02\n- Tea is at four.\n")
    home.grid.remember("Bins go on Monday.")
    assert "Learned this week: 1 note\n- Bins go on Monday.\n" in send(home, "command", words="")["text"]
