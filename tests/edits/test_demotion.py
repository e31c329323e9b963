import datetime

import pytest

from hermes_grid import Grid, GridError
from tests.homes import INBOX, MEMORY, NAS, USER, facts

SHAPES = {
    "labelled": ("Backups: nightly (2026-03-02).\n§\nPrinter: rear tray.", 2),
    "dense": ("相册同步：手机→NAS→网盘。\n§\n记账:用CSV导入;不要合并", 2),
    "tags": ("## 索引（条目之间用 § 隔开）\n§\n[ENV · 长期] 测试机每晚关机", 2),
    "block": ("# Notes\n- Reports go out on Fridays.\n- Use metric units.\n§\nUpdate: a summary page.", 3),
    "plain": ("# Memory\n## Setup\n- The laptop is the main machine.\n## Habits\n- Prefer short answers.\n", 3),
    "bullets": ("**沟通习惯**\n§ 先给结论\n§ 少用术语\n§\n单位：公制", 4),
    "table": ("# Index\n| File | Topic |\n|---|---|\n| `bread.md` | Baking |\n| `bike.md` | Cycling |\n", 2),
}


def test_demotes_to_the_target_word_for_word_and_leaves_one_pointer(home):
    entries = ["The NAS has four bays.\n\n  ## indented\n```\n- odd", *facts(24)]
    home.fill(entries)
    home.grid.demote()
    assert 1150 < len(home.read(MEMORY)) <= 1320
    assert home.hot()[-1] == f"Older notes on Crate → {INBOX}\nOlder notes on Home NAS → {NAS}"
    assert all(home.text().count(fact) == 1 for fact in facts(24))
    home.grid.memory_restore("four bays")
    assert entries[0] in home.hot() and "four bays" not in home.read(NAS)


def test_nothing_moves_below_the_threshold_or_under_a_raised_limit(home):
    home.fill(facts(20))
    assert home.grid.demote().changed == []
    home.fill(facts(35))
    home.write("grid.yaml", "memory_limit: 1000\n")
    home.write("config.yaml", "base: &b {x: 1}\nother: *b\nother: 2\nmemory:\n  memory_char_limit: 15000\n")
    assert home.grid.demote().changed == [] and " 20%" in home.grid.status().text


def test_order_of_leaving(home):
    def checkpoint(label, days, next_step):
        return (
            f"[{datetime.date.today() - datetime.timedelta(days)}] C\n"
            f"· Domain: {label}\n· Done: x\n· Next: {next_step}"
        )

    order = [
        checkpoint("a", 30, "stale"),
        "The kettle is blue.",
        "The zither is tuned.",
        "Never skip breakfast.",
        checkpoint("b", 1, "live"),
    ]
    home.fill(["📌 Pinned.", "[pin] Also pinned.", *reversed(order)])
    home.grid.route("is the zither tuned?")
    for leaving in order:
        home.write("grid.yaml", "demote_at: 5%\ndemote_to: 5%\nmemory_limit: 100\n")
        notes = Grid(home.root, dry_run=True).demote().notes
        assert notes[1].strip().startswith(leaving[:12])
        home.fill([entry for entry in home.hot() if entry != leaving])
    assert "pinned notes never move" in home.grid.demote().notes[-1]


def test_open_checkpoint_stays_open_when_demoted(home):
    home.grid.checkpoint("nas", "fixed", "verify")
    home.write("grid.yaml", "memory_limit: 60\n")
    home.grid.demote()
    assert "verify" not in home.read(MEMORY) and home.grid.resume().checkpoints[0].next == "verify"


def test_pointer_stays_within_its_share(home):
    for number in range(20):
        home.domain(f"subject-{number}", [f"k{number:04}x"])
    home.fill(facts(40))
    home.grid.demote()
    assert 200 < len(home.hot()[-1]) <= 330 and "subject-0.md" not in home.hot()[-1]
    assert facts(1)[0] in home.context("where are the spare parts of machine m0000y?")


@pytest.mark.parametrize("form", ["- {}\n", "{}\n", "{}\n\n", "| {} |\n"])
def test_document_with_no_separators_gives_up_blocks_and_keeps_the_rest_as_written(home, form):
    home.write(MEMORY, "# Memory\n\n## Cellar\n" + "".join(map(form.format, facts(130))))
    home.grid.demote()
    assert len(home.read(MEMORY)) <= 1320 and home.read(MEMORY).startswith("# Memory\n\n## Cellar\n")
    assert all(home.text().count(fact) == 1 for fact in facts(130)) and "(Cellar)" in home.read(INBOX)


def test_loose_separators_and_an_appended_line_survive_in_hermes_form(home):
    home.write(MEMORY, "\n\n§\n\n".join(facts(30)) + "\nAppended by a script.\n")
    assert len(home.grid.memory_list()) == 30
    home.grid.demote()
    assert all(entry == entry.strip() for entry in home.hot()) and "Appended by a script." in home.text()


def test_profile_is_demoted_only_as_far_as_a_write_needs_and_restores_to_itself(home):
    home.fill(facts(16), USER)
    assert home.grid.demote().changed == []
    home.grid.memory_add("The user prefers tea to coffee in the afternoon.", user=True)
    assert 1200 < len(home.read(USER)) <= 1375 and "from USER.md" in home.read(INBOX)
    home.grid.memory_restore("k0000x")
    assert facts(1)[0] in home.hot(USER) and home.read(MEMORY) == ""


def test_entry_that_can_never_fit_goes_to_the_cold_layer(home):
    home.fill(facts(5))
    outcome = home.grid.memory_add("NAS log " * 400)
    assert str(home / NAS) in outcome.notes[0] and home.hot() == facts(5)


def test_text_with_a_separator_stays_one_entry(home):
    for text in ("a\n§\nb", "c\n§", "§\nd"):
        home.grid.memory_add(text)
    assert len(home.grid.memory_list()) == 3


def test_matching_forgives_and_old_text_is_superseded(home):
    home.fill(["打印机：用后纸盒，别用前面的", "📌 Port is 80", "Port is 8080"])
    home.grid.memory_replace("打印机: 用后纸盒,", "打印机坏了")
    with pytest.raises(GridError, match="2 notes match"):
        home.grid.memory_remove("ＰＯＲＴ")
    home.grid.memory_unpin("📌 Port is 80")
    home.grid.memory_pin("坏了")
    assert home.hot() == ["📌 打印机坏了", "Port is 80", "Port is 8080"]
    assert home.grid.search("后纸盒", all=True)[0].superseded


def test_replace_in_a_document_changes_one_block(home):
    home.write(MEMORY, SHAPES["plain"][0])
    home.grid.memory_replace("laptop", "The desktop is the main machine.")
    assert home.read(MEMORY) == SHAPES["plain"][0].replace("laptop", "desktop").strip()


def test_replace_reaches_a_demoted_entry(home):
    home.fill(facts(26))
    home.grid.demote()
    home.grid.memory_replace("k0000x", "Crate k0000x is gone.")
    assert "Crate k0000x is gone." in home.hot()
    assert facts(1)[0] not in home.context("crate k0000x")


@pytest.mark.parametrize(("text", "entries"), SHAPES.values(), ids=SHAPES)
def test_split_keeps_every_word(home, text, entries):
    home.write(MEMORY, text)
    home.grid.memory_split()
    assert len(home.grid.memory_list()) == entries and "no-separators" not in home.rules()
    assert all(word in home.read(MEMORY) for word in text.split() if any(map(str.isalnum, word)))
