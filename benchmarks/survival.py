"""Real kills, and a race against Hermes' own store. Nothing may be lost or doubled. Linux and macOS."""

from __future__ import annotations

import argparse
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from hermes_grid import Grid

OUR_WRITER = """
import sys
from hermes_grid import Grid
grid = Grid(sys.argv[1])
for entry in sys.stdin.read().splitlines():
    grid.memory_add(entry)
"""
# Without our plugin a full file refuses the write, so this waits for one of our writers to make room.
HERMES_WRITER = """
import subprocess, sys
from tools.memory_tool import MemoryStore
store = MemoryStore()
for entry in sys.stdin.read().splitlines():
    while not store.add("memory", entry)["success"]:
        subprocess.run([sys.argv[1], "-m", "hermes_grid", "demote"], check=True, capture_output=True)
"""


def entry(number: int) -> str:
    """Long enough that nearly every other add demotes, which changes several files."""
    return f"{('NAS', 'van', 'misc')[number % 3]} item <{number}> " + f"detail{number} " * 22 + "end."


def new_tree(home: Path) -> Grid:
    grid = Grid(home)
    grid.init("en")
    for slug in ("nas", "van"):
        grid.add_domain(slug, [slug])
    return grid


def tally(home: Path, expected: set[int]) -> tuple[int, int]:
    files = [home / "memories/MEMORY.md", *(home / "knowledge/domains").glob("*.md")]
    text = "\n".join(path.read_text("utf-8") for path in files)
    counts = Counter(map(int, re.findall(r"<(\d+)>", text)))
    return sum(entry(number) not in text for number in expected), sum(count > 1 for count in counts.values())


def write_until_killed(grid: Grid, first: int, pipe: int) -> None:
    try:
        for number in range(first, first + 1000):
            grid.memory_add(entry(number))
            os.write(pipe, f"{number}\n".encode())
    finally:
        os._exit(1)


def kills(scratch: Path, count: int) -> bool:
    rng = random.Random(1)
    lost = doubled = mid_change = leftovers = written = 0
    for kill in range(count):
        if kill % 50 == 0:  # a new tree now and then keeps each change short
            home, confirmed = scratch / f"kills-{kill}", set[int]()
            grid = new_tree(home)
            grid.memory_add("A first entry, so that the child has nothing left to import.")
        reading, writing = os.pipe()
        if not (child := os.fork()):
            write_until_killed(grid, kill * 1000, writing)
        os.close(writing)
        time.sleep(rng.uniform(0.005, 0.2))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL, "the writer failed by itself"
        with open(reading) as numbers:
            new = set(map(int, numbers.read().split()))
        confirmed |= new
        written += len(new)
        mid_change += (home / ".grid/history/pending.zip").exists()
        lost += tally(home, confirmed)[0]
        grid.status()  # any next command finishes the job
        lost, doubled = (
            total + more for total, more in zip((lost, doubled), tally(home, confirmed), strict=True)
        )
        leftovers += len(list(home.rglob(".grid-*.tmp")))
    print(f"{count:,} kills, {mid_change} of them in the middle of a change, {written:,} entries: ", end="")
    print(f"{lost} lost, {doubled} doubled, {leftovers} temporary files left")
    return not (lost or doubled or leftovers)


def race(home: Path, writers: int, total: int) -> bool:
    new_tree(home)
    hermes = [Path(os.environ["HERMES_VENV"], "bin/python"), "-c", HERMES_WRITER, sys.executable]
    commands = [hermes] + [[sys.executable, "-c", OUR_WRITER, home]] * writers
    environment = os.environ | {"HERMES_HOME": str(home)}
    processes = [
        subprocess.Popen(command, stdin=subprocess.PIPE, text=True, env=environment) for command in commands
    ]
    for share, process in enumerate(processes):
        assert process.stdin
        process.stdin.write("\n".join(map(entry, range(share, total, len(processes)))))
        process.stdin.close()
    failed = sum(bool(process.wait()) for process in processes)
    lost, doubled = tally(home, set(range(total)))
    print(
        f"{writers} writers against Hermes' store, {total:,} entries: "
        f"{lost} lost, {doubled} doubled, {failed} failed"
    )
    return not (lost or doubled or failed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--entries", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results = kills(Path(scratch), options.kills), race(Path(scratch, "race"), 8, options.entries)
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
