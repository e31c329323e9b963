"""CPU seconds of one command, as a process of its own, on a note of 40 KB."""

from __future__ import annotations

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from hermes_grid import Grid

SIZE = 40_000
RUNS = 5
SYLLABLES = {
    "English": [c + v for c in "bdfgk" for v in "aeio"],
    "Chinese": list("春夏秋冬山水花鸟风雨云雪松竹梅兰江河湖海"),
}
FORMS = {
    "English": ("Words learnt: ", ", ", "zebra", "It is zebu."),
    "Chinese": ("学过的词：", "，", "斑马", "改成瘤牛。"),
}


def long_note(language: str) -> str:
    lead, comma, last, _ = FORMS[language]
    words = comma.join(map("".join, itertools.product(SYLLABLES[language], repeat=3)))
    return f"{lead}{words.encode()[:SIZE].decode(errors='ignore')}{comma}{last}"


def cpu_seconds(home: Path, words: list[str], status: int) -> float:
    copy = shutil.copytree(home, Path(tempfile.mkdtemp(dir=home.parent)) / "home")
    Grid(copy).route("warm")
    before = os.times()
    done = subprocess.run([sys.executable, "-m", "hermes_grid", "--home", copy, *words], capture_output=True)
    after = os.times()
    if done.returncode != status:
        raise RuntimeError(done.stderr.decode())
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    print("| Note | Amend | Replace by id | `forget` a part, refused |\n|---|---|---|---|")
    for language, (_, _, last, new) in FORMS.items():
        with tempfile.TemporaryDirectory() as scratch:
            grid = Grid(home := Path(scratch) / "home")
            grid.init("en")
            grid.remember(long_note(language))
            name = grid.search(last)[0].id
            jobs = [(["remember", new, "--replaces", words], 0) for words in (last, name)] + [
                (["forget", last], 1)
            ]
            seconds = (median(cpu_seconds(home, *job) for _ in range(RUNS)) for job in jobs)
            print(f"| {language} | {' | '.join(f'{each:.2f}' for each in seconds)} |")


if __name__ == "__main__":
    main()
