"""Where each node of the graph goes."""

from __future__ import annotations

import functools
import math

import networkx
import numpy

_CELL = 118  # page units between neighbouring nodes: room for a circle and its label
_ASPECT = 1.6
_SMALL = 60  # up to this many nodes, the tidiest of several layouts is kept
_TRIES = 12


@functools.lru_cache(maxsize=4)
def place(count: int, edges: tuple[tuple[int, int], ...]) -> list[tuple[int, int]]:
    """A spring layout decides who is near whom. Nodes then take the nearest free cell, so none overlap."""
    if not count:
        return []
    graph: networkx.Graph[int] = networkx.Graph(edges)
    graph.add_nodes_from(range(count))
    # A weak tie from each island to a common centre keeps the islands from drifting apart.
    for island in list(networkx.connected_components(graph)):
        graph.add_edge(-1, max(sorted(island), key=graph.degree.__getitem__), weight=0.4)
    tries = [_settle(graph, count, seed) for seed in range(_TRIES if count <= _SMALL else 1)]
    return min(tries, key=lambda places: _clutter(places, edges)) if len(tries) > 1 else tries[0]


def _clutter(places: list[tuple[int, int]], edges: tuple[tuple[int, int], ...]) -> float:
    """Long edges are bad, and one that runs through a third node is worse."""
    points, total = numpy.array(places, dtype=float), 0.0
    for first, second in edges:
        along, offsets = points[second] - points[first], points - points[first]
        nearest = numpy.clip(offsets @ along / (along @ along), 0, 1)[:, None] * along
        crossed = int((numpy.linalg.norm(offsets - nearest, axis=1) < _CELL / 3).sum()) - 2
        total += math.hypot(*along) + 4 * _CELL * crossed
    return total


def _settle(graph: networkx.Graph[int], count: int, seed: int) -> list[tuple[int, int]]:
    springs = networkx.forceatlas2_layout(
        graph, max_iter=100 if count <= _SMALL else 50, seed=seed, weight="weight"
    )
    wanted = numpy.array([springs[node] for node in range(count)], dtype=float)
    wanted -= wanted.mean(axis=0)
    wanted = (
        wanted @ numpy.linalg.eigh(wanted.T @ wanted)[1][:, ::-1]
    )  # the long way round lies across the page
    cells = _honeycomb(count)
    wanted *= cells.std(axis=0) / (wanted.std(axis=0) + 1e-9)
    places, is_taken = [(0, 0)] * count, numpy.zeros(len(cells), dtype=bool)
    for node in sorted(range(count), key=lambda node: -graph.degree[node]):
        cell = int(numpy.where(is_taken, numpy.inf, ((cells - wanted[node]) ** 2).sum(axis=1)).argmin())
        is_taken[cell] = True
        places[node] = round(cells[cell][0]), round(cells[cell][1])
    return places


def _honeycomb(count: int) -> numpy.ndarray:
    """An oval of cells with some to spare. The slight twist keeps an edge from hiding behind a third node."""
    reach = math.ceil(math.sqrt(count) * 1.5) + 2
    span = range(-reach, reach + 1)
    grid = [
        (x + y % 2 / 2 + math.sin(7 * y + 3 * x) / 9, y * 0.92 + math.sin(5 * x + 2 * y) / 16)
        for x in span
        for y in span
    ]
    nearest = sorted(grid, key=lambda cell: (cell[0] / _ASPECT) ** 2 + cell[1] ** 2)
    return numpy.array([(x * _CELL, y * _CELL) for x, y in nearest[: int(count * 1.35) + 3]])
