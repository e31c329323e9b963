import datetime

import pytest

from hermes_grid import GridError
from tests.homes import INBOX, MEMORY, NAS, facts

TODAY = datetime.date.today()


def pending(home):
    return [checkpoint.next for checkpoint in home.grid.resume().checkpoints]


def test_written_forms(home):
    home.grid.checkpoint("nas", "fixed shares", "verify backup")
    home.grid.checkpoint("", "a | b", "c", paths=["x", "y"], line=True)
    home.write("grid.yaml", "language: zh\n")
    home.grid.checkpoint("杂事", "收拾\n§\n书房", "扔旧书")
    assert home.hot() == [
        f"[{TODAY}] Checkpoint\n· Domain: Home NAS\n· Done: fixed shares\n· Next: verify backup",
        f"last: {TODAY} | done: a \\| b | pending: c | paths: x,y",
        f"[{TODAY}] 会话断点\n· 域：杂事\n· 做了啥：收拾 § 书房\n· 接续：扔旧书",
    ]
    assert [c.done for c in home.grid.resume().checkpoints] == ["收拾 § 书房", "a | b", "fixed shares"]


def test_replaced_finished_and_closed_go_to_history(home):
    home.grid.checkpoint("nas", "one", "two")
    home.grid.checkpoint("Home NAS", "two", "three")
    assert pending(home) == ["three"]
    home.grid.close_checkpoint("nas")
    home.grid.checkpoint("errands", "all bought")
    assert home.grid.resume().text == "" and home.read(MEMORY) == ""
    assert home.read(NAS).split("## History")[1].count("Checkpoint") == 2 and "all bought" in home.read(INBOX)
    with pytest.raises(GridError, match="no open bookmark"):
        home.grid.close_checkpoint("nas")


def test_one_line_form_is_overwritten(home):
    home.grid.checkpoint("nas", "one", "two", line=True)
    home.grid.checkpoint("other", "three", "four", line=True)
    assert pending(home) == ["four"] and "done: one" in home.read(NAS)


def test_only_the_newest_three_are_hot_and_resume_reads_all(home):
    for name in ("nas", "b", "c", "d", "e"):
        home.grid.checkpoint(name, "done", f"next {name}")
    assert len(home.hot()) == 3 and "## Open" in home.read(NAS) and "next b" in home.read(INBOX)
    assert pending(home)[:3] == ["next e", "next d", "next c"] and len(pending(home)) == 5
    assert "next nas" in home.context("NAS")
    home.grid.close_checkpoint("b")
    assert "next b" not in pending(home)


def test_stale_one_is_listed_last_with_its_age(home):
    home.grid.checkpoint("nas", "new", "fresh")
    home.append(
        MEMORY, f"\n§\n[{TODAY - datetime.timedelta(20)}] Any title\n· Domain: old\n· Done: x\n· Next: dusty"
    )
    assert pending(home) == ["fresh", "dusty"] and "20 days old" in home.grid.resume().text


def test_resume_stays_within_a_thousand_characters(home):
    for number in range(15):
        home.grid.checkpoint(f"task {number}", "d" * 300, "n" * 300)
    assert (
        len(home.grid.resume().text) <= 1000
        and "task 14" in home.grid.resume().text
        and len(pending(home)) == 15
    )


def test_full_memory_makes_room_for_a_checkpoint(home):
    home.fill(facts(26))
    home.grid.checkpoint("nas", "fixed", "verify")
    assert "verify" in home.hot()[-1] and len(home.read(MEMORY)) <= 2200
    assert all(home.text().count(fact) == 1 for fact in facts(26))


def test_checkpoint_that_hermes_would_hide_waits_in_its_domain(home):
    home.grid.checkpoint("nas", "made a key", "cp it to ~/.ssh")
    assert home.read(MEMORY) == "" and pending(home) == ["cp it to ~/.ssh"]


def test_checkpoint_inside_a_file_with_no_separators_is_replaced_alone(by_hand):
    by_hand.grid.checkpoint("nas-ops", "验证了", "收尾")
    assert pending(by_hand) == ["收尾", "接入行情数据", "把旧笔记搬进来"]
    assert "验证夜间备份" in by_hand.read("knowledge/domains/nas-ops.md")


def test_progress_only_adds_lines(by_hand):
    path = "projects/sky-engine/README.md"
    before = by_hand.read(path)
    by_hand.grid.progress("sky-engine", "甲")
    by_hand.grid.progress("星历引擎", "乙")
    assert by_hand.read(path).replace(f"### {TODAY}\n- 甲\n- 乙\n", "") == before
    by_hand.grid.progress("New Shed", "Poured the base")
    assert by_hand.read("projects/new-shed/README.md").startswith("# New Shed\n")
    with pytest.raises(GridError):
        by_hand.grid.progress("../sky-engine", "x")
