"""The boards that people own, and a slow machine, through real PortAudio on the virtual card."""

from contextlib import closing

import numpy as np
import pytest

from audio.devices.card import Card, Opened, Request
from audio.samples import RATE
from audio.speaking.sounds import sound
from tests.audio.devices.test_card import TONE, next_report
from tests.support.boards import through
from tests.support.command import tablehost
from tests.support.speakers import installed_models, say
from tests.support.virtual_card import wait_until

pytestmark = pytest.mark.xdist_group("real_time")

ARRAY, HAT = "ReSpeaker 4 Mic Array (UAC1.0): USB Audio", "seeed-2mic-voicecard: bcm2835-i2s-wm8960-hifi"
# The virtual card under a board's name, listed after a Pi's own outputs, which lead nowhere.
ON_A_PI = """
import sounddevice
listed = sounddevice.query_devices

def query_devices(*device):
    if device:
        return listed(*device)
    found = {{one["name"]: one for one in listed()}}
    cards = [("nowhere", "vc4-hdmi-0: MAI PCM i2s-hifi-0", 0, 2), ("nowhere", "bcm2835 Headphones: -", 0, 8)]
    return [
        found[pcm] | {{"name": f"{{name}} (hw:{{number}},0)", "max_input_channels": ins, "max_output_channels": outs}}
        for number, (pcm, name, ins, outs) in enumerate([*cards, ("default", {name!r}, {inputs}, 2)])
    ]

sounddevice.query_devices = query_devices
"""
PLAYS_ALL_AT_48_KHZ = """
output = sounddevice.OutputStream
sounddevice.OutputStream = lambda **options: output(**options | {"samplerate": 48_000})
"""
SLOW_RECOGNISER = """
import time
from host.ears.interpret import Interpreter
read = Interpreter.read
Interpreter.read = lambda *given, **options: time.sleep(3) or read(*given, **options)
"""


@pytest.fixture
def board(new_card, in_children):
    def plug_in(name, channels):
        card = new_card(channels=channels)
        card.alsa_config.write_text(card.alsa_config.read_text() + "pcm.nowhere { type null }\n")
        in_children(ON_A_PI.format(name=name, inputs=channels))
        card.plug_in()
        return card

    return plug_in


def test_a_speakerphone_that_plays_every_rate_at_48_khz_sounds_right(board, in_children):
    speaker = board("Jabra SPEAK 410 USB: Audio", 1).record()
    in_children(PLAYS_ALL_AT_48_KHZ)
    with closing(Card(Request())) as card:
        assert next_report(card, Opened).speaker.startswith("Jabra")
        card.play(TONE)
        wait_until(lambda: np.count_nonzero(np.abs(speaker.samples) > 0.1) > RATE / 10, "the speaker is silent")
    played = speaker.samples
    assert np.fft.rfftfreq(len(played), 1 / RATE)[np.abs(np.fft.rfft(played)).argmax()] == pytest.approx(440, abs=10)


@pytest.mark.parametrize(
    ("name", "wiring"), [(ARRAY, "processed, raw and playback"), (HAT, "one inverted"), (HAT, "loud hiss")]
)
def test_a_command_is_heard_through_a_board_on_a_pi(board, live, name, wiring):
    heard, _ = through(wiring, np.pad(say("Computer, play Team Three with three players and one star."), RATE))
    family = live(board(name, heard.shape[1]), voice="pyttsx3")
    family.table.wait_for_log(f'Listening on "{name}", speaking on "{name}"')
    family.settle()
    family.table.sound(heard)
    family.table.wait(120, lambda: family.all("round"))
    assert family.all("round"), family.story()


def test_the_doctor_says_what_was_chosen_and_why(board, tmp_path):
    installed_models()
    talk, _ = through("processed, raw and playback", np.tile(np.pad(say("Good evening."), (0, RATE)), 80))
    board(ARRAY, 6).keep_playing(talk)
    report = tablehost("doctor", "--state", tmp_path).stdout
    assert f'Listening on "{ARRAY}" (6 channels at 16000 Hz): plugged in' in report
    assert f'Speaking on "{ARRAY}" (at 48000 Hz): plugged in' in report
    assert "1: processed by the board, so left out. 2, 3, 4, 5: live. 6: silent. Voices can be told apart" in report


def test_a_muted_microphone_is_mentioned(new_card, live, in_children, tmp_path):
    card = new_card()
    card.plug_in()
    tablehost("play", "--text", "--state", tmp_path / "state", typed="play mind merge\n")
    in_children("import host.drivers.mute as mute; mute.SILENCE = 2")
    family = live(card, voice="pyttsx3")
    family.table.wait_for_log("Listening on")
    family.hear_out(0, 60)
    family.insist("resume", lambda: family.awaited == "ready")
    family.table.wait(120, lambda: "muted" in family.story())
    assert "muted" in family.story()


def test_a_slow_reply_follows_a_soft_sound_and_what_is_said_meanwhile_is_kept(new_card, live, in_children):
    card = new_card()
    card.plug_in()
    in_children(SLOW_RECOGNISER)
    family = live(card, voice="pyttsx3", volume=10)
    family.table.wait_for_log("Listening on")
    family.settle()
    speaker = card.record()
    commands = ("Computer, what can we play?", "Computer, play Team Three with three players and one star.")
    family.table.sound(np.concatenate([np.pad(say(text), (0, 2 * RATE)) for text in commands]))
    family.table.wait(120, lambda: family.all("round"))
    assert family.all("round"), family.story()
    start, end = (round(seconds * RATE) for seconds in speaker.sounds(gap=0.3)[0])
    assert np.abs(speaker.samples[start:end]).max() == pytest.approx(np.abs(sound("wait")).max(), rel=0.2)
    assert not any("dropped" in line for line in family.table.log)
