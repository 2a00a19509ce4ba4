"""A button and an LED on a Raspberry Pi's pins."""

from pathlib import Path
from typing import Any

BOUNCE = 0.02  # seconds


def header_chip(chips: Path = Path("/sys/bus/gpio/devices")) -> int | None:
    """The number of the Pi 5's header, which has changed between kernels. Elsewhere gpiozero knows it."""
    for kinds in chips.glob("gpiochip*/of_node/compatible"):
        if b"rp1-gpio" in kinds.read_bytes():
            return int(kinds.parents[1].name.removeprefix("gpiochip"))
    return None


def open_pins(button: int, led: int) -> tuple[Any, Any]:
    """gpiozero's button and LED, or None for a pin that is 0."""
    import gpiozero

    if gpiozero.Device.pin_factory is None and (chip := header_chip()) is not None:
        from gpiozero.pins.lgpio import LGPIOFactory

        gpiozero.Device.pin_factory = LGPIOFactory(chip)
    return gpiozero.Button(button, bounce_time=BOUNCE) if button else None, gpiozero.LED(led) if led else None
