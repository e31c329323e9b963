"""Read and check grid.yaml, what the host's own settings decide, and the language if neither gives it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from typing import Any

from hermes_grid import places
from hermes_grid.errors import GridError
from hermes_grid.messages import languages
from hermes_grid.store.files import read_text
from hermes_grid.store.layout import Layout
from hermes_grid.store.settings import EAGER, FORMAT, OFF, STRICT, Settings, language_code
from hermes_grid.text.field_values import as_boolean, as_list, as_text, line_of
from hermes_grid.text.yaml_read import load_mapping

_FIRST = {"format": 0, "owners": 1}

_SAMPLE_CHARACTERS = 3000
_SAMPLE_DOMAINS = 5


class _NewerFormatError(GridError):
    pass


def load_settings(layout: Layout) -> Settings:
    """Never raises: a file that cannot be used is named in `problem`."""
    values: dict[str, str] = {}
    readers = [(places.SETTINGS, _grid_values), *((name, layout.settings_in) for name in layout.config_files)]
    for name, read in readers:
        try:
            for setting, value in read(read_text(layout.home, name) or ""):
                values[setting] = value
        except GridError as error:
            values["broken_file"], values["problem"] = name, error.stored()
            if isinstance(error, _NewerFormatError):
                values["is_newer_format"] = "true"
    if "language" in values:
        values["language_is_set"] = "true"
    else:
        values["language"] = language_of_files(layout)
    return Settings(values)


def read_language(name: str, value: Any) -> str:
    language = language_code(as_text(name, value))
    if language not in languages():
        raise GridError("'{name}' must be one of: {languages}.", name=name, languages=", ".join(languages()))
    return language


def _grid_values(text: str) -> Iterable[tuple[str, str]]:
    values = {}
    for name, value in sorted(load_mapping(text).items(), key=lambda field: _FIRST.get(field[0], 2)):
        try:
            if name not in _READERS:
                _refuse_misspelling(name)
            elif value != "":
                values[name] = _READERS[name](name, value)
        except GridError as error:
            error.line = line_of(text, name)
            raise
        if name == "owners" and name in values:  # a slip in another setting must not lock them out
            yield name, values[name]
    settings = Settings(values)
    if settings.demote_to > settings.demote_at:
        raise GridError(
            "'demote_to' must not be above 'demote_at'. The defaults are 60% and 80%.",
            line=line_of(text, "demote_to"),
        )
    yield from values.items()


def _refuse_misspelling(name: str) -> None:
    """Other unknown names are left alone: a newer release on another machine may use them."""
    import difflib  # the first route after an edit reads the settings, and must stay quick

    if close := difflib.get_close_matches(name, _READERS, n=1, cutoff=0.8):
        raise GridError("there is no setting '{name}'. Did you mean '{close}'?", name=name, close=close[0])


def _format(name: str, value: Any) -> str:
    if as_text(name, value) != str(FORMAT):
        raise _NewerFormatError(
            "this tree has format {value}, and this release reads format {format}. Upgrade hermes-grid.",
            value=value,
            format=FORMAT,
        )
    return str(FORMAT)


def read_size(name: str, value: Any) -> str:
    digits = as_text(name, value).replace("_", "").replace(",", "")
    if not re.fullmatch(r"[0-9]{1,9}", digits) or int(digits) == 0:
        raise GridError("'{name}' must be a number of characters, such as 4000.", name=name)
    return digits


def _share(name: str, value: Any) -> str:
    found = re.fullmatch(r"([0-9]*\.?[0-9]+) ?([%％]?)", as_text(name, value))
    number = float(found[1]) if found else 0
    share = number / 100 if found and (found[2] or number > 1) else number
    if not 0.05 <= share <= 1:
        raise GridError("'{name}' must be a share from 5% to 100%, such as 80% or 0.8.", name=name)
    return str(share)


def _switch(name: str, value: Any) -> str:
    return "true" if as_boolean(name, value) else ""


def _revival(name: str, value: Any) -> str:
    level = as_text(name, value).lower()
    if level not in (EAGER, STRICT, OFF):
        raise GridError("'{name}' must be eager, strict or off.", name=name)
    return level


def _lines(name: str, value: Any) -> str:
    return "\n".join(as_list(name, value))


_READERS: dict[str, Callable[[str, Any], str]] = {
    "format": _format,
    "language": read_language,
    "revival": _revival,
    **dict.fromkeys(("fallback", "tidy"), _switch),
    **dict.fromkeys(("memory_limit", "user_limit", "soul_limit", "budget"), read_size),
    **dict.fromkeys(("demote_at", "demote_to"), _share),
    **dict.fromkeys(("work_dirs", "linked", "owners", "mine", "ignore_rules"), _lines),
}


def language_of_files(layout: Layout) -> str:
    """'en' or 'zh', or nothing when the user has written too little to tell."""
    try:
        domains = sorted(
            name for name in os.listdir(os.path.join(layout.home, places.DOMAINS)) if name.endswith(".md")
        )
    except OSError:
        domains = []
    paths = [places.SOUL, layout.memory_file, layout.user_file]
    paths += [f"{places.DOMAINS}/{name}" for name in domains[:_SAMPLE_DOMAINS]]
    sample = " ".join(_sample(layout, path) for path in paths)
    characters, words = len(re.findall("[\u3400-\u9fff]", sample)), len(re.findall("[A-Za-z]{2,}", sample))
    if not characters and not words:
        return ""
    return "zh" if characters > words else "en"


def _sample(layout: Layout, path: str) -> str:
    try:
        text = read_text(layout.home, path) or ""
    except GridError:
        return ""
    return "" if layout.is_stock_soul(text) else text[:_SAMPLE_CHARACTERS]
