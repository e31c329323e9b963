"""A Hermes home. Every route makes this object and none needs its readers, so they are imported late."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property

from hermes_grid import hosts, places
from hermes_grid.hosts.hermes.home import plugin_code
from hermes_grid.store.caller import MESSENGERS
from hermes_grid.store.layout import Layout, Utterance


class HermesLayout(Layout):
    memory_file = places.MEMORY
    user_file = places.USER
    entry_files = places.ENTRY_LISTS
    strict_files = (places.SOUL, *places.ENTRY_LISTS)
    config_files = (places.CONFIG,)
    timezone_variable = "HERMES_TIMEZONE"
    has_plugin = True

    def settings_in(self, config: str) -> Iterable[tuple[str, str]]:
        return hosts.hermes.config.settings_in(config)

    def objection(self, text: str, level: int) -> str:
        return self._scan(text, level)

    def is_stock_soul(self, text: str) -> bool:
        """Its default paragraph, or a heading and a comment."""
        text = text.strip()
        is_default = text.startswith("You are Hermes Agent, an intelligent AI") and "\n" not in text
        return (is_default and len(text) < 600) or bool(re.fullmatch(r"# [\w ]*Persona\s*<!--[^>]*-->", text))

    def is_plugin_outdated(self) -> bool:
        return hosts.plugins.is_outdated(self.home, f"{plugin_code(self.home)}/tools.json")

    def plugin_state(self) -> str:
        return hosts.hermes.config.plugin_state(self.home)

    def recent_conversations(self, other_than: str) -> list[Utterance]:
        return hosts.hermes.conversations.recent_openings(self.home, other_than)

    def direct_senders(self) -> list[str]:
        return hosts.hermes.conversations.direct_senders(self.home)

    def admitted_by_environment(self) -> list[str]:
        """Hermes loads its .env into the environment in which we are started."""
        lists = {name: os.environ.get(f"{name.upper()}_ALLOWED_USERS", "") for name in MESSENGERS}
        lists["qqbot"] = os.environ.get("QQ_ALLOWED_USERS", "")
        return [
            f"{name}:{sender.strip()}" for name in lists for sender in lists[name].split(",") if sender.strip()
        ]

    def pass_over_messages(self, is_meant: Callable[[str], bool]) -> None:
        hosts.hermes.conversations.pass_over(self.home, is_meant)

    @cached_property
    def _scan(self) -> Callable[[str, int], str]:
        return hosts.hermes.scanner.Scanner(self.home).objection
