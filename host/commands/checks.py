"""One finding about the machine."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Check:
    status: Literal["ok", "note", "FAULT"]
    topic: str
    finding: str
