"""One look at a tree: its settings, who is looking, and where its projects and linked folders are."""

from __future__ import annotations

import datetime
import os
import time

from hermes_grid import places, store
from hermes_grid.errors import GridError
from hermes_grid.messages import Message, Voice
from hermes_grid.store.caller import Caller
from hermes_grid.store.layout import Layout
from hermes_grid.store.settings import Settings

_LOCK_WAIT = 30.0

VAULT_SETTINGS = ".obsidian"
PROGRAM_FOLDERS = ("node_modules", "venv", "site-packages")
_NEVER_NOTES = ("templates", "template", "模板", places.SECRETS)
# Obsidian's own settings, and those of its Templater plugin.
_TEMPLATE_SETTINGS = {
    "templates.json": "folder",
    "daily-notes.json": "template",
    "plugins/templater-obsidian/data.json": "templates_folder",
}
_OF_A_HOME = (places.KNOWLEDGE, places.PROJECTS, places.SKILLS, places.SOUL, places.DIRECTORY, "memories")


class Tree:
    """Made anew for each call, so nothing in it goes stale or is shared between threads."""

    def __init__(self, layout: Layout, caller: Caller | None = None, *, dry_run: bool = False) -> None:
        self.layout = layout
        self.home = layout.home
        self.dry_run = dry_run
        self._as_given = caller = caller or Caller()
        self.speaker, self.is_for_agent, self.on_progress = caller.speaker, caller.is_agent, caller.on_progress
        self._deadline = None if caller.patience is None else time.monotonic() + caller.patience
        self._settings: Settings | None = None
        self._caller: Caller | None = None

    def anew(self) -> Tree:
        """For a further job of the same call, which must see what the last one changed."""
        return Tree(self.layout, self._as_given, dry_run=self.dry_run)

    @property
    def settings(self) -> Settings:
        if self._settings is None:
            self._settings = store.settings_files.load_settings(self.layout)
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
            self._caller = self._as_given if self.speaker.is_local else self._as_given.settled(self.settings)
        return self._caller

    @property
    def is_out_of_time(self) -> bool:
        return self._deadline is not None and time.monotonic() > self._deadline

    @property
    def lock_wait(self) -> float:
        return _LOCK_WAIT if self._deadline is None else round(max(self._deadline - time.monotonic(), 1), 1)

    def require_settings(self) -> None:
        if self.settings_problem and not self.is_for_agent:
            raise self.settings_problem

    @property
    def voice(self) -> Voice:
        return Voice(self.settings.language, self._as_given.commands)

    @property
    def is_in_chat(self) -> bool:
        """Where the user types a host's commands, and has no terminal."""
        return bool(self._as_given.commands)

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


def project_path(tree: Tree, written: str) -> str:
    """The absolute path of a project given by name, by relative path, or by a path on another machine."""
    path = written.replace("\\", "/").rstrip("/")
    _, found, rest = f"/{path}".rpartition(f"/{places.PROJECTS}/")
    if found and (tree.exists(f"{places.PROJECTS}/{rest}") or path.startswith(places.PROJECTS)):
        path = f"{places.PROJECTS}/{rest}"
    elif "/" not in path and not path.endswith(".md"):
        path = f"{places.PROJECTS}/{path}"
    is_folder = path.startswith(f"{places.PROJECTS}/") and path.count("/") == 1 and not path.endswith(".md")
    return tree.absolute(f"{path}/README.md" if is_folder else path)


def linked_folders(tree: Tree) -> list[str]:
    return [resolved(tree, written) for written in tree.settings.linked]


def resolved(tree: Tree, written: str) -> str:
    """Absolute, and with forward slashes as all our paths."""
    return os.path.realpath(os.path.join(tree.home, os.path.expanduser(written))).replace(os.sep, "/")


def is_never_notes(name: str) -> bool:
    """Vaults often number their folders, as in "99 Templates"."""
    return name.lower().lstrip("0123456789_-. ") in _NEVER_NOTES


def left_out_of(tree: Tree, folder: str) -> set[str]:
    """Its templates, and whatever in it is the tree's own and so is read already."""
    home, layout = resolved(tree, "."), tree.layout
    paths = {
        f"{home}/{name}" for name in (*_OF_A_HOME, layout.memory_file, layout.user_file, *layout.note_folders)
    }
    if home != folder:
        paths.add(home)
    for file, field in _TEMPLATE_SETTINGS.items():
        named = (
            store.own_files.load_state(folder, f"{VAULT_SETTINGS}/{file}", **{field: str})
            .get(field, "")
            .strip("/")
        )
        if named:
            paths |= {f"{folder}/{named}", f"{folder}/{named}.md"}
    return paths


def require_home(tree: Tree) -> None:
    if not os.path.isdir(tree.home):
        raise GridError(
            "there is no such folder. Run `hermes-grid init` to create it, or name your home with --home."
        ).at(tree.home)
