"""What importing costs, and what a linked vault adds to a turn. Figures that are compared are interleaved."""

from __future__ import annotations

import argparse
import os
import random
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import make_tree, speed_plugin
from benchmarks.processes import measure
from benchmarks.setting import SETTLE_SECONDS, Probe, build_tree, install_wheel, print_table, sentences
from benchmarks.speed import our_runners

NOTES = 5000
LONGEST_PAUSE = 6  # seconds before a turn; two make more than a look is trusted for


def importing(scripts: Path, scratch: Path) -> dict[str, str]:
    times: dict[int, list[float]] = {5000: [], 50_000: []}
    for facts in list(times) * 3:
        home, source = scratch / "home", scratch / "facts.txt"
        shutil.rmtree(home, ignore_errors=True)
        build_tree(home, 100)
        make_tree.write(source, "\n".join(sentences(facts + 300)[300:]))  # the inbox has the first 300
        grid = [scripts / "hermes-grid", "--home", home]
        measure([*grid, "search", "warm"])
        cost = measure([*grid, "import", source])
        assert f"{facts:,}" in cost.output or str(facts) in cost.output, cost.output
        times[facts].append(cost.seconds)
    small, large = map(median, times.values())
    return {"Importing 5,000 → 50,000 facts": f"{small:.2f} → {large:.2f} s, {large / small:.1f}×"}


def linking(scripts: Path, scratch: Path) -> dict[str, str]:
    lines = sentences(NOTES * 8)
    for number in range(NOTES):
        body = "".join(f"- {line}\n" for line in lines[number * 8 : number * 8 + 8])
        make_tree.write(scratch / f"vault/Area {number % 50}/Note {number}.md", f"---\ntags: [a]\n---\n{body}")
    homes = [scratch / "plain", scratch / "linked"]
    probes, _ = (build_tree(home, 1000) for home in homes)
    time.sleep(SETTLE_SECONDS)
    for home in homes:
        measure([scripts / "hermes-grid", "--home", home, "search", "warm"])
    link = measure([scripts / "hermes-grid", "--home", homes[1], "import", "--link", scratch / "vault"])
    time.sleep(SETTLE_SECONDS)
    turns = [our_runners(scripts, home)["`route --load`"] for home in homes]
    costs = [[turn(probe).seconds for turn in turns] for probe in probes * 3]
    return {
        "Linking 5,000 notes": f"{link.seconds:.1f} s",
        "A warm `route` at 1,000 domains, without → with them": compared(costs),
        "A turn in Hermes, wall time": compared(through_plugin(scripts, homes, probes)),
    }


def through_plugin(scripts: Path, homes: list[Path], probes: list[Probe]) -> list[list[float]]:
    """With pauses, so that turns fall anywhere between the worker's looks at the vault, and into them."""
    plugins = [speed_plugin.load_plugin(scripts, home) for home in homes]
    for home in homes:
        measure([scripts / "hermes-grid", "--home", home, "check", "--scheduled"])
    time.sleep(SETTLE_SECONDS)
    pauses = random.Random(1)

    def turn(home: Path, plugin: Any, probe: Probe) -> float:
        os.environ["HERMES_HOME"] = str(home)
        time.sleep(pauses.uniform(0, LONGEST_PAUSE))
        return speed_plugin.turn(plugin, probe)

    return [[turn(*pair, probe) for pair in zip(homes, plugins, strict=True)] for probe in probes * 2]


def compared(costs: list[list[float]]) -> str:
    without, with_vault = map(median, zip(*costs, strict=True))
    return f"{without * 1000:.0f} → {with_vault * 1000:.0f} ms, {with_vault / without:.1f}×"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scripts", type=Path, help="the bin folder of an existing install")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        scripts = options.scripts or install_wheel(scratch)
        print_table({"Time": importing(scripts, scratch) | linking(scripts, scratch)})


if __name__ == "__main__":
    main()
