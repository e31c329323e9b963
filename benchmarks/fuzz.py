"""Fuzz the parsers and the splicer with atheris. A crash, a broken promise or a five-second hang fails."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hermes_grid"]):
    from benchmarks.fuzz_targets import PIECES, TARGETS


def fuzz(name: str, seconds: int) -> None:
    """Each byte above 127 stands for a piece of our formats, so that mutations stay meaningful."""
    pieces = [chr(code) for code in range(128)] + [PIECES[code % len(PIECES)] for code in range(128)]

    def one_input(data: bytes) -> None:
        text = (
            data[1:].decode("utf-8", "ignore") if data[:1] == b"\0" else "".join(pieces[code] for code in data)
        )
        try:
            TARGETS[name](text)
        except BaseException:
            print(f"input: {text!r}", file=sys.stderr)
            raise

    atheris.Setup([name, f"-max_total_time={seconds}", "-timeout=5", "-max_len=600", "-seed=1"], one_input)
    atheris.Fuzz()


def run_apart(name: str, seconds: int) -> bool:
    with tempfile.TemporaryDirectory() as scratch:  # libFuzzer writes its findings where it runs
        start = (
            f"import sys; sys.path.insert(0, {str(Path(__file__).parent.parent)!r}); "
            "from benchmarks import fuzz"
        )
        code = f"{start}; fuzz.fuzz({name!r}, {seconds})"
        done = subprocess.run(
            [sys.executable, "-c", code], cwd=scratch, capture_output=True, text=True, errors="replace"
        )
    summary = re.search(r"Done \d+ runs in \d+ second", done.stderr)
    print(
        f"{name}: {summary[0]}s, no fault"
        if summary and not done.returncode
        else f"{name}: {done.stderr[-2500:]}",
        flush=True,
    )
    return done.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS))
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        sys.exit(not all(list(pool.map(lambda name: run_apart(name, options.seconds), options.targets))))


if __name__ == "__main__":
    main()
