import numpy as np
import pytest

from audio.cleaning.echo import EchoCanceller
from audio.samples import BLOCK, RATE
from tests.support.speakers import MAN, WOMAN, say

HOST = "Player one and player two, choose a pile and read it to me. Then take your time, and say ready when you are."


@pytest.fixture(scope="module")
def played():
    speech = np.tile(say(HOST, WOMAN), 3)
    return speech[: len(speech) // BLOCK * BLOCK]


def echo_of(played, seed=0, delay=0.07, direct=1.0):
    """As loud as the speaker itself, in a room that rings for 0.4 s."""
    response = np.random.default_rng(seed).normal(0, 0.012, 6400) * 10 ** (-3 * np.arange(6400) / 6400)
    response[0] = direct
    size = 2 * len(played)
    echo = np.fft.irfft(np.fft.rfft(played, size) * np.fft.rfft(response, size))
    return np.pad(echo, (round(delay * RATE), 0))[: len(played)]


def cancelled(channels, played):
    heard = np.stack(channels, axis=1) + np.random.default_rng(1).normal(0, 3e-4, (len(played), len(channels)))
    canceller, heard = EchoCanceller(len(channels)), heard.astype(np.float32)
    starts = range(0, len(played), BLOCK)
    return np.concatenate([canceller.process(heard[at : at + BLOCK], played[at : at + BLOCK]) for at in starts])


def decibels(louder, softer):
    return 10 * np.log10(np.sum(louder**2) / np.sum(softer**2))


def player_at(seconds, length):
    words = say("Computer, what is the score?", MAN)
    start = round(seconds * RATE)
    return np.pad(words, (start, length - start - len(words))), slice(start, start + len(words))


@pytest.mark.parametrize("delay", [0.03, 0.25])
def test_loud_echo_is_removed_on_every_channel(played, delay):
    echoes = [echo_of(played, seed, delay) for seed in (0, 1)]
    left = cancelled(echoes, played)
    assert min(decibels(echoes[one][4 * RATE :], left[4 * RATE :, one]) for one in (0, 1)) > 22


@pytest.mark.parametrize("seed", range(3))
def test_a_speaker_that_is_heard_only_off_the_walls_is_removed_too(played, seed):
    echo = echo_of(played, seed, direct=0)
    assert decibels(echo[2 * RATE :], cancelled([echo], played)[2 * RATE :, 0]) > 15


def test_a_distorting_speaker_is_removed_too(played):
    echo = echo_of(np.tanh(8 * played) / 8)
    assert decibels(echo[4 * RATE :], cancelled([echo], played)[4 * RATE :, 0]) > 20


def test_it_recovers_when_the_device_is_moved(played):
    moved = 7 * RATE
    echo = np.r_[echo_of(played)[:moved], echo_of(played, seed=5, delay=0.1)[moved:]]
    assert decibels(echo[moved + 2 * RATE :], cancelled([echo], played)[moved + 2 * RATE :, 0]) > 12


def test_a_player_talking_over_the_host_keeps_their_voice_and_direction(played):
    near, talking = player_at(12, len(played))
    far = 0.7 * np.roll(near, 2)
    left = cancelled([echo_of(played) + near, echo_of(played, seed=1) + far], played)[talking]
    assert decibels(near[talking], near[talking] - left[:, 0]) > 10
    assert decibels(far[talking], far[talking] - left[:, 1]) > 10
    assert max(range(-4, 5), key=lambda lag: np.roll(left[:, 0], lag) @ left[:, 1]) == 2
    assert decibels(left[:, 1], left[:, 0]) == pytest.approx(20 * np.log10(0.7), abs=0.5)


def test_with_no_echo_a_player_is_left_alone_from_the_start(played):
    near, talking = player_at(0, len(played))
    assert decibels(near[talking], (near - cancelled([near], played)[:, 0])[talking]) > 35  # the noise alone


def test_while_the_host_is_silent_nothing_is_changed(played):
    played = np.pad(played[: 3 * RATE], (0, 4 * RATE))
    near, talking = player_at(4, len(played))
    left = cancelled([echo_of(played) + near], played)
    assert np.array_equal(left[talking], cancelled([echo_of(played) + near], 0 * played)[talking])
