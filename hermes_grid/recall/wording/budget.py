"""Share room between parts that may not all fit."""

from __future__ import annotations


def fair_shares(sizes: list[int], room: int) -> list[int]:
    """Equal shares, but what a small part does not need goes to the larger ones."""
    shares = [0] * len(sizes)
    for served, number in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[number] = min(sizes[number], max(room, 0) // (len(sizes) - served))
        room -= shares[number]
    return shares
