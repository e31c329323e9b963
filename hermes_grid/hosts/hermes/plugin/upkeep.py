"""The weekly check and calls to the model, in a thread that no turn waits for."""

from __future__ import annotations

import contextvars
import inspect
import threading
from typing import Any

from .program import Json, ask

_UPKEEP_SECONDS = 300  # for one step of it, or one answer from the model
_EXIT_SECONDS = 15
_TASK = "hermes_grid_tidy"


class _Upkeep:
    def __init__(self) -> None:
        self._ctx: Any = None
        self._options: Json = {"timeout": _UPKEEP_SECONDS, "purpose": "tidy"}
        self._thread: threading.Thread | None = None
        self._is_wanted = False
        self._guard = threading.Lock()

    def connect(self, ctx: Any) -> None:
        """Where a plugin's call can name a task, the user can give that task a cheaper model."""
        self._ctx = ctx
        complete = getattr(getattr(ctx, "llm", None), "complete", None)
        if complete and "task" in inspect.signature(complete).parameters:
            about = "Gives notes a domain and cues between turns. A small model will do."
            ctx.register_auxiliary_task(_TASK, display_name="Tidying notes (hermes-grid)", description=about)
            self._options["task"] = _TASK

    def start(self) -> None:
        with self._guard:
            self._is_wanted = True
            if self._thread is None:
                run = contextvars.copy_context().run  # the profile's home may be in it
                self._thread = threading.Thread(target=run, args=[self._work], name="hermes-grid", daemon=True)
                self._thread.start()

    def finish(self) -> None:
        """A run of Hermes for one question would otherwise end before any of it was done."""
        if thread := self._thread:
            thread.join(_EXIT_SECONDS)

    def _work(self) -> None:
        while self._take_wish():
            errand = ask("upkeep", _UPKEEP_SECONDS, platform="cli")
            while prompt := errand.pop("prompt", ""):
                errand = ask("upkeep-done", _UPKEEP_SECONDS, platform="cli", **errand, **self._call(prompt))

    def _take_wish(self) -> bool:
        with self._guard:
            was_wanted, self._is_wanted = self._is_wanted, False
            if not was_wanted:
                self._thread = None
            return was_wanted

    def _call(self, prompt: str) -> Json:
        try:
            result = self._ctx.llm.complete([{"role": "user", "content": prompt}], **self._options)
            return {"answer": result.text, "tokens": getattr(getattr(result, "usage", None), "total_tokens", 0)}
        except Exception as error:
            return {"error": f"{type(error).__name__}: {error}"}


upkeep = _Upkeep()
