"""`tablehost doctor`: checks what the host needs, one line each, with the mend for whatever is wrong."""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from audio.cleaning.echo import EchoCanceller
from audio.cleaning.roles import Survey, roles_in
from audio.cleaning.wiring import wiring_of
from audio.devices.card import Captured, Card, Lost, survey
from audio.devices.choice import Device, DeviceError, Role, candidates, why_chosen
from audio.recognition.models import ModelError, vosk_path
from audio.samples import BLOCK, RATE, Samples, frames, loudness
from audio.speaking.voices import Voice, VoiceError, choose_engines
from grammars.deck import DeckError, load_deck
from grammars.language import load
from grammars.speaking.lines import entry, fill, line
from host.commands.checks import Check
from host.commands.setup.speakers import check_speakers
from host.commands.setup.vosk_trial import settle_vosk, try_vosk
from host.drivers.live import request_for
from host.ears import Ears
from host.games import GAMES
from host.messages import Heard, Listen
from host.storage.journal import Journal
from host.storage.lock import LockError, locked
from host.storage.machine import last_fault, note_fault, silent_speakers
from host.storage.settings import Settings, SettingsError, load_settings

# Levels are in decibels below full scale, of the loudest tenth of a second.
MUTED, FAINT, NOISY = -85.0, -42.0, -28.0
MOST_CLIPPED = 0.001  # of all samples
LEAST_ECHO_REMOVED = 12.0
SLOW_SECONDS = 2.0
LEAST_FREE_BYTES = 20_000_000
ECHO_TEST: tuple[str, ...] = tuple(entry("checks.echo_test"))
CHANNEL_ROLES = {
    "live": "live",
    "inverted": "inverted, so turned over",
    "processed": "processed by the board, so left out",
    "noise": "only noise, so left out",
    "silent": "silent",
}
INVITATION = line("checks.invitation")


def run_doctor(settings_path: Path, state: Path, models_dir: Path) -> int:
    faults = 0
    for check in _checks(settings_path, state, models_dir):
        print(f"{check.status:<6}{check.topic:<10}{check.finding}", flush=True)
        faults += check.status == "FAULT"
    print(f"Faults to mend: {faults}." if faults else "Ready to play.")
    return 1 if faults else 0


def show_devices(settings: Settings, state: Path) -> int:
    """List the devices, marking those that the host would use. Raises where it would have none."""
    devices = survey()
    wanted: dict[Role, str] = {"microphone": settings.microphone, "speaker": settings.speaker}
    for role, name in wanted.items():
        chosen = candidates(devices, role, name, silent_speakers(state) if role == "speaker" else ())[0]
        for device in (one for one in devices if one.channels(role)):
            why = f"  # in use: {why_chosen(device.label, role, name, devices)}" if device == chosen else ""
            print(f'{role} = "{device.label}"{why}')
    return 0


def _checks(settings_path: Path, state: Path, models_dir: Path) -> Iterator[Check]:
    settings = Settings()
    try:
        settings = load_settings(settings_path)
        if settings.deck:
            load_deck(Path(settings.deck))
        yield Check(
            "ok", "settings", str(settings_path) + ("" if settings_path.exists() else " (absent: the defaults)")
        )
    except (SettingsError, DeckError) as error:
        yield Check("FAULT", "settings", str(error))
    yield _check_saves(state)
    journal = Journal(state, GAMES)
    is_held = not journal.conditions.isdisjoint(("newer", "unreadable"))
    yield from (Check("FAULT" if is_held else "note", "saves", notice) for notice in journal.notices())
    if fault := last_fault(state):
        yield Check("note", "stopped", f"The host last stopped for a fault at {fault}")
        note_fault(state, "")
    with closing(Voice(choose_engines(settings.voice, models_dir))) as voice:
        try:
            yield _check_voice(voice)
        except VoiceError as error:
            yield Check("FAULT", "voice", str(error))
            yield Check("note", "others", "Models, speed and sound are tested with the voice, so mend it first.")
            return
        yield from _check_models(models_dir, settings, voice)
        try:
            yield from check_speakers(settings, state)
            devices = survey()  # first: a device that is open is not listed
            with closing(Card(request_for(settings, state))) as card:
                yield from _check_sound(card, devices, voice, settings)
        except DeviceError as error:
            yield Check("FAULT", "devices", str(error))


def _check_saves(state: Path) -> Check:
    try:
        with locked(state):
            if not os.access(state, os.W_OK):
                return Check("FAULT", "saves", f"{state} cannot be written. Mend its owner, or use --state.")
    except LockError as error:
        return Check("note", "saves", str(error))
    if shutil.disk_usage(state).free < LEAST_FREE_BYTES:
        return Check("FAULT", "saves", f"The disk with {state} is nearly full. Free some space.")
    return Check("ok", "saves", str(state))


