"""The optional button and LED, on a Raspberry Pi's pins."""

import logging
from collections.abc import Callable
from typing import Any

from audio.devices.pins import open_pins
from host.drivers.transcript import Entry
from host.ears.timing import ATTENTION
from host.storage.settings import Settings

log = logging.getLogger(__name__)


class Panel:
    """The LED is lit while the host would take words without the wake word, or has just heard it."""

    def __init__(self) -> None:
        self._button: Any = None
        self._led: Any = None
        self._open = self._deaf = False

    def connect(self, settings: Settings, pressed: Callable[[], None]) -> None:
        """`pressed` is called on a thread of gpiozero's. Without the pins, the game goes on by voice."""
        if not (settings.button_pin or settings.led_pin):
            return
        try:
            self._button, self._led = open_pins(settings.button_pin, settings.led_pin)
            if self._button:
                self._button.when_pressed = pressed
        except ModuleNotFoundError:
            log.warning("The button and LED need gpiozero. In the checkout, run: .venv/bin/pip install -e '.[button]'")
        except Exception as error:  # each library behind gpiozero has errors of its own
            log.warning("The button or LED cannot be used (%s). Check button_pin and led_pin in the settings.", error)

    def follow(self, entry: Entry) -> None:
        if entry["event"] in ("say", "listen"):
            self._open = entry["event"] == "listen" and (entry["for"] == "answer" or not entry["wake_word_needed"])
            self.show(deaf=self._deaf)

    def show(self, *, deaf: bool) -> None:
        self._deaf = deaf
        if self._led:
            self._led.value = self._open and not deaf

    def attend(self) -> None:
        if self._led and not (self._open or self._deaf):
            self._led.blink(on_time=ATTENTION, off_time=0, n=1)

    def close(self) -> None:
        for device in filter(None, (self._button, self._led)):
            device.close()
        self._button = self._led = None
