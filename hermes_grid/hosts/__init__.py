"""The programs that use a grid: what each keeps in a home, what it asks of us, and how we are installed."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import agents, approval, hermes, hook, mcp, openclaw, plugins, schedule, setup, tools, watcher
else:
    __getattr__ = modules_of(__name__)
