"""PortAudio's streams, at whatever rate a device offers. Runs as the child process of `audio.devices.card`."""

import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import numpy as np
import soxr

from audio.child import Parent
from audio.devices.card import STALL_SECONDS, Captured, Lost, Opened, Request, survey
from audio.devices.choice import Device, DeviceError, Role, candidates, formats, free_devices, is_ours_to_set
from audio.devices.levels import MixerError, set_levels
from audio.devices.mixer import Mixer
from audio.samples import BLOCK, RATE, Samples

LATENCY = 0.08  # seconds of buffer asked of each device
LOOK_EVERY = 2.0  # seconds, for a better device
DELIVERY = 2 * BLOCK
# Speakers fall asleep on digital silence, and then swallow the first word. This hiss is one bit loud.
_HISS = np.random.default_rng(0).choice([-(2**-15), 2**-15], RATE).astype(np.float32)


class _NotReadyError(DeviceError):
    """It may start at the next try."""


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError:
        raise DeviceError("The PortAudio library is missing. Run: sudo apt install libportaudio2") from None
    except Exception as error:  # its PortAudioError, which cannot be named until the import has worked
        raise _NotReadyError(f"The sound system cannot start ({error}). Check that its server is running.") from None
    return sounddevice


def list_devices() -> list[Device]:
    """What is plugged in now. No stream may be open: PortAudio looks only when it starts."""
    library = _portaudio()
    with suppress(library.PortAudioError):  # its last start failed
        library._terminate()  # noqa: SLF001  # it has no public way to look again
    try:
        library._initialize()  # noqa: SLF001
    except library.PortAudioError as error:
        raise _NotReadyError(f"The sound system cannot start ({error}). Check that its server is running.") from None
    roles: tuple[Role, Role] = ("microphone", "speaker")
    return [
        Device(
            one["index"],
            one["name"],
            one["max_input_channels"],
            one["max_output_channels"],
            round(one["default_samplerate"]),
            tuple(role for side, role in enumerate(roles) if library.default.device[side] == one["index"]),
        )
        for one in library.query_devices()
    ]


def _choices(devices: list[Device], request: Request, role: Role) -> list[Device]:
    if role == "speaker":
        return candidates(devices, role, request.speaker, request.silent_speakers)
    return candidates(devices, role, request.microphone)


class _Stream:
    """One open direction of a device, and when its frames pass."""

    def __init__(self, devices: list[Device], role: Role, found: list[Device], least_channels: int = 1) -> None:
        self.frames = 0  # at 16 kHz
        self._starts: deque[float] = deque(maxlen=25)
        self.last_call = time.monotonic()
        for device in found:
            self.device = device
            for shape in formats(device, role, least_channels):
                self.rate, self.channels = shape
                if self._open(self.device, role):
                    if is_ours_to_set(self.device, role, devices):
                        with suppress(MixerError):  # `doctor` reports it
                            set_levels(self.device, role)
                    return
        raise DeviceError(f'The {role} "{found[0].label}" is busy or will not open. Close other programs that use it.')

    def _open(self, device: Device, role: Role) -> bool:
        library = _portaudio()
        recording = role == "microphone"
        rates = (self.rate, RATE, self.channels) if recording else (RATE, self.rate, 1)
        resampler = soxr.ResampleStream(*rates, quality="MQ")
        self.convert: Callable[[Samples], Samples] = np.copy if self.rate == RATE else resampler.resample_chunk
        try:
            self._stream = (library.InputStream if recording else library.OutputStream)(
                device=device.index,
                samplerate=self.rate,
                channels=self.channels,
                blocksize=self.rate * DELIVERY // RATE,
                latency=LATENCY * (3 if recording else 1),  # a deep input buffer adds no delay
                callback=self._call,
            )
            self._stream.start()
        except library.PortAudioError:
            return False
        self.latency: float = self._stream.latency
        return True

    def _call(self, samples: Samples, _frames: int, _times: object, status: Any) -> None:
        raise NotImplementedError

    def passed(self, frames: int) -> None:
        self.frames += frames
        self.last_call = time.monotonic()
        self._starts.append(self.last_call - self.frames / RATE)

    @property
    def start(self) -> float:
        """When frame 0 passed. Callbacks come late but never early, so the earliest recent estimate is the best."""
        return min(self._starts.copy(), default=self.last_call)

    def close(self) -> None:
        self._stream.close()


