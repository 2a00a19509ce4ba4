"""Real PortAudio on the virtual card. The waits are generous; the benchmarks measure how long recovery takes."""

import time
from contextlib import closing

import numpy as np
import pytest

from audio.card import Captured, Card, Lost, Opened, Request, survey
from audio.devices import DeviceError
from audio.files import RATE

pytestmark = pytest.mark.xdist_group("real_time")

TONE = (0.3 * np.sin(2 * np.pi * 440 * np.arange(RATE // 2) / RATE)).astype(np.float32)
PICKY_DEVICES = """
import sounddevice

def picky(stream):
    def open_stream(**options):
        if (options["samplerate"], options["channels"]) != (44100, 2):
            raise sounddevice.PortAudioError("Invalid sample rate")
        return stream(**options)
    return open_stream

sounddevice.InputStream, sounddevice.OutputStream = picky(sounddevice.InputStream), picky(sounddevice.OutputStream)
"""


def next_report(card, kind):
    deadline = time.monotonic() + 60
    while not isinstance(report := card.read(), kind):
        assert time.monotonic() < deadline, f"no {kind.__name__}; the last report was {report}"
    return report


def capture(card, seconds):
    """Everything up to `seconds` from now."""
    until, blocks = time.monotonic() + seconds, [next_report(card, Captured)]
    while blocks[-1].ended < until:
        blocks.append(next_report(card, Captured))
    return blocks


def tone_seconds(samples):
    """How much of the test tone there is, by its energy."""
    spectrum = np.abs(np.fft.rfft(samples)) ** 2 / len(samples) * 2
    return spectrum[np.abs(np.fft.rfftfreq(len(samples), 1 / RATE) - 440) < 30].sum() / (0.3**2 / 2 * RATE)


def assert_hears(room, card):
    capture(card, 0.2)
    room.play(TONE)
    heard = np.concatenate([block.heard[:, 0] for block in capture(card, 0.6)])
    assert tone_seconds(heard) == pytest.approx(0.5, abs=0.15)


@pytest.fixture
def room(new_card):
    room = new_card()
    room.plug_in()
    return room


def test_devices_that_refuse_16_khz_work_at_their_own_rate(new_card, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(PICKY_DEVICES)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    new_card(echo=True).plug_in()
    with closing(Card(Request())) as card:
        opened = next_report(card, Opened)
        assert (opened.rate, opened.channels) == (44_100, 2)
        capture(card, 0.5)
        card.play(TONE)
        blocks = capture(card, 2)
    heard, played = np.concatenate([one.heard[:, 0] for one in blocks]), np.concatenate([one.played for one in blocks])
    assert tone_seconds(heard) == pytest.approx(0.5, abs=0.15)
    assert np.argmax(played > 0.1) < np.argmax(heard > 0.1), "the echo canceller must be told of a sound first"


def test_no_input_is_dropped_while_the_host_is_busy(room):
    with closing(Card(Request())) as card:
        capture(card, 0.2)
        room.play(np.tile(TONE, 6))  # nothing reads meanwhile, for longer than a pipe can hold
        blocks = capture(card, 0.6)
    assert tone_seconds(np.concatenate([block.heard[:, 0] for block in blocks])) == pytest.approx(3, abs=0.2)
    assert np.all(np.diff([block.ended for block in blocks]) > 0)


def test_a_device_is_found_late_and_again_after_each_unplugging_or_freeze(new_card):
    room = new_card()
    with closing(Card(Request(microphone="table", speaker="cone"))) as card:
        assert "is absent or busy" in next_report(card, Lost).reason
        room.plug_in()
        assert next_report(card, Opened).microphone == "table"
        for fail, mend in ((room.unplug, room.plug_in), (room.freeze, room.thaw)):
            fail()
            next_report(card, Lost)
            mend()
            next_report(card, Opened)
            assert_hears(room, card)


def test_a_busy_microphone_is_waited_for_and_the_speaker_works_meanwhile(room):
    whole = room.alsa_config.read_text()
    room.alsa_config.write_text(whole.replace("room.monitor", "taken"))  # PortAudio cannot open it, as when busy
    speaker = room.record()
    with closing(Card(Request(microphone="table"))) as card:
        assert next_report(card, Lost).can_speak
        card.play(TONE)
        time.sleep(1)
        room.alsa_config.write_text(whole)
        next_report(card, Opened)
        assert_hears(room, card)
    assert tone_seconds(speaker.samples) > 0.25


def test_the_speaker_is_never_left_in_the_digital_silence_that_puts_it_to_sleep(room):
    with closing(Card(Request())) as card:
        capture(card, 0.5)
        speaker = room.record()
        capture(card, 1)
    assert 0 < np.abs(speaker.samples).max() < 0.001


def test_a_missing_portaudio_names_the_package(tmp_path, monkeypatch):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(DeviceError, match="apt install libportaudio2"):
        survey()
    with closing(Card(Request())) as card, pytest.raises(DeviceError, match="apt install libportaudio2"):
        card.read()
