"""The host on a timeline of samples, with no clock or thread: the same sound always gives the same game."""

from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from audio.cleaning.microphones import Microphones
from audio.devices.mixer import Mixer
from audio.files import SoundWriter, check_sound, stream_sound
from audio.samples import BLOCK, RATE, Samples
from audio.speaking.voices import Voice, choose_engines
from host.drivers.driver import Driver
from host.drivers.speaker import Speaker
from host.drivers.transcript import Transcript
from host.ears import Ears
from host.messages import Started
from host.session import Session


class RecordedHost:
    """Hears one block at a time. Recognising and rendering take no time on its clock."""

    def __init__(self, session: Session, transcript: Transcript, ears: Ears, voice: Voice, channels: int = 1) -> None:
        self._session, self._ears = session, ears
        self._microphones = Microphones(channels, by_seat=bool(session.settings.seat_channels))
        self._mixer = Mixer()
        self._frames = 0
        self._driver = Driver(session, ears, Speaker(voice.render, self._mixer, session.settings), transcript)
        self._driver.tell(Started(), 0.0)
        self._driver.advance(0.0)

    @property
    def now(self) -> float:
        return self._frames / RATE

    def step(self, heard: Samples) -> Samples:
        """Hear up to BLOCK frames of [frames, channels], and return what the host played meanwhile."""
        frames = len(heard)
        played = self._mixer.pull(BLOCK)
        whole = heard if frames == BLOCK else np.pad(heard, ((0, BLOCK - frames), (0, 0)))
        self._frames += frames
        self._driver.hear(self._ears.feed(self._microphones.process(whole, played)[:frames], self.now), self.now)
        self._driver.note_silence(self._microphones.silent_for, self.now)
        self._driver.advance(self.now)
        return played[:frames]

    def finish(self) -> None:
        """The sound has ended: act on the last words."""
        self._driver.hear(self._ears.flush(self.now), self.now)
        self._driver.advance(self.now)

    def close(self) -> None:
        self._session.close(self.now)


def play_recording(session: Session, transcript: Transcript, models_dir: Path, heard: Path, said: Path | None) -> None:
    channels = check_sound(heard)
    with ExitStack() as stack:
        voice = stack.enter_context(closing(Voice(choose_engines(session.settings.voice, models_dir))))
        ears = Ears(models_dir, session.settings)
        record = stack.enter_context(closing(SoundWriter(said))) if said else None
        host = stack.enter_context(closing(RecordedHost(session, transcript, ears, voice, channels)))
        for block in stream_sound(heard, BLOCK):
            played = host.step(block)
            if record:
                record.write(played)
        host.finish()
