"""The optional button and LED, on a Raspberry Pi's pins."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from host.drivers.transcript import _Entry
from host.ears._timing import ATTENTION
from host.storage.settings import Settings

BOUNCE = 0.02  # seconds
log = logging.getLogger(__name__)


def header_chip(chips: Path = Path("/sys/bus/gpio/devices")) -> int | None:
    """The number of the Pi 5's header, which has changed between kernels. Elsewhere gpiozero knows it."""
    for kinds in chips.glob("gpiochip*/of_node/compatible"):
        if b"rp1-gpio" in kinds.read_bytes():
            return int(kinds.parents[1].name.removeprefix("gpiochip"))
    return None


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
            import gpiozero

            if gpiozero.Device.pin_factory is None and (chip := header_chip()) is not None:
                from gpiozero.pins.lgpio import LGPIOFactory

                gpiozero.Device.pin_factory = LGPIOFactory(chip)
            if settings.button_pin:
                self._button = gpiozero.Button(settings.button_pin, bounce_time=BOUNCE)
                self._button.when_pressed = pressed
            if settings.led_pin:
                self._led = gpiozero.LED(settings.led_pin)
        except ModuleNotFoundError:
            log.warning("The button and LED need gpiozero. In the checkout, run: .venv/bin/pip install -e '.[button]'")
        except Exception as error:  # each library behind gpiozero has errors of its own
            log.warning("The button or LED cannot be used (%s). Check button_pin and led_pin in the settings.", error)

    def follow(self, entry: _Entry) -> None:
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
