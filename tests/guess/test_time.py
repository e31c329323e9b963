"""The day that a note shows, and days in a search."""

import json
from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from hermes_grid.guess.days import days_named
from hermes_grid.hosts.hook import answer
from tests.homes import INBOX, MEMORY, NAS, facts, said_to_hermes

DENTIST = "The dentist visit is tomorrow at 15:00."
THEN = datetime(2027, 1, 4, 12)
WEDNESDAY = date(2027, 3, 10)


def crowd_out(home):
    home.fill([*home.hot(), *facts(26)])
    home.grid.demote()


def by_command(home):
    home.grid.memory_add(DENTIST)


def by_hermes(home):
    event = {"event": "memory", "platform": "cli", "args": {"action": "add", "content": DENTIST}}
    answer("hermes", str(home.root), json.dumps(event).encode())
    home.fill([DENTIST])


def by_hand(home):
    home.fill([DENTIST])
    home.grid.route("hello")


@pytest.mark.parametrize("write", [by_command, by_hermes, by_hand])
def test_demoted_note_shows_the_day_it_was_written(home, write):
    with time_machine.travel(THEN):
        write(home)
    with time_machine.travel(THEN + timedelta(60)):
        crowd_out(home)
        assert f"[2027-01-04] {DENTIST}" in home.context("When is the dentist visit?")


@pytest.mark.parametrize("detour", ["pin", "undo", "domain"])
def test_first_date_survives(home, detour):
    with time_machine.travel(THEN):
        home.grid.memory_add(DENTIST)
    with time_machine.travel(THEN + timedelta(60)):
        if detour == "pin":
            home.grid.memory_pin("dentist")
            home.grid.memory_unpin("dentist")
            home.fill([DENTIST, *facts(20)])
            home.grid.route("hello")
        crowd_out(home)
        if detour == "undo":
            home.grid.route("hello")
            home.grid.undo()
            home.grid.demote()
        elif detour == "domain":
            home.grid.add_domain("teeth", ["dentist"], from_inbox=True)
    assert home.grid.search("dentist")[0].date == "2027-01-04"


def test_note_that_was_there_before_us_is_given_no_date(bare):
    bare.fill([DENTIST])
    bare.grid.init("en")
    bare.grid.route("hello")
    crowd_out(bare)
    assert f"\n- {DENTIST}" in bare.context("When is the dentist visit?")


def test_notes_show_their_dates_and_the_newest_comes_first(bare):
    bare.write(INBOX, "## Demoted\n### 2025-06-01\n- The accountant is Marlowe.\n")
    bare.domain("money", ["tax"], "### 2026-02-01\n- Quill took over as the accountant.\n")
    assert bare.context("Who is my accountant?").splitlines()[3:5] == [
        "- [2026-02-01 · money] Quill took over as the accountant.",
        "- [2025-06-01] The accountant is Marlowe.",
    ]


def test_older_dates_are_filed_in_order(home):
    for days, text in ((20, "Second note."), (30, "Third note."), (10, "First note.")):
        with time_machine.travel(THEN + timedelta(days)):
            home.grid.remember(text, domain="nas")
    assert [line for line in home.read(NAS).splitlines() if "note." in line] == [
        "- Third note.",
        "- Second note.",
        "- First note.",
    ]


def test_distilled_note_shows_the_day_it_was_said(home):
    said_to_hermes(home, (datetime(2025, 6, 1, 12), "Remember that the gate is green."))
    home.grid.distill()
    assert home.grid.search("gate")[0].date == "2025-06-01"


@pytest.mark.parametrize(
    ("config", "variable", "day"),
    [
        ("Pacific/Kiritimati", "", "2027-01-05"),
        ("Pacific/Pago_Pago", "", "2027-01-03"),
        ("Pacific/Pago_Pago", "Pacific/Kiritimati", "2027-01-05"),
    ],
)
def test_days_follow_hermes_time_zone(home, monkeypatch, config, variable, day):
    home.write("config.yaml", f"timezone: {config}\n")
    monkeypatch.setenv("HERMES_TIMEZONE", variable)
    with time_machine.travel(datetime(2027, 1, 4, 10, 30, tzinfo=UTC).timestamp()):
        home.grid.checkpoint("nas", "Sanded", "Paint")
    assert home.read(MEMORY).startswith(f"[{day}]")


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../x", "[a]", "''"])
def test_unknown_time_zone_is_the_machines_as_in_hermes(home, zone):
    home.write("config.yaml", f"timezone: {zone}\n")
    home.grid.remember("The fan hums.")
    assert home.grid.search("hums")[0].date == str(date.today())


@pytest.mark.parametrize(
    ("names", "first", "last"),
    [
        ("today, this morning, 今天", "03-10", "03-10"),
        ("yesterday, last night, 昨天, 昨晚", "03-09", "03-09"),
        ("the day before yesterday, two days ago, 前天, 两天前, on monday, 周一, 这周一", "03-08", "03-08"),
        ("3 days ago, 大前天, 上周日", "03-07", "03-07"),
        (
            "last friday, friday, 上周五, 上个星期五, march 5th, 5 march, 三月五号, 3月5日, 2027-03-05",
            "03-05",
            "03-05",
        ),
        ("last wednesday, 上礼拜三", "03-03", "03-03"),
        ("last week, a week ago, 上周, 上个星期, 一周前", "03-01", "03-07"),
        ("this week, 这周, 本周", "03-08", "03-14"),
        ("last weekend, at the weekend, 上周末", "03-06", "03-07"),
        ("last month, in february, 上个月, 二月份, 一个月前, 2027-02", "02-01", "02-28"),
        ("the past 3 days, last three days, 最近三天", "03-07", "03-10"),
        ("the last few days, the past week, 前几天", "03-03", "03-10"),
        ("this year, 今年", "01-01", "12-31"),
    ],
)
def test_days_as_people_name_them(names, first, last):
    spans = {name: days_named(f"about {name}", WEDNESDAY)[:2] for name in names.split(", ")}
    assert spans == dict.fromkeys(spans, (f"2027-{first}", f"2027-{last}"))


@pytest.mark.parametrize(
    ("name", "span"),
    [
        ("march last year", ("2026-03-01", "2026-03-31")),
        ("去年三月", ("2026-03-01", "2026-03-31")),
        ("friday last week", ("2027-03-05", "2027-03-05")),
    ],
)
def test_day_within_a_named_period(name, span):
    assert days_named(name, WEDNESDAY)[:2] == span


@pytest.mark.parametrize(
    "text",
    [
        "may i ask",
        "next friday",
        "下周五",
        "每周五",
        "31 february",
        "999 years of marching",
        "目前天气",
        "之前年会",
    ],
)
def test_words_that_name_no_past_day(text):
    assert days_named(text, WEDNESDAY) is None


@pytest.mark.parametrize("query", ["what did we do yesterday", "昨天做了什么", "wipers yesterday"])
def test_search_finds_the_entries_of_a_named_day_first(home, query):
    yesterday = date.today() - timedelta(1)
    home.append(
        NAS,
        f"## History\n### 2024-01-09\n- Did the wipers yesterday, 昨天做的.\n"
        f"### {yesterday}\n- Fitted new wipers.\n",
    )
    assert home.grid.search(query)[0].text == "Fitted new wipers."


def test_search_by_day_finds_hot_entries_too(home):
    with time_machine.travel(THEN):
        home.grid.memory_add("Fitted new wipers.")
    with time_machine.travel(THEN + timedelta(1)):
        assert [(hit.text, hit.date) for hit in home.grid.search("yesterday")] == [
            ("Fitted new wipers.", "2027-01-04")
        ]
