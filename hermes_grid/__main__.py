"""The `hermes-grid` command. A plain `route` or a `hook` goes straight to the library, without click."""

from __future__ import annotations

import gc
import sys

from hermes_grid.cli import console, per_turn


def main() -> int:
    console.use_utf8()
    gc.set_threshold(100_000)  # indexing makes many objects and no cycles
    status = console.guarded(lambda: _dispatch(sys.argv[1:]))
    gc.freeze()  # spares a last collection at exit
    return status


def _dispatch(arguments: list[str]) -> int:
    status = per_turn.try_run(arguments)
    if status is None:
        from hermes_grid.cli.app import run  # importing click costs more than a whole route

        return run(arguments)
    return status


if __name__ == "__main__":
    sys.exit(main())
