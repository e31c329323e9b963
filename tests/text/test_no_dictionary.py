"""On a machine where the Chinese segmenter cannot be loaded."""

import os

import pytest


@pytest.fixture
def without(home, tmp_path):
    """Runs a command there."""
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/rjieba.py").write_text("raise ImportError('no such symbol')")
    return lambda *words: home.cli(*words, env=os.environ | {"PYTHONPATH": str(tmp_path / "broken")})


@pytest.fixture
def chinese(without):
    without("remember", "小明星期五要去看牙医")
    return without


def test_english_works_and_hears_nothing_of_it(bare, without):
    for path in bare.root.glob("knowledge/domains/*.md"):
        path.unlink()
    without("remember", "The boiler was serviced by Hartley.")
    done = without("route", "--load", "Who serviced the boiler?")
    assert ("Hartley" in done.stdout, done.stderr) == (True, "")


def test_chinese_is_still_recalled(chinese):
    assert "看牙医" in chinese("route", "--load", "牙医是哪天？").stdout


def test_route_says_why_it_is_worse(chinese):
    assert "dictionary (rjieba) cannot be loaded" in chinese("route", "牙医").stderr


@pytest.mark.parametrize("command", ["status", "opening"])
def test_owner_is_told(chinese, command):
    assert "dictionary (rjieba) cannot be loaded" in chinese(command).stdout


def test_purge_takes_no_part_of_a_word(chinese):
    assert chinese("forget", "--purge", "明星").returncode == 1


def test_it_ends_by_itself_once_the_dictionary_loads(home, chinese):
    chinese("route", "牙医")
    assert home.grid.route("牙医").warnings == []
