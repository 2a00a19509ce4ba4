"""A real sound card with no hardware: a private PulseAudio daemon, which PortAudio reaches through ALSA."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np

from audio.samples import RATE

ALSA_CONFIG = """
pcm.!default {{ type asym  capture.pcm "table"  playback.pcm "cone" }}
pcm.table {{ type pulse  device "room.monitor" }}
pcm.cone {{ type pulse  device "{sink}" }}
pcm.socket {{ type pulse  device "{other}" }}
ctl.hw {{ @args [ CARD ]  @args.CARD.type string  type pulse  sink "{sink}"  source "room.monitor" }}
"""
CHANNEL_MAPS = {1: "mono", 2: "left,right", 6: "front-left,front-right,rear-left,rear-right,front-center,lfe"}  # ALSA's
RAW = ["--raw", "--format=float32le", f"--rate={RATE}", "--channels=1"]


def missing_tools():
    return [tool for tool in ("pulseaudio", "pacat", "flite") if not shutil.which(tool)]


def wait_until(condition, failure):
    """The limit only ends a hang. No test may count on how soon something happens."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, failure
        time.sleep(0.02)


class VirtualCard:
    """The microphone hears the sink `room`. With `echo`, the host plays into that sink too, at full loudness."""

    def __init__(self, echo=False, channels=1):
        self._channels = channels
        self._folder = Path(tempfile.mkdtemp(prefix="card"))  # short: a socket's path has a limit
        self._sink = "room" if echo else "speaker"
        self._daemon = None
        self._clients = []
        self.alsa_config = self._folder / "alsa.conf"
        self.alsa_config.write_text(ALSA_CONFIG.format(sink=self._sink, other="speaker"))
        self.environment = {"ALSA_CONFIG_PATH": str(self.alsa_config), "PULSE_SERVER": f"unix:{self._folder}/socket"}
        self._private = os.environ | self.environment | dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(self._folder))

    def plug_in(self):
        modules = [
            f"module-null-sink sink_name={name} rate={RATE} channel_map={CHANNEL_MAPS[channels]} norewinds=1"
            for name, channels in (("room", self._channels), ("speaker", 1))
        ]
        modules.append(f"module-native-protocol-unix socket={self._folder}/socket auth-anonymous=1")
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]
        self._daemon = subprocess.Popen(
            ["pulseaudio", *options, *(f"--load={module}" for module in modules)],
            env=self._private,
            stderr=subprocess.DEVNULL,
        )
        ask = partial(subprocess.run, ["pactl", "info"], env=self._private, capture_output=True)
        wait_until(lambda: ask().returncode == 0, "PulseAudio did not start")

    def unplug(self):
        for process in filter(None, [*self._clients, self._daemon]):
            process.kill()
            process.wait()
        self._daemon, self._clients = None, []
        (self._folder / "socket").unlink(missing_ok=True)

    def freeze(self):
        self._daemon.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._daemon.send_signal(signal.SIGCONT)

    def play(self, samples):
        """Make a sound in the room, and return when it has ended."""
        sound = samples.astype(np.float32).tobytes()
        subprocess.run(self._player(samples), input=sound, env=self._private, check=True, timeout=120)

    def keep_playing(self, samples):
        """The same, in the background."""
        samples.astype(np.float32).tofile(self._folder / "sound")
        self._clients.append(subprocess.Popen([*self._player(samples), self._folder / "sound"], env=self._private))

    def _player(self, samples):
        channels = samples.shape[1] if samples.ndim > 1 else 1
        layout = [f"--channels={channels}", f"--channel-map={CHANNEL_MAPS[channels]}"]
        return ["pacat", *RAW, *layout, "--device=room", "--latency-msec=300"]

    def record(self, sink=None):
        """Record what the host plays, or what sounds in another sink. Returns once the recording runs."""
        command = ["pacat", "--record", *RAW, f"--device={sink or self._sink}.monitor", "--latency-msec=20"]
        self._clients.append(subprocess.Popen(command, env=self._private, stdout=subprocess.PIPE))
        recording = Recording(self._clients[-1].stdout)
        wait_until(lambda: len(recording.samples), "the recording did not start")
        return recording

    def close(self):
        self.unplug()
        shutil.rmtree(self._folder, ignore_errors=True)


class Recording:
    def __init__(self, stream):
        self._pieces = []
        self.start = float("inf")  # of the first sample, by time.monotonic
        threading.Thread(target=self._read, args=(stream,), daemon=True).start()

    @property
    def samples(self):
        return np.frombuffer(b"".join(self._pieces), np.float32)

    def sounds(self, gap=0.15, level=0.005):
        """The start and end of each sound, in seconds into the recording."""
        loud = np.flatnonzero(np.abs(self.samples) > level) / RATE
        runs = np.split(loud, np.flatnonzero(np.diff(loud) > gap) + 1)
        return [(run[0], run[-1]) for run in runs if len(run)]

    def _read(self, stream):
        with stream:
            while piece := stream.read(4 * RATE // 50):
                self._pieces.append(piece)
                self.start = min(self.start, time.monotonic() - len(self._pieces) / 50)
