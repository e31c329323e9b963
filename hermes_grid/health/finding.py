"""The one type of finding. Front ends import this, so it must import no rule."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final, Literal

Severity = Literal["error", "warning", "advice"]
ERROR: Final = "error"
WARNING: Final = "warning"
ADVICE: Final = "advice"


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str
    path: str
    line: int
    message: str
