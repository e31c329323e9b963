import zipfile
from datetime import date

import pytest

from hermes_grid import GridError
from tests.homes import INBOX, MEMORY, NAS, USER, facts

FIVE = [
    "The passport is in the desk drawer.",
    "The boiler was serviced by Hartley Heating.",
    "Recycling goes out on Monday.",
    "净水器的滤芯半年换一次。",
    "备用钥匙放在对门邻居家。",
]


@pytest.mark.parametrize("others", [0, 5000])
def test_revival_in_small_and_large_trees(bare, others):
    bare.write(INBOX, "## Demoted\n" + "".join(f"- {fact}\n" for fact in FIVE + facts(others)))
    for question, fact in (
        ("Where is my passport?", 0),
        ("who services the boiler", 1),
        ("滤芯多久换一次", 3),
        ("备用钥匙在哪", 4),
    ):
        route = bare.grid.route(question)
        assert FIVE[fact] in route.context and route.domains == [] and len(route.context) <= 2000
    assert "boiler" in bare.grid.route("who services the boiler").reasons[0]
    for unrelated in (
        "hi",
        "What should I cook on Monday night?",
        "tell me a joke",
        "今天天气怎么样",
        "帮我写一首诗",
    ):
        assert bare.context(unrelated) == ""


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("我的护照放哪儿了？", "用户的护照2028年5月到期，收在书房抽屉里。"),
        ("这个月房贷要还多少钱", "房贷每月15号从银行卡扣款，月供6800元。"),
        ("我家猫叫什么", "家里的猫叫团子，三岁。"),
        ("我忘带钥匙了，怎么办", "备用钥匙放在对门邻居家。"),
        ("When does my passport expire?", "The user's passport runs out in May 2028."),
        ("How much is the mortgage this month?", "The mortgage is paid on the 15th, 900 pounds."),
    ],
)
def test_naming_an_entrys_subject_revives_it(bare, question, fact):
    bare.write(INBOX, "".join(f"- {entry}\n" for entry in [fact, *facts(50)]))
    assert fact in bare.context(question)


def test_everyday_words_alone_revive_nothing(bare):
    bare.write(INBOX, "- Call back later today, right away.\n")
    assert bare.context("call back later today") == ""


def test_superseded_rule_does_not_return_through_a_hand_written_index(by_hand):
    by_hand.grid.remember("转存后核对大小。", replaces="核对文件数")
    assert "核对文件数" not in by_hand.context("网盘").replace("~~核对文件数~~", "")


def test_question_at_the_end_of_a_long_message_still_revives(bare):
    bare.write(INBOX, f"- {FIVE[1]}\n")
    assert FIVE[1] in bare.context(
        "We drove north through rain, fog and sheep. " * 30 + "Who serviced the boiler?"
    )


def test_search_covers_the_tree_and_nothing_else(home):
    places = [
        "knowledge/wiki/a.md",
        "knowledge/library/deep/b.md",
        "projects/p/README.md",
        "skills/s/SKILL.md",
        MEMORY,
        "SOUL.md",
    ]
    for path in [
        *places,
        "secrets/k.md",
        "tmp/t.md",
        "sessions/s.md",
        "hermes-agent/README.md",
        "knowledge/wiki/a.bak.md",
    ]:
        home.write(path, "\nThe quokka smiles.\n")
    assert {(hit.path, hit.line) for hit in home.grid.search("quokkas")} == {
        (str(home / path), 2) for path in places
    }


@pytest.mark.parametrize(
    ("query", "found"),
    [("备份", [0]), ("備份", [0]), ("猫", [1]), ("NAS 照片", [0]), ("IT", [3]), ("占星", [])],
)
def test_short_words_in_both_languages(bare, query, found):
    entries = ["每天备份照片到NAS", "给猫喂罐头", "这台设备星期一送修", "Ask IT about the badge"]
    bare.domain("d", ["d"], "".join(f"- {entry}\n" for entry in entries))
    assert [hit.text for hit in bare.grid.search(query)] == [entries[number] for number in found]


@pytest.mark.parametrize(
    "query",
    [
        '"snapshot',
        "snapshot OR",
        "terms:snapshot*",
        "NEAR(snapshot",
        "snapshot'; DROP TABLE files",
        "snapshot\0",
    ],
)
def test_query_is_never_syntax(home, query):
    assert home.grid.search(query)[0].text.startswith("Snapshot")


def test_search_follows_edits_and_dates(home):
    assert home.grid.search("zebra") == [] == home.grid.search("")
    home.append(NAS, "## History\n### 2026-03-02\n- Fed the zebra.\n### 2026-07-09\n- Fed the zebra.\n")
    assert [home.grid.search(query)[0].date for query in ("zebra in July", "zebra 3月2日")] == [
        "2026-07-09",
        "2026-03-02",
    ]
    (home / NAS).unlink()
    assert home.grid.search("zebra") == []


