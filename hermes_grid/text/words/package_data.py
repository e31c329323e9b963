"""Read another package's data file. Importing the package would slow every turn."""

from __future__ import annotations

import os
import sys


def package_data(*parts: str) -> str:
    for folder in sys.path:
        path = os.path.join(folder, *parts)
        if os.path.isfile(path):
            with open(path, encoding="utf-8-sig") as file:
                return file.read()
    raise ModuleNotFoundError(f"{'/'.join(parts)} is missing; reinstall hermes-grid")
