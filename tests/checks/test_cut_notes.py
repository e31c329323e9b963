"""A tree in which a release cut notes opens whole, and its remnants are named and restored."""

import shutil

import pytest

from hermes_grid.checks.run import scheduled_check
from tests.homes import DATA, INBOX

BAN = "Do not restart the router, delete the backups, or change DNS."
ORIGINALS = [
    BAN,
    "张伟的妻子在上海工作，对青霉素过敏。",
    "Acme: rate 900, PO 45, net 30.",
    "The shed has a tin roof, a red door and one window.",
    "Mia has piano on Tuesday, walks home alone.",
    "Kiln controller broken: shows error E7 at start. The relay needs replacing. No firing is possible.",
]


@pytest.fixture
def cut(bare):
    shutil.copytree(DATA / "cut-notes", bare.root, dirs_exist_ok=True)
    (bare / "dot-grid").rename(bare / ".grid")
    return bare


def live(home, words):
    return home.grid.search(words)[0].text


def test_check_names_each_remnant_and_no_other_note(cut):
    messages = [finding.message for finding in cut.grid.check().findings if "cut" in finding.rule]
    assert sorted(message.split('"')[3] for message in messages) == sorted(ORIGINALS)


def test_weekly_check_restores_them_as_amended_notes(cut):
    cut.grid.run_without_index(scheduled_check, fix=True)
    restored = [live(cut, text).replace("~~", "").partition("\nLater (2026-11-20): ") for text in ORIGINALS]
    assert [first for first, label, _ in restored if label] == ORIGINALS
    assert restored[1][2] == "张伟的妻子调到了北京。"
    assert cut.text().count("张伟的妻子调到了北京。") == 1
    assert "cut-note" not in cut.rules()


def test_restored_ban_keeps_its_not(cut):
    cut.grid.check(fix=True)
    assert f"] {BAN}\n  Later" in cut.grid.opening().text


def test_fix_can_be_undone(cut):
    before = cut.files()
    cut.grid.check(fix=True)
    cut.grid.undo()
    assert cut.files() == before


def test_owner_hears_of_a_cut_rule_until_it_is_restored_and_then_once(cut):
    openings = [cut.grid.opening().text for _ in range(2)]
    assert [f'was cut from "{BAN}"' in text for text in openings] == [True, True]
    cut.grid.run_without_index(scheduled_check, fix=True)
    assert ["Tell the user" in cut.grid.opening().text for _ in range(2)] == [True, False]


def test_remnant_that_was_amended_since_keeps_that_correction(cut):
    cut.grid.remember("It is 950.", replaces="rate 900")
    cut.grid.check(fix=True)
    text = live(cut, "Acme rate 900")
    assert (text.startswith("Acme: rate 900, ~~PO 45~~"), text.endswith("It is 950.")) == (True, True)


@pytest.mark.parametrize(
    ("retired", "note"),
    [("Mia: not vegetarian.", "Mia: vegetarian."), ("Do not use pnpm here.", "use pnpm here.")],
)
def test_weekly_check_never_reverses_a_correction_that_only_looks_like_a_cut(home, retired, note):
    home.write(INBOX, f"## History\n### 2026-01-01\n- {note}\n\n## Superseded\n### 2026-01-01\n- {retired}\n")
    before = home.files()
    home.grid.run_without_index(scheduled_check, fix=True)
    assert home.files() == before


def test_without_the_history_the_owner_hears_once_and_no_text_is_made_up(cut):
    shutil.rmtree(cut / ".grid")
    assert ["Only a piece" in cut.grid.opening().text for _ in range(2)] == [True, False]
    before = cut.read(INBOX)
    cut.grid.run_without_index(scheduled_check, fix=True)
    assert cut.read(INBOX) == before
    cut.grid.check(fix=True)
    first, _, doubt = live(cut, "青霉素").partition("\n")
    assert (first, "张伟的妻子在上海工作" in doubt) == ("张伟：对青霉素过敏。", True)
