"""One file format a module: text in, records with spans out."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import checkpoint, manifest
else:
    __getattr__ = modules_of(__name__)
