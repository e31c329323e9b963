"""One look at a tree: where it is, its settings, and the terms of the call that is looking."""

from __future__ import annotations

import os
import time

from hermes_grid.errors import GridError
from hermes_grid.store import layout
from hermes_grid.store.audience import Audience
from hermes_grid.store.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_LOCK_WAIT = 30.0


class Tree:
    """Made anew for each call, so nothing in it goes stale or is shared between threads.

    A host passes `patience`, in seconds, and gets the best answer available by then. With
    `forgives_settings`, defaults stand in for a broken settings file.
    """

    def __init__(
        self,
        home: str,
        *,
        dry_run: bool = False,
        audience: Audience | None = None,
        patience: float | None = None,
        forgives_settings: bool = False,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self.home = home
        self.dry_run = dry_run
        self.audience = audience or Audience()
        self.on_progress = on_progress
        self._deadline = None if patience is None else time.monotonic() + patience
        self.is_for_agent = patience is not None
        self._forgives_settings = forgives_settings or self.is_for_agent
        self._settings: Settings | None = None
        self.is_openclaw = not self.exists("memories") and (
            self.exists("MEMORY.md") or (self.exists("AGENTS.md") and self.exists(layout.DAILY_NOTES))
        )
        self.memory_file = "MEMORY.md" if self.is_openclaw else layout.MEMORY
        self.user_file = "USER.md" if self.is_openclaw else layout.USER

    @property
    def settings(self) -> Settings:
        if self._settings is None:
            from hermes_grid.store.settings_files import load_settings  # a warm route gets them from the cache

            self._settings = load_settings(self.home)
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._settings = settings

    @property
    def shows_private(self) -> bool:
        audience, settings = self.audience, self.settings
        is_open_to_all = not settings.owners and not settings.problem
        return audience.is_direct and (is_open_to_all or audience.is_among(settings.owners))

    @property
    def shows_unasked(self) -> bool:
        """Whether text may load without a keyword."""
        return self.shows_private or self.audience.is_among(self.settings.owners)

    @property
    def is_out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() > self._deadline

    @property
    def lock_wait(self) -> float:
        return _LOCK_WAIT if self._deadline is None else round(max(self._deadline - time.monotonic(), 1), 1)

    def for_owner(self) -> Tree:
        """The same look with nothing withheld, for deciding where text belongs."""
        tree = Tree(self.home)
        vars(tree).update(vars(self), audience=Audience())
        return tree

    def require_home(self) -> None:
        if not os.path.isdir(self.home):
            raise GridError(
                "there is no such folder. Run `hermes-grid init` to create it, or name your home with --home.",
                "没有这个文件夹。请运行 `hermes-grid init` 创建，或用 --home 指定位置。",
            ).at(self.home)

    def require_settings(self) -> None:
        if self.settings.problem and not self._forgives_settings:
            raise GridError(self.settings.problem[0], self.settings.problem[1])

    def say(self, english: str, chinese: str) -> str:
        return chinese if self.settings.language == "zh" else english

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.home, path))

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.home, path))

    def limit_of(self, hot_file: str) -> int:
        return self.settings.user_limit if hot_file == self.user_file else self.settings.memory_limit
