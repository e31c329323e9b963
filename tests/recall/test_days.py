"""Notes that name a day come with a question about it, and with the opening when it is near."""

from datetime import date, datetime

import pytest
import time_machine

from hermes_grid.guess.days import days_asked, days_in_note
from tests.homes import INBOX, chat, send

DENTIST, VET = "The dentist is on 12 January at ten.", "用户 2027 年 4 月 20 日带猫打针。"


@pytest.fixture(autouse=True)
def wednesday():
    with time_machine.travel(datetime(2026, 12, 30, 12)) as clock:
        yield clock


def written(home, *notes):
    home.write(INBOX, "## History\n### 2026-12-01\n" + "".join(f"- {note}\n" for note in notes))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Dentist on 12 January, vet on March 3rd.", {"2027-01-12", "2027-03-03"}),
        ("Serviced on 20 Nov.", {"2026-11-20"}),
        ("Expires 2031-08-19.", {"2031-08-19"}),
        ("2028 年 5 月 9 日到期，车险 7/20 续。", {"2028-05-09", "2027-07-20"}),
        ("十二月二十五号交房租，一月十日交水费。", {"2026-12-25", "2027-01-10"}),
        ("Gas check 08.01.2027.", {"2027-01-08"}),
        ("去年1月20日做了手术。", set()),
        ("Renews 5/9.", {"2027-05-09", "2027-09-05"}),
        ("Her birthday is 29 February.", {"0000-02-29"}),
        ("April has 3 cats; it runs out in May 2028, on port 80/443, or 31 February.", set()),
    ],
)
def test_days_that_a_note_names(text, days):
    assert days_in_note(text, "2026-12-01") == days


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("next month", "2027-01-01", "2027-01-31"),
        ("下个月", "2027-01-01", "2027-01-31"),
        ("in march", "2027-03-01", "2027-03-31"),
        ("3月", "2027-03-01", "2027-03-31"),
        ("next week", "2027-01-04", "2027-01-10"),
        ("下周五", "2027-01-08", "2027-01-08"),
        ("on friday", "2027-01-01", "2027-01-01"),
        ("next wednesday", "2027-01-06", "2027-01-06"),
        ("this weekend", "2027-01-02", "2027-01-03"),
        ("tomorrow", "2026-12-31", "2026-12-31"),
        ("后天", "2027-01-01", "2027-01-01"),
        ("the next 3 days", "2026-12-30", "2027-01-02"),
        ("未来两周", "2026-12-30", "2027-01-13"),
    ],
)
def test_days_that_a_message_asks_for(text, first, last):
    assert days_asked(text, date(2026, 12, 30))[0][:2] == (first, last)


@pytest.mark.parametrize(
    ("message", "wanted"),
    [
        ("What do I have next month?", [DENTIST]),
        ("下个月有什么安排", [DENTIST]),
        ("Anything in April?", [VET]),
        ("4月有什么事", [VET]),
        ("What is on in the next 3 weeks?", [DENTIST]),
        ("What do I have next week?", []),
        ("Did April call?", []),
    ],
)
def test_question_about_days_brings_the_notes_that_name_one(bare, message, wanted):
    written(bare, DENTIST, VET)
    assert [note for note in (DENTIST, VET) if note in bare.context(message)] == wanted


def test_month_with_many_appointments_brings_them_all(bare):
    written(bare, *(f"Visit v{day}x is on {day} January." for day in range(1, 21)))
    assert bare.context("What do I have next month?").count("- [") == 20


@pytest.mark.parametrize("name", ["April", "May"])
def test_name_that_is_a_month_brings_its_note(bare, name):
    written(bare, f"{name} keeps the spare key.", VET)
    assert "spare key" in bare.context(f"Did {name} call?")


def test_search_and_explain_name_the_day(bare):
    written(bare, DENTIST, VET)
    assert [(hit.text, hit.words) for hit in bare.grid.search("next month")] == [(DENTIST, ["2027-01-12"])]
    assert bare.grid.route("What do I have next month?").reasons[0].endswith("next month → 2027-01-12")


@pytest.mark.parametrize(("day", "opens"), [(8, False), (9, True), (12, True), (13, False)])
def test_appointment_comes_with_the_opening_when_it_is_near(bare, wednesday, day, opens):
    written(bare, DENTIST)
    wednesday.move_to(datetime(2027, 1, day, 12))
    assert (DENTIST in bare.grid.opening().text) == opens


@pytest.mark.parametrize(
    "ask", [lambda home: home.grid.opening().text, lambda home: home.context("And tomorrow?")]
)
def test_appointment_comes_with_a_later_note_that_may_have_moved_it(bare, ask):
    written(bare, "The Lisbon flight is on 31 December.")
    bare.append(INBOX, "### 2026-12-20\n- The Lisbon flight moved to 9 March.\n")
    assert "9 March" in ask(bare)


def test_later_note_of_another_chat_does_not_come_with_an_appointment(bare):
    written(bare, "The Lisbon flight is on 31 December.")
    later = "## History\n### 2026-12-20\n- The Lisbon flight moved to 9 March.\n"
    bare.domain("chat", ["club"], later, 'places: ["telegram:8"]\n')
    assert "9 March" not in bare.grid.opening().text


def test_day_that_was_corrected_brings_nothing(bare):
    written(bare, "The Lisbon flight is on 31 December, from gate nine.")
    bare.grid.remember("It moved to 9 March.", replaces="31 December")
    assert "gate nine" not in bare.grid.opening().text


def test_birthday_comes_every_year_and_across_new_year(bare):
    bare.write(INBOX, "## History\n### 2020-06-01\n- Mum's birthday is 1 January.\n")
    assert "birthday" in bare.grid.opening().text


def test_long_conversation_gets_an_appointment_once(bare, wednesday):
    written(bare, DENTIST)
    seen = send(bare, "turn", message="hello", is_first=True)["context"]
    wednesday.move_to(datetime(2027, 1, 10, 12))
    seen += send(bare, "turn", message="When is the dentist?", seen=seen)["context"]
    seen += send(bare, "turn", message="When is the dentist?", seen=seen)["context"]
    assert seen.count(DENTIST) == 1


@pytest.mark.parametrize(
    ("marks", "who", "opens"),
    [("", chat("7", "9"), True), (" <!-- grid: private -->", chat("7", "9"), False), ("", chat("8"), False)],
)
def test_appointment_goes_only_to_those_who_may_see_it(bare, marks, who, opens):
    bare.write("grid.yaml", "owners: [7]\n")
    written(bare, f"The clinic is on 31 December.{marks}")
    assert ("clinic" in send(bare, "turn", message="What is on tomorrow?", **who)["context"]) == opens
