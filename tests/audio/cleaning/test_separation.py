import numpy as np
import pytest

from audio.cleaning.separation import distinct_channels, is_a_microphone_each, nearest_voices, steered_voices
from audio.detection.bursts import find_bursts
from audio.samples import RATE

TIME = np.arange(RATE) / RATE


def vowel(pitch, start, end):
    wavering = pitch * (TIME + 0.004 * np.sin(2 * np.pi * 3 * TIME + pitch))
    tone = sum(np.sin(2 * np.pi * harmonic * wavering) / harmonic**0.5 for harmonic in range(1, 3500 // pitch))
    return tone * np.sin(np.pi * np.clip((TIME - start) / (end - start), 0, 1)) ** 2 / 20


def from_direction(voice, delays):
    turn = np.exp(-2j * np.pi * np.outer(np.fft.rfftfreq(len(voice)), delays))
    return np.fft.irfft(np.fft.rfft(voice)[:, None] * turn, axis=0).astype(np.float32)


def hiss(shape):
    return np.random.default_rng(0).normal(0, 1e-3, shape).astype(np.float32)


LOW, HIGH = vowel(117, 0.1, 0.7), vowel(205, 0.2, 0.8)


def likeness(heard, voices):
    return np.corrcoef([*heard, *voices])[:2, 2:]


@pytest.mark.parametrize("seats_known", [False, True])
@pytest.mark.parametrize(("left", "right"), [([0, 2], [0, -1]), ([0, 2, 2, 0], [0, 0, 2, 2])])
def test_two_directions_come_apart(left, right, seats_known):
    clip = from_direction(LOW, left) + from_direction(HIGH, right) + hiss((RATE, len(left)))
    seats = [from_direction(hiss(RATE), delays) for delays in (left, right)] if seats_known else []
    alike = likeness(steered_voices(clip, seats), (LOW, HIGH))
    assert sorted(alike.argmax(axis=1)) == [0, 1]
    assert alike.max(axis=1).min() > 0.9
    assert not is_a_microphone_each(clip)


def test_a_microphone_each_is_recognised_and_loses_its_leak():
    clip = np.stack([LOW + 0.25 * HIGH, HIGH + 0.25 * LOW], axis=1).astype(np.float32)
    assert is_a_microphone_each(clip)
    assert likeness(nearest_voices(clip), (LOW, HIGH)) == pytest.approx(np.eye(2), abs=0.05)  # the leak was 0.24


def test_dead_and_copied_channels_are_left_out():
    assert distinct_channels(np.stack([0 * LOW, LOW, LOW / 2, HIGH], axis=1).astype(np.float32)) == [1, 3]
    assert distinct_channels(np.zeros((RATE, 2), np.float32)) == []


def test_bursts_hold_each_sound_whole():
    clip = np.concatenate([LOW, np.zeros(RATE // 2), HIGH / 2])[:, None].astype(np.float32)
    first, second = find_bursts(clip + hiss(clip.shape))
    assert first.start < 0.15 * RATE < 0.65 * RATE < first.end < second.start < 1.75 * RATE < 2.25 * RATE < second.end
    assert find_bursts(np.zeros((RATE, 1), np.float32)) == []
