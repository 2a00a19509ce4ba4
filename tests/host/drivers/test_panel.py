"""The button and the LED, on gpiozero's mock pins."""

import io
import queue

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from audio.devices.pins import header_chip
from host.drivers.outside import Outside
from host.drivers.transcript import Transcript
from host.ears import Interrupt
from host.messages import Heard, Listen, Say
from tests.support.typed_table import CONNECTEAM, TEAM3, Table

BUTTON, LED = 17, 27


class Wiring:
    """Stands where the live host's loop does, and passes what the button stands for to a typed table."""

    def __init__(self, folder):
        (folder / "settings.toml").write_text(f"button_pin = {BUTTON}\nled_pin = {LED}\n")
        self.table, self.inbox, self.attended = Table(folder), queue.SimpleQueue(), []
        self.transcript = Transcript(io.StringIO(), as_json=True)
        self.outside = Outside(self.table.session, self, self.transcript, self.inbox.put, self.attended.append)

    def hear(self, findings, now):
        for finding in findings:
            assert isinstance(finding, Heard | Interrupt)
            if isinstance(finding, Heard):
                self.table.driver.feed(finding)

    def press(self, after):
        self.table.driver.wait(after)
        Device.pin_factory.pin(BUTTON).drive_low()
        Device.pin_factory.pin(BUTTON).drive_high()
        self.inbox.get(timeout=30)(self.table.driver.now)
        return self.table(":wait 0")


@pytest.fixture
def wiring(tmp_path, monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", MockFactory())
    wiring = Wiring(tmp_path)
    with wiring.outside.opened(tmp_path):
        yield wiring


def test_the_button_starts_and_finishes_a_round_and_a_double_press_counts_once(wiring):
    wiring.table(TEAM3)
    assert wiring.press(after=5).of("listen", "for") == ["building"]
    assert wiring.press(after=0.3) == []
    assert wiring.press(after=40).of("round_over", "success", "seconds") == [(True, 40)]


@pytest.mark.parametrize("start", [f"{CONNECTEAM}; pet and fur", "play without cards", "play without cards; pass"])
def test_the_button_starts_the_count(wiring, start):
    wiring.table(start)
    assert wiring.press(after=5).of("listen", "for") == ["answer"]


def test_at_other_times_it_is_the_wake_word(wiring):
    assert wiring.press(after=5).of("sound", "sound") == ["blip"] and wiring.attended == [5]


def test_the_led_is_lit_while_no_wake_word_is_needed(wiring):
    lit = []
    for output in (Listen("ready", "ready"), Say("Hello."), Listen("pile", "pile", wake_word_needed=True)):
        wiring.transcript.write(output, 0.0)
        lit.append(bool(Device.pin_factory.pin(LED).state))
    assert lit == [True, False, False]


def test_the_pi_5s_header_is_found_whatever_its_number(tmp_path):
    assert header_chip(tmp_path) is None
    for number, kind in ((0, b"brcm,brcmstb-gpio\0"), (15, b"raspberrypi,rp1-gpio\0")):
        (tmp_path / f"gpiochip{number}/of_node").mkdir(parents=True)
        (tmp_path / f"gpiochip{number}/of_node/compatible").write_bytes(kind)
    assert header_chip(tmp_path) == 15
