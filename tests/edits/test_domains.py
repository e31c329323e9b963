import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from hermes_grid import GridError
from hermes_grid.formats.header_edit import new_domain_text, with_item
from hermes_grid.formats.headers import read_domain
from hermes_grid.formats.notes import Notes
from tests.homes import INBOX, INDEX, MEMORY, NAS, SOUL, facts


def test_add_and_set_keep_file_index_and_soul_in_step(home):
    home.grid.add_domain("car", ["tyre"], projects=["garage"], rules=["Check pressure."])
    home.grid.set_domain("nas", keywords=["RAID"], projects=["garage"], remove_keywords=["nas"])
    assert "| RAID | knowledge/domains/nas.md |" in home.read(SOUL) and "Check pressure." in home.read(INDEX)
    assert (home.slugs("NAS"), home.slugs("raid")) == ([], ["nas"])
    assert (
        home.grid.domain("car").projects
        == home.grid.domain("Home NAS").projects
        == [str(home / "projects/garage/README.md")]
    )
    assert home.rules() == []


@pytest.mark.parametrize(
    ("before", "added", "removed"),
    [
        ("keywords: [C#, b]  # why", "keywords: [C#, b, new]  # why", "keywords: [C#]  # why"),
        ("Keywords:\n\t- a # one\n\t- b", "Keywords:\n\t- a # one\n\t- b\n  - new", "Keywords:\n\t- a # one"),
        ("keywords: [b, a, b]", "keywords: [b, a, b, new]", "keywords: [a]"),
        ("keywords: 甲，b", "keywords: [甲, b, new]", "keywords: [甲]"),
        ("keywords：[甲，b]", "keywords: [甲，b, new]", "keywords: [甲]"),
        ("keywords: [b,\n  a]", "keywords: [b,\n  a, new]", "keywords: [\n  a]"),
    ],
)
def test_header_edit_touches_only_its_own_line(home, before, added, removed):
    def text(keywords):
        return f"\n---\n# mine\ntitle: NAS: backups\nwhen: 2026-6-9\n{keywords}\nnote: see #12\n---\n  body"

    for edit, after in (({"keywords": ["new"]}, added), ({"remove_keywords": ["b"]}, removed)):
        home.write(NAS, text(before))
        home.grid.set_domain("nas", **edit)
        assert home.read(NAS) == text(after)


