"""The one way that sound is ever kept: a folder, asked for by name, from which a live game can be replayed."""

import logging
import random
import shutil
import threading
from pathlib import Path

import numpy as np

from audio.files import SoundFileError, SoundWriter
from audio.samples import RATE, Samples
from host.storage.paths import settings_file
from host.storage.settings import without_secrets

REPLAY = """#!/bin/sh
# Plays the recorded game again, from a copy of the saves and settings that it began with.
set -eu
here=$(dirname "$0")
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
cp -R "$here/state/." "$state"
tablehost play --audio "$here/heard.wav" --seed {seed} --state "$state" "$@"
"""
log = logging.getLogger(__name__)


class BugReportError(Exception):
    """The folder for the report cannot be used."""


class BugReport:
    def __init__(self, folder: Path, state: Path, settings_path: Path, seed: int | None) -> None:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise BugReportError(f"{folder} is already in use. Give --bug-report a new folder.")
        if folder.resolve().is_relative_to(state.resolve()):
            raise BugReportError(f"Give --bug-report a folder outside {state}, which it holds a copy of.")
        self.seed = random.randrange(10**6) if seed is None else seed
        self._path = folder / "heard.wav"
        self._writer: SoundWriter | None = None
        self._frames = self._channels = 0
        self._keeping = True
        self._lock = threading.Lock()
        shutil.copytree(state, folder / "state", ignore=shutil.ignore_patterns("*.sock", ".*", "*.toml"))
        if settings_path.is_file():
            settings_file(folder / "state").write_bytes(without_secrets(settings_path))
        (folder / "replay").write_text(REPLAY.format(seed=self.seed))
        (folder / "replay").chmod(0o755)
        log.info("Everything that the microphone hears is being kept in %s. To replay it: %s/replay", folder, folder)

    def keep(self, heard: Samples, t_end: float) -> None:
        """Sound with the echo already cancelled, since a replay's voice is never quite in step with the live one."""
        with self._lock:
            try:
                if self._keeping:
                    self._append(heard, round(t_end * RATE) - len(heard))
            except SoundFileError as error:
                log.warning("%s The game goes on, unrecorded.", error)
                self._keeping = False

    def close(self) -> None:
        with self._lock:
            self._keeping = False
            if self._writer:
                self._writer.close()

    def _append(self, heard: Samples, position: int) -> None:
        if self._writer is None:
            self._channels = heard.shape[1]
            self._writer = SoundWriter(self._path, channels=self._channels)
        if position - self._frames > RATE // 10:  # there was no device: silence keeps the time
            for start in range(self._frames, position, RATE):
                self._write(self._writer, np.zeros((min(position - start, RATE), 1), np.float32))
        self._write(self._writer, heard)

    def _write(self, writer: SoundWriter, samples: Samples) -> None:
        writer.write(samples.take(range(self._channels), axis=1, mode="wrap"))
        self._frames += len(samples)
