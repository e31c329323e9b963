"""An imported note says what its source says, and loads only if its own tool still believes it."""

import json

import pytest

from hermes_grid.formats.notes import Notes
from tests.homes import INBOX, Home

LONG = "Never put the name or the account number of any customer into any of these:"
WRAPPED = "医生说妈妈正在服用华法林，所以无论膝盖多疼都绝对不可以\n吃布洛芬或者阿司匹林。"
DREAM = "<!-- {0}:start -->\n- Candidate: the boiler is blue.\n<!-- {0}:end -->".format(
    "openclaw:dreaming:light"
)


def live_notes(home, source):
    home.write("../source.txt", source if isinstance(source, str) else json.dumps(source))
    home.grid.import_notes((home / "../source.txt").resolve())
    return sorted(entry.in_full for entry in Notes(home.read(INBOX)).entries if not entry.is_superseded)


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("**Never delete:**\nthe payroll folder", ["Never delete: the payroll folder"]),
        ("Avoid:\nkiwi\nlatex\n\nPears are fine.", ["Avoid: kiwi", "Avoid: latex", "Pears are fine."]),
        ("不要吃：\n\n- 花生\n- 芝麻", ["不要吃: 芝麻", "不要吃: 花生"]),
        (f"{LONG}\n- Commits\n- Screenshots", [f"{LONG}\n- Commits\n- Screenshots"]),
        ("Never run:\n```\nrm -r data\n```", ["Never run:\n```\nrm -r data\n```"]),
        (WRAPPED, [WRAPPED]),
        ("Never give\nMum aspirin.", ["Never give\nMum aspirin."]),
        ("These are all banned.\n\n- Kiwi\n- Latex", ["These are all banned.\n- Kiwi\n- Latex"]),
        ("Never do:\n\nCall late\n\nEmail Tom", ["Never do:\nCall late\n\nEmail Tom"]),
        ("- Pears\n**Never eat:**\n- Kiwi", ["Pears", "Never eat: Kiwi"]),
        ("- Never eat:\n- Kiwi\n- Latex", ["Never eat: Kiwi", "Never eat: Latex"]),
        ("1. Never eat\n  - Kiwi", ["Never eat\n- Kiwi"]),
        ("## Reset\n1. Unplug it\n2. Open it", ["Reset: 1. Unplug it\n2. Open it"]),
        ("## Trip on 2099-05-01\n- Pack boots", ["Trip on 2099-05-01:\nPack boots"]),
        ("# Ann\n- Is 9.\n# Tom\n- Is 4.", ["Ann: Is 9.", "Tom: Is 4."]),
        ("## The agent\n- Is Pip.", ["The agent: Is Pip."]),
        ("Avoid:\n\n| Food | Why |\n|---|---|\n| Kiwi | Rash |", ["Avoid · Food | Why: | Kiwi | Rash |"]),
    ],
)
def test_note_takes_along_what_governs_it(bare, text, notes):
    assert live_notes(bare, f"# Notes\n\n1 cat.\n\n---\n{text}\n") == sorted(["1 cat.", *notes])


@pytest.mark.parametrize(
    "fields",
    [
        {"status": "superseded"},
        {"lifecycle_state": "Superseded"},
        {"replaced_by": "b2"},
        {"supersededBy": "b2"},
        {"isLatest": False},
        {"is_forgotten": True},
    ],
)
def test_record_that_its_tool_withdrew_does_not_load(bare, fields):
    current = {"memory": "Lives in Ghent.", "status": "active", "replaced_by": None, "isLatest": True}
    assert live_notes(bare, [{"memory": "Lives in Porto."} | fields, current]) == ["Lives in Ghent."]


@pytest.mark.parametrize(
    ("record", "note"),
    [
        ({"subject": "Tom", "text": "is 4"}, "Tom: is 4"),
        ({"name": "Mia", "observations": [{"key": "birthday", "value": "3 May"}]}, "Mia · birthday: 3 May"),
    ],
)
def test_record_keeps_its_label(bare, record, note):
    assert live_notes(bare, [record]) == [note]


def test_each_line_of_a_memory_file_of_claudes_says_whom_it_is_about(bare):
    text = "---\nname: maren\ndescription: The user's sister\n---\n- [stated] Keeps bees\n- [stated] Rows\n"
    notes = live_notes(bare, {"memory_files": [{"path": "/people/maren.md", "content": text}]})
    assert notes == ["maren: The user's sister: Keeps bees", "maren: The user's sister: Rows"]


@pytest.mark.parametrize("is_imported", [True, False])
def test_what_openclaw_only_dreamt_is_no_memory(bare, tmp_path, is_imported):
    workspace = Home(tmp_path / "workspace")
    for name in ("AGENTS.md", "IDENTITY.md"):
        workspace.write(name, "")
    workspace.write("memory/2025-09-30.md", f"- The boiler is old.\n{DREAM}\n")
    workspace.write("memory/dreaming/light/2025-10-01.md", "- Candidate: the boiler is red.\n")
    if is_imported:
        bare.grid.import_notes(workspace.root)
    else:
        workspace.grid.init("en")
    hits = (bare if is_imported else workspace).grid.search("boiler")
    assert [hit.text for hit in hits] == ["The boiler is old."]


def imported(home, name, content):
    home.write(f"../source/{name}", content)
    return home.grid.import_notes((home / "../source" / name).resolve())


def test_every_part_of_a_long_list_reaches_the_model_with_its_introduction(home):
    lead = f"{'For reasons that the doctor gave at length, ' * 6}never give her any of these:"
    imported(home, "a.md", lead + "".join(f"\n- The medicine that is called drug{n}x" for n in range(80)))
    assert "never give her" in home.context("May she have drug77x?")


