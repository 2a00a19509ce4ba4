"""Cards as a Pi has them. The virtual card's devices are given real ones' names; streams and mixer stay real."""

import json
import subprocess
from contextlib import closing

import numpy as np
import pytest

from audio.devices import levels
from audio.devices.card import Captured, Card, Lost, Opened, Request, survey
from audio.devices.choice import Device
from audio.devices.probing import holds_sweep, sweep
from audio.samples import RATE
from host.commands.setup.speakers import check_speakers
from host.drivers.live import request_for
from host.storage.settings import Settings
from tests.audio.devices.test_card import next_report
from tests.support.speakers import hiss, say

pytestmark = pytest.mark.xdist_group("real_time")

RENAMED = """
import json, pathlib, sys
import audio.devices.choice
folder = audio.devices.choice.CARDS = pathlib.Path({folder!r})
if "audio.devices.streams" in sys.orig_argv:
    import sounddevice

    def renamed(*which, real=sounddevice.query_devices):
        if which:
            return real(*which)
        cards = json.loads((folder / "cards").read_text())
        return [one | cards[one["name"]] for one in real() if one["name"] in cards]

    sounddevice.query_devices = renamed
"""
MICROPHONE, SPEAKER, JACK = "USB PnP Sound Device: Audio", "UACDemoV1.0: USB Audio", "bcm2835 Headphones: -"


@pytest.fixture
def plug(in_children, tmp_path):
    """`table` is the microphone, `cone` a speaker that it may hear, and `socket` one that it cannot."""
    in_children(RENAMED.format(folder=str(tmp_path)))

    def plug(**names):
        cards = {}
        for number, (own, name) in enumerate(names.items()):
            channels = {"max_input_channels": 2 * (own == "table"), "max_output_channels": 2 * (own != "table")}
            cards[own] = {"name": f"{name} (hw:{number},0)", **channels}
        (tmp_path / "cards").write_text(json.dumps(cards))
        for number in range(len(names)):
            (tmp_path / f"card{number}/pcm0p/sub0").mkdir(parents=True, exist_ok=True)
            (tmp_path / f"card{number}/pcm0p/sub0/status").write_text("closed")

    return plug


def amixer(*arguments):
    return subprocess.check_output(["amixer", "-D", "hw:0", *arguments], text=True)


def test_opening_a_card_raises_and_unmutes_it(new_card, plug):
    new_card().plug_in()
    plug(table=MICROPHONE, cone=SPEAKER)
    amixer("sset", "Master", "46%", "mute"), amixer("sset", "Capture", "5%", "nocap")
    with closing(Card(Request())) as card:
        next_report(card, Opened)
    assert "[100%] [on]" in amixer("sget", "Master") and "[70%] [on]" in amixer("sget", "Capture")
    amixer("sset", "Capture", "40%")
    levels.set_levels(survey()[0], "microphone")
    assert "[40%]" in amixer("sget", "Capture")  # somebody chose that


def test_a_hats_paths_are_switched_on_and_its_sidetone_is_left(monkeypatch):
    contents = (
        "Simple mixer control 'Speaker',0\n  Front Left: Playback 101 [80%] [-20.00dB]\n"
        "Simple mixer control 'Mic',0\n  Mono: Playback 0 [0%] [-23.00dB] [off] Capture 9 [56%] [0.00dB] [on]\n"
    )
    orders = []
    monkeypatch.setattr(levels, "_amixer", lambda _, __, given="": orders.extend(given.splitlines()) or contents)
    levels.set_levels(Device(0, "wm8960-soundcard: bcm2835-i2s-wm8960-hifi (hw:2,0)", 2, 2, 48_000), "speaker")
    assert orders == [
        *(f"sset '{side} Output Mixer PCM' on" for side in ("Left", "Right")),
        "sset 'Speaker',0 playback 100%",
    ]


def test_the_speaker_that_is_heard_is_chosen_from_then_on(new_card, plug, tmp_path):
    new_card(echo=True).plug_in()
    plug(table=MICROPHONE, socket=SPEAKER, cone=JACK)
    sound, *_ = check_speakers(Settings(), tmp_path)
    assert sound.status == "ok" and f'"{SPEAKER}" was not heard; "{JACK}" was heard' in sound.finding
    with closing(Card(request_for(Settings(), tmp_path))) as card:
        assert next_report(card, Opened).speaker == JACK


def test_the_test_sound_is_found_under_talk_and_never_in_it():
    talk = np.pad(say("put the long blue piece on top of it"), RATE // 2)
    talk += hiss(len(talk) / RATE, 0.005)[: len(talk)]
    assert not holds_sweep(talk[:, None]) and not holds_sweep(np.zeros((RATE, 1), np.float32))
    assert not holds_sweep(np.tile(np.pad(say("Good evening."), (0, RATE)), 16)[:, None])  # a glide, between silences
    talk[RATE : RATE + len(sweep())] += sweep() / 5
    assert holds_sweep(talk[:, None])


def test_a_better_speaker_that_comes_late_is_taken_without_a_loss(new_card, plug):
    new_card().plug_in()
    plug(table=MICROPHONE, socket=JACK)
    with closing(Card(Request())) as card:
        assert next_report(card, Opened).speaker == JACK
        plug(table=MICROPHONE, socket=JACK, cone=SPEAKER)
        assert next_report(card, Opened | Lost).speaker == SPEAKER


def test_an_xvf3800_gives_one_channel_so_it_is_never_steered(new_card, plug):
    new_card(channels=2).plug_in()
    plug(table="reSpeaker XVF3800 4-Mic Array: USB Audio", cone=SPEAKER)
    with closing(Card(Request())) as card:
        assert next_report(card, Opened).channels == next_report(card, Captured).heard.shape[1] == 1


def test_a_sound_system_that_fails_at_import_is_named_and_waited_for(new_card, in_children, tmp_path):
    new_card().plug_in()
    (tmp_path / "sounddevice.py").write_text("raise Exception('Error initializing PortAudio')")
    in_children(f"import sys; sys.path.insert(0, {str(tmp_path)!r})")
    with closing(Card(Request())) as card:
        assert "sound system cannot start (Error initializing PortAudio)" in next_report(card, Lost).reason
        (tmp_path / "sounddevice.py").unlink()
        assert next_report(card, Opened).speaker == "default"
