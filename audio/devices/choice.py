"""Which microphone and speaker to use, and how to open them. Devices go by name: their numbers change."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Literal

from audio.samples import RATE

Role = Literal["microphone", "speaker"]
MOST_REAL_CHANNELS = 16  # a sound server's devices claim 32 or more, whatever lies behind them
_NATIVE_RATE = 48_000
_RATES = (48_000, 44_100, 32_000, 96_000, 24_000, 22_050)

# ALSA tells what a card is only by its name.
_USB = re.compile("usb", re.I)
_SPEAKERPHONE = re.compile(r"\bspeak\b|speakerphone|conferenc|jabra|powerconf|emeet|poly sync|calisto", re.I)
_CAMERA = re.compile(r"cam(era)?\b|\bC[0-9]{3}|\bbrio\b|\bkiyo\b", re.I)
_MICROPHONE = re.compile(
    r"\bmic(rophone)?\b(?! array)|yeti|r[oø]de|nt-usb|samson|fifine|at2020|quadcast|seiren|wave:", re.I
)
# Boards whose two channels are both processed, with the one that is meant for recognisers. They cannot be steered.
_PROCESSED = {"xvf3800": 1, "respeaker lite": 0}
CARDS = Path("/proc/asound")
_HAT = re.compile("seeed|voicecard|voicehat|wm8960|hifiberry|iqaudio", re.I)
_PI_OWN = re.compile("^(bcm2835 (headphones|hdmi|alsa)|vc4-hdmi)", re.I)
_UNLIKELY = re.compile("hdmi|iec958|^loopback|^dummy", re.I)


class _Kind(Enum):
    """In the order in which a person would choose."""

    SPEAKERPHONE = "a speakerphone"
    ADDED = "plugged in, so preferred to what is built in"
    BOTH = "plugged in, with both microphone and speaker"
    DEFAULT = "the system's default"
    CAMERA = "a camera, as there is nothing better"
    BUILT_IN = "built in, as nothing else is plugged in"
    SOCKET = "a microphone's headphone socket, as there is nothing better"
    UNLIKELY = "the last resort"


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
        return self.card is not None

    @property
    def card(self) -> int | None:
        found = re.search(r"\(hw:(\d+),", self.name)
        return int(found[1]) if found else None

    @property
    def only_channel(self) -> int | None:
        """The one to listen to, where the other is no second microphone."""
        return next((one for name, one in _PROCESSED.items() if name in self.name.lower() and self.inputs == 2), None)


def free_devices() -> set[Path]:
    """Those that are plugged in and that no program holds. Unlike PortAudio's list, it can be had at any time."""
    free = set()
    for status in CARDS.glob("card*/pcm*/sub0/status"):
        with suppress(OSError):  # unplugged just now
            free |= {status} if status.read_text().startswith("closed") else set()
    return free


def is_ours_to_set(device: Device, role: Role, devices: Sequence[Device]) -> bool:
    """Whether the host may set its mixer. A desktop's own card, and a sound server, serve other programs too."""
    on_a_pi = any(_PI_OWN.search(one.name) for one in devices)
    return device.is_card and (on_a_pi or _kind(device, role, devices) not in (_Kind.BUILT_IN, _Kind.UNLIKELY))


def candidates(devices: Sequence[Device], role: Role, name: str, silent: Collection[str] = ()) -> list[Device]:
    """The devices to try, best first. With no name: what somebody plugged in, the system's choice, then any card.

    `silent` speakers could not be heard when another could. A speakerphone is excused, as it cancels its own sound.
    """
    able = [device for device in devices if device.channels(role)]
    if not name.strip():
        found = sorted(
            (one for one in able if one.is_card or role in one.default_for), key=lambda one: _rank(one, role, devices)
        )
        found.sort(key=lambda one: one.label in silent and _kind(one, role, devices) is not _Kind.SPEAKERPHONE)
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
        # Some speakerphones accept any rate, and play them all at 48 kHz.
        counts, first = [2, 1, most], _NATIVE_RATE
    else:
        # A HAT has one clock for both directions, and two microphones even where a sound server hides that.
        counts = [most if most <= MOST_REAL_CHANNELS else max(least_channels, 2), least_channels, 2, 1]
        first = _NATIVE_RATE if device.is_card and device.outputs and not _USB.search(device.name) else RATE
    rates = dict.fromkeys((first, device.rate, *_RATES, RATE, 8_000))
    return [(rate, count) for count in dict.fromkeys(counts) if count <= most for rate in rates]


def _label(name: str) -> str:
    return re.sub(r"\s*\(hw:\d+,\d+\)", "", name).strip()


def _kind(device: Device, role: Role, devices: Sequence[Device]) -> _Kind:
    if not device.is_card:
        return _Kind.DEFAULT
    if _UNLIKELY.search(device.name):
        return _Kind.UNLIKELY
    on_a_pi = any(_PI_OWN.search(one.name) for one in devices)
    if _PI_OWN.search(device.name) or not (on_a_pi or _USB.search(device.name) or _HAT.search(device.name)):
        return _Kind.BUILT_IN
    if _CAMERA.search(device.name):
        return _Kind.CAMERA
    if _SPEAKERPHONE.search(device.name) and device.outputs:
        return _Kind.SPEAKERPHONE
    if role == "speaker" and device.inputs and _MICROPHONE.search(device.name):
        return _Kind.SOCKET
    if role == "microphone":
        return _Kind.BOTH if device.outputs and device.inputs == 1 else _Kind.ADDED
    # Many microphones have a socket for headphones, which is empty if a speaker was plugged in as well.
    microphone = min(
        (one for one in devices if one.inputs), key=lambda one: _rank(one, "microphone", devices), default=None
    )
    return _Kind.BOTH if device == microphone else _Kind.ADDED


def _rank(device: Device, role: Role, devices: Sequence[Device]) -> tuple[int, bool, int]:
    """Of a kind, the microphone with most channels comes first, and the speaker with fewest."""
    place = list(_Kind).index(_kind(device, role, devices))
    return place, role not in device.default_for, -device.inputs if role == "microphone" else device.inputs


def why_chosen(label: str, role: Role, name: str, devices: Sequence[Device]) -> str:
    if name.strip():
        return "named in the settings"
    device = next((one for one in devices if one.label == label and one.channels(role)), None)
    return _kind(device, role, devices).value if device else "the first that opened"
