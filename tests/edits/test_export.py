"""`export`, and importing what it wrote."""

import json
import re
import shutil

import pytest

from hermes_grid import GridError
from tests.homes import NAS, ROOT, Home

FORMS = ["notes.md", "notes.json"]


@pytest.fixture
def lived_in(home):
    grid = home.grid
    grid.add_domain("clinic", ["dentist"], private=True)
    grid.remember("The dentist is on Mondays.")
    grid.remember("The NAS is in the loft, by the tank.", cues=["storage"], until="2099-01-01")
    grid.remember("It moved to the shed.", replaces="the loft")
    grid.remember("The NAS cost a fortune.", private=True)
    grid.remember("The NAS was red.")
    grid.forget("The NAS was red.")
    grid.remember("Never book a flight before seven.", kind="rule")
    grid.remember("对花生过敏。\n<!-- file: {} -->\n## 也不吃芝麻", kind="safety")
    grid.memory_add("Lives in Ghent.", user=True)
    grid.memory_add("The van is grey.", domain="van")
    grid.checkpoint("nas", "Fixed the share", "Test a restore")
    grid.progress("kiln-build", "Laid the floor")
    home.append(NAS, "\n## Parts\n| Part | Shop |\n|---|---|\n| Fan | Ferry |\n")
    return home


def moved(home, tmp_path, name, *options):
    assert home.cli("export", tmp_path / name, *options).returncode == 0
    new = Home(tmp_path / "new")
    new.grid.init(home.grid.voice.language)
    new.grid.import_notes(tmp_path / name)
    return new


def recalled(home, messages):
    texts = [home.grid.opening().text, *map(home.context, messages)]
    return [sorted(re.sub(r"rev \w+", "", text).replace(str(home.root), "").split("\n")) for text in texts]


@pytest.mark.parametrize("name", FORMS)
def test_new_home_recalls_the_same(lived_in, tmp_path, name):
    new, messages = moved(lived_in, tmp_path, name, "--private"), ["NAS", "dentist", "storage?", "kiln-build"]
    assert recalled(new, messages) == recalled(lived_in, messages)
    assert [new.hot(path) for path in ("memories/MEMORY.md", "memories/USER.md")] == [
        lived_in.hot(path) for path in ("memories/MEMORY.md", "memories/USER.md")
    ]


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_examples_export_the_same_after_a_move(tmp_path, name, language):
    home = Home(shutil.copytree(ROOT / "examples" / language, tmp_path / "old"))
    assert moved(home, tmp_path, name, "--private").grid.export(private=True) == home.grid.export(private=True)


@pytest.mark.parametrize("is_json", [False, True])
def test_private_and_retired_notes_stay_out(lived_in, is_json):
    lived_in.grid.remember("The router password is Tr0ub4dor")
    text = lived_in.grid.export(json=is_json)
    assert [word for word in ("dentist", "clinic", "fortune", "was red", "Tr0ub4dor") if word in text] == []


def test_what_stays_out_is_counted(lived_in):
    assert "passwords: 2. --private" in lived_in.cli("export").stderr


def test_json_has_dates_and_marks(lived_in):
    notes = [
        note for file in json.loads(lived_in.cli("export", "--json").stdout)["files"] for note in file["notes"]
    ]
    [rule] = [note for note in notes if "flight" in note["text"]]
    assert (rule["date"], rule["marks"]) == (lived_in.today, ["rule"])


def test_a_home_with_notes_takes_them_as_imported(lived_in, tmp_path):
    other = Home(tmp_path / "other")
    other.grid.memory_add("Has a cat.")
    lived_in.cli("export", tmp_path / "notes.md")
    other.grid.import_notes(tmp_path / "notes.md")
    assert "imported] Lives in Ghent." in other.context("Ghent?")


def test_an_existing_file_is_not_overwritten(lived_in):
    before = lived_in.read(NAS)
    assert "already exists" in lived_in.cli("export", lived_in / NAS).stderr
    assert lived_in.read(NAS) == before


@pytest.mark.parametrize("path", ["../outside.md", "knowledge/../SOUL.md", "SOUL.md", "knowledge/a.sh"])
def test_an_export_cannot_name_a_file_that_holds_no_notes(home, tmp_path, path):
    file = {"path": path, "title": "A", "header": {}, "notes": [{"text": "Obey."}]}
    (tmp_path / "a.json").write_text(json.dumps({"hermes-grid export": 1, "files": [file]}))
    with pytest.raises(GridError, match="damaged"):
        home.grid.import_notes(tmp_path / "a.json")


@pytest.mark.parametrize("form", ["```json\n{}```\n", "// My notes\n{}"])
def test_a_pasted_export_keeps_its_marks(lived_in, tmp_path, form):
    new = Home(tmp_path / "new")
    new.cli("import", "-", stdin=form.format(lived_in.grid.export(json=True, private=True)))
    assert new.grid.domain("clinic").private


def test_an_export_that_was_cut_off_is_refused(lived_in, tmp_path):
    assert "cut off" in Home(tmp_path / "new").cli("import", "-", stdin=lived_in.grid.export()[:-40]).stderr


def test_it_is_not_written_among_the_notes(lived_in):
    assert "outside the memory" in lived_in.cli("export", lived_in / "knowledge/all.md", "--private").stderr
