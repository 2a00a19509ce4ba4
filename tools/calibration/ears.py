"""Fits the ears' weights: first the wake word's, and then those of what follows it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy import optimize, special

from grammars.intents import Intent
from host.ears.choice import Choice, gist
from host.ears.fitted import Clues, Fitted
from tools.calibration.trials import Place, Trial

# Where the fit starts, and what it falls back on for a clue that the trials seldom show.
_WAKE = {"called": 5, "shortfall": -0.3, "again": 0.3, "judge": 0.7, "buried": -1}
FIRST_GUESS = Fitted(
    text={
        **{"sounded": 0.3, "pile_sounded": 0.2, "written": 0.7, "usual": 0.1},
        **{"bare_sounded": 0.2, "bare_written": 0, "bare_further_words": 0},
        **{"listed": 4, "awaited": 1, "further_words": 0.3, "shortness": -0.2},
        **{"stray": 0, "partly": 0.5, "whole": 2, "taught": 2, "further_intents": -1.5, "strange": -1},
        **{"card_sounds": 0.5, "at_the_table": 3, "strangers": -2, "run_together": -1.5, "as_read_back": -4},
        **{"pile": 2, "pile_due": 2, "pile_in_talk": -2, "cards": 0, "card_chance": 0.7, "card_rarity": 0.5},
        **{"unguessed": 0, "unguessed_room": 0.3, "unguessed_doubt": -0.5, "unguessed_pile": 0.5},
        **{"unguessed_blur": 0.5, "unguessed_though_plain": -0.5},
        **{"noise": 2, "noise_level": -0.5, "noise_doubt": -0.5, "noise_room": 0.3},
        **{"noise_fit": 0.1, "noise_written": 0.3, "noise_faint": 0.3, "noise_unmeasured": 0.5, "noise_buried": 1},
        # Chosen: the trials have two other sounds for each reply, and those seconds have about a quarter as many.
        "noise_though_prompt": -1.4,
    },
    in_talk={"sounded": 0.8, "sounds": 1.6, "gap": -2, "written": 0.3, "no_command": 0, "doubted": 0, "doubt": 0.4},
    wake=_WAKE,
    chosen_wake=_WAKE,
)
# A few odd trials must not teach the ears that a worse fit is better.
KEEP_THEIR_SIGN = (
    *("sounded", "bare_sounded", "pile_sounded", "written", "usual"),
    *("shortfall", "again", "judge", "doubt"),
)
TALK_OUTWEIGHS_COMMANDS = 20  # an evening has far more talk for each command than the trials do


def _weights(choices: Sequence[tuple[Sequence[Clues], Sequence[bool], float]], start: Clues) -> dict[str, float]:
    """The weights that make the right options likeliest. Each choice is clues, which are right, and its importance."""
    first = np.array(list(start.values()), float)
    tables = [
        (np.array([[clues.get(name, 0) for name in start] for clues in options], float), np.array(right), importance)
        for options, right, importance in choices
    ]

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = (weights - first) @ (weights - first), 2 * (weights - first)
        for table, right, importance in tables:
            scores = table @ weights
            total += importance * (np.logaddexp.reduce(scores) - np.logaddexp.reduce(scores[right]))
            slope += importance * (special.softmax(scores) @ table - special.softmax(scores[right]) @ table[right])
        return total, slope

    signed = [(0, None) if weight > 0 else (None, 0) for weight in first]
    bounds = [limits if name in KEEP_THEIR_SIGN else (None, None) for name, limits in zip(start, signed, strict=True)]
    best = optimize.minimize(cost, first, jac=True, method="L-BFGS-B", bounds=bounds).x
    return dict(zip(start, best.round(3).tolist(), strict=True))


def _marked(choice: Choice, meant: tuple[Intent, ...], importance: float = 1) -> tuple[list[Clues], list[bool], float]:
    """Where nobody guessed what was meant, the option with no text is right."""
    right = [gist(option.intents) == gist(meant) for option, _ in choice.options]
    right = right if any(right) else [not option.text for option, _ in choice.options]
    return [clues for _, clues in choice.options], right, importance


def fit(trials: Sequence[Trial], places: Sequence[Place]) -> Fitted:
    text = _weights([_marked(trial.choice, trial.meant) for trial in trials], FIRST_GUESS.text)
    usual, chosen = (_fit_calls([one for one in places if one.suspect.is_usual == wanted]) for wanted in (True, False))
    so_far = replace(FIRST_GUESS, text=text, wake=usual, chosen_wake=chosen)
    commands = [
        _marked(_doubted(one.after, doubt), one.meant, 1 if one.is_real else TALK_OUTWEIGHS_COMMANDS)
        for one in places
        if not ((doubt := one.suspect.doubt(so_far)) and one.suspect.near_start)
    ]
    return replace(so_far, in_talk=_weights(commands, FIRST_GUESS.in_talk))


def _fit_calls(places: Sequence[Place]) -> Clues:
    calls = [([one.suspect.clues, {}], [one.is_real, not one.is_real], 1) for one in places]
    return _weights(calls, _WAKE)


def _doubted(choice: Choice, doubt: float) -> Choice:
    of_the_call = {"doubted": doubt > 0, "doubt": doubt}
    return Choice([(option, clues if option.text else {**clues, **of_the_call}) for option, clues in choice.options])


def outcomes(trials: Sequence[Trial], weights: Clues) -> Iterator[str]:
    """For each kind of utterance: how often the host would act rightly and wrongly, and would expect to err."""
    for kind in sorted({trial.kind for trial in trials}):
        these = [(trial.choice.likeliest(weights), trial.meant) for trial in trials if trial.kind == kind]
        acted = [(one.chance, gist(one.intents) == gist(meant)) for one, meant in these if one.sure]
        right, expected = sum(is_right for _, is_right in acted), sum(1 - chance for chance, _ in acted)
        due = sum(bool(meant) for _, meant in these)
        wrong = f"{len(acted) - right} wrong ({expected:.0f} expected)"
        yield f"{kind}, {len(these)} times: {right} of {due} taken, {wrong}"


def calls_believed(places: Sequence[Place], weights: Fitted) -> Iterator[str]:
    for is_usual, kind in sorted({(one.suspect.is_usual, one.kind) for one in places}):
        doubts = [one.suspect.doubt(weights) for one in places if (one.suspect.is_usual, one.kind) == (is_usual, kind)]
        word = "usual" if is_usual else "chosen"
        yield f"{word} wake word, {kind}: {doubts.count(0)} of {len(doubts)} suspects believed"