@given(st.text(min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_any_text_is_a_title_or_keyword_for_us_and_for_other_parsers(text):
    written = with_item(with_item(new_domain_text(text), "keywords", "first"), "keywords", text)
    domain = read_domain("knowledge/domains/x.md", Notes(written))
    assert (domain.title, domain.own["keywords"][-1]) == (text, text)
    assert yaml.safe_load(written.split("\n---\n")[0]) == {"title": text, "keywords": ["first", text]}


@pytest.mark.parametrize(
    "text", ["a|b", "<!-- hermes-grid:end triggers -->", "x\n---\n## Superseded", "no", "甲，乙", "[[a]]"]
)
def test_awkward_text_cannot_break_out(home, text):
    home.grid.add_domain("odd", [text], title=text, rules=[text])
    assert "odd" in home.slugs(text)
    assert home.grid.sync().changed == [] and home.slugs("NAS") == ["nas"]
    assert home.read(SOUL).count("<!--") == 2


@pytest.mark.parametrize(
    "keywords", [["mythic", "raid"], ["raid", "pull tasks"], ["raid", "👨\u200d💻"], ["raid", "cat", ".env"]]
)
def test_keyword_that_would_block_soul_stays_out_and_still_routes(home, keywords):
    home.grid.add_domain("games", keywords, rules=["Play fair."])
    assert "raid" in home.read(SOUL) and "scanner-block" not in home.rules()
    assert all(home.slugs(keyword) == ["games"] for keyword in keywords)


def test_table_gives_way_to_a_pointer_when_soul_is_full(home):
    for number in range(150):
        home.domain(f"domain-{number}", [f"keyword{number}"])
    home.grid.sync()
    assert len(home.read(SOUL)) < 5500 and INDEX in home.read(SOUL) and "keyword149" in home.read(INDEX)


def test_line_added_inside_the_block_moves_below_it_and_a_stale_one_does_not(home):
    row = "| 「群晖」 | → knowledge/domains/nas.md |"
    home.write(SOUL, home.read(SOUL).replace("|---|---|\n", f"|---|---|\n{row}\n"))
    home.write(NAS, home.read(NAS).replace("[NAS]", "[RAID]"))
    home.grid.sync()
    assert home.read(SOUL).endswith(f" -->\n\n{row}\n")
    assert [home.slugs(word) for word in ("群晖", "RAID", "NAS")] == [["nas"], ["nas"], []]


def test_rename_updates_links_pointers_and_checkpoints(home):
    home.grid.add_domain("box", ["box"], rules=["Keep it dry."])
    home.append(NAS, "\n## Links\n- [[box]], [[box|the box]], [[boxer]], [it](box.md)\n")
    home.grid.checkpoint("box", "Packed", "Ship")
    home.fill([*home.hot(), "Older notes on box → knowledge/domains/box.md"])
    home.grid.rename_domain("box", "crate")
    assert "[[crate]], [[crate|the box]], [[boxer]], [it](crate.md)" in home.read(NAS)
    assert not any(b"box.md" in data for data in home.files().values())
    assert "Ship" in home.context("box") and home.slugs("box") == ["crate"]


def test_rename_keeps_hand_written_rows_working(by_hand):
    by_hand.grid.rename_domain("nas-ops", "server")
    by_hand.grid.rename_domain("astrology", "stars")
    assert [by_hand.slugs(word) for word in ("群晖", "星盘")] == [["server"], ["stars"]]


@pytest.mark.parametrize(
    ("text", "is_mended"),
    [
        ("See [[nas]].", True),
        ("See `knowledge/domains/nas.md`.", True),
        ("- Disks\n    - See [[nas]].", True),
        ("See https://example.org/knowledge/domains/nas.md", False),
        ("Write `[[nas]]` first.", False),
        ("```toml\n[[nas]]\n```", False),
        ("- Config:\n  ~~~\n  cat knowledge/domains/nas.md\n  ~~~", False),
    ],
)
def test_rename_mends_links_and_leaves_code_and_addresses(home, text, is_mended):
    home.write("knowledge/wiki/disks.md", text)
    home.grid.rename_domain("nas", "box")
    assert home.read("knowledge/wiki/disks.md") == (text.replace("nas", "box") if is_mended else text)


def test_archive_stops_loading_and_loses_nothing(home):
    home.grid.checkpoint("nas", "Fixed", "Verify")
    home.grid.archive_domain("nas")
    assert home.slugs("NAS") == [] and home.grid.resume().checkpoints == [] and home.rules() == []
    assert home.grid.search("snapshot") == [] and home.grid.search("snapshot", all=True)[0].superseded
    assert "Verify" in home.read("knowledge/archive/nas.md")


def test_private_domain_leaves_nothing_in_the_hot_files(home):
    home.grid.checkpoint("nas", "Fixed", "Verify")
    home.fill([*home.hot(), *(f"NAS: {fact}" for fact in facts(24))])
    home.grid.demote()
    home.grid.set_domain("nas", private=True)
    home.grid.checkpoint("nas", "Verified", "Rotate", line=True)
    assert "nas.md" not in home.read(SOUL) + home.read(MEMORY) and "Next" not in home.read(MEMORY)
    assert [checkpoint.next for checkpoint in home.grid.resume().checkpoints] == ["Rotate"]


def test_new_domain_offers_to_take_its_entries_from_the_inbox(home):
    for text in (
        "The kayak is red.",
        "The kayak needs a new paddle.",
        "Kayak season starts in May.",
        "Tea is at four.",
    ):
        home.grid.remember(text)
    assert [(subject.keyword, subject.entries) for subject in home.grid.suggest().inbox] == [("kayak", 3)]
    assert "--from-inbox" in " ".join(home.grid.add_domain("boats", ["kayak"]).notes)
    home.grid.set_domain("boats", from_inbox=True)
    assert "ayak" not in home.read(INBOX) and "Tea" in home.read(INBOX)
    assert home.read("knowledge/domains/boats.md").count("ayak") == 4


def test_suggestions_are_whole_precise_words(home):
    home.write("knowledge/domains/cook.md", "- 红烧肉要用砂锅。\n- 砂锅不能空烧。\n- 我们的砂锅在橱柜里。\n")
    home.write(
        "knowledge/domains/bread.md", "- The sourdough needs a snapshot of rye.\n- Feed the sourdough daily.\n"
    )
    assert {
        slug: words[0]
        for slug, words in home.grid.suggest(apply=True).keywords.items()
        if slug in ("cook", "bread")
    } == {
        "cook": "砂锅",
        "bread": "sourdough",
    }
    assert sorted(home.slugs("砂锅 sourdough")) == ["bread", "cook"]


@pytest.mark.parametrize("slug", ["../x", "a/b", "A", "a b", "", ".", "con", "inbox", "nas", "x" * 99])
def test_bad_slug_changes_nothing(home, slug):
    before = home.files()
    for write in (
        lambda: home.grid.add_domain(slug, ["word"]),
        lambda: home.grid.rename_domain("memory-grid", slug),
    ):
        with pytest.raises(GridError):
            write()
    assert home.files() == before


def test_only_subjects_are_suggested_from_the_inbox(home):
    notes = [
        *("In Apr the api of Northwind changed.", "The api key rotates in Apr, says Northwind."),
        *(
            "The api was slow in Apr at Northwind.",
            "有人说目录太乱。",
            "那个人改了目录。",
            "没人知道目录在哪。",
        ),
    ]
    home.append(INBOX, "".join(f"- {note}\n" for note in notes))
    assert [subject.keyword for subject in home.grid.suggest().inbox] == ["Northwind"]
