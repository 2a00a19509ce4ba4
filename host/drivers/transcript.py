"""What the host says and rules, written line by line for programs (JSON) or for people."""

import json
from typing import TextIO

from host.messages import Count, Event, Listen, Output, Play, Say


def spoken(count: Count) -> str:
    return ", ".join(count.words).capitalize() + "!"


class Transcript:
    def __init__(self, stream: TextIO, *, as_json: bool) -> None:
        self._stream = stream
        self._as_json = as_json

    def write(self, output: Output, t: float) -> None:
        """Record an output at the time `t` when the driver carries it out."""
        match output:
            case Say(text=text):
                self._line(t, Event("say", {"text": text}), f"Host: {text}")
            case Count():
                self.write(Say(spoken(output)), t)
            case Play(sound=sound):
                self._line(t, Event("sound", {"sound": sound}), "" if sound == "tick" else f"      ({sound})")
            case Listen():
                fields = {"for": output.waits_for, "wake_word_needed": output.wake_word_needed}
                self._line(t, Event("listen", fields))
            case Event(name="heard", fields=fields):
                self._line(t, output, f" You: {fields['text']}")
            case Event():
                self._line(t, output)

    def _line(self, t: float, event: Event, for_people: str = "") -> None:
        line = json.dumps({"t": round(t, 3), "event": event.name, **event.fields}) if self._as_json else for_people
        if line:
            print(line, file=self._stream, flush=True)
