"""Import a package's modules only when they are first named, as in `edits.purge.purge`.

A route runs before every reply, and most of its cost is importing. So it must not import the rest.
"""

import sys
from collections.abc import Callable
from types import ModuleType


def modules_of(package: str) -> Callable[[str], ModuleType]:
    """Gives the package's `__getattr__`."""

    def imported(name: str) -> ModuleType:
        try:
            __import__(f"{package}.{name}")
        except ModuleNotFoundError as error:
            if error.name != f"{package}.{name}":
                raise
            raise AttributeError(f"module '{package}' has no attribute '{name}'") from None
        return sys.modules[f"{package}.{name}"]

    return imported
