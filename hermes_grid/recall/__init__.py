"""Reading memory: match, revive, search, and word the context."""

from typing import TYPE_CHECKING

from hermes_grid.late import modules_of

if TYPE_CHECKING:
    from . import (
        coming,
        domain_fit,
        domain_info,
        hot_layer,
        notices,
        questions,
        reasons,
        remnants,
        resume,
        route,
        search,
        similar,
        standing,
        turn,
        versions,
    )
else:
    __getattr__ = modules_of(__name__)
