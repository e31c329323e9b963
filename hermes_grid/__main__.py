"""The `hermes-grid` command. A plain `route` or a `hook` goes straight to the library, without click."""

from __future__ import annotations

import gc
import sys


def main() -> int:
    gc.set_threshold(100_000)  # importing and indexing make many objects and no cycles
    from hermes_grid.cli import console

    console.use_utf8()
    status = console.guarded(lambda: _dispatch(sys.argv[1:]))
    gc.freeze()  # spares a last collection at exit
    return status


def _dispatch(arguments: list[str]) -> int:
    from hermes_grid.cli import per_turn

    status = per_turn.try_run(arguments)
    if status is None:
        from hermes_grid.cli.app import run  # importing click costs more than a whole route

        return run(arguments)
    return status


if __name__ == "__main__":
    sys.exit(main())
