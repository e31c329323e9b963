"""All that concerns Hermes: its files and tools, our plugin and its events, `/grid`, install and scheduler."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import (
        background,
        chat,
        config,
        conversations,
        displaced,
        distill,
        events,
        guests,
        install,
        memory_tool,
        redirect,
        scanner,
        worker,
    )
else:
    __getattr__ = modules_of(__name__)
