"""Who is asking, and so what may be shown."""

from __future__ import annotations

LOCAL_PLATFORMS = ("cli", "tui", "desktop", "acp", "local", "gui", "oneshot", "webchat")
# Where a direct chat is with one person whom the host has admitted. Both hosts' names are here.
MESSENGERS = (
    *("bluebubbles", "dingtalk", "discord", "email", "feishu", "google_chat", "googlechat", "imessage", "irc"),
    *("line", "matrix", "mattermost", "msteams", "photon", "qqbot", "signal", "simplex", "slack", "sms"),
    *(
        "teams",
        "telegram",
        "wecom",
        "wecom_callback",
        "weixin",
        "whatsapp",
        "whatsapp_cloud",
        "yuanbao",
        "zalo",
    ),
)
UNATTENDED = ("cron", "subagent", "curator", "kanban")
# Hermes files these as direct chats, under the name of whoever runs it.
_NEVER_THE_OWNER = (*UNATTENDED, "a2a", "bot_room")


class Audience:
    """The default is the owner at the command line. A chat of unknown type counts as a group."""

    def __init__(self, platform: str = "cli", sender: str = "", chat_type: str = "") -> None:
        self.platform = platform
        self.sender = sender
        self.chat_type = chat_type
        self.is_local = platform in LOCAL_PLATFORMS and chat_type in ("", "dm")
        self.host_owners: list[str] = []  # as the host's own settings name them
        self.gets_hot_files = True  # whatever we do, as every chat in Hermes does

    def is_among(self, owners: list[str]) -> bool:
        """On a platform that we do not know, an owner must be named together with it."""
        if self.is_local:
            return True
        if not self.sender or self.platform in _NEVER_THE_OWNER:
            return False
        is_named_alone = self.platform in MESSENGERS and self.sender in owners
        return is_named_alone or f"{self.platform}:{self.sender}" in owners

    def is_direct(self, owners: list[str]) -> bool:
        """Whether this is one person, with nobody listening."""
        is_known = self.platform in MESSENGERS or self.is_among(owners)
        return self.is_local or (self.chat_type == "dm" and is_known)

    def is_owner_alone(self, owners: list[str]) -> bool:
        return self.is_direct(owners) and (not owners or self.is_among(owners))

    def may_hear(self, other: Audience, owners: list[str]) -> bool:
        """Whether a conversation held with `other` may be quoted to this audience."""
        if not (self.is_direct(owners) and other.is_direct(owners)):
            return False
        is_same_person = bool(self.sender) and (self.platform, self.sender) == (other.platform, other.sender)
        return is_same_person or (self.is_among(owners) and other.is_among(owners))


def shared_audience() -> Audience:
    """People of whom nothing is known."""
    audience = Audience("shared", chat_type="group")
    audience.gets_hot_files = False
    return audience
