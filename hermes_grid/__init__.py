"""Memory for AI agents that never fills up, in plain markdown."""

from hermes_grid.errors import GridError
from hermes_grid.grid import Grid

__all__ = ["Grid", "GridError"]
