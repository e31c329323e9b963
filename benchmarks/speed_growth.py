"""What gets slower as the notes grow. CPU time of whole processes."""

from __future__ import annotations

import json
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import make_tree
from benchmarks.processes import measure
from benchmarks.setting import SETTLE_SECONDS, build_tree, sentences
from hermes_grid import Grid, GridError

_INBOXES = (100, 10_000, 100_000)
_NOTES_A_DAY = 27
_WRITES, _CHANGES = 7, 520


def with_inbox(home: Path, notes: int) -> Path:
    """As years of demotion leave it: under dates, the newest first."""
    Grid(home).init("en")
    lines = ["# Inbox", "", "## Demoted"]
    for number, note in enumerate(sentences(notes)):
        if number % _NOTES_A_DAY == 0:
            lines += [
                "",
                f"### {time.strftime('%Y-%m-%d', time.gmtime(1.78e9 - number // _NOTES_A_DAY * 86400))}",
            ]
        lines.append(f"- {note}")
    make_tree.write(home / "knowledge/domains/inbox.md", "\n".join(lines) + "\n")
    return home


def write_and_turn(scripts: Path, scratch: Path) -> dict[str, dict[str, str]]:
    homes = [with_inbox(scratch / f"inbox-{notes}", notes) for notes in _INBOXES]
    costs: list[list[float]] = [[] for _ in homes]
    for number in range(_WRITES + 1):
        for home, own in zip(homes, costs, strict=True):
            grid = [scripts / "hermes-grid", "--home", home]
            write = measure([*grid, "remember", f"The spare key q{number}x hangs in the boathouse."])
            event = {"event": "turn", "platform": "cli", "message": f"Where is key q{number}x?", "seen": ""}
            turn = measure([*grid, "hook", "hermes"], json.dumps(event))
            assert f"q{number}x hangs" in turn.output, turn.output
            own.append(write.seconds + turn.seconds)
    seconds = [median(own[1:]) for own in costs]  # the first also built the index
    return {
        f"{notes:,} notes": {"A write and the next turn": f"{each:.2f} s, {each / seconds[0]:.1f}×"}
        for notes, each in zip(_INBOXES, seconds, strict=True)
    }


def undo_depth(scratch: Path) -> dict[str, dict[str, str]]:
    grid = Grid(with_inbox(scratch / "undo", 10_000))
    for number in range(_CHANGES):
        grid.remember(f"The spare key q{number}x hangs in the boathouse.")
    changes = grid.log(_CHANGES)
    size = sum(path.stat().st_size for path in Path(grid.home, ".grid/history").iterdir())
    # An undo is a change too, and would push the oldest out. So each is rehearsed instead.
    reached = 0
    for change in changes:
        try:
            reached += bool(Grid(grid.home, dry_run=True).undo(change.id).changed)
        except GridError:
            continue
    return {"10,000 notes": {"Changes that `undo` can reach": f"{reached}, in {size / 2**20:.1f} MB"}}


def scaling(scripts: Path, scratch: Path) -> dict[str, dict[str, str]]:
    """Each command on some input and on ten times as much."""

    def times(domains: int, entries: int) -> dict[str, float]:
        home = Path(tempfile.mkdtemp(dir=scratch))
        build_tree(home, domains)
        lines = sentences(entries)
        make_tree.write(
            home / "knowledge/domains/big.md",
            "---\nkeywords: [big]\n---\n" + "".join(f"- {s}\n" for s in lines),
        )
        make_tree.write(
            home / "memories/MEMORY.md",
            "\n§\n".join(f"{line} {n}" for n, line in enumerate(lines[: 40 + entries // 50])),
        )
        grid = [scripts / "hermes-grid", "--home", home]
        time.sleep(SETTLE_SECONDS)
        measure([*grid, "search", "warm"])
        commands = ["search backup", "check", "domain suggest", "tidy --task", "sync", "demote"]
        return {f"`{line}`": measure([*grid, *line.split()]).seconds for line in commands}

    inputs = {
        "100 → 1,000 domains": ((100, 0), (1000, 0)),
        "One file of 5,000 → 50,000 entries": ((5, 5000), (5, 50_000)),
    }
    table = {}
    for name, pair in inputs.items():
        small, large = (times(*size) for size in pair)
        table[name] = {
            key: f"{small[key]:.2f} → {large[key]:.2f} s, {large[key] / small[key]:.1f}×" for key in small
        }
    return table
