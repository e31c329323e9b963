"""The `hermes-grid` command. A plain `route` or a `hook` goes straight to the library, without click."""

from __future__ import annotations

import sys

from hermes_grid.cli import console, per_turn


def main() -> int:
    console.use_utf8()
    return console.guarded(lambda: _dispatch(sys.argv[1:]))


def _dispatch(arguments: list[str]) -> int:
    status = per_turn.try_run(arguments)
    if status is None:
        from hermes_grid.cli.app import run  # importing click costs more than a whole route

        return run(arguments)
    return status


if __name__ == "__main__":
    sys.exit(main())
