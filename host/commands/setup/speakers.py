"""For `setup` and `doctor`: which speaker can be heard, and whether the cards' own levels are up."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from audio.devices.card import survey
from audio.devices.choice import Device, Role, candidates, is_ours_to_set
from audio.devices.levels import MixerError, set_levels, too_low
from audio.devices.probing import heard_speakers
from host.commands.checks import Check
from host.drivers.live import request_for
from host.storage.machine import note_silent_speakers, silent_speakers
from host.storage.settings import Settings


def check_speakers(settings: Settings, state: Path) -> Iterator[Check]:
    """Raises DeviceError where there is no microphone or no speaker."""
    devices = survey()
    microphone = candidates(devices, "microphone", settings.microphone)[0]
    heard = heard_speakers(request_for(settings, state), devices, settings.gain)
    # If none is heard, the microphone may be at fault, or may cancel its own speaker.
    note_silent_speakers(state, [label for label in heard if not heard[label]] * any(heard.values()))
    speaker = candidates(devices, "speaker", settings.speaker, silent_speakers(state))[0]
    tried = "; ".join(f'"{label}" was {"heard" if heard[label] else "not heard"}' for label in heard)
    if heard.get(speaker.label):
        yield Check("ok", "sound", f"A test sound was played: {tried}.")
    elif heard:
        advice = "A speakerphone hides its own sound. If you heard none either, check the speaker's power and cable."
        yield Check("note", "sound", f"A test sound was played: {tried}. {advice}")
    chosen: dict[Role, Device] = {"speaker": speaker, "microphone": microphone}
    yield from (_check_levels(one, role) for role, one in chosen.items() if is_ours_to_set(one, role, devices))


def _check_levels(device: Device, role: Role) -> Check:
    try:
        set_levels(device, role)
        low = too_low(device, role)
    except MixerError as error:
        return Check("FAULT", "mixer", str(error))
    if low:
        names = ", ".join(control.name.rpartition(",")[0] for control in low)
        return Check("FAULT", "mixer", f'On "{device.label}", {names} stays low or muted. Raise it in alsamixer.')
    # The host sets them whenever it opens the card, so nothing is lost where this is not allowed.
    with suppress(OSError, subprocess.SubprocessError):
        store = [*["sudo", "-n"] * bool(os.geteuid()), "alsactl", "store", str(device.card)]
        subprocess.run(store, capture_output=True, timeout=10, check=False)
    return Check("ok", "mixer", f"The {role}'s own levels are up, and it is not muted.")
