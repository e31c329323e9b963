"""For `hermes plugins install`, which clones this repository and loads its top folder as the plugin."""

import os

# The plugin's folder, without the package around it, whose dependencies Hermes lacks.
__path__ = [os.path.join(os.path.dirname(__file__), "hermes_grid", "hosts", "hermes")]


def register(ctx: object) -> None:
    from . import plugin

    plugin.register(ctx)
