"""A card's own mixer. ALSA starts an unknown card at -20 dB, and a HAT with its paths switched off."""

import re
import subprocess
from dataclasses import dataclass
from typing import Literal

from audio.devices.choice import Device, Role

Direction = Literal["playback", "capture"]

# The host's `volume` does the turning down, so these are put at the top. Others, such as "Mic", would feed back.
_PLAYBACK = ("Master", "PCM", "Speaker", "Headphone", "Headset", "Digital", "Playback", "HP DAC", "Line DAC")
_CAPTURE = ("Mic", "Capture", "Headset", "Digital", "PCM", "PGA")
FAINT, USUAL = 20, 70  # percent: a capture level above the first is somebody's choice, and is left alone
# What a codec needs besides, by a part of the card's name.
_PATHS: dict[str, dict[Direction, dict[str, str]]] = {
    "wm8960": {
        "playback": {"Left Output Mixer PCM": "on", "Right Output Mixer PCM": "on"},
        "capture": {
            **{f"{side} Input Mixer Boost": "on" for side in ("Left", "Right")},
            **{"Left Boost Mixer LINPUT1": "on", "Left Input Boost Mixer LINPUT1": "2"},
            **{"Right Boost Mixer RINPUT1": "on", "Right Input Boost Mixer RINPUT1": "2"},
        },
    },
    "tlv320aic3x": {"playback": {"HP": "on", "Line": "on"}, "capture": {}},
}
_DISTORTS_ABOVE_0_DB = re.compile("^bcm2835", re.I)  # the Pi's own socket


class MixerError(Exception):
    """The card's mixer cannot be reached. The message ends with the mend."""


@dataclass(frozen=True)
class Control:
    name: str  # with its index, as in "Speaker,0"
    percent: int | None  # of its quietest channel
    decibels: float | None
    is_on: bool


def controls(device: Device, role: Role) -> list[Control]:
    """Those that decide how loud the device is."""
    direction, wanted = ("Playback", _PLAYBACK) if role == "speaker" else ("Capture", _CAPTURE)
    found = []
    for name, index, text in re.findall(r"control '(.*)',(\d+)\n((?: .*\n)*)", _amixer(device, "scontents")):
        # A line can hold both directions: "Mono: Playback 20 [65%] [off] Capture 9 [56%] [on]".
        values = " ".join(re.findall(rf"{direction} (?:-?\d+ )?((?:\[[^]]*\] ?)+)", text))
        if values and (name in wanted or name.rpartition(" ")[2] in wanted[:4]):
            percent = min(map(int, re.findall(r"\[(\d+)%", values)), default=None)
            decibels = min(map(float, re.findall(r"\[(-?[\d.]+)dB", values)), default=None)
            found.append(Control(f"{name},{index}", percent, decibels, "[off]" not in values))
    return [one for one in found if "Mixer" not in one.name]


def too_low(device: Device, role: Role) -> list[Control]:
    def is_low(control: Control) -> bool:
        if control.percent is None:
            return False
        if role == "microphone":
            return control.percent < FAINT
        return control.percent < 100 and not (_DISTORTS_ABOVE_0_DB.search(device.name) and (control.decibels or 0) > -1)

    return [control for control in controls(device, role) if is_low(control) or not control.is_on]


def set_levels(device: Device, role: Role) -> None:
    direction: Direction = "playback" if role == "speaker" else "capture"
    top = "0dB" if _DISTORTS_ABOVE_0_DB.search(device.name) else "100%"
    orders = [
        f"'{name}' {value}"
        for codec, paths in _PATHS.items()
        if codec in device.name.lower()
        for name, value in paths[direction].items()
    ]
    for control in too_low(device, role):
        name = "'{}',{}".format(*control.name.rsplit(",", 1))
        if control.percent is not None and (role == "speaker" or control.percent < FAINT):
            orders.append(f"{name} {direction} {top if role == 'speaker' else f'{USUAL}%'}")
        if not control.is_on:
            orders.append(f"{name} {'playback unmute' if role == 'speaker' else 'cap'}")
    if orders:
        _amixer(device, "--stdin", given="".join(f"sset {order}\n" for order in orders))


def _amixer(device: Device, command: str, given: str = "") -> str:
    arguments = ["amixer", "-D", f"hw:{device.card}", command]
    try:
        return subprocess.run(arguments, input=given, capture_output=True, text=True, check=True, timeout=3).stdout
    except FileNotFoundError:
        raise MixerError("The card's levels cannot be set. Run: sudo apt install alsa-utils") from None
    except subprocess.SubprocessError:
        raise MixerError(f'The mixer of "{device.label}" does not answer. Set its levels with alsamixer.') from None
