"""CPU time of whole processes, interleaved with `python -c pass` and with whichever peers are given."""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks import make_tree, speed_peers
from benchmarks.processes import Cost, measure, peak_megabytes

ROOT = Path(__file__).parent.parent
SIZES = (100, 1000, 10_000)
SETTLE_SECONDS = 2.1  # a file this fresh is read again on every route
Probe = dict[str, str]


def install_wheel(scratch: Path) -> Path:
    """As a user gets it: a wheel with compiled bytecode, installed by the current pip."""
    scripts = scratch / "venv" / "bin"
    subprocess.run([sys.executable, "-m", "venv", scripts.parent], check=True)
    for requirement in (["--upgrade", "pip"], [ROOT]):
        subprocess.run(
            [scripts / "python", "-m", "pip", "install", "-q", *requirement], check=True, capture_output=True
        )
    # setuptools' start-up hook would slow the yardstick, and so flatter every ratio.
    subprocess.run([scripts / "python", "-m", "pip", "uninstall", "-qy", "setuptools"], capture_output=True)
    return scripts


def sentences(count: int) -> list[str]:
    rng = random.Random(2)
    english = make_tree.vocabulary(rng, make_tree.COMMON_EN, make_tree.SYLLABLES)
    chinese = make_tree.vocabulary(rng, make_tree.COMMON_ZH, make_tree.PROSE)
    return [make_tree.sentence(rng, english, chinese) for _ in range(count)]


def build_tree(home: Path, domains: int) -> list[Probe]:
    probes = make_tree.make_tree(home, domains)
    make_tree.write(
        home / "knowledge/domains/inbox.md", "## Demoted\n" + "".join(f"- {s}\n" for s in sentences(300))
    )
    for probe in probes:
        keywords = (
            (home / f"knowledge/domains/{probe['domain']}.md")
            .read_text("utf-8")
            .partition("[")[2]
            .partition("]")[0]
        )
        probe["keyword"] = next(word for word in keywords.split(", ") if word in probe["message"])
    return probes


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
        "The Hermes plugin's call": lambda probe: hook("hermes", probe),
    }


def per_turn(scripts: Path, scratch: Path, domains: int, options: argparse.Namespace) -> dict[str, str]:
    home = scratch / f"tree-{domains}"
    probes, grid = build_tree(home, domains), [scripts / "hermes-grid", "--home", home]
    peers, indexers, results = speed_peers.set_up(options, home, domains, probes)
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
        **results,
    }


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
        commands = (["search", "backup server 配置"], ["check"], ["sync"], ["demote"])
        return {f"`{words[0]}`": measure([*grid, *words]).seconds for words in commands}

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


def print_table(columns: dict[str, dict[str, str]]) -> None:
    print(f"| | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for row in dict.fromkeys(name for column in columns.values() for name in column):
        print(f"| {row} | {' | '.join(column.get(row, '') for column in columns.values())} |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=SIZES)
    parser.add_argument("--rounds", type=int, default=3, help="passes over the 20 probes")
    parser.add_argument("--peer-runs", type=int, default=7)
    parser.add_argument(
        "--scripts", type=Path, help="the bin folder of an existing install, instead of a new one"
    )
    parser.add_argument("--no-scaling", action="store_true")
    for peer in ("hologram", "qmd", "bm"):
        parser.add_argument(f"--{peer}", type=Path, help=f"the `{peer}` command")
    options = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)  # or a checkout with no bytecode could be measured in place of the wheel
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        scripts = options.scripts or install_wheel(scratch)
        print_table({f"{size:,} domains": per_turn(scripts, scratch, size, options) for size in options.sizes})
        if not options.no_scaling:
            print_table(scaling(scripts, scratch))


if __name__ == "__main__":
    main()
