"""What the host says and rules, written line by line for programs (JSON) or for people."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import TextIO

from host.messages import Count, Event, Hush, Listen, Output, Play, Say

Entry = Mapping[str, object]  # one line of JSON


def spoken(count: Count) -> str:
    return ", ".join(count.words).capitalize() + "!"


class Transcript:
    def __init__(self, stream: TextIO, *, as_json: bool) -> None:
        self._stream = stream
        self._as_json = as_json
        self.followers: list[Callable[[Entry], None]] = []  # are shown every entry, and must not block

    def write(self, output: Output, t: float) -> None:
        """Record an output at the time `t` when the driver carries it out."""
        for entry in _entries([output], t):
            for follower in self.followers:
                follower(entry)
            if line := json.dumps(entry) if self._as_json else _for_people(entry):
                print(line, file=self._stream, flush=True)


def _entries(outputs: Iterable[Output], t: float) -> list[Entry]:
    events = (_event(output) for output in outputs if not isinstance(output, Hush))
    return [{"t": round(t, 3), "event": event.name, **event.fields} for event in events]


def _event(output: Say | Count | Play | Listen | Event) -> Event:
    match output:
        case Say(text=text):
            return Event("say", {"text": text})
        case Count():
            return Event("say", {"text": spoken(output)})
        case Play(sound=sound):
            return Event("sound", {"sound": sound})
        case Listen():
            return Event("listen", {"for": output.waits_for, "wake_word_needed": output.wake_word_needed})
    return output


def _for_people(entry: Entry) -> str:
    match entry:
        case {"event": "say", "text": text}:
            return f"Host: {text}"
        case {"event": "heard", "text": text}:
            return f" You: {text}"
        case {"event": "sound", "sound": sound} if sound != "tick":
            return f"      ({sound})"
    return ""
