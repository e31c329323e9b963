"""One look at a tree: where it is, its settings, and the terms of the call that is looking."""

from __future__ import annotations

import datetime
import os
import time
from collections.abc import Callable, Mapping

from hermes_grid.errors import GridError
from hermes_grid.messages import Message, Voice
from hermes_grid.store.caller import Caller
from hermes_grid.store.layout import Layout
from hermes_grid.store.settings import Settings
from hermes_grid.store.speaker import Speaker

_LOCK_WAIT = 30.0


class Tree:
    """Made anew for each call, so nothing in it goes stale or is shared between threads.

    A host passes `patience`, in seconds, and gets the best answer available by then. With
    `forgives_settings`, and for an agent, defaults stand in for a broken settings file.
    """

    def __init__(
        self,
        layout: Layout,
        *,
        dry_run: bool = False,
        speaker: Speaker | None = None,
        is_for_agent: bool = False,
        patience: float | None = None,
        commands: Mapping[str, str] = {},
        forgives_settings: bool = False,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.layout = layout
        self.home = layout.home
        self.dry_run = dry_run
        self.speaker = speaker or Speaker()
        self.is_for_agent = is_for_agent
        self.on_progress = on_progress
        self.commands = commands
        self._deadline = None if patience is None else time.monotonic() + patience
        self._forgives_settings = forgives_settings or is_for_agent
        self._settings: Settings | None = None
        self._caller: Caller | None = None

    @property
    def settings(self) -> Settings:
        if self._settings is None:
            from hermes_grid.store.settings_files import load_settings  # a warm route gets them from the cache

            self._settings = load_settings(self.layout)
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._settings, self._caller = settings, None

    @property
    def settings_problem(self) -> GridError | None:
        problem = self.settings.problem
        return problem.at(self.absolute(self.settings.broken_file)) if problem else None

    @property
    def caller(self) -> Caller:
        if self._caller is None:
            self._caller = Caller() if self.speaker.is_local else self.speaker.as_caller(self.settings)
        return self._caller

    @property
    def is_out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() > self._deadline

    @property
    def lock_wait(self) -> float:
        return _LOCK_WAIT if self._deadline is None else round(max(self._deadline - time.monotonic(), 1), 1)

    def require_home(self) -> None:
        if not os.path.isdir(self.home):
            raise GridError(
                "there is no such folder. Run `hermes-grid init` to create it, or name your home with --home."
            ).at(self.home)

    def require_settings(self) -> None:
        if self.settings_problem and not self._forgives_settings:
            raise self.settings_problem

    @property
    def voice(self) -> Voice:
        return Voice(self.settings.language, self.commands)

    @property
    def is_in_chat(self) -> bool:
        """Where the user types a host's commands, and has no terminal."""
        return bool(self.commands)

    def say(self, message: Message | str, /, **values: object) -> str:
        return self.voice.say(message, **values)

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.home, path))

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.home, path))

    def limit_of(self, hot_file: str) -> int:
        limit = self.settings.user_limit if hot_file == self.layout.user_file else self.settings.memory_limit
        return self.layout.fixed_limits.get(hot_file, limit)

    def moment(self, timestamp: float) -> datetime.datetime:
        """In the host's time zone, so that our days are the agent's days."""
        return datetime.datetime.fromtimestamp(timestamp, datetime.UTC).astimezone(self._zone())

    def _zone(self) -> datetime.tzinfo | None:
        """None is the machine's own, which Hermes also takes in place of a name that it does not know."""
        name = os.environ.get(self.layout.timezone_variable, "").strip() or self.settings.timezone
        if not name:
            return None
        import zoneinfo  # slow to import, and most trees name no zone

        try:
            return zoneinfo.ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            return None

    def day_of(self, timestamp: float) -> str:
        return self.moment(timestamp).date().isoformat()

    def minute_of(self, timestamp: float) -> str:
        return self.moment(timestamp).strftime("%Y-%m-%d %H:%M")

    def noon_of(self, day: str) -> float | None:
        """A time on that day, or None for no day."""
        if day < "1971":
            return None
        return datetime.datetime.fromisoformat(f"{day}T12").replace(tzinfo=self._zone()).timestamp()

    def today(self) -> str:
        return self.day_of(time.time())
