"""The cache: one SQLite file, checked against the files before every read."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import join, load, order, refresh
else:
    __getattr__ = modules_of(__name__)
