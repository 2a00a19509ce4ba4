"""The host's queue of things to say: what sounds when, on the driver's clock."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from audio.samples import RATE, Samples
from audio.speaking import sounds
from audio.speaking.voices import pieces
from grammars.speaking.respelling import respelt
from host.messages import Count, Listen, Play, Say
from host.storage.settings import Settings

PAUSE_AFTER_SENTENCE, PAUSE_AFTER_CLAUSE, PAUSE_AFTER_SOUND = 0.15, 0.08, 0.02
# The verdict is spoken over the dying away of its sound.
_RINGS_ON = {Play("match"): 0.15, Play("miss"): 0.15}


class Outlet(Protocol):
    """A sound card, or a mixer that stands for one."""

    def play(self, samples: Samples) -> None: ...
    def stop(self) -> None: ...


# Gives the samples for a text at a pace, or None while they are still being rendered.
Rendered = Callable[[str, float], Samples | None]


@dataclass(frozen=True)
class Reached:
    """An output's turn has come."""

    output: Say | Count | Play | Listen


@dataclass(frozen=True)
class Speaking:
    text: str | None  # None when the voice has stopped


@dataclass(frozen=True)
class LastBeat:
    """The last word of a count is starting."""

    at: float


Notice = Reached | Speaking | LastBeat


@dataclass(frozen=True)
class _Item:
    output: Say | Count | Play | Listen
    texts: tuple[str, ...] = ()  # one piece of a Say, or the words of a Count
    reported: bool = False

    @property
    def urgent(self) -> bool:
        return isinstance(self.output, Say | Play) and self.output.urgent


def spoken_pieces(text: str) -> list[str]:
    """A text as the voice is given it."""
    text = respelt(text)
    return pieces(f"{text.capitalize()}." if text.isalpha() else text)  # a bare word would trail off


class Speaker:
    def __init__(self, rendered: Rendered, outlet: Outlet, settings: Settings) -> None:
        self.settings = settings
        self.held = False
        self._rendered, self._outlet = rendered, outlet
        self._queue: deque[_Item] = deque()
        self._sounding: _Item | None = None
        self._ended = -math.inf  # when the latest sound ends
        self._pause = 0.0
        self._last_beat = math.inf
        self._notices: list[Notice] = []
        self.awaits_voice = False

    @property
    def idle(self) -> bool:
        return not (self._sounding or self._queue)

    def unspoken(self) -> Iterator[str]:
        return (text for item in self._queue for text in item.texts)

    def add(self, output: Say | Count | Play | Listen, now: float) -> None:
        match output:
            case Listen():
                self._queue = deque(item for item in self._queue if not isinstance(item.output, Listen))
                self._queue.append(_Item(output))
            case Play() if self.held or (output.urgent and not self.idle):
                self._outlet.play(sounds.sound(output.sound) * self.settings.gain)  # over whatever else there is
                self._notices.append(Reached(output))
            case Play():
                self._queue.append(_Item(output))
            case Count():
                self._queue.append(
                    _Item(output, tuple(piece for word in output.words for piece in spoken_pieces(word)))
                )
            case Say():
                self._add_speech(output, now)

    def hush(self, now: float) -> None:
        """Drop every sound. What the host waits for stays."""
        self._cut(now)
        self._queue = deque(item for item in self._queue if isinstance(item.output, Listen))
        self.held = False

    def hold(self, now: float) -> None:
        """Stop for a player. Once `held` is cleared, the sentence is said again from its start."""
        self._put_back(now)
        self.held = not self.idle

    def advance(self, now: float) -> list[Notice]:
        """Start whatever is due, and return what has happened since the last call."""
        self.awaits_voice = False
        if now >= self._last_beat:
            self._notices.append(LastBeat(self._last_beat))
            self._last_beat = math.inf
        if self._sounding and now >= self._ended:
            self._finish()
        while not self._sounding and self._queue and now >= self._next_start() and self._start(self._queue[0], now):
            self._queue.popleft()
        notices, self._notices = self._notices, []
        return notices

    def next_time(self, now: float) -> float:
        """When `advance` next has something to do, unless it waits for a rendering."""
        if self._sounding:
            return min(self._ended, self._last_beat)
        return self._next_start() if self._queue and self._next_start() > now else math.inf

    def _add_speech(self, say: Say, now: float) -> None:
        items = [_Item(say, (piece,), reported=number > 0) for number, piece in enumerate(spoken_pieces(say.text))]
        if not say.urgent:
            self._queue.extend(items)
            return
        self._put_back(now)
        urgent = [item for item in self._queue if item.urgent]
        self._queue = deque([*urgent, *items, *(item for item in self._queue if not item.urgent)])

    def _next_start(self) -> float:
        item = self._queue[0]
        if self.held and not item.urgent:
            return math.inf
        if isinstance(item.output, Listen) or (item.urgent and not item.reported):
            return self._ended
        return self._ended + self._pause * (2 if isinstance(item.output, Count) else 1)  # a breath before a count

    def _start(self, item: _Item, now: float) -> bool:
        if not isinstance(item.output, Listen):
            if (samples := self._samples(item)) is None:
                self.awaits_voice = True
                return False
            self._outlet.play(samples * self.settings.gain)
            rings_on = _RINGS_ON.get(item.output, 0.0) if isinstance(item.output, Play) else 0.0
            self._sounding, self._ended = item, now + len(samples) / RATE - rings_on
            self._pause = _pause_after(item)
        if not item.reported:
            self._notices.append(Reached(item.output))
        if item.texts:
            self._notices.append(Speaking(" ".join(item.texts)))
        if isinstance(item.output, Count):
            self._last_beat = now + self.settings.count_seconds * (len(item.texts) - 1)
        return True

    def _samples(self, item: _Item) -> Samples | None:
        if isinstance(item.output, Play):
            return sounds.sound(item.output.sound)
        parts = [part for text in item.texts if (part := self._rendered(text, self.settings.speech_rate)) is not None]
        if len(parts) < len(item.texts):
            return None
        return sounds.count(parts, self.settings.count_seconds) if isinstance(item.output, Count) else parts[0]

    def _finish(self) -> None:
        if self._sounding and self._sounding.texts:
            self._notices.append(Speaking(None))
        self._sounding = None

    def _cut(self, now: float) -> None:
        if self._sounding:
            self._outlet.stop()
            self._finish()
        self._ended, self._pause, self._last_beat = now, 0.0, math.inf

    def _put_back(self, now: float) -> None:
        item = self._sounding
        if item and item.texts and not item.urgent:
            self._cut(now)
            self._queue.appendleft(replace(item, reported=isinstance(item.output, Say)))  # a count starts afresh


def _pause_after(item: _Item) -> float:
    if not item.texts:
        return PAUSE_AFTER_SOUND
    return PAUSE_AFTER_SENTENCE if item.texts[-1].endswith((".", "!", "?")) else PAUSE_AFTER_CLAUSE
