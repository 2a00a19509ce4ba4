"""Which microphone and speaker to use, and how to open them. Devices go by name: their numbers change."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from audio.files import RATE

Role = Literal["microphone", "speaker"]
MOST_REAL_CHANNELS = 16  # a sound server's devices claim 32 or more, whatever lies behind them
_RATES = (48_000, 44_100, 32_000, 96_000, 24_000, 22_050, 8_000)


class DeviceError(Exception):
    """A device, or the library that reaches it, is missing. The message ends with the mend."""


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    inputs: int
    outputs: int
    rate: int
    default_for: tuple[Role, ...] = ()

    def channels(self, role: Role) -> int:
        return self.inputs if role == "microphone" else self.outputs

    @property
    def label(self) -> str:
        return _label(self.name)

    @property
    def is_card(self) -> bool:
        return "(hw:" in self.name


def candidates(devices: Sequence[Device], role: Role, name: str) -> list[Device]:
    """The devices to try, best first. With no name: a USB speakerphone, the system's choice, then any card."""
    able = [device for device in devices if device.channels(role)]
    if not name.strip():
        found = sorted(
            (one for one in able if one.is_card or role in one.default_for), key=lambda one: _rank(one, role)
        )
        if not found:
            raise DeviceError(f"No {role} was found. Plug one in, or play by typing: tablehost play --text")
        return found
    wanted = _label(name).lower()
    found = [one for one in able if one.name.lower() == name.strip().lower()]
    found = found or [one for one in able if one.label.lower() == wanted]
    found = found or [one for one in able if wanted in one.label.lower()]
    if not found:
        choices = ", ".join(f'"{device.label}"' for device in able) or "there is none"
        raise DeviceError(f'The {role} "{name}" is absent or busy. Plug it in, or set {role} to another: {choices}')
    return found


def formats(device: Device, role: Role, least_channels: int = 1) -> list[tuple[int, int]]:
    """Rates and channel counts to try, best first. Every real microphone channel is wanted, for direction."""
    most = device.channels(role)
    if role == "speaker":
        counts = [2, 1, most]
    else:
        counts = [most if most <= MOST_REAL_CHANNELS else least_channels, least_channels, 2, 1]
    rates = dict.fromkeys((RATE, device.rate, *_RATES))
    return [(rate, count) for count in dict.fromkeys(counts) if count <= most for rate in rates]


def _label(name: str) -> str:
    return re.sub(r"\s*\(hw:\d+,\d+\)", "", name).strip()


def _rank(device: Device, role: Role) -> tuple[bool, ...]:
    usb = "usb" in device.name.lower()
    screen = "hdmi" in device.name.lower()
    return not (usb and device.inputs and device.outputs), role not in device.default_for, not usb, screen
