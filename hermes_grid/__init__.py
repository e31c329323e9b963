"""Memory for AI agents that never fills up, in plain markdown."""

from typing import TYPE_CHECKING

from hermes_grid.errors import GridError

if TYPE_CHECKING:
    from hermes_grid.grid import Grid
else:

    def __getattr__(name: str) -> object:
        """Late, so that the command can quieten the garbage collector before most of the importing."""
        if name != "Grid":
            raise AttributeError(f"module 'hermes_grid' has no attribute '{name}'")
        from hermes_grid.grid import Grid

        return Grid


__all__ = ["Grid", "GridError"]
