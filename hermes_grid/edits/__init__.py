"""Changes to the notes. Each is made inside `with editing(...)`, and reports an Outcome."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import (
        demote,
        domains,
        editing,
        exporting,
        forget,
        importing,
        linking,
        memory,
        moving,
        outside_edits,
        owners,
        page_edits,
        purge,
        regrouping,
        relocate,
        remember,
        scaffold,
        sync,
        taking_back,
        tidy,
        tidy_task,
        undo,
        verdicts,
        work,
    )
else:
    __getattr__ = modules_of(__name__)
