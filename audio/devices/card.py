"""The microphone and speaker, kept open by a child process.

PortAudio hangs when a device freezes, and its callbacks starve behind Python's lock while a recogniser runs. In a
process of their own the streams lose nothing, and any fault is mended by starting that process again.
"""

import threading
import time
from dataclasses import dataclass

from audio.child import Child, ChildError
from audio.devices.choice import Device, DeviceError
from audio.samples import Samples

STALL_SECONDS = 2.0  # without sound from an open device, after which it counts as lost
OPENING_SECONDS = 15.0


@dataclass(frozen=True)
class Request:
    microphone: str = ""
    speaker: str = ""
    seat_channels: tuple[int, ...] = ()  # from 1; the microphone is opened with enough channels for them
    silent_speakers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Opened:
    microphone: str
    speaker: str
    rate: int
    channels: int
    latency: float  # from playing a sound to hearing it
    speaker_rate: int = 0


@dataclass(frozen=True)
class Captured:
    heard: Samples  # [frames, channels] at 16 kHz, a whole number of the echo canceller's blocks
    played: Samples  # what was sent to the speaker meanwhile
    ended: float  # by `time.monotonic`
    overflows: int  # times that the device has dropped input since it was opened


@dataclass(frozen=True)
class Lost:
    reason: str  # one line, with the mend
    can_speak: bool = False


def survey() -> list[Device]:
    """The devices that are plugged in."""
    child = Child("audio.devices.streams")
    child.send("survey")
    try:
        devices: list[Device] | DeviceError = child.receive(OPENING_SECONDS)
    except ChildError:
        raise DeviceError("The sound system does not answer. Plug the device in again, or restart.") from None
    finally:
        child.end()
    if isinstance(devices, DeviceError):
        raise devices
    return devices


class Card:
    """One thread reads; any may play. After `Lost`, reading goes on until the devices are `Opened` again."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._patience = OPENING_SECONDS
        self._closed = False
        self._lock = threading.Lock()
        self._child = self._start()

    def play(self, samples: Samples) -> None:
        self._child.send(samples)

    def stop(self) -> None:
        self._child.send("stop")

    def read(self) -> Opened | Captured | Lost:
        try:
            report: Opened | Captured | Lost | DeviceError | None = self._child.receive(self._patience)
            while report is None:  # it is changing to a better device
                report = self._child.receive(OPENING_SECONDS)
        except ChildError:
            return self._restart()
        if isinstance(report, DeviceError):
            raise report
        self._patience = OPENING_SECONDS if isinstance(report, Lost) else STALL_SECONDS
        return report

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._child.end()

    def _restart(self) -> Lost:
        with self._lock:
            self._child.end()
            if not self._closed:
                self._child = self._start()
        if self._patience == OPENING_SECONDS:  # it never opened: do not spin
            time.sleep(0.5)
        self._patience = OPENING_SECONDS
        return Lost("The microphone or speaker has stopped working. Check its cable, or plug it in again.")

    def _start(self) -> Child:
        child = Child("audio.devices.streams")
        child.send(self._request)
        return child
