"""Wall time in Chromium, from opening the page until notes can be read and searched."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks import make_tree
from benchmarks.processes import measure
from benchmarks.setting import SETTLE_SECONDS, build_tree, install_wheel, print_table, sentences

DOMAINS, ENTRIES, ROUNDS = 300, 15_000, 5
# It runs in the page, because each step through Playwright would add a tenth of a second.
_FOLLOW_STEPS = """async (steps) => {
    const seconds = [];
    for (const [selector, next] of steps) {
        while (!document.querySelector(selector)) await new Promise((resume) => setTimeout(resume, 5));
        document.body.getBoundingClientRect();
        seconds.push(performance.now() / 1000);
        location.hash = next;
    }
    return seconds;
}"""


def build(home: Path) -> str:
    """Gives a word to search for."""
    word = build_tree(home, DOMAINS)[0]["keyword"]
    paths = sorted((home / "knowledge/domains").glob("domain-*.md"))
    have = sum(path.read_text("utf-8").count("\n- ") for path in paths)
    more = sentences(max(ENTRIES - have, 0) + 300)[300:]
    for number, path in enumerate(paths):
        lines = "".join(f"- {line}\n" for line in more[number :: len(paths)])
        make_tree.write(path, f"{path.read_text('utf-8')}\n## More\n{lines}")
    return word


def load(tab: Page, url: str, steps: dict[str, tuple[str, str]]) -> dict[str, float]:
    tab.goto(url)
    return dict(zip(steps, tab.evaluate(_FOLLOW_STEPS, list(steps.values())), strict=True))


def steps_of(word: str) -> dict[str, tuple[str, str]]:
    """What to wait for, and the address to go to then."""
    return {
        "The domains are listed": ("#list li", "file=knowledge/domains/domain-00007.md"),
        "Then a domain's notes are shown": ("#pane .note", f"q={word}"),
        "Then a search is answered": ("#pane .note small a", "view=overview"),
        "Health and the graph are there": ("body:has(#verdict[class]) .node", ""),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scripts", type=Path, help="the bin folder of an existing install")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        home = Path(folder, "home")
        steps = steps_of(build(home))
        grid = [(options.scripts or install_wheel(Path(folder))) / "hermes-grid", "--home", home]
        time.sleep(SETTLE_SECONDS)
        runs = []
        for _ in range(ROUNDS):
            measure([*grid, "search", "warm"])
            tab = browser.new_page()
            tab.set_default_timeout(300_000)
            with subprocess.Popen([*grid, "view"], stdout=subprocess.PIPE, encoding="utf-8") as server:
                runs.append(load(tab, server.stdout.readline().split()[1], steps))
                tab.close()
                server.terminate()
    print_table({"Seconds": {row: f"{median(run[row] for run in runs):.2f}" for row in runs[0]}})


if __name__ == "__main__":
    main()
