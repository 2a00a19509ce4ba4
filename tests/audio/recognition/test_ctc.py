import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audio.recognition.ctc import LEAD_IN_CHANCE, PHONE_IDS, PHONES, PhraseSet, best_path, spot

FEW = ("_", "K", "AE", "T")


def clearly(*frames):
    stream = np.full((len(frames), len(PHONES)), -20, np.float32)
    stream[range(len(frames)), [PHONE_IDS[phone] for phone in frames]] = 0
    return stream


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(0, 2**32 - 1), st.lists(st.lists(st.sampled_from(FEW[1:]), max_size=3), min_size=1, max_size=5))
def test_a_score_is_the_sum_over_every_path_that_spells_the_phrase(seed, phrases):
    stream = np.log(np.random.default_rng(seed).dirichlet(np.ones(len(PHONES)), 5)).astype(np.float32)
    expected = np.zeros(len(phrases))
    for path in itertools.product(FEW, repeat=5):
        spelt = [phone for phone, _ in itertools.groupby(path) if phone != "_"]
        chance = np.exp(stream[range(5), [PHONE_IDS[phone] for phone in path]].sum())
        expected += [chance * (spelt == phrase) for phrase in phrases]
    assert PhraseSet(phrases).score(stream) == pytest.approx(np.log(expected), abs=1e-3)


def test_an_article_before_the_word_costs_only_its_own_chance():
    stream = clearly("DH", "AH", "_", "K", "AE", "T")
    assert PhraseSet([("K", "AE", "T")], [("DH", "AH")]).score(stream)[0] == pytest.approx(np.log(LEAD_IN_CHANCE), 1e-2)
    assert PhraseSet([("K", "AE", "T")]).score(stream)[0] < -30


def test_a_word_is_spotted_among_others():
    stream = clearly("S", "OW", "_", "K", "AE", "_", "T", "_", "Z")
    assert spot(stream, ("K", "AE", "T")) == (0, 3, 6)
    assert spot(stream, ("K", "AE", "P"))[0] <= -20


def test_the_best_path_keeps_a_sound_that_is_really_doubled():
    assert best_path(clearly("K", "K", "_", "K", "AE", "_")) == ("K", "K", "AE")
