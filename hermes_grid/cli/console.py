"""Standard input and output, and turning a failure into one line."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable

from hermes_grid import store
from hermes_grid.errors import GridError, about
from hermes_grid.grid import Grid
from hermes_grid.store.caller import Caller
from hermes_grid.text.plain import too_long

_MOST_INPUT = 4_000_004  # bytes: a character past the limit on a message, at the widest
_INTERRUPTED = 130


def use_utf8() -> None:
    """Whatever the code page is: output holds Chinese and emoji, and other programs read it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def guarded(command: Callable[[], int]) -> int:
    try:
        status = command()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if os.environ.get("HERMES_GRID_DEBUG"):
            raise
        warn(
            f"unexpected {type(error).__name__}: {error}. "
            "Set HERMES_GRID_DEBUG=1 for details, and please report it."
        )
        return 1
    return status


def open_grid(home: str | None, *, dry_run: bool = False) -> Grid:
    return Grid(home, Caller(on_progress=_show_progress if sys.stderr.isatty() else None), dry_run=dry_run)


def refuse(grid: Grid, error: GridError) -> int:
    warn(grid.voice.say(error.reason))
    return 1


def warn(text: str) -> None:
    print(f"hermes-grid: {text}", file=sys.stderr)


def print_json(value: object) -> None:
    import json  # a route without --json does not need it

    print(json.dumps(value, ensure_ascii=False, indent=2))


def text_or_stdin(argument: str) -> str:
    if argument != "-":
        return argument
    from hermes_grid.text.decode import Decoded

    data = sys.stdin.buffer.read(_MOST_INPUT)
    if len(data) == _MOST_INPUT:
        raise too_long()
    with about("standard input"):
        return Decoded(data).text


def read_file_or_stdin(path: str) -> str:
    if path == "-":
        return text_or_stdin(path)
    with about(path):
        text = store.files.read_text(*os.path.split(os.path.abspath(path)))
        if text is None:
            raise GridError("there is no such file. Check the path.")
    return text


def _show_progress(done: int, total: int) -> None:
    print(
        "\r\x1b[K" + (f"hermes-grid: {done:,}/{total:,} …" if done < total else ""),
        end="",
        file=sys.stderr,
        flush=True,
    )
