"""Sound files of any ordinary format, rate and channel count, read as 16 kHz samples."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
import soxr

from audio.samples import RATE, Samples

MAX_CHANNELS = 16
MIN_RATE, MAX_RATE = 8_000, 192_000
MAX_CLIP_SECONDS = 60.0
MAX_RECORDING_SECONDS = 24 * 3600.0
_UNKNOWN_LENGTH = 2**62  # libsndfile reports about this many frames where a header gives none


class SoundFileError(Exception):
    """A sound file cannot be used. The message names the file and the reason."""


def read_sound(path: str | Path, max_seconds: float = MAX_CLIP_SECONDS) -> Samples:
    """A whole file as [frames, channels]."""
    return np.concatenate(list(stream_sound(path, RATE, max_seconds)))


def stream_sound(path: str | Path, frames: int, max_seconds: float = MAX_RECORDING_SECONDS) -> Iterator[Samples]:
    """A file in blocks of [frames, channels], the last one shorter. Memory does not grow with its length."""
    with _opened(path, max_seconds) as file:
        waiting = np.zeros((0, file.channels), np.float32)
        for piece in _resampled(file, path, max_seconds):
            waiting = np.concatenate([waiting, piece])
            whole = len(waiting) - len(waiting) % frames
            for start in range(0, whole, frames):
                yield waiting[start : start + frames]
            waiting = waiting[whole:]
        if len(waiting):
            yield waiting


def check_sound(path: str | Path, max_seconds: float = MAX_RECORDING_SECONDS) -> int:
    """Refuse a file by its header alone, or return its channel count."""
    with _opened(path, max_seconds) as file:
        return int(file.channels)


class SoundWriter:
    """Writes a file block by block, in the format that its name ends in."""

    def __init__(self, path: str | Path, rate: int = RATE, channels: int = 1) -> None:
        self._path = path
        if not Path(path).parent.is_dir():
            raise SoundFileError(f"{path}: there is no folder {Path(path).parent}")
        try:
            self._file = soundfile.SoundFile(os.fsencode(path), "w", rate, channels)
        except (TypeError, ValueError):
            raise SoundFileError(f"{path}: end the name in .wav, .flac or .ogg") from None
        except soundfile.LibsndfileError:
            raise SoundFileError(f"{path}: cannot be written; choose another place") from None

    def write(self, samples: Samples) -> None:
        try:
            self._file.write(np.clip(samples, -1, 1))
        except (soundfile.LibsndfileError, AssertionError):  # a short write is an assertion in soundfile
            raise SoundFileError(f"{self._path}: writing failed; is the disk full?") from None

    def close(self) -> None:
        self._file.close()


@contextmanager
def _opened(path: str | Path, max_seconds: float) -> Iterator[soundfile.SoundFile]:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # opening a pipe would wait for ever
            raise SoundFileError(f"{path}: not a file")
        # By descriptor, so that the content decides the format and not the name.
        file = soundfile.SoundFile(os.open(path, os.O_RDONLY))
    except OSError as error:
        raise SoundFileError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    except (soundfile.LibsndfileError, ValueError):
        raise SoundFileError(f"{path}: not a readable sound file; use WAV, FLAC, Ogg, Opus, MP3 or AIFF") from None
    with file:
        if file.channels > MAX_CHANNELS:
            raise SoundFileError(f"{path}: {file.channels} channels; the limit is {MAX_CHANNELS}")
        if not MIN_RATE <= file.samplerate <= MAX_RATE:
            raise SoundFileError(f"{path}: sampled at {file.samplerate} Hz; the limits are {MIN_RATE} to {MAX_RATE}")
        if not file.frames:
            raise SoundFileError(f"{path}: holds no sound")
        if max_seconds * file.samplerate < file.frames < _UNKNOWN_LENGTH:
            raise _too_long(path, max_seconds)
        yield file


def _resampled(file: soundfile.SoundFile, path: str | Path, max_seconds: float) -> Iterator[Samples]:
    resampler = soxr.ResampleStream(file.samplerate, RATE, file.channels) if file.samplerate != RATE else None
    frames_read = frames_given = 0
    while True:
        try:
            piece = file.read(file.samplerate, dtype="float32", always_2d=True)
        except soundfile.LibsndfileError:
            raise SoundFileError(f"{path}: damaged after {frames_read / file.samplerate:.0f} s") from None
        frames_read += len(piece)
        if frames_read > max_seconds * file.samplerate:
            raise _too_long(path, max_seconds)
        if not np.isfinite(piece).all():
            raise SoundFileError(f"{path}: damaged; some samples are not numbers")
        last = not len(piece)
        piece = resampler.resample_chunk(piece, last=last) if resampler else piece
        frames_given += len(piece)
        yield piece
        if last:
            break
    if not frames_given:
        raise SoundFileError(f"{path}: holds no sound")


def _too_long(path: str | Path, max_seconds: float) -> SoundFileError:
    limit = f"{max_seconds / 3600:g} hours" if max_seconds >= 7200 else f"{max_seconds:g} s"
    return SoundFileError(f"{path}: too long; the limit is {limit}")