def test_fallback_and_filing_share_one_score(home):
    home.domain(
        "bread",
        ["baking"],
        "- Feed the rye starter daily.\n- The starter doubles in six hours.\n- Rye dough is sticky.\n",
    )
    assert home.slugs("my rye starter smells") == []
    home.write("grid.yaml", "fallback: true\n")
    route = home.grid.route("my rye starter smells")
    assert [(domain.slug, domain.keywords) for domain in route.domains] == [
        ("bread", [])
    ] and "starter" in route.reasons[0]
    assert home.slugs("what is the time in Lima") == home.slugs("thanks, good work") == []
    assert home.grid.remember("The rye starter lives in the fridge.").changed == [
        str(home / "knowledge/domains/bread.md")
    ]


def test_remember_skips_a_duplicate_but_not_another_number(home):
    home.grid.remember("The NAS fan draws 1.5 W.")
    assert home.grid.remember("the ＮＡＳ fan draws 1.5 W").changed == []
    for text in ("The NAS fan draws 15 W.", "NAS files are in /srv/Data", "NAS files are in /srv/data"):
        assert home.grid.remember(text).changed == [str(home / NAS)]


def test_correction_takes_the_place_of_the_old_entry(home):
    home.grid.remember("Never pull a disk while it spins.", domain="nas", kind="lesson")
    home.grid.remember("Clone before changing permissions.", replaces="snapshot before")
    context = home.context("NAS")
    assert f"Core rules {date.today()}:\n- Clone" in context
    assert "Warnings" in context
    assert "Snapshot" not in context
    assert "Snapshot" in home.read(NAS).split("## Superseded")[1] and home.rules() == []


def test_correction_retires_a_demoted_copy_too(home):
    home.append(NAS, "## Demoted\n- The NAS port is 5000.\n")
    home.grid.memory_add("The NAS port is 5000.")
    home.grid.memory_replace("port is 5000", "The NAS port is 6000.")
    assert "5000" not in home.context("NAS port")


def test_correction_of_a_private_entry_stays_in_its_domain(home):
    home.append(NAS, "## Demoted\n- The dose is 5mg.\n")
    home.grid.set_domain("nas", private=True)
    home.grid.memory_replace("5mg", "The dose is 10mg.")
    home.grid.checkpoint("NAS visit", "Went", "Go again")
    assert home.read(MEMORY) == "" and "10mg" in home.context("NAS") and "5mg" not in home.context("NAS")


@pytest.mark.parametrize(
    ("entry", "other"), [("C# is used", "C++ is used"), ("Wait 1.5 s", "Wait 15 s"), ("It is -5", "It is 5")]
)
def test_symbols_tell_entries_apart(home, entry, other):
    home.grid.memory_add(entry)
    with pytest.raises(GridError, match="no note holds"):
        home.grid.forget(other, purge=True)


def test_headings_survive_and_tell_equal_entries_apart(home):
    home.append(NAS, "## History\n### 2026-01-01 (serial WX123)\n- Swapped a disk.\n")
    home.grid.forget("Swapped")
    assert home.grid.search("WX123", all=True)[0].text == "Swapped a disk."
    home.write(MEMORY, "# Prod\n- port is 22\n# Test\n- port is 22\n- 📌 keep it small")
    with pytest.raises(GridError, match="Test: port is 22"):
        home.grid.forget("port is 22")
    home.grid.forget("Test: port is 22")
    home.grid.memory_split()
    assert home.hot() == ["Prod: port is 22", "📌 Test: keep it small"]


def test_refusal_says_where_the_entry_is_and_identity_leaves_the_profile_last(home):
    home.fill(["Name: Ada", *facts(15)], USER)
    home.grid.memory_add(facts(1, 50)[0], user=True)
    for words, hint in (("Ada", "Add --user"), ("k0000x", "memory restore")):
        with pytest.raises(GridError, match=hint):
            home.grid.memory_pin(words)


def test_ambiguous_text_lists_the_entries_and_changes_nothing(home):
    home.grid.remember("The NAS is grey.")
    home.grid.memory_add("The van is grey.")
    before = home.files()
    for purge in (False, True):
        with pytest.raises(GridError, match=r"(?s)2 notes.*van is grey.*NAS is grey"):
            home.grid.forget("is grey", purge=purge)
    assert home.files() == before


@pytest.mark.parametrize("where", ["hot", "demoted", "rule", "superseded", "undone"])
def test_purge_leaves_no_trace_anywhere(home, where):
    secret = "The safe opens with xyzzyplugh"
    if where == "rule":
        home.grid.add_domain("safe", ["vault"], rules=[secret])
    else:
        home.grid.memory_add(secret)
    if where == "demoted":
        home.fill([secret, *facts(26)])
        home.grid.demote()
    elif where == "superseded":
        home.grid.forget("xyzzyplugh")
    elif where == "undone":
        home.grid.undo()
    home.grid.search("safe")
    home.hook("claude", hook_event_name="UserPromptSubmit", session_id="s", prompt="vault safe opens")
    home.grid.forget("xyzzyplugh", purge=True)
    for path in filter(lambda path: path.is_file(), home.root.rglob("*")):
        archive = zipfile.ZipFile(path) if path.suffix == ".zip" else None
        assert b"xyzzy" not in (
            b"".join(map(archive.read, archive.namelist())) if archive else path.read_bytes()
        )
    with pytest.raises(GridError, match="purge"):
        home.grid.undo()
