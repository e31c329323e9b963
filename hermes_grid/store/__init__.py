"""The tree on disk: layout, settings, locks, the one writer and its history."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import atomic, files, own_files, settings_files, writer
else:
    __getattr__ = modules_of(__name__)
