"""What the sensors show, worked out from the host's events."""

from collections.abc import Mapping
from typing import Any

from grammars.speaking.lines import line, title


class Board:
    def __init__(self) -> None:
        self._standing: Mapping[str, Any] = {}
        self._volume: int | None = None
        self._left: float | None = None
        self._running_since: float | None = None

    def follow(self, entry: Mapping[str, Any], now: float) -> None:
        match entry["event"]:
            case "standing":
                self._standing = entry
            case "volume":
                self._volume = entry["level"]
            case "clock":
                self._left, self._running_since = entry["left"], now if entry["running"] else None
            case "round_over" | "game_start" | "game_over":
                self._left = self._running_since = None

    def state(self, now: float) -> dict[str, object]:
        standing, spent = self._standing, 0 if self._running_since is None else now - self._running_since
        scores = standing.get("scores") or [standing.get("score")]
        return {
            "game": title(standing["variant"]) if standing and not standing["over"] else None,
            "score": max(scores) if scores[1:] else scores[0],
            "scores": scores,
            "turn": self._turn() or None,
            "time_left": None if self._left is None else max(round(self._left - spent), 0),
            "volume": self._volume,
        }

    def _turn(self) -> str:
        """The pair, or each team's Builder."""
        standing = self._standing
        seats = standing.get("pair") or [roles["builder"] for roles in standing.get("roles", ()) if "builder" in roles]
        names = [standing["names"][seat - 1] or line("player.one", seat=seat) for seat in seats]
        return line("player.list", names=names) if names else ""
