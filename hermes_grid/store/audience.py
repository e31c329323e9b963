"""Who is asking, and so what may be shown."""

from __future__ import annotations

LOCAL_PLATFORMS = ("cli", "tui", "desktop", "acp")


class Audience:
    """The default is the owner at the command line. A chat of unknown type counts as a group."""

    def __init__(self, platform: str = "cli", sender: str = "", chat_type: str = "") -> None:
        self.platform = platform
        self.sender = sender
        self.chat_type = chat_type
        self.is_local = platform in LOCAL_PLATFORMS and chat_type in ("", "dm")
        self.is_direct = self.is_local or chat_type == "dm"

    def is_among(self, owners: list[str]) -> bool:
        named = bool(self.sender) and (self.sender in owners or f"{self.platform}:{self.sender}" in owners)
        return self.is_local or named

    def may_hear(self, other: Audience, owners: list[str]) -> bool:
        """Whether a conversation held with `other` may be quoted to this audience."""
        if not (self.is_direct and other.is_direct):
            return False
        is_same_person = bool(self.sender) and (self.platform, self.sender) == (other.platform, other.sender)
        return is_same_person or (self.is_among(owners) and other.is_among(owners))
