"""What the speed benchmarks share: an install, trees, and tables."""

from __future__ import annotations

import random
import subprocess
import sys
from pathlib import Path

from benchmarks import make_tree

ROOT = Path(__file__).parent.parent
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


def print_table(columns: dict[str, dict[str, str]]) -> None:
    print(f"| | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for row in dict.fromkeys(name for column in columns.values() for name in column):
        print(f"| {row} | {' | '.join(column.get(row, '') for column in columns.values())} |", flush=True)
    print()
