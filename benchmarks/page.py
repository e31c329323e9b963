"""Wall time in Chromium, from opening the page until notes can be read and searched."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import JSHandle, Page, sync_playwright

from benchmarks import make_tree
from benchmarks.processes import measure
from benchmarks.setting import SETTLE_SECONDS, build_tree, install_wheel, print_table, sentences

DOMAINS, ENTRIES, ROUNDS = 300, 15_000, 5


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


def until(tab: Page, selector: str) -> JSHandle:
    """Playwright's own waiting looks ever less often, which would add up to half a second."""
    return tab.evaluate_handle(
        """(selector) => new Promise((found) => {
            const find = () => document.querySelector(selector);
            const look = () => (find() ? found(find()) : setTimeout(look, 5));
            look();
        })""",
        selector,
    )


def load(tab: Page, url: str, word: str) -> dict[str, float]:
    start, times = time.perf_counter(), {}
    tab.goto(url)
    until(tab, "#list a[href*='00007']").evaluate("(link) => link.click()")
    until(tab, "#pane .note")
    times["A domain's notes are shown"] = time.perf_counter() - start
    tab.evaluate("(word) => { location.hash = `q=${word}` }", word)
    until(tab, "#pane .note small a")
    times["Then a search is answered"] = time.perf_counter() - start
    until(tab, "#verdict[class]")
    until(tab, ".node")
    return times | {"Health and the graph are there": time.perf_counter() - start}


def load_whole(tab: Page, url: str, word: str) -> dict[str, float]:
    """For a release whose page comes in one piece, and has no search."""
    start = time.perf_counter()
    tab.goto(url)
    until(tab, "#list button").evaluate("(button) => button.click()")
    until(tab, "#detail .entry")
    return {"A domain's notes are shown": time.perf_counter() - start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scripts", type=Path, help="the bin folder of an existing install")
    parser.add_argument("--one-piece", type=Path, help="that of a release whose page comes in one piece")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        installs = {"Seconds": (options.scripts or install_wheel(Path(folder)), load)}
        installs |= {"In one piece": (options.one_piece, load_whole)} if options.one_piece else {}
        word = [build(Path(folder, name)) for name in installs].pop()
        time.sleep(SETTLE_SECONDS)
        runs: dict[str, list[dict[str, float]]] = {name: [] for name in installs}
        for name, (scripts, loader) in list(installs.items()) * ROUNDS:
            grid = [scripts / "hermes-grid", "--home", Path(folder, name)]
            measure([*grid, "search", "warm"])
            tab = browser.new_page()
            tab.set_default_timeout(300_000)
            with subprocess.Popen([*grid, "view"], stdout=subprocess.PIPE, encoding="utf-8") as server:
                runs[name].append(loader(tab, server.stdout.readline().split()[1], word))
                tab.close()
                server.terminate()
    print_table(
        {name: {row: f"{median(run[row] for run in own):.2f}" for row in own[0]} for name, own in runs.items()}
    )


if __name__ == "__main__":
    main()
