"""The page."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import page, server
else:
    __getattr__ = modules_of(__name__)
