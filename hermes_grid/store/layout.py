"""What differs between the programs that can own a home. Each has a subclass, and a tree holds one."""

from collections.abc import Callable, Iterable
from typing import ClassVar, NamedTuple

from hermes_grid import guess
from hermes_grid.store.caller import Speaker


class Utterance(NamedTuple):
    """One message from a person, without what the host wrapped around it."""

    time: float
    text: str
    title: str  # of its conversation
    speaker: Speaker


class Layout:
    """The defaults are those of a host that keeps plain notes, screens nothing and has no settings for us."""

    memory_file = "MEMORY.md"
    user_file = "USER.md"
    entry_files: tuple[str, ...] = ()  # the hot files that are lists of entries, which we edit and demote from
    strict_files: tuple[str, ...] = ()  # those that the host drops unless they are UTF-8 and pass its scanner
    note_folders: tuple[str, ...] = ()  # the host's own daily notes, which come back as ours do
    private_places: tuple[str, ...] = ()  # files and folders that the host keeps from groups, as we must
    config_files: tuple[str, ...] = ()
    fixed_limits: ClassVar[dict[str, int]] = {}  # by hot file, where no setting changes them
    timezone_variable = ""  # of the environment; it wins over the config files
    has_plugin = False  # which also keeps the table of domains in SOUL.md from guests

    def __init__(self, home: str) -> None:
        self.home = home

    def require_entry_files(self) -> None:
        """Raises GridError if the hot files are not ours to edit."""

    def settings_in(self, config: str) -> Iterable[tuple[str, str]]:
        """Our settings that the text of a config file decides. Those given before a GridError hold."""
        return ()

    def objection(self, text: str, level: int) -> str:
        """The words for which the host would hide the text. Empty if there are none."""
        return guess.threats.find_threat(text, level)

    def is_safe(self, text: str, level: int) -> bool:
        """Text that we generate must pass our own list too, since the tree may be synced to another host."""
        return not (Layout.objection(self, text, level) or self.objection(text, level))

    def is_stock_soul(self, text: str) -> bool:
        """Whether the text is the SOUL.md that the host installs."""
        return False

    def is_plugin_outdated(self) -> bool:
        return False

    def plugin_state(self) -> str:
        """'off', 'on', 'absent' (enabled, but its files are missing) or 'stranded' (its command is)."""
        return "off"

    def recent_conversations(self, other_than: str) -> list[Utterance]:
        """How the latest conversations began, newest first."""
        return []

    def direct_senders(self) -> list[str]:
        """Those who have had a direct chat, as platform:sender, the earliest first."""
        return []

    def admitted_by_environment(self) -> list[str]:
        """As `Settings.admitted`."""
        return []

    def pass_over_messages(self, is_meant: Callable[[str], bool]) -> None:
        """See to it that nothing is learnt from these messages of past conversations."""
