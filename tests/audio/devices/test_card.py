"""Real PortAudio on the virtual card. Tests wait for a sound, not for a time; the benchmarks measure times."""

import time
from contextlib import closing

import numpy as np
import pytest

from audio.devices.card import STALL_SECONDS, Captured, Card, Lost, Opened, Request, survey
from audio.devices.choice import DeviceError
from audio.samples import RATE
from tests.support.virtual_card import wait_until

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
    deadline = time.monotonic() + 120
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
    """How much of the test tone there is, by its energy, which gaps from a starved card do not change."""
    return np.square(samples).sum() / np.square(TONE).mean() / RATE


def heard_in(blocks):
    return np.concatenate([block.heard[:, 0] for block in blocks])


def capture_tone(card, seconds):
    """Everything until that much of the tone has been heard."""
    deadline, blocks = time.monotonic() + 120, capture(card, 0)
    while (heard := tone_seconds(heard_in(blocks))) < seconds:
        assert time.monotonic() < deadline, f"only {heard:.2f} s of the tone arrived"
        blocks += capture(card, 0.2)
    return blocks + capture(card, 0.3)


def assert_hears(room, card):
    """The room hums for as long as it takes, since this card may give a device up and find it again meanwhile."""
    capture(card, 0.2)

    def hums():
        room.play(TONE)
        return tone_seconds(heard_in(capture(card, 0.3))) > 0.35

    wait_until(hums, "the microphone hears nothing")


@pytest.fixture
def room(new_card):
    room = new_card()
    room.plug_in()
    return room


def test_devices_that_refuse_16_khz_work_at_their_own_rate(new_card, in_children):
    in_children(PICKY_DEVICES)
    new_card(echo=True).plug_in()
    with closing(Card(Request())) as card:
        opened = next_report(card, Opened)
        assert (opened.rate, opened.channels) == (44_100, 2)
        capture(card, 0.5)
        card.play(TONE)
        blocks = capture_tone(card, 0.35)
    heard, played = heard_in(blocks), np.concatenate([one.played for one in blocks])
    assert tone_seconds(heard) == pytest.approx(0.5, abs=0.15)
    assert np.fft.rfftfreq(len(heard), 1 / RATE)[np.abs(np.fft.rfft(heard)).argmax()] == pytest.approx(440, abs=10)
    assert np.argmax(played > 0.1) < np.argmax(heard > 0.1), "the echo canceller must be told of a sound first"


def test_no_input_is_dropped_while_the_host_is_busy(room):
    with closing(Card(Request())) as card:
        capture(card, 0.2)
        room.play(np.tile(TONE, 6))  # nothing reads meanwhile, for longer than a pipe can hold
        blocks = capture_tone(card, 2.8)
    assert tone_seconds(heard_in(blocks)) == pytest.approx(3, abs=0.2)
    assert np.all(np.diff([block.ended for block in blocks]) > 0)


def test_a_device_is_found_late_and_again_after_each_unplugging_or_freeze(new_card):
    room = new_card(lost_after=STALL_SECONDS)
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
        wait_until(lambda: tone_seconds(speaker.samples) > 0.25, "the speaker is silent")
        room.alsa_config.write_text(whole)
        next_report(card, Opened)
        room.play(TONE)
        assert tone_seconds(heard_in(capture_tone(card, 0.35))) == pytest.approx(0.5, abs=0.15)


def test_the_speaker_is_never_left_in_the_digital_silence_that_puts_it_to_sleep(room):
    with closing(Card(Request())) as card:
        capture(card, 0.5)
        speaker = room.record()
        wait_until(lambda: np.count_nonzero(speaker.samples) > RATE, "the speaker gets only zeros")
    assert np.abs(speaker.samples).max() < 0.001


def test_a_missing_portaudio_names_the_package(tmp_path, monkeypatch):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(DeviceError, match="apt install libportaudio2"):
        survey()
    with closing(Card(Request())) as card, pytest.raises(DeviceError, match="apt install libportaudio2"):
        card.read()
