"""The catalogues are whole and current, and a message is worded once, in its reader's voice."""

import ast
import dataclasses
import io
import json
import pickle
import shutil
import string
import subprocess
import sys

import pytest
from babel.messages import mofile, pofile

from hermes_grid import Grid, GridError
from hermes_grid.messages import Count, Message, Voice, compiled_path, languages
from scripts import update_catalogues as catalogues
from tests.homes import ROOT, Home


@pytest.fixture(scope="module", params=languages()[1:])
def catalogue(request):
    return catalogues.updated(request.param)


def translations(data):
    return {(m.context, str(m.id)): m.string for m in mofile.read_mo(io.BytesIO(data)) if m.id}


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_message_has_a_translation(catalogue):
    assert catalogues.untranslated(catalogue) == []


def test_compiled_catalogues_are_current(catalogue):
    for name, data in catalogues.compiled(catalogue).items():
        with open(compiled_path(str(catalogue.locale), name), "rb") as file:
            assert translations(file.read()) == translations(data)


def test_translation_has_the_same_values_as_its_message(catalogue):
    ours = (m for m in catalogue if m.id and not m.pluralizable and ("click", None) not in m.locations)
    assert [m.id for m in ours if fields(m.id) != fields(m.string)] == []


def test_no_template_is_built_from_values():
    """It would be in no catalogue, and a brace in a user's text would be read as a field."""
    assert [
        place
        for place, call in catalogues.wording_calls()
        if isinstance(call.args[0], ast.JoinedStr | ast.BinOp)
    ] == []


def test_every_template_is_given_its_values():
    def is_wrong(call):
        given = {keyword.arg for keyword in call.keywords}
        wanted = {name for name in fields(call.args[0].value) if not name.startswith("command[")}
        return None not in given and wanted != given - {"line"}

    literal = (
        (place, call) for place, call in catalogues.wording_calls() if isinstance(call.args[0], ast.Constant)
    )
    assert [(place, call.lineno) for place, call in literal if is_wrong(call)] == []


def test_front_end_names_its_own_command_and_leaves_a_users_text_alone():
    message = Message("{text} `{command[undo]}` `{command[log]}`", text="hermes-grid undo {x}")
    said = Voice(commands={"undo": "/grid undo"}).say(message)
    assert said == "hermes-grid undo {x} `/grid undo` `hermes-grid log`"


@pytest.mark.parametrize(
    ("language", "number", "said"), [("en", 1, "1 note"), ("en", 1200, "1,200 notes"), ("zh", 2, "2 条")]
)
def test_count_has_its_languages_plural(language, number, said):
    assert Voice(language).worded(Count(number, "note", "notes")) == said


def test_error_can_cross_to_another_process(home):
    with pytest.raises(GridError) as raised:
        home.grid.domain("{nothing}")
    assert pickle.loads(pickle.dumps(raised.value)).message("zh") == raised.value.message("zh")


def test_cached_fault_follows_a_change_of_language(home):
    home.write("knowledge/domains/van.md", "---\nkeywords: [van]\npriority: high\n---\nGrey.\n")
    home.grid.route("van")
    home.write("grid.yaml", "language: zh\n")
    assert "“priority”应是整数" in home.grid.route("van").warnings[0]


@pytest.fixture(scope="module")
def with_french(tmp_path_factory):
    """A copy of the project, to which a translator has added one file."""
    project = tmp_path_factory.mktemp("project")
    for name in ("hermes_grid", "templates", "scripts"):
        shutil.copytree(ROOT / name, project / name)
    update = [sys.executable, "-m", "scripts.update_catalogues", "fr"]
    subprocess.run(update, cwd=project, check=True, capture_output=True)
    path = project / "hermes_grid/locale/fr/LC_MESSAGES/hermes-grid.po"
    french = pofile.read_po(io.BytesIO(path.read_bytes()))
    french["Saved in {path}, under {section}: {text}"].string = "Enregistré dans {path} ({section}) : {text}"
    french["Usage:"].string = "Utilisation :"
    with path.open("wb") as file:
        pofile.write_po(file, french)
    subprocess.run(update, cwd=project, check=True, capture_output=True)
    return project


@pytest.mark.parametrize(
    ("words", "start"),
    [(["remember", "Le chat est gris."], "Enregistré dans"), (["--help"], "Utilisation"), (["log"], "1 ")],
)
def test_third_language_is_one_more_file(with_french, tmp_path, words, start):
    def run(*words):
        command = [sys.executable, "-m", "hermes_grid", "--home", Home(tmp_path / "home").root, *words]
        return subprocess.run(
            command, cwd=with_french, capture_output=True, encoding="utf-8", check=True
        ).stdout

    run("init", "--lang", "fr")
    assert run(*words).startswith(start)


def test_outcome_has_the_fields_of_its_json(bare):
    printed = json.loads(bare.cli("remember", "Tea is at four.", "--dry-run", "--json").stdout)
    assert dataclasses.asdict(Grid(bare.root, dry_run=True).remember("Tea is at four.")) == printed
