"""Bring each catalogue into line with the code, and compile it. A language given as an argument is started.

The compiled files are committed, so that a checkout and a git URL need no build step.
"""

import ast
import importlib
import io
import json
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path

import click
from babel.messages import Catalog, mofile, pofile

import hermes_grid
from hermes_grid import GridError
from hermes_grid.cli.app import app
from hermes_grid.cli.help import example_of
from hermes_grid.messages import CATALOGUE, FOR_TURNS, compiled_path, languages

PACKAGE = Path(hermes_grid.__file__).parent
HEADER = {
    "project": "hermes-grid",
    "version": "0.1",
    "msgid_bugs_address": "-",
    "last_translator": "-",
    "language_team": "-",
}
USED_BY_TURNS = ("recall/", "text/amended.py", "model.py", "messages.py")
# Click ships no catalogue. These are the phrases of its own that our commands can show.
CLICKS_PHRASES = (
    *("Usage:", "Options", "Commands", "Positional arguments", "default: {default}", "Error: {message}"),
    *("Show this message and exit.", "Try '{command} {option}' for help.", "Choose from:\n\t{choices}"),
    *("Missing command.", "Missing argument", "Missing option", "Invalid value for {param_hint}: {message}"),
    *("No such command {name!r}.", "No such option {name!r}.", "No such option: {name}"),
    *("Option {name!r} does not take a value.", "{value} is not in the range {range}."),
    *("{name} {filename!r} is a directory.", "{name} {filename!r} is not readable."),
    "{value!r} is not a valid {number_type}.",
    ("Did you mean {possibility}?", "(Did you mean one of: {possibilities}?)"),
    ("Got unexpected extra argument ({args})", "Got unexpected extra arguments ({args})"),
    ("Option {name!r} requires an argument.", "Option {name!r} requires {nargs} arguments."),
    ("{value!r} is not {choice}.", "{value!r} is not one of {choices}."),
)


def error_names(base: type = GridError) -> list[str]:
    return [base.__name__, *(name for child in base.__subclasses__() for name in error_names(child))]


def calls_to(*names: str) -> Iterator[tuple[str, ast.Call]]:
    """Babel's own search misses a call inside an f-string."""
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).split(".")[-1] in names:
                yield path.relative_to(PACKAGE).as_posix(), node


def wording_calls() -> Iterator[tuple[str, ast.Call]]:
    """Those whose first argument is a template."""
    for module in pkgutil.walk_packages(hermes_grid.__path__, "hermes_grid."):
        importlib.import_module(module.name)  # so that every kind of GridError is known
    return calls_to("Message", "say", "note", *error_names())


def help_texts(command: click.Command) -> Iterator[str]:
    yield command.help
    yield example_of(command)
    yield from (option.help for option in command.params if isinstance(option, click.Option))
    for child in getattr(command, "commands", {}).values():
        yield from help_texts(child)


def template() -> Catalog:
    """Every message, untranslated."""
    catalogue = Catalog()
    for path, call in calls_to("Count"):
        catalogue.add(tuple(form.value for form in call.args[1:]), locations=[(path, None)], context="count")
    for path, call in wording_calls():
        if isinstance(call.args[0], ast.Constant):
            catalogue.add(call.args[0].value, locations=[(path, None)])
    for text in help_texts(app):
        catalogue.add(text, locations=[("cli", None)])
    for text in CLICKS_PHRASES:
        catalogue.add(text, locations=[("click", None)])
    words = json.loads((PACKAGE / "web/static/words.json").read_text("utf-8"))
    for context, texts in (("change", words.pop("commands").values()), ("page", words.values())):
        for text in texts:
            catalogue.add(text, locations=[("web/static/words.json", None)], context=context)
    return catalogue


def source_path(language: str) -> Path:
    return Path(compiled_path(language)).with_suffix(".po")


def updated(language: str) -> Catalog:
    """A message whose English has changed keeps the nearest old translation, marked fuzzy and not used."""
    path = source_path(language)
    catalogue = Catalog(language, header_comment="", fuzzy=False, **HEADER)
    if path.exists():
        catalogue = pofile.read_po(io.BytesIO(path.read_bytes()))
    catalogue.update(template(), update_creation_date=False)
    return catalogue


def compiled(catalogue: Catalog) -> dict[str, bytes]:
    """By name. The part for turns has every count, and the messages of the modules that a turn may use."""
    for_turns = Catalog(catalogue.locale)
    for_turns.mime_headers = catalogue.mime_headers
    for message in catalogue:
        if message.context == "count" or any(path.startswith(USED_BY_TURNS) for path, _ in message.locations):
            for_turns[message.id] = message
    files = {CATALOGUE: io.BytesIO(), FOR_TURNS: io.BytesIO()}
    mofile.write_mo(files[CATALOGUE], catalogue)
    mofile.write_mo(files[FOR_TURNS], for_turns)
    return {name: file.getvalue() for name, file in files.items()}


def untranslated(catalogue: Catalog) -> list[str]:
    forms = ((m, m.string if m.pluralizable else [m.string]) for m in catalogue if m.id)
    return [message.id for message, strings in forms if message.fuzzy or not all(strings)]


if __name__ == "__main__":
    for language in dict.fromkeys([*languages()[1:], *sys.argv[1:]]):
        catalogue, path = updated(language), source_path(language)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            pofile.write_po(
                file, catalogue, width=110, sort_by_file=True, ignore_obsolete=True, include_lineno=False
            )
        for name, data in compiled(catalogue).items():
            Path(compiled_path(language, name)).write_bytes(data)
        print(
            f"{path}: {len(untranslated(catalogue))} of {len(catalogue)} messages are still to be translated."
        )
