"""A long-lived process looks at linked folders between jobs. In a large vault that takes longer than a turn."""

from __future__ import annotations

import time
from typing import NamedTuple

from hermes_grid.index import schema
from hermes_grid.index.listing import Listing
from hermes_grid.store.tree import Tree

TRUSTED_SECONDS = 5.0  # the longest that a turn can miss an edit
REPEAT_SECONDS = 3.0
# A quicker look is made for each turn. A slower one, as over a network, is not worth repeating unasked.
QUICK_SECONDS, _SLOW_SECONDS = 0.003, 1.0


class _Look(NamedTuple):
    tree: Tree
    digest: str
    began: float


class LinkedLooks:
    """For one thread. It keeps nothing until it is switched on."""

    def __init__(self) -> None:
        self._is_on = False
        self._by_home: dict[str, _Look] = {}

    def switch_on(self) -> None:
        self._is_on = True

    def look(self, tree: Tree) -> Listing:
        began = time.time()  # not the monotonic clock, which may stand still while a laptop sleeps
        self._by_home.pop(tree.home, None)
        listing = Listing(tree, schema.LINKED, [])
        if self._is_on and listing.stamps and QUICK_SECONDS <= time.time() - began < _SLOW_SECONDS:
            self._by_home[tree.home] = _Look(tree, listing.digest, began)
        return listing

    def recent_digest(self, tree: Tree) -> str | None:
        look = self._by_home.get(tree.home)
        is_recent = look and 0 <= time.time() - look.began < TRUSTED_SECONDS
        return look.digest if look and is_recent and look.tree.settings.linked == tree.settings.linked else None

    def repeat(self) -> None:
        for look in list(self._by_home.values()):
            if abs(time.time() - look.began) >= REPEAT_SECONDS:
                self.look(look.tree)


linked_looks = LinkedLooks()
