import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audio.cleaning.microphones import Microphones
from audio.cleaning.roles import roles_in
from audio.cleaning.sorter import ChannelSorter
from audio.cleaning.wiring import wiring_of
from audio.samples import BLOCK, RATE
from tests.support.boards import BOARDS, noise, processed, raw, through
from tests.support.speakers import WOMAN, say, silence

SENTENCE = "Computer, what can we play this evening?"


def spoken(text=SENTENCE, voice="flite:rms", seconds=4):
    return np.pad(say(text, voice), (RATE, seconds * RATE))[: seconds * RATE]


def streamed(sound, **options):
    sorter = ChannelSorter(sound.shape[1], **options)
    return np.concatenate([sorter.sort(sound[at : at + BLOCK]) for at in range(0, len(sound), BLOCK)])


def likeness(one, other):
    return max(abs(np.corrcoef(np.roll(one, -late), other)[0, 1]) for late in range(4))


@pytest.mark.parametrize("board", BOARDS)
def test_each_channel_is_known_for_what_it_is(board):
    sound, roles = through(board, spoken())
    assert roles_in(sound) == roles


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.permutations(range(7)), st.lists(st.floats(-1.5, 1.5), min_size=7, max_size=7), st.floats(-20, 6))
def test_order_and_gain_change_nothing(order, decibels, overall):
    voice = spoken()
    first, *others = raw(voice / 4, 4)
    channels = [processed(voice), -first, *others, noise(len(voice), 0.1, 7), 0 * voice]
    roles = ["processed", "inverted", "live", "live", "live", "noise", "silent"]
    sound = np.stack(channels, axis=1)[:, order] * 10 ** ((np.array(decibels) + overall) / 20)
    assert roles_in(sound.astype(np.float32)) == [roles[one] for one in order]


@pytest.mark.parametrize("board", BOARDS)
def test_the_mean_of_sorted_channels_is_the_voice(board):
    """From the second sentence, as a board's processed channel is dropped only in a pause."""
    voice = spoken()
    heard = streamed(through(board, np.tile(voice, 2))[0]).mean(axis=1)
    assert likeness(heard[len(voice) :], voice) > 0.95
    assert "processed" in board or likeness(heard[RATE : len(voice)], voice[RATE:]) > 0.85


def test_a_noisy_microphone_beside_a_dead_one_is_still_heard():
    voice = spoken()
    sound = np.stack([voice + noise(len(voice), 0.008, 1), noise(len(voice), 2e-5, 2)], axis=1)
    assert likeness(streamed(sound).mean(axis=1), voice) > 0.9


def test_a_channel_that_crackles_does_not_silence_the_microphone():
    voice = np.concatenate([silence(4), spoken()])
    crackle = noise(len(voice), 1e-5, 2)
    crackle[:: RATE // 3] = 0.5
    sound = np.stack([voice + noise(len(voice), 0.002, 1), crackle], axis=1)
    assert np.array_equal(streamed(sound)[:, 0], sound[:, 0])


def test_the_hosts_voice_is_removed_beside_a_channel_of_hiss_and_one_of_playback():
    played = np.concatenate([silence(1), *[spoken(voice=WOMAN)[RATE:]] * 3])
    echo = raw(np.roll(played, 700) / 2, 2)
    heard = np.stack([noise(len(played), 0.2, 7), echo[0], -echo[1], np.roll(played, 650)], axis=1)
    left = Microphones(4)
    blocks = [left.process(heard[at : at + BLOCK], played[at : at + BLOCK]) for at in range(0, len(played), BLOCK)]
    assert np.concatenate(blocks)[-2 * RATE :].std() < echo[0][-2 * RATE :].std() / 10


def two_seats():
    return spoken("rocket", seconds=2), spoken("lemon", WOMAN, seconds=2)


@pytest.mark.parametrize("decibels", [0, 7, 12, 25])
@pytest.mark.parametrize("by_seat", [False, True])
def test_unequal_gains_are_not_a_microphone_each_and_are_evened(decibels, by_seat):
    clip = np.stack(raw(sum(two_seats()), 2), axis=1) * np.float32([-1, 10 ** (-decibels / 20)])
    wiring = wiring_of(clip, by_seat=by_seat)
    assert (wiring.channels, wiring.a_microphone_each) == ([0, 1], False)
    first, second = wiring.applied(clip).T
    assert first @ second / (first @ first) == pytest.approx(0.85, abs=0.15)


def test_a_processed_channel_beside_one_raw_one_is_heard_alone():
    words = sum(two_seats())
    wiring = wiring_of(np.stack([*raw(words / 4, 1), processed(words)], axis=1))
    assert (wiring.channels, wiring.a_microphone_each) == ([1], False)


@pytest.mark.parametrize(("leak", "by_seat", "believed"), [(0.2, False, True), (0.6, False, False), (0.6, True, True)])
def test_a_microphone_each_needs_evidence_or_the_setting(leak, by_seat, believed):
    first, second = two_seats()
    clip = np.stack([first + leak * np.roll(second, 50), (second + leak * np.roll(first, 50)) / 2], axis=1)
    assert wiring_of(clip, by_seat=by_seat).a_microphone_each == believed


def test_only_exact_silence_counts_as_muted():
    microphones, quiet = Microphones(2), silence(1)
    microphones.process(np.full((RATE, 2), 0.1, np.float32), quiet)
    assert microphones.silent_for == 1
    microphones.process(np.stack([quiet, say("hello there everybody")[:RATE]], axis=1), quiet + 0.1)
    assert microphones.silent_for == 1, "a channel of playback"
    microphones.process(np.stack([quiet, noise(RATE, 2e-5, 0)], axis=1), quiet)
    assert microphones.silent_for == 0
