"""The command line: a thin module for each group of commands."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import app, console, per_turn
else:
    __getattr__ = modules_of(__name__)
