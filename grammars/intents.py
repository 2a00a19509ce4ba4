"""What an utterance asks for: an intent, and the slots that its phrase filled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, cast

from typing_extensions import TypeVar

Captures = tuple[tuple[str, object], ...]  # each slot that a template filled, in order
Own = TypeVar("Own", bound=Mapping[str, Any], default=Any, covariant=True)  # one of slots.py, where that is known
_Some = TypeVar("_Some", bound=Mapping[str, Any])


@dataclass(frozen=True)
class Intent(Generic[Own]):
    name: str
    slots: Own = field(default_factory=lambda: cast(Own, {}))

    @staticmethod
    def of(name: str, captures: Captures) -> "Intent":
        return Intent(name, collect(captures))  # a test holds the phrases to the types in slots.py

    @property
    def names_cards(self) -> bool:
        return "cards" in self.slots

    @property
    def number(self) -> int:
        """The number given as a bare reply, or 0."""
        value = self.slots.get("value")
        return value if isinstance(value, int) else 0


def without(slots: _Some, *names: str) -> _Some:
    return cast(_Some, {name: value for name, value in slots.items() if name not in names})


def collect(captures: Captures) -> dict[str, object]:
    slots: dict[str, object] = {}
    for slot, value in captures:
        if slot.startswith("+"):
            slots[slot[1:]] = tuple(one for name, one in captures if name == slot)
        else:
            slots[slot] = value
    return slots
