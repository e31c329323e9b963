"""Every guess about what a text means. A guess may rank, warn, ask or keep more, and returns no new text."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import copies, credentials, days, lasting, subjects, threats, urgency
else:
    __getattr__ = modules_of(__name__)
