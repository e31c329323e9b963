"""`check`: its rules, and how they are run."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import run, status
else:
    __getattr__ = modules_of(__name__)
