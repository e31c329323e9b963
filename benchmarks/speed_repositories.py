"""What it costs a coding agent to be in a repository, when 200 of them have notes."""

import json
import statistics
import subprocess
import time
from pathlib import Path

from benchmarks.processes import measure
from benchmarks.setting import SETTLE_SECONDS, build_tree
from hermes_grid import Grid
from hermes_grid.hosts.tools import Tools
from hermes_grid.store.caller import Caller, Speaker

REPOSITORIES = 200
ROUNDS = 8


def in_and_outside(scripts: Path, scratch: Path) -> dict[str, dict[str, str]]:
    home = scratch / "with-repositories"
    probes, grid = build_tree(home, 100), Grid(home)

    def size() -> int:
        grid.sync()
        return len(grid.opening().text + (home / "SOUL.md").read_text("utf-8"))

    size()  # the first opening has notices that come once
    before = size()
    for number in range(REPOSITORIES):
        folder = scratch / "code" / f"service-{number}"
        subprocess.run(["git", "init", "-q", folder], check=True)
        subprocess.run(
            ["git", "-C", folder, "remote", "add", "origin", f"git@example.org:team/{folder.name}"], check=True
        )
        tools = Tools(Grid(home, Caller(Speaker().working_in(str(folder)), is_agent=True)))
        tools.remember(f"Run suite {number} before each push.", kind="rule")
        tools.remember(f"The staging database listens on port {5000 + number}.", kind="fact")
        tools.checkpoint("release", "Tagged the build", "Write the changelog")
    after = size()
    time.sleep(SETTLE_SECONDS)
    times: dict[Path, list[float]] = {folder: [], scratch: []}
    for probe in probes * ROUNDS:
        for cwd, seconds in times.items():
            event = {"session_id": str(time.time()), "cwd": str(cwd), "prompt": probe["message"]}
            cost = measure([scripts / "hermes-grid", "--home", home, "hook", "claude"], json.dumps(event))
            seconds.append(cost.seconds)
    inside, outside = map(statistics.median, times.values())
    figures = {
        "`hook claude` in a repository, over one outside": f"{inside / outside:.2f}",
        "The opening and SOUL.md, characters before → after": f"{before:,} → {after:,}",
    }
    return {f"100 domains and {REPOSITORIES} repositories": figures}