def _check_voice(voice: Voice) -> Check:
    voice.render(line("checks.warm_up"))  # loading is not part of its speed
    began = time.monotonic()
    speed = len(voice.render(ECHO_TEST[0])) / RATE / (time.monotonic() - began)
    finding = f"{voice.engine.name}, rendering {speed:.1f} times as fast as it speaks."
    if voice.engine.name != "piper":
        return Check("note", "voice", f"{finding} Piper sounds more natural; ./play installs it.")
    if speed < 1.2:
        return Check("note", "voice", f'{finding} For quicker replies, set voice = "pyttsx3".')
    return Check("ok", "voice", finding)


def _check_models(models_dir: Path, settings: Settings, voice: Voice) -> Iterator[Check]:
    try:
        ears = Ears(models_dir, settings)
    except ModelError as error:
        yield Check("FAULT", "models", str(error))
        return
    yield Check("ok", "models", f"Whisper, in {models_dir}")
    yield from _check_speed(ears, settings, voice)
    yield _check_vosk(models_dir, settings, ears, voice)


def _check_vosk(models_dir: Path, settings: Settings, ears: Ears, voice: Voice) -> Check:
    folder = Path(settings.vosk_model) if settings.vosk_model else vosk_path(models_dir)
    if folder is None:
        return Check("ok", "vosk", "Not installed. The host plays without it.")
    ears.settings = Settings()  # the trial's sentences have the usual wake word
    try:
        finding = (try_vosk if settings.vosk_model else settle_vosk)(folder, ears, voice.render)
    except (ModelError, OSError) as error:
        return Check("FAULT" if settings.vosk_model else "note", "vosk", f"{error}.")
    if settings.vosk_model and not finding.helps:
        return Check(
            "note", "vosk", f"On, as the settings name it. {finding.reason}. Remove vosk_model to turn it off."
        )
    return Check("ok", "vosk", f"{'On' if finding.helps else 'Off'}. {finding.reason}.")


