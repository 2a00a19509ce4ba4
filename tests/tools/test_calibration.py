import pytest

from host.ears.candidates import Interpretation
from host.ears.choice import Choice
from host.ears.fitted import fitted, score
from host.ears.wake import WakeCall

ears = pytest.importorskip("tools.calibration.ears", reason='calibration needs: pip install -e ".[train]"')


def place(doubt, judge, is_real):
    clues = {"called": 1, "doubt": doubt, "judge": judge, "near_start": 1}
    nothing = Choice([(Interpretation(""), {"no_command": 1})])
    return ears.Place(WakeCall("computer", 1, 1.6, True, doubt), clues, nothing, (), is_real)


CALLS = [place(0.2 * n, -0.1 * n, True) for n in range(20)]
TALK = [place(8 + 0.3 * n, -5 - 0.2 * n, False) for n in range(20)]


def test_calls_are_told_from_talk():
    weights = ears.fit([], CALLS + TALK).wake
    assert all((score(one.clues, weights) > 0) == one.is_real for one in CALLS + TALK)


def test_talk_that_truly_holds_the_wake_word_does_not_turn_a_clue_round():
    assert ears.fit([], [*CALLS, *TALK, place(0.4, 0, False), place(1.5, 0, False)]).wake["judge"] >= 0


@pytest.mark.parametrize("part", ["text", "in_talk", "wake"])
def test_in_the_shipped_weights_a_worse_fit_never_counts_as_a_better_one(part):
    shipped, guessed = getattr(fitted(), part), getattr(ears.FIRST_GUESS, part)
    assert all(shipped[name] * guessed[name] >= 0 for name in guessed if name in ears.KEEP_THEIR_SIGN)