class Output(_Stream):
    def __init__(self, devices: list[Device], request: Request, pull: Callable[[int], Samples]) -> None:
        self._pull = pull
        self._ready = np.zeros(0, np.float32)
        self._history = np.zeros(32 * RATE, np.float32)  # a ring, as long as a slow host may fall behind
        self._silent_since = 0
        super().__init__(devices, "speaker", _choices(devices, request, "speaker"))

    @property
    def is_silent(self) -> bool:
        return self.frames - self._silent_since > RATE

    def played(self, first: int, frames: int) -> Samples:
        """Frames that were handed to the device; silence for those that have not been, or were long ago."""
        if first >= self._silent_since:
            return np.zeros(frames, np.float32)
        wanted = np.arange(first, first + frames)
        known = (wanted >= max(self.frames - len(self._history), 0)) & (wanted < self.frames)
        return np.asarray(self._history.take(wanted, mode="wrap") * known, np.float32)

    def _call(self, samples: Samples, frames: int, _times: object, _status: Any) -> None:
        while len(self._ready) < frames:
            block = self._pull(DELIVERY)
            at = self.frames % len(self._history)
            self._history[at : at + DELIVERY] = block
            self._ready = np.concatenate([self._ready, self.convert(block + _HISS[at % RATE :][:DELIVERY])])
            if block.any():
                self._silent_since = self.frames + DELIVERY
            self.passed(DELIVERY)
        samples[:] = self._ready[:frames, None]
        self._ready = self._ready[frames:]


class Input(_Stream):
    def __init__(self, devices: list[Device], request: Request) -> None:
        self.pieces: queue.SimpleQueue[Samples] = queue.SimpleQueue()  # unbounded: a busy host loses nothing
        self.overflows = 0
        found = _choices(devices, request, "microphone")
        super().__init__(devices, "microphone", found, max(request.seat_channels, default=1))

    @property
    def kept(self) -> list[int]:
        only = self.device.only_channel
        return list(range(self.channels)) if only is None else [min(only, self.channels - 1)]

    def _call(self, samples: Samples, _frames: int, _times: object, status: Any) -> None:
        self.overflows += status.input_overflow
        piece = self.convert(samples)
        self.passed(len(piece))
        self.pieces.put(piece[:, self.kept])


class _Batcher:
    """Wakes the host less often while the room is still, which is most of what listening to silence costs."""

    MOST = 8  # deliveries in a batch
    PROMPT = 40  # deliveries sent one by one after any sound

    def __init__(self) -> None:
        self._peaks: deque[float] = deque(maxlen=50)
        self._prompt_for = 0
        self._batch: list[Captured] = []

    def add(self, captured: Captured) -> Captured | None:
        """What is to be sent now."""
        self._peaks.append(peak := float(np.abs(captured.heard).max()))
        sounding = peak > 2.5 * min(self._peaks) or captured.played.any()
        self._prompt_for = self.PROMPT if sounding else self._prompt_for - 1
        self._batch.append(captured)
        if self._prompt_for <= 0 and len(self._batch) < self.MOST:
            return None
        batch, self._batch = self._batch, []
        heard, played = np.concatenate([one.heard for one in batch]), np.concatenate([one.played for one in batch])
        return Captured(heard, played, captured.ended, captured.overflows)


