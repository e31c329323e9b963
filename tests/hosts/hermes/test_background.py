"""What the plugin does between turns, driven through the events that it sends."""

import json
from datetime import datetime, timedelta

import pytest
import time_machine

from hermes_grid.hosts.hermes.distill import distill_prompt
from tests.homes import INBOX, facts, said_to_hermes, send
from tests.tidy_model import notes_in, plan_for

NOW = datetime(2027, 3, 1, 12)


@pytest.fixture
def clock():
    with time_machine.travel(NOW) as traveller:
        yield traveller


@pytest.fixture
def tidying(home, clock):
    home.append("grid.yaml", "tidy: true\n")
    return home


def errand(home):
    return send(home, "upkeep").get("prompt", "")


def opening(home, **who):
    return send(home, "turn", message="hello", is_first=True, **who)["context"]


def fill_inbox(home, count, start=0):
    home.append(INBOX, "".join(f"- {fact}\n" for fact in facts(count, start)))


def test_nothing_is_asked_of_the_model_while_tidying_is_off(home):
    fill_inbox(home, 30)
    assert errand(home) == ""


def test_a_few_notes_wait_for_more(tidying):
    asked = []
    for number in range(8):
        fill_inbox(tidying, 1, number)
        asked.append(len(notes_in(errand(tidying))))
    assert asked == [0, 0, 0, 0, 0, 0, 8, 0]  # the rule of `nas` waits too


def test_a_few_notes_wait_no_longer_than_a_day(tidying, clock):
    assert errand(tidying) == ""
    clock.shift(timedelta(1))
    prompt = errand(tidying)
    assert "Snapshot" in prompt
    send(tidying, "upkeep-done", answer=plan_for(prompt))
    fill_inbox(tidying, 1)
    assert errand(tidying) == ""


def test_status_shows_the_calls_and_tokens_used(tidying, clock):
    for day in range(2):
        fill_inbox(tidying, 8, 8 * day)
        send(tidying, "upkeep-done", answer=plan_for(errand(tidying)), tokens=1500)
        clock.shift(timedelta(2))
    assert "in all 2 calls and 3,000 tokens" in tidying.grid.status().text


def test_private_notes_are_not_sent(tidying):
    tidying.domain("health", ["knee"], "- The inhaler brand is Ventolin.\n", "private: true\n")
    tidying.append(INBOX, "- My knee hurts.\n- The boiler is old.\n")
    fill_inbox(tidying, 8)
    prompt = errand(tidying)
    assert "boiler" in prompt
    assert [word for word in ("Ventolin", "knee") if word in prompt] == []


def test_calls_stop_at_the_daily_limit_and_go_on_the_next_day(tidying, clock):
    calls = 0
    for turn in range(26):
        fill_inbox(tidying, 20, 20 * turn)
        if prompt := errand(tidying):
            calls += 1
            send(tidying, "upkeep-done", answer=plan_for(prompt))
    assert calls == 24
    clock.shift(timedelta(hours=25))
    assert errand(tidying)


@pytest.mark.parametrize("result", [{"error": "429"}, {"answer": "Sorry."}, {"answer": '{"entries": []}'}])
def test_failure_shows_in_status_and_is_tried_again_later(tidying, clock, result):
    fill_inbox(tidying, 8)
    errand(tidying)
    send(tidying, "upkeep-done", **result)
    assert "failed" in tidying.grid.status().text
    assert errand(tidying) == ""
    clock.shift(timedelta(minutes=6))
    send(tidying, "upkeep-done", answer=plan_for(errand(tidying)))
    assert "failed" not in tidying.grid.status().text
    assert "2027-03-01" in tidying.grid.status().text


def test_two_processes_do_not_ask_at_once_and_a_dead_one_is_outlived(tidying, clock):
    fill_inbox(tidying, 8)
    assert errand(tidying)
    assert errand(tidying) == ""
    clock.shift(timedelta(minutes=16))
    assert errand(tidying)


def test_distilling_moves_its_watermark_only_after_the_facts_were_saved(tidying, clock):
    said_to_hermes(tidying, (NOW - timedelta(3), "I moved to a flat by the canal."))
    tidying.write(".grid/distill-wanted", "")
    first = send(tidying, "upkeep")
    send(tidying, "upkeep-done", distills_to=first["distills_to"], answer="Sorry.")
    clock.shift(timedelta(minutes=6))
    second = send(tidying, "upkeep")
    assert "by the canal" in second["prompt"]
    fact = {"text": "The user lives by the canal.", "cues": ["address"]}
    send(tidying, "upkeep-done", distills_to=second["distills_to"], answer=json.dumps({"entries": [fact]}))
    assert "[2027-02-26] The user lives by the canal." in tidying.context("my address")
    assert tidying.grid.run(distill_prompt) == ""


@pytest.mark.parametrize(("waiting", "is_mentioned"), [(18, False), (19, True)])
def test_opening_mentions_twenty_waiting_notes(home, waiting, is_mentioned):
    fill_inbox(home, waiting)  # the rule of `nas` waits too
    assert ("notes wait" in opening(home)) == is_mentioned


def test_waiting_notes_are_mentioned_once_a_week(home, clock):
    fill_inbox(home, 30)
    mentions = []
    for day in (0, 1, 6, 8, 9):
        clock.move_to(NOW + timedelta(day))
        mentions.append("notes wait" in opening(home))
    assert mentions == [True, False, False, True, False]


def test_weekly_check_runs_unscheduled_and_the_owner_hears_of_a_finding_once(home, clock):
    home.append("grid.yaml", "owners: [telegram:7]\n")
    home.append(INBOX, "- The licence expires on 2027-02-05.\n")
    errand(home)
    assert "weekly check" not in opening(home, platform="telegram", sender="8", key="agent:main:telegram:dm")
    assert "/grid check" in opening(home)
    clock.shift(timedelta(8))
    errand(home)
    assert "weekly check" not in opening(home)


def test_weekly_check_waits_a_week(home, clock):
    errand(home)
    home.append(INBOX, "- The licence expires on 2027-02-05.\n")
    mentions = []
    for day in (6, 8):
        clock.move_to(NOW + timedelta(day))
        errand(home)
        mentions.append("weekly check" in opening(home))
    assert mentions == [False, True]


def test_owner_hears_once_of_what_the_background_retired(tidying):
    tidying.append(INBOX, "- The boiler is red.\n- The boiler is blue.\n")
    fill_inbox(tidying, 8)
    old, new = (note["id"] for note in notes_in(errand(tidying)) if "boiler" in note["text"])
    plan = {"entries": [{"id": new, "replaces": {"id": old, "text": "is red"}}]}
    send(tidying, "upkeep-done", answer=json.dumps(plan))
    assert ["Tidying corrected" in opening(tidying) for _ in range(2)] == [True, False]


def test_background_does_not_repeat_a_tidying_that_was_undone(tidying, clock):
    tidying.append(INBOX, "- The boiler is old.\n")
    fill_inbox(tidying, 8)
    send(tidying, "upkeep-done", answer=plan_for(errand(tidying)))
    tidying.grid.undo()
    clock.shift(timedelta(2))
    assert errand(tidying) == ""
    assert "boiler" in tidying.grid.tidy_task().prompt
