"""What a host says of whoever is asking, and the caller that the settings make of it."""

from typing import Any, NamedTuple

from hermes_grid.store.caller import ALONE, GUEST, IN_COMPANY, Caller
from hermes_grid.store.settings import EVERYONE, Settings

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
    """The default is the owner at the command line. A chat of unknown type counts as a group."""

    platform: str = "cli"
    sender: str = ""
    chat_type: str = ""
    chat: str = ""
    host_owners: tuple[str, ...] = ()  # as the host's own settings name them
    role: str = ""  # where it is known without the settings
    is_job: bool = False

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

    def as_caller(self, settings: Settings) -> Caller:
        return Caller(self.role or self._role(settings), self.place, self.is_job)

    def _role(self, settings: Settings) -> str:
        if self.is_local:
            return ALONE
        if not self._is_among([*settings.owners, *settings.admins, *self.host_owners]):
            return GUEST
        return ALONE if self.is_direct or not self.sender or self.place in settings.mine else IN_COMPANY

    def _is_among(self, owners: list[str]) -> bool:
        """On a platform that we do not know, an owner must be named together with it."""
        names = [self.name, self.sender, EVERYONE] if self.platform in MESSENGERS else [self.name]
        return bool(self.name) and any(name in owners for name in names)


def speaker_from(stored: list[Any]) -> Speaker:
    """From its form in JSON, which began with fewer fields."""
    speaker = Speaker(*stored[: len(Speaker._fields)])
    return speaker._replace(host_owners=tuple(speaker.host_owners))


STRANGER = Speaker("shared", role=GUEST)  # in no chat of their own
