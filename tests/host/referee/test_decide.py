"""From probabilities to a ruling."""

import math

import pytest

from host.messages import Foul, RefereeQuestion, Ruling
from host.referee.calibration import Calibration, calibrations
from host.referee.evidence import Evidence
from host.referee.spoken import decide

CALIBRATION = Calibration([0, 1], {"careful": 0.99, "normal": 0.9, "bold": 0.7}, too_few_voices=0.4)
BAKER = Foul("same_root", "baker", "baking")


def ruling(match, agreed=(("cake", 0.9),), *, caution="normal", few=0.0, unanimous=1.0, pair=0.9, players=2):
    clue = 4 * math.sinh(math.log(match / (1 - match)) / 4)
    evidence = Evidence([clue], list(agreed), (("cake", "pie"), pair), few, unanimous)
    return decide(evidence, CALIBRATION, caution, RefereeQuestion(("baking", "sweet"), players), players)


def test_it_asks_between_the_thresholds():
    assert ruling(0.95) == Ruling("match", ("cake", "cake"), True)
    assert ruling(0.85) == ruling(0.15) == Ruling("unsure", doubt="words")
    assert ruling(0.05) == Ruling("miss", ("cake", "pie"), False)


def test_it_is_as_careful_as_it_can_be_before_it_denies_a_child():
    def verdict(odds):
        evidence = Evidence([4 * math.sinh(odds / 4)], [("cake", 0.9)], (("cake", "pie"), 0.9))
        return decide(evidence, CALIBRATION, "normal", RefereeQuestion(with_children=True), 2).verdict

    assert [verdict(odds) for odds in (3, -3, -5)] == ["match", "unsure", "miss"]


def test_it_asks_where_its_clues_say_miss_but_the_sound_is_plainly_of_one_word():
    def verdict(by_words):
        evidence = Evidence([-8], [("cake", 0.9)], (("cake", "pie"), 0.9), odds_by_words=by_words)
        return decide(evidence, CALIBRATION, "normal", RefereeQuestion(), 2).verdict

    assert [verdict(odds) for odds in (-5, 3, 10)] == ["miss", "miss", "unsure"]


def test_caution_trades_questions_against_mistakes():
    assert ruling(0.95, caution="careful").verdict == "unsure"
    assert ruling(0.8, caution="bold").verdict == "match"


def test_sure_of_the_verdict_but_not_of_the_words_it_names_none():
    assert ruling(0.99, [("cake", 0.5), ("steak", 0.4)]) == Ruling("match", (), True)
    assert ruling(0.01, pair=0.4) == Ruling("miss", (), False)


def test_a_foul_needs_a_confidently_heard_word():
    assert ruling(0.99, [("baker", 0.95)]) == Ruling("foul", ("baker", "baker"), True, foul=BAKER)
    assert ruling(0.99, [("baker", 0.6), ("paper", 0.4)]) == Ruling("unsure", doubt="words", foul=BAKER)
    assert ruling(0.99, [("paper", 0.9), ("baker", 0.1)]).verdict == "match"
    assert ruling(0.01, [("baker", 0.95)]).verdict == "miss"


def test_too_few_voices_are_never_ruled_on():
    assert ruling(0.999, few=0.5) == Ruling("unsure", doubt="lone")


@pytest.mark.parametrize(("chance", "unanimous"), [(0.99, True), (0.5, None), (0.01, False)])
def test_three_voices_are_called_unanimous_only_when_that_is_clear(chance, unanimous):
    assert ruling(0.99, unanimous=chance, players=3).unanimous is unanimous


def test_the_shipped_thresholds_rise_with_caution():
    assert set(calibrations()) == {"mixed", "steered", "apart", "apart, written", "three"}
    for fitted in calibrations().values():
        assert 0.5 < fitted.sure["bold"] <= fitted.sure["normal"] <= fitted.sure["careful"] < 1