def _check_speed(ears: Ears, settings: Settings, voice: Voice) -> Iterator[Check]:
    command = voice.render(fill(load("addressing")["test_command"], wake=settings.wake_word))
    sound = np.pad(command, (RATE // 2, 2 * RATE))[:, None]
    ears.expect(Listen("command", "idle"), 0.0)
    began = time.monotonic()
    findings = [
        one for at in range(0, len(sound), BLOCK) for one in ears.feed(sound[at : at + BLOCK], (at + BLOCK) / RATE)
    ]
    took = time.monotonic() - began
    if took > SLOW_SECONDS:
        yield Check("note", "speed", f"A command takes {took:.1f} s. Close other programs; check cooling and power.")
    else:
        yield Check("ok", "speed", f"A command takes {took:.1f} s to recognise.")
    if not any(isinstance(one, Heard) and one.woke for one in findings):
        yield Check("note", "waking", f'"{settings.wake_word}" was missed in a test. A longer word is easier to hear.')


def _check_sound(card: Card, devices: list[Device], voice: Voice, settings: Settings) -> Iterator[Check]:
    opened = card.read()
    if isinstance(opened, Lost | Captured):
        raise DeviceError(opened.reason if isinstance(opened, Lost) else "The devices did not open.")
    shape = f"{opened.channels} channel{'s' * (opened.channels > 1)} at {opened.rate} Hz"
    why = why_chosen(opened.microphone, "microphone", settings.microphone, devices)
    yield Check("ok", "devices", f'Listening on "{opened.microphone}" ({shape}): {why}.')
    why = why_chosen(opened.speaker, "speaker", settings.speaker, devices)
    yield Check("ok", "speaker", f'Speaking on "{opened.speaker}" (at {opened.speaker_rate} Hz): {why}.')
    if opened.channels < (highest := max(settings.seat_channels, default=1)):
        yield Check("FAULT", "seats", f"seat_channels names channel {highest}. Use 1 to {opened.channels}.")
    test = np.concatenate([np.pad(voice.render(text), (0, frames(0.3))) for text in ECHO_TEST]) * settings.gain
    invitation = voice.render(INVITATION) * settings.gain
    room, _ = _capture(card, 1.5)
    card.play(test)
    echo, played = _capture(card, len(test) / RATE + 0.3)
    card.play(invitation)
    _capture(card, len(invitation) / RATE + 0.6)
    speech, _ = _capture(card, 4.0)
    # The host's own voice shows the channels too, where nobody speaks; but a channel of playback has only that.
    sample = np.concatenate([room, speech if Survey.of(np.concatenate([room, speech])).has_speech else echo])
    roles = roles_in(sample)
    if opened.channels > 1:
        yield _judge_channels(roles, len(wiring_of(sample).channels), settings)
    used = [channel for channel, role in enumerate(roles) if role in ("live", "inverted")] or [0]
    signs = np.array([-1 if roles[channel] == "inverted" else 1 for channel in used], np.float32)
    room, echo, speech = (part[:, used] * signs for part in (room, echo, speech))
    yield judge_echo(echo, played, room)
    yield judge_level(speech, room)
    yield judge_clipping(echo, speech)


def _capture(card: Card, seconds: float) -> tuple[Samples, Samples]:
    """The next stretch of what is heard, and of what is played."""
    began = time.monotonic()
    blocks: list[Captured] = []
    while not blocks or blocks[-1].ended < began + seconds:
        report = card.read()
        if not isinstance(report, Captured):
            raise DeviceError("A device stopped during the test. Check its cable and its power.")
        if report.ended > began:
            blocks.append(report)
    return np.concatenate([one.heard for one in blocks]), np.concatenate([one.played for one in blocks])


def _judge_channels(roles: Sequence[str], distinct: int, settings: Settings) -> Check:
    found = [
        f"{', '.join(str(number) for number, one in enumerate(roles, 1) if one == role)}: {CHANNEL_ROLES[role]}."
        for role in dict.fromkeys(roles)
    ]
    if deaf := [one for one in settings.seat_channels if one <= len(roles) and roles[one - 1] in ("silent", "noise")]:
        found.append(f"seat_channels names channel {deaf[0]}, on which nobody was heard. Check that microphone.")
    elif settings.seat_channels:
        found.append("Each seat has its own microphone, by the settings.")
    elif distinct:
        found.append("Voices can be told apart by direction." if distinct > 1 else "They serve as one microphone.")
    return Check("note" if deaf or "noise" in roles else "ok", "channels", " ".join(found))


def judge_echo(heard: Samples, played: Samples, room: Samples) -> Check:
    if _level(heard) < _level(room) + 6:
        finding = "The microphone does not hear the speaker. If you did not either, check its power and cable."
        return Check("note", "echo", finding)
    canceller = EchoCanceller(heard.shape[1])
    starts = range(0, len(heard), BLOCK)
    left = np.concatenate([canceller.process(heard[at : at + BLOCK], played[at : at + BLOCK]) for at in starts])
    settled = slice(len(heard) * 2 // 3, None)
    removed = _level(heard[settled]) - _level(left[settled])
    if removed < LEAST_ECHO_REMOVED and _level(left[settled]) > _level(room) + 6:
        mend = "Lower the volume, move the speaker away from the microphone, or use a USB speakerphone."
        return Check("FAULT", "echo", f"Only {removed:.0f} dB of the host's own voice is removed. {mend}")
    return Check("ok", "echo", f"{removed:.0f} dB of the host's own voice is removed.")


def judge_level(speech: Samples, room: Samples) -> Check:
    levels = f"The room is at {_level(room):.0f} dB and speech at {_level(speech):.0f} dB."
    if _level(speech) < MUTED:
        return Check("FAULT", "level", "The microphone gives only silence. Unmute it: its button, or alsamixer (F4).")
    if _level(room) > NOISY:
        return Check("note", "level", f"{levels} That is noisy: lower the capture level in alsamixer, or move it.")
    if _level(speech) < _level(room) + 6:
        return Check("note", "level", f"{levels} Nobody was heard. If you spoke, bring the microphone closer.")
    if _level(speech) < FAINT:
        return Check("FAULT", "level", f"{levels} That is faint: raise the capture level in alsamixer, or sit closer.")
    return Check("ok", "level", levels)


def judge_clipping(echo: Samples, speech: Samples) -> Check:
    if np.mean(np.abs(speech) > 0.98) > MOST_CLIPPED:
        return Check("FAULT", "clipping", "Speech overloads the microphone. Lower the capture level in alsamixer (F4).")
    if np.mean(np.abs(echo) > 0.98) > MOST_CLIPPED:
        return Check("FAULT", "clipping", "The speaker overloads the microphone. Lower the volume, or part them.")
    return Check("ok", "clipping", "None.")


def _level(samples: Samples) -> float:
    centred = samples - samples.mean(axis=0)
    return float(20 * np.log10(max(loudness(channel) for channel in centred.T) + 1e-6))