def _relay(microphone: Input, speaker: Output, parent: Parent, outdone: threading.Event) -> None:
    """Pass on what is heard, each frame beside the one that was played at that instant, until a better device comes."""
    waiting = np.zeros((0, len(microphone.kept)), np.float32)
    sent, ended, shift, batcher = 0, 0.0, 0, _Batcher()
    while time.monotonic() - min(microphone.last_call, speaker.last_call) < STALL_SECONDS * 0.75:
        if outdone.is_set() and speaker.is_silent:
            return
        try:
            waiting = np.concatenate([waiting, microphone.pieces.get(timeout=0.1)])
        except queue.Empty:
            continue
        # The echo canceller has learnt one alignment, so it is changed only when the clocks have truly parted.
        apart = round((microphone.start - speaker.start) * RATE) - BLOCK
        shift = apart if abs(apart - shift) > 2 * BLOCK or sent < RATE else shift
        while len(waiting) >= DELIVERY and (sent + shift + DELIVERY <= speaker.frames or len(waiting) > RATE // 4):
            played = speaker.played(sent + shift, DELIVERY)
            sent += DELIVERY
            ended = max(microphone.start + sent / RATE, ended + 0.001)
            if captured := batcher.add(Captured(waiting[:DELIVERY], played, ended, microphone.overflows)):
                parent.send(captured)
            waiting = waiting[DELIVERY:]
    os._exit(1)  # closing a frozen stream would hang


def _await_better(request: Request, held: dict[Role, Device], free: set[Path], outdone: threading.Event) -> None:
    """The right speaker may come late, or be busy at first."""
    while not outdone.wait(LOOK_EVERY):
        before, free = free, free_devices()
        if free - before:
            with suppress(DeviceError):
                # What is held here is busy to the survey, wholly or in one direction.
                others = [one for one in survey() if all(one.name != own.name for own in held.values())]
                devices = list(dict.fromkeys([*held.values(), *others]))
                if any(_choices(devices, request, role)[0].name != held[role].name for role in held):
                    outdone.set()
            free |= free_devices()


def _obey(parent: Parent, mixer: Mixer) -> None:
    while True:
        command = parent.receive()
        if isinstance(command, str):
            mixer.stop()
        else:
            mixer.play(command)


def _try_devices(request: Request, mixer: Mixer, parent: Parent) -> None:
    """Returns when it is time to choose again. A speaker alone stays open for a while, to say what is wrong."""
    free = free_devices()
    try:
        devices = list_devices()
        speaker = Output(devices, request, mixer.pull)
    except DeviceError as error:
        parent.send(Lost(str(error)))
        time.sleep(1)
        mixer.clear()
        return
    with closing(speaker):
        try:
            microphone = Input(devices, request)
        except DeviceError as error:
            parent.send(Lost(str(error), can_speak=True))
            for _ in range(3):
                time.sleep(1)
                if not speaker.played(speaker.frames - RATE // 2, RATE // 2).any():
                    break
            return
        latency = speaker.latency + DELIVERY / RATE
        labels = microphone.device.label, speaker.device.label
        parent.send(Opened(*labels, microphone.rate, len(microphone.kept), latency, speaker.rate))
        held: dict[Role, Device] = {"microphone": microphone.device, "speaker": speaker.device}
        outdone = threading.Event()
        threading.Thread(target=_await_better, args=(request, held, free, outdone), daemon=True).start()
        _relay(microphone, speaker, parent, outdone)
        parent.send(None)
        microphone.close()


def serve(parent: Parent) -> None:
    """Keep the requested devices open or, with no request, list them."""
    request, mixer = parent.receive(), Mixer()
    threading.Thread(target=_obey, args=(parent, mixer), daemon=True).start()
    try:
        with suppress(_NotReadyError):
            _portaudio()
        while isinstance(request, Request):
            _try_devices(request, mixer, parent)
        parent.send(list_devices())
    except DeviceError as error:
        parent.send(DeviceError(str(error)))


if __name__ == "__main__":
    serve(Parent())
