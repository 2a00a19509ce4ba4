import pytest

from host.ears.candidates import Interpretation
from host.ears.choice import Choice
from host.ears.fitted import fitted
from host.ears.wake import Suspect, WakeCall

ears = pytest.importorskip("tools.calibration.ears", reason='calibration needs: pip install -e ".[train]"')


def place(kind, shortfall, judge, word="computer"):
    suspect = Suspect(WakeCall(word, 1, 1.6, True), True, {"called": 1, "shortfall": shortfall, "judge": judge})
    return ears.Place(kind, suspect, Choice([(Interpretation(""), {"no_command": 1})]), ())


CALLS = [place("call", 0.2 * n, -0.1 * n) for n in range(20)]
TALK = [place("chatter", 8 + 0.3 * n, -5 - 0.2 * n) for n in range(20)]


def test_calls_are_told_from_talk():
    weights = ears.fit([], CALLS + TALK)
    assert all((one.suspect.doubt(weights) == 0) == one.is_real for one in CALLS + TALK)


def test_a_chosen_wake_word_is_not_held_to_the_standard_of_the_usual_one():
    chosen = [place("call", 8 + 0.3 * n, -5, "jarvis") for n in range(20)]
    weights = ears.fit([], CALLS + TALK + chosen)
    assert all((one.suspect.doubt(weights) == 0) == one.is_real for one in CALLS + TALK + chosen)


def test_talk_that_truly_holds_the_wake_word_does_not_turn_a_clue_round():
    assert ears.fit([], [*CALLS, *TALK, place("chatter", 0.4, 0), place("chatter", 1.5, 0)]).wake["judge"] >= 0


@pytest.mark.parametrize("part", ["text", "in_talk", "wake", "chosen_wake"])
def test_in_the_shipped_weights_a_worse_fit_never_counts_as_a_better_one(part):
    shipped, guessed = getattr(fitted(), part), getattr(ears.FIRST_GUESS, part)
    assert shipped.keys() == guessed.keys()
    assert all(shipped[name] * guessed[name] >= 0 for name in guessed if name in ears.KEEP_THEIR_SIGN)
