"""CPU time of whole processes, interleaved with `python -c pass` and with whichever peers are given."""

from __future__ import annotations

import argparse
import asyncio
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median

from benchmarks import speed_growth, speed_peers, speed_plugin, speed_repositories
from benchmarks.processes import Cost, measure, peak_megabytes
from benchmarks.setting import SETTLE_SECONDS, Probe, build_tree, install_wheel, print_table

SIZES = (100, 1000, 10_000)
PARTS = ("plugin", "writes", "undo", "scaling", "processes", "repositories")


def our_runners(scripts: Path, home: Path) -> dict[str, Callable[[Probe], Cost]]:
    grid = [scripts / "hermes-grid", "--home", home]

    def hook(host: str, probe: Probe) -> Cost:
        claude = {
            "hook_event_name": "UserPromptSubmit",
            "session_id": str(time.time()),
            "prompt": probe["message"],
        }
        hermes = {"event": "turn", "platform": "cli", "session": "s", "message": probe["message"], "seen": ""}
        return measure([*grid, "hook", host], json.dumps(claude if host == "claude" else hermes))

    return {
        "`route --load`": lambda probe: measure([*grid, "route", "--load", probe["message"]]),
        "`hook claude`": lambda probe: hook("claude", probe),
        "`hook hermes`, with no worker": lambda probe: hook("hermes", probe),
    }


def per_turn(scripts: Path, scratch: Path, domains: int, options: argparse.Namespace) -> dict[str, str]:
    home = scratch / f"tree-{domains}"
    probes, grid = build_tree(home, domains), [scripts / "hermes-grid", "--home", home]
    peers, indexers = speed_peers.set_up(options, home, domains, probes)
    ours = our_runners(scripts, home)

    def from_cold(*words: str) -> Cost:
        shutil.rmtree(home / ".grid", ignore_errors=True)
        return measure([*grid, *words])

    cold: dict[str, list[float]] = {}
    builders = {
        "Cold index for routing, s": lambda: from_cold("route", "hello"),
        "Cold index for routing and search, s": lambda: from_cold("search", probes[0]["keyword"]),
        **indexers,
    }
    for _ in range(5 if domains <= 1000 else 1):
        for name, build in builders.items():
            cold.setdefault(name, []).append(build().seconds)
    shutil.rmtree(home / ".grid")
    cold_memory = peak_megabytes(scripts / "python", ["--home", home, "search", probes[0]["keyword"]])
    time.sleep(SETTLE_SECONDS)
    runners = {"python": lambda probe: measure([scripts / "python", "-c", "pass"]), **ours, **peers}
    times: dict[str, list[float]] = {name: [] for name in runners}
    for number, probe in enumerate(probes * options.rounds):
        for name, runner in runners.items():
            if name in ours or name == "python" or number < options.peer_runs:
                cost = runner(probe)
                assert name not in ours or f"{probe['domain']}.md" in cost.output, cost.output
                times[name].append(cost.seconds)
    floor = median(times.pop("python"))
    warm_memory = peak_megabytes(scripts / "python", ["--home", home, "route", "--load", probes[1]["message"]])
    after_edit, before_edit = [], []
    for probe in probes[:9]:
        time.sleep(SETTLE_SECONDS)
        ours["`route --load`"](probe)
        before_edit.append(ours["`route --load`"](probe).seconds)
        with (home / f"knowledge/domains/{probe['domain']}.md").open("a", encoding="utf-8") as file:
            file.write("\n## Lessons\n- Edited a moment ago.\n")
        cost = ours["`route --load`"](probe)
        assert "Edited a moment ago" in cost.output
        after_edit.append(cost.seconds)
    return {
        "`python -c pass`, ms": f"{floor * 1000:.1f}",
        **{f"{name}, ratio": f"{median(seconds) / floor:.1f}" for name, seconds in times.items()},
        "Peak memory of a route, MB": f"{warm_memory:.0f}",
        "First route after an edit, over a warm one": f"{median(after_edit) / median(before_edit):.1f}",
        **{name: f"{median(seconds):.2f}" for name, seconds in cold.items()},
        "Peak memory of a cold index, MB": f"{cold_memory:.0f}",
        "Cache on disk, MB": f"{(home / '.grid/cache/index.sqlite').stat().st_size / 2**20:.0f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=SIZES)
    parser.add_argument("--rounds", type=int, default=3, help="passes over the 20 probes")
    parser.add_argument("--peer-runs", type=int, default=7)
    parser.add_argument(
        "--scripts", type=Path, help="the bin folder of an existing install, instead of a new one"
    )
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--turns", type=int, default=10_000, help="over which to watch the worker's memory")
    for peer in ("hologram", "qmd", "bm"):
        parser.add_argument(f"--{peer}", type=Path, help=f"the `{peer}` command")
    options = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)  # or a checkout with no bytecode could be measured in place of the wheel
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        scripts = options.scripts or install_wheel(scratch)

        def by_size(sizes: Iterable[int], measured: Callable[..., dict[str, str]]) -> dict[str, dict[str, str]]:
            return {f"{size:,} domains": measured(scripts, scratch, size, options) for size in sizes}

        parts = {
            "plugin": lambda: by_size(
                (100, 1000), lambda *given: asyncio.run(speed_plugin.through_plugin(*given))
            ),
            "writes": lambda: speed_growth.write_and_turn(scripts, scratch),
            "undo": lambda: speed_growth.undo_depth(scratch),
            "scaling": lambda: speed_growth.scaling(scripts, scratch),
            "processes": lambda: by_size(options.sizes, per_turn),
            "repositories": lambda: speed_repositories.in_and_outside(scripts, scratch),
        }
        for part in options.parts:
            print_table(parts[part]())


if __name__ == "__main__":
    main()
