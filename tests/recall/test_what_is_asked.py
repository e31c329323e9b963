"""Only the user's own words ask for notes, and a word that may be a date is still a word."""

import datetime

import pytest

from tests.homes import INBOX, send

NOTICE = "<task-notification>\n<summary>The NAS build has ended</summary>\n</task-notification>\n"


@pytest.mark.parametrize("kind", ["image", "file", "PDF"])
@pytest.mark.parametrize(("typed", "loads"), [("", False), ("Is this my NAS?", True)])
def test_name_of_an_attachment_loads_nothing(home, kind, typed, loads):
    context = send(home, "turn", message=f"[User attached {kind}: NAS.png]\n{typed}")["context"]
    assert ("Snapshot" in context) == loads


@pytest.mark.parametrize(
    ("prompt", "loads"), [(NOTICE, False), (NOTICE * 2 + "And my NAS?", True), ("<p>My NAS</p>", True)]
)
def test_coding_agents_own_notice_loads_nothing(home, prompt, loads):
    assert ("Snapshot" in str(home.hook("claude", prompt=prompt))) == loads


def crates(day, words):
    return f"### {day}\n" + "".join(f"- {words} crate{number}.\n" for number in range(12))


def test_name_that_begins_like_a_month_leaves_the_day_that_is_named(home):
    yesterday = datetime.date.fromisoformat(home.today) - datetime.timedelta(1)
    home.write(
        INBOX, f"## History\n{crates('2020-01-05', 'Mary lent')}### {yesterday}\n- Mary moved the launch.\n"
    )
    assert home.grid.search("Mary yesterday")[0].text == "Mary moved the launch."


def test_name_that_is_a_month_finds_its_note_before_those_of_that_month(home):
    year = int(home.today[:4])
    dated = crates(f"{year - 1}-04-01", "Packed") + crates(f"{year}-04-01", "Moved")
    home.write(INBOX, f"## History\n### 2020-09-01\n- Daughter April plays the cello.\n{dated}")
    assert [hit.date[5:] for hit in home.grid.search("April", 2)] == ["09-01", "04-01"]


def test_search_finds_nothing_in_the_starter_domain_by_stray_characters(bare):
    bare.grid.init("zh")
    assert bare.grid.search("网站加速") == []
