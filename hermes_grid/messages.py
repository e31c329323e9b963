"""What we have to say, before it is in any language, and the voice that words it."""

import functools
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import gettext

CATALOGUE = "hermes-grid"
FOR_TURNS = "turns"  # the part of it that a turn needs, which is much quicker to load
LOCALES = os.path.join(os.path.dirname(__file__), "locale")


class Message:
    """The template is the English wording, and its key in the catalogues, so it must be a literal.

    A value may be another message, or a list. `{command[undo]}` is that command as the reader would type it.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def as_json(self) -> list[object]:
        """For the cache, which outlasts a change of language."""
        values = self.values.items()
        return [
            self.template,
            {k: v.as_json() if isinstance(v, Message) else Voice().worded(v) for k, v in values},
        ]

    @staticmethod
    def from_json(stored: list[Any]) -> "Message":
        template, values = stored
        nested = {name: Message.from_json(value) for name, value in values.items() if isinstance(value, list)}
        return Message(template, **values | nested)


class Count(NamedTuple):
    number: int
    singular: str
    plural: str


def verbatim(text: str) -> Message:
    """For a path or a user's own words, among messages."""
    return Message("{text}", text=text)


class Voice(NamedTuple):
    """The default is English at a terminal. `commands` are those that a front end has other names for."""

    language: str = "en"
    commands: Mapping[str, str] = {}

    def say(self, message: Message | str, /, **values: object) -> str:
        """A template with its values may stand for the message."""
        if isinstance(message, Message):
            return self.say(message.template, **message.values)
        if "{" not in message:
            return self.translated(message)
        worded = {name: self.worded(value) for name, value in values.items()}
        return self.translated(message).format(command=_Commands(self.commands), **worded)

    def translated(self, text: str, *, context: str = "") -> str:
        """For a text that has no values to fill in."""
        return _translated(self.language, text, context)

    def worded(self, value: object) -> object:
        if isinstance(value, Count):
            number, singular, plural = value
            forms = (each.npgettext("count", singular, plural, number) for each in _catalogues(self.language))
            return f"{number:,} {next(forms, singular if number == 1 else plural)}"
        if isinstance(value, list):
            return self.say(", ").join(value)
        return self.say(value) if isinstance(value, Message) else value


class _Commands(dict[str, str]):
    def __missing__(self, words: str) -> str:
        return f"hermes-grid {words}"


@functools.cache
def languages() -> list[str]:
    return ["en", *sorted(name for name in os.listdir(LOCALES) if os.path.isfile(compiled_path(name)))]


def compiled_path(language: str, catalogue: str = CATALOGUE) -> str:
    return os.path.join(LOCALES, language, "LC_MESSAGES", f"{catalogue}.mo")


@functools.lru_cache(maxsize=1024)
def _translated(language: str, text: str, context: str) -> str:
    for catalogue in _catalogues(language) if text else ():
        found = catalogue.pgettext(context, text) if context else catalogue.gettext(text)
        if found is not text:
            return found
    return text


def _catalogues(language: str) -> "Iterator[gettext.GNUTranslations]":
    if language != "en" and language in languages():
        yield from (_loaded(language, name) for name in (FOR_TURNS, CATALOGUE))


@functools.cache
def _loaded(language: str, name: str) -> "gettext.GNUTranslations":
    import gettext  # a route in English does without

    with open(compiled_path(language, name), "rb") as file:
        return gettext.GNUTranslations(file)
