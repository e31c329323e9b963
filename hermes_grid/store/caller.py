"""Who is asking, and the one function that decides what exists for them."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from hermes_grid.store.repository import checkout_at
from hermes_grid.store.settings import EVERYONE, Settings

ALONE, IN_COMPANY, GUEST = "alone", "in company", "guest"  # the first two are the owner

LOCAL_PLATFORMS = ("cli", "tui", "desktop", "acp", "local", "gui", "oneshot", "webchat")
# Where a direct chat is with one person whom the host has admitted. Both hosts' names are here.
MESSENGERS = (
    *("bluebubbles", "dingtalk", "discord", "email", "feishu", "google_chat", "googlechat", "imessage", "irc"),
    *("line", "matrix", "mattermost", "msteams", "photon", "qqbot", "signal", "simplex", "slack", "sms"),
    *("teams", "telegram", "wecom", "wecom_callback", "weixin", "whatsapp", "whatsapp_cloud", "yuanbao"),
    "zalo",
)
UNATTENDED = ("cron", "subagent", "curator", "kanban")
# Hermes files these as direct chats, under the name of whoever runs it.
NEVER_THE_OWNER = (*UNATTENDED, "a2a", "bot_room", "unknown")


class Speaker(NamedTuple):
    """What a host says of whoever is asking. A chat of unknown type counts as a group."""

    platform: str = "cli"
    sender: str = ""
    chat_type: str = ""
    chat: str = ""
    host_owners: tuple[str, ...] = ()  # as the host's own settings name them
    role: str = ""  # where it is known without the settings
    is_job: bool = False
    job: str = ""  # which one, if that is known
    repositories: tuple[str, ...] = ()  # the names of the one that the agent works in
    worktree: str = ""

    def working_in(self, folder: str) -> "Speaker":
        names, root = checkout_at(folder)
        return self._replace(repositories=names, worktree=root)

    @property
    def is_local(self) -> bool:
        return self.platform in LOCAL_PLATFORMS and self.chat_type in ("", "dm") and not self.role

    @property
    def is_direct(self) -> bool:
        return self.is_local or self.chat_type == "dm"

    @property
    def name(self) -> str:
        """As `owners` would have it. A way in that names no sender, such as an API, goes by its own name."""
        if self.role or self.platform in ("", *NEVER_THE_OWNER):
            return ""
        if self.sender:
            return f"{self.platform}:{self.sender}"
        return "" if self.platform in (*MESSENGERS, *LOCAL_PLATFORMS) else self.platform

    @property
    def place(self) -> str:
        chat = self.chat or (self.sender if self.chat_type == "dm" else "")
        return f"{self.platform}:{chat}" if chat else ""

    def role_in(self, settings: Settings) -> str:
        if self.role or self.is_local:
            return self.role or ALONE
        if not self._is_among([*settings.owners, *settings.admins, *self.host_owners]):
            return GUEST
        return ALONE if self.is_direct or not self.sender or self.place in settings.mine else IN_COMPANY

    def _is_among(self, owners: list[str]) -> bool:
        """On a platform that we do not know, an owner must be named together with it."""
        names = [self.name, self.sender, EVERYONE] if self.platform in MESSENGERS else [self.name]
        return bool(self.name) and any(name in owners for name in names)


class Caller(NamedTuple):
    """The default is the owner at the command line."""

    speaker: Speaker = Speaker()
    is_agent: bool = False  # so defaults stand in for broken settings, and it is shown no held-back text
    patience: float | None = None  # in seconds; it gets the best answer that there is by then
    commands: Mapping[str, str] = {}  # by our name, those that it has other names for
    on_progress: Callable[[int, int], None] | None = None
    settled_role: str = ""  # once the settings have been asked

    @property
    def role(self) -> str:
        """Until the settings say otherwise, anyone who is not at this machine is a guest."""
        return self.settled_role or self.speaker.role or (ALONE if self.speaker.is_local else GUEST)

    @property
    def place(self) -> str:
        """A chat, as in telegram:-100123."""
        return "" if self.speaker.is_local else self.speaker.place

    @property
    def repositories(self) -> tuple[str, ...]:
        return self.speaker.repositories if self.may_decide else ()

    @property
    def workplace(self) -> str:
        """The job or the worktree whose checkpoints are its own. Nothing for the owner anywhere else."""
        return self.speaker.job or (self.speaker.worktree if self.repositories else "")

    @property
    def is_job(self) -> bool:
        """So nobody is there to mean what it saves."""
        return self.speaker.is_job

    def settled(self, settings: Settings) -> "Caller":
        return self._replace(settled_role=self.speaker.role_in(settings))

    def as_guest(self) -> "Caller":
        """One in the same chat."""
        return self._replace(speaker=self.speaker._replace(role=GUEST), settled_role="")

    def sees(self, *, is_private: bool = False, is_shared: bool = False, places: Collection[str] = ()) -> bool:
        """With no arguments, whether an ordinary note exists for it. A note's file must exist too."""
        if is_private:
            return self.role == ALONE
        return self.role != GUEST or is_shared or self.place in places

    @property
    def is_alone(self) -> bool:
        return self.role == ALONE

    @property
    def is_guest(self) -> bool:
        return self.role == GUEST

    @property
    def may_decide(self) -> bool:
        """Whether it may make a rule, or change a note of the owner's."""
        return not (self.is_guest or self.is_job)

    @property
    def is_alone_in_person(self) -> bool:
        """It sees everything, and may decide: no guest, no group and no job."""
        return self.is_alone and self.may_decide


def speaker_from(stored: list[Any]) -> Speaker:
    """From its form in JSON, which began with fewer fields."""
    speaker = Speaker(*stored[: len(Speaker._fields)])
    return speaker._replace(host_owners=tuple(speaker.host_owners), repositories=tuple(speaker.repositories))


STRANGER = Speaker("shared", role=GUEST)  # in no chat of their own
