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
    ],
)
def test_note_takes_along_what_governs_it(bare, text, notes):
    assert live_notes(bare, f"# Notes\n\n1 cat.\n\n{text}\n") == sorted(["1 cat.", *notes])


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
