"""The `hermes-grid` command. A plain `route` or a `hook` goes straight to the library, without click."""

from __future__ import annotations

import gc
import os
import sys

from hermes_grid import cli


def main() -> int:
    gc.set_threshold(100_000)  # importing and indexing make many objects and no cycles
    cli.console.use_utf8()
    return cli.console.guarded(lambda: _dispatch(sys.argv[1:]))


def run() -> None:
    """For the installed command. Taking Python apart at exit would cost a turn a tenth of its time."""
    status = main()
    if "click" not in sys.modules:  # a `route` or a `hook`, which has flushed and closed all that it opened
        os._exit(status)
    sys.exit(status)


def _dispatch(arguments: list[str]) -> int:
    status = cli.per_turn.try_run(arguments)
    return cli.app.run(arguments) if status is None else status  # importing click costs more than a whole route


if __name__ == "__main__":
    run()