def test_a_paragraph_of_markdown_stays_whole(home):
    imported(home, "a.md", "## Work\nDeploy on any day.\nExcept on Fridays.\n")
    assert [e.text for e in Notes(home.read(INBOX)).entries] == ["Deploy on any day.\nExcept on Fridays."]


def test_an_entry_of_hermes_stays_whole_however_long(bare):
    entry = "Never run these.\n" + "\n".join(f"Script number {number} of the old set." for number in range(30))
    assert live_notes(bare, f"{entry}\n§\nIs 40.") == ["Is 40.", entry]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.md", "- Is 40.\n\n<!-- old -->\n", "Left out as comments: a.md:3"),
        ("a.md", "- Is 40.\n\n## Pets\n", "Left out as headings or fields with nothing in them: a.md:3"),
        ("a.md", f"- Is 40.\n{DREAM}\n", "Left out as drafts that their tool had not accepted: a.md:2"),
        ("a.md", "---\nonly_for: Ann\n---\n- Is 40.\n", "Fields that were not read: only_for"),
        ("a.json", '[{"text": "Is 40.", "unless": "asked"}]', "Fields that were not read: unless"),
        (
            "a.json",
            '[{"text": "Is 40.", "state": "deleted"}]',
            "so they are kept and do not load: 1 (a.json:1)",
        ),
        ("a.txt", "Паспорт лежит в столе".encode("cp1251"), "a.txt is not UTF-8, so its encoding was guessed"),
    ],
)
def test_import_accounts_for_what_it_did_not_take_as_it_stood(home, name, content, said):
    assert said in "\n".join(imported(home, name, content).notes)


def test_profile_entry_that_openclaw_superseded_does_not_load(bare):
    entry = "<!-- observed: 2025-0{}-01 | status: {} -->\n\n- Prefers {}. <!-- trigger: drinks -->\n\n"
    text = entry.format(1, "superseded", "tea") + entry.format(2, "active", "coffee")
    assert live_notes(bare, text) == ["Prefers coffee."]


def test_codex_gives_its_notes_with_their_scope_and_no_bookkeeping(home, tmp_path):
    folder = Home(tmp_path / "memories")
    folder.write(
        "MEMORY.md",
        "# Task Group: shop\napplies_to: cwd=~/shop\n\n## Task 1: fix, success\n### keywords\n- pnpm, lock\n\n"
        "## Reusable knowledge\n- Use pnpm. [Task 1]\n",
    )
    folder.write("memory_summary.md", "v1\n\n## User Profile\nA baker.\n\n## What's in Memory\n- shop: pnpm\n")
    folder.write("raw_memories.md", "# Raw Memories\n- Use yarn.\n")
    home.grid.import_notes(folder.root)
    assert sorted(entry.in_full for entry in Notes(home.read(INBOX)).entries) == [
        "Task Group: shop (applies_to: cwd=~/shop) · Reusable knowledge: Use pnpm.",
        "memory summary · User Profile: A baker.",
    ]


@pytest.mark.parametrize("is_by_name", [True, False])
def test_import_is_taken_back_whatever_happened_since(home, is_by_name):
    number = imported(home, "a.txt", "Keeps hens.\nDrives a van.\nRows on Sundays.\nHas a kiln.\nIs 40.").id
    imported(home, "b.txt", "Plays chess.")
    home.grid.remember("Bins go on Monday.")
    home.grid.add_domain("hens", ["hens"], from_inbox=True)
    home.grid.remember("It is now on Fridays.", replaces="Sundays")
    home.grid.mark("kiln", "rule")
    home.write(INBOX, home.read(INBOX).replace("Is 40.", "Is 41."))
    assert home.cli(*(("import", "--undo", "a.txt") if is_by_name else ("undo", number))).returncode == 0
    left = [word for word in ("Keeps", "van", "kiln", "chess", "Bins", "Fridays", "41") if word in home.text()]
    assert left == ["kiln", "chess", "Bins", "Fridays", "41"]


def test_two_imports_of_one_name_are_taken_back_apart(home):
    imported(home, "a.txt", "Keeps hens.")
    assert "--undo a.txt-2" in imported(home, "a.txt", "Plays chess.").notes[-1]
    home.cli("import", "--undo", "a.txt")
    assert [entry.text for entry in Notes(home.read(INBOX)).entries] == ["Plays chess."]


def test_taking_back_an_unknown_import_names_the_known_ones(home):
    imported(home, "a.txt", "Keeps hens.")
    assert home.cli("import", "--undo", "b.txt").stderr.strip().endswith("a.txt")


def test_guesses_about_notes_from_elsewhere_are_one_line_of_advice_for_each_source(home):
    home.write("knowledge/wiki/sql/a.md", "- See [[b]].\n- The password is Tr0ub4dor\n")
    imported(home, "a.txt", "See [[c]].")
    done = home.cli("check")
    assert done.returncode == 0
    assert [line.partition(":")[0] for line in done.stdout.splitlines()] == ["a.txt", "knowledge/wiki"]


@pytest.mark.parametrize("fields", [{"is_deleted": "false"}, {"state": "merged"}, {"status": "paused"}])
def test_record_whose_state_says_something_else_loads(bare, fields):
    assert live_notes(bare, [{"text": "Is 40."} | fields]) == ["Is 40."]


@pytest.mark.parametrize(("value", "is_kept"), [("zz_" + "0a" * 32, False), ("sha-" + "0a" * 20, True)])
def test_long_key_of_an_unknown_vendor_is_left_out(home, value, is_kept):
    imported(home, "a.md", f"- Is 40.\n- The new one: {value}")
    assert (value in home.text()) is is_kept
