"""The whole referee, with the shipped recogniser, on synthetic voices."""

import numpy as np
import pytest

from audio.samples import RATE
from host.messages import Foul, RefereeQuestion, Ruling
from host.referee.spoken import Referee
from tests.support.answers import at_once
from tests.support.speakers import MAN, WOMAN

PILES = {
    ("sour", "fruit"): ("lemon", "cherry"),
    ("space", "travel"): ("rocket", "astronaut"),
    ("music", "loud"): ("trumpet", "guitar"),
    ("soft", "bed"): ("blanket", "pillow"),
    ("birthday", "party"): ("candle", "balloon"),
    ("animal", "africa"): ("zebra", "elephant"),
}
SPACE = RefereeQuestion(("space", "travel"))


@pytest.fixture(scope="module")
def referee():
    return Referee()


def in_turn(*words):
    return [at_once(word, voices=[voice]) for word, voice in zip(words, (MAN, WOMAN, "flite:awb"), strict=False)]


@pytest.mark.parametrize(("microphones", "least_of_twelve"), [(1, 4), (2, 8), (4, 8)])
def test_it_rules_on_many_turns_and_is_right(referee, microphones, least_of_twelve):
    ruled = 0
    for cards, (first, second) in PILES.items():
        for words, truth in (((first, first), "match"), ((first, second), "miss")):
            ruling = referee.rule([at_once(*words, microphones=microphones)], RefereeQuestion(cards))
            assert ruling.verdict in (truth, "unsure"), words
            assert sorted(ruling.words) in ([], sorted(words))
            ruled += ruling.verdict == truth
    assert ruled >= least_of_twelve


def test_one_at_a_time_names_each_players_word(referee):
    assert referee.rule(in_turn("rocket", "astronaut"), SPACE) == Ruling("miss", ("rocket", "astronaut"), False)
    assert referee.rule(in_turn("a rocket", "rockets"), SPACE).verdict == "match"


def test_three_in_turn_are_unanimous_only_if_all_agree(referee):
    rulings = [referee.rule(in_turn("rocket", third, "rocket"), SPACE) for third in ("rocket", "astronaut")]
    assert [(ruling.verdict, ruling.unanimous) for ruling in rulings] == [("match", True), ("match", False)]


def test_a_microphone_each_hears_through_the_leak(referee):
    first, second = in_turn("rocket", "astronaut")
    own = np.hstack([first + second / 5, second + first / 5])
    assert referee.rule([own], SPACE) == Ruling("miss", ("rocket", "astronaut"), False)
    assert referee.rule([np.hstack([first, np.roll(first, 40) / 5])], SPACE).verdict == "unsure"


def test_a_word_far_from_the_cards_is_still_heard(referee):
    words = ("sandwich", "carrot", "pillow", "garden", "window", "kitchen", "monkey", "table")
    rulings = {word: referee.rule(in_turn(word, word), SPACE) for word in words}
    assert all(ruling.verdict != "miss" and set(ruling.words) <= {word} for word, ruling in rulings.items())
    assert sum(ruling == Ruling("match", (word, word), True) for word, ruling in rulings.items()) > len(words) / 2


def test_a_word_outside_the_lexicon_can_match_and_is_not_misnamed(referee):
    rulings = [referee.rule([at_once(word, word)], SPACE) for word in ("snorgleflatch", "zibber", "tatooine")]
    assert "match" in {ruling.verdict for ruling in rulings} <= {"match", "unsure"}
    assert not any(ruling.words for ruling in rulings)


def test_a_foul_comes_with_its_reason(referee):
    ruling = referee.rule(in_turn("teacher", "teacher"), RefereeQuestion(("school", "teaching")))
    assert (ruling.verdict, ruling.foul) == ("foul", Foul("same_root", "teacher", "teaching"))


@pytest.mark.parametrize("microphones", [1, 4])
def test_one_voice_is_never_a_match(referee, microphones):
    for cards, (word, _) in PILES.items():
        assert referee.rule([at_once(word, microphones=microphones)], RefereeQuestion(cards)).verdict == "unsure"


@pytest.mark.parametrize("clip", [np.zeros((RATE, 1)), np.zeros((0, 2)), np.ones((5, 1)), at_once()])
def test_silence_is_silence(referee, clip):
    assert referee.rule([clip.astype(np.float32)], SPACE) == Ruling("unsure", doubt="silence")


def test_laughter_is_no_answer_and_does_not_hide_one(referee):
    laughter = at_once("ha ha ha ha", "hee hee hee")
    assert referee.rule([laughter], SPACE).verdict == "unsure"
    assert referee.rule([np.vstack([at_once("rocket", "astronaut"), laughter * 1.5])], SPACE).verdict == "miss"


def test_counting_along_is_not_the_answer(referee):
    counting = at_once("three", "three", start=0.3, seconds=3)
    assert referee.rule([counting], SPACE, count_ends=0.7).verdict == "unsure"
    answered = counting + at_once("rocket", "astronaut", start=0.85, seconds=3)
    assert referee.rule([answered], SPACE, count_ends=0.7).verdict == "miss"


def test_an_answer_right_on_three_is_not_cut_off(referee):
    clip = at_once("astronaut", "astronaut", start=0.3)
    assert referee.rule([clip], SPACE, count_ends=0.7) == referee.rule([clip], SPACE)


def test_loudness_and_a_doubled_channel_change_nothing(referee):
    clip = at_once("rocket", "astronaut")
    assert referee.rule([np.hstack([clip, clip]) / 16], SPACE) == referee.rule([clip], SPACE)


def test_the_hosts_partner_is_heard_alone(referee):
    assert referee.rule([at_once("rocket")], RefereeQuestion(SPACE.cards, players=1)).words == ("rocket",)


def test_a_tables_lean_moves_the_verdict_on_one_microphone_but_not_the_odds_that_it_learns_from(referee):
    clips = [at_once("rocket", "astronaut")]
    up, down = (referee.rule(clips, RefereeQuestion(SPACE.cards, lean=lean)) for lean in (30.0, -30.0))
    assert (up.verdict, down.verdict) == ("match", "miss")
    assert up.odds == down.odds is not None
    apart = referee.rule(in_turn("rocket", "astronaut"), RefereeQuestion(SPACE.cards, lean=30.0))
    assert (apart.verdict, apart.odds) == ("miss", None)
