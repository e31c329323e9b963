"""The settings of a tree. They are built from checked text values, so the cache can hold them."""

from __future__ import annotations

import os
from itertools import takewhile

from hermes_grid.errors import GridError
from hermes_grid.messages import languages

FORMAT = 1
EAGER, STRICT, OFF = "eager", "strict", "off"
EVERYONE = "all"  # among the owners


class Settings:
    def __init__(self, values: dict[str, str]) -> None:
        self.values = values
        self.language = values.get("language") or locale_language()
        self.memory_limit = int(values.get("memory_limit", 2200))
        self.user_limit = int(values.get("user_limit", 1375))
        self.soul_limit = int(values.get("soul_limit", 5500))
        self.demote_at = float(values.get("demote_at", 0.8))
        self.demote_to = float(values.get("demote_to", self.demote_at * 3 / 4))
        self.budget = int(values.get("budget", 4000))
        self.fallback = bool(values.get("fallback"))
        self.tidy = bool(values.get("tidy"))
        self.needs_approval = bool(values.get("needs_approval"))  # of each write for the model
        self.revival = values.get("revival", EAGER)
        self.timezone = values.get("timezone", "")
        self.work_dirs = values.get("work_dirs", "").splitlines()
        self.linked = values.get("linked", "").splitlines()
        self.owners = values.get("owners", "").splitlines()
        self.mine = values.get("mine", "").splitlines()  # groups in which the owner is alone
        self.admins = values.get("admins", "").splitlines()  # the host's, as platform:sender
        self.admitted = values.get("admitted", "").splitlines()  # those whom the host lets in, likewise
        self.ignore_rules = values.get("ignore_rules", "").splitlines()
        # A settings file that could not be used, and why. Defaults stand in for it.
        self.broken_file = values.get("broken_file", "")
        self.problem = GridError.restored(values["problem"]) if self.broken_file else None

    @property
    def are_owners_unreadable(self) -> bool:
        """Then someone who is taken for a guest may be the owner."""
        return bool(self.problem) and not self.owners


def locale_language() -> str:
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE"))), "")
    if not name and os.name == "nt":
        import locale  # slow to import, and Windows alone needs it

        name = locale.getlocale()[0] or ""
    code = "zh" if name.lower().startswith("chinese") else language_code(name)
    return code if code in languages() else "en"


def language_code(name: str) -> str:
    """Of a name such as zh_CN.UTF-8."""
    return "".join(takewhile(str.isalpha, name.lower()))
