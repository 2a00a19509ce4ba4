"""Fits the ears' weights and thresholds: first the wake word's, and then those of what follows it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, special

from audio.detection.speech import FRAME, Endpointer, Stretch
from audio.detection.tape import Tape
from audio.recognition.spotting import Spotter
from audio.recognition.whisper import Whisper
from audio.samples import RATE
from grammars.deck import builtin_deck
from grammars.intents import Intent
from host.ears.choice import Choice
from host.ears.fitted import Clues, Fitted, score
from host.ears.interpret import Clip, Interpreter
from host.ears.timing import GREETING, LONGEST_REPLY, MARGIN, ONE_WORD, ONSET, TAPE
from host.ears.vocabulary import Vocabulary, sound_of
from host.ears.wake import WakeCall, WakeWatcher
from tools.calibration.utterances import LEAD, WAKE_WORD, Scriptwriter, Utterance

# Where the fit starts, and what it falls back on for a clue that the trials seldom show.
_OF_A_TEXT = {
    **{"quick": 0.5, "thorough": 0.7, "written": 0, "listed": 4, "awaited": 2.5, "further_words": 0.6, "stray": 0},
    **{"shortness": -0.2, "partly": 0.5, "whole": 3, "further_intents": -1.5, "strange": -1.5},
    **{"pile": 2, "pile_due": 2, "cards": 0.5, "card_chance": 0.5},
    **{"unguessed": -2, "unguessed_level": 0, "noise": 4, "noise_level": -0.5, "noise_fit": 0.3, "faintness": 0.5},
}
FIRST_GUESS = Fitted(
    quick=_OF_A_TEXT | {"quick": 1, "unguessed": 1, "unguessed_level": -1.5, "noise_level": -1},
    thorough=_OF_A_TEXT,
    in_talk={"quick": 0.8, "sounds": 1.6, "gap": -2, "thorough": 0.3, "no_command": 0, "doubted": 0, "doubt": 0.4},
    wake={"called": 7, "doubt": -0.5, "judge": 1, "near_start": 1},
    hopeless=0.01,
    settled=0.97,
    sure=0.7,
    sure_of_pile=0.7,
    wake_certain=3,
    wake_possible=16,
)
TRIALS = {"replies": 520, "commands": 150, "piles": 130, "calls": 130, "chatter": 200}
TALK_OUTWEIGHS = 20  # an evening has far more talk for each call than the trials do
WRONGLY_SETTLED, WRONGLY_SURE, WRONGLY_RULED_OUT, CALLS_PASSED_OVER = 0.005, 0.01, 0.01, 0.02
PILES_READ_BACK_WRONGLY = 0.04
SUSPECTS = 120  # of the places in talk that sound most like the wake word
SUSPECTS_CHECKED = 0.15  # about one for each minute of talk
ONE_SOUND = 1.0  # the shortfall of a word with one sound in slight doubt


@dataclass(frozen=True)
class Trial:
    kind: str
    quick: Choice
    thorough: Choice
    meant: tuple[Intent, ...]
    can_be_ruled_out: bool


@dataclass(frozen=True)
class Place:
    """Where the wake word fits an utterance best."""

    call: WakeCall
    clues: Clues
    after: Choice
    meant: tuple[Intent, ...]
    is_real: bool


class Trier:
    """Hears utterances as the ears do, but takes none of their short cuts."""

    def __init__(self, whisper: Whisper, spotter: Spotter) -> None:
        self._spotter = spotter
        self._interpreter = Interpreter([self._spotter], whisper, Vocabulary(builtin_deck().cards))
        self._watcher = WakeWatcher(self._spotter, (), whisper)

    def trials(self, utterances: Iterable[Utterance], *, woke: bool) -> Iterator[Trial]:
        for utterance in utterances:
            tape, stretches = _taped(utterance)
            said = [one for one in stretches if one.ended > LEAD and (woke or one.ended - one.began < LONGEST_REPLY)]
            if said:
                loudest = max(said, key=lambda stretch: stretch.rise)
                began, ended = (LEAD, said[-1].ended) if woke else (loudest.began, loudest.ended)
                samples = tape.mono(began - MARGIN, ended + MARGIN)
                clip = Clip(self._interpreter, samples, utterance.listen, woke, WAKE_WORD * woke, loudest.rise)
                meant = utterance.listen.understand(utterance.meant, woke=woke) if utterance.meant else ()
                if utterance.kind == "pile" and [intent.name for intent in meant] != ["cards"]:
                    continue  # these words are no pile, however well they are heard
                quick, thorough = clip.quick_choice(), clip.thorough_choice(mend=True)[0]
                yield Trial(utterance.kind, quick, thorough, meant, clip.can_be_ruled_out)

    def places(self, calls: Iterable[Utterance], chatter: Iterable[Utterance]) -> Iterator[Place]:
        suspects = sorted(map(self._spotted, chatter), key=lambda found: found[1].doubt)[:SUSPECTS]
        for utterance, call in [*map(self._spotted, calls), *suspects]:
            tape, stretches = _taped(utterance)
            is_real = utterance.kind != "chatter" and abs(call.began - LEAD) < GREETING
            near_start = any(abs(call.began - stretch.began) < GREETING for stretch in stretches)
            samples = tape.mono(call.began - MARGIN, call.ended + ONE_WORD)
            command_from = call.ended - call.began + MARGIN
            after = self._interpreter.choice_in_talk(samples, utterance.listen, call, command_from, thrifty=False)
            meant = utterance.listen.understand(utterance.meant, woke=True) if utterance.meant else ()
            yield Place(call, self._watcher.clues(tape, call, near_start=near_start), after, meant, is_real)

    def _spotted(self, utterance: Utterance) -> tuple[Utterance, WakeCall]:
        skipped = LEAD - 2 * MARGIN
        spot = self._spotter.spot(utterance.samples[int(skipped * RATE) :], WAKE_WORD)
        assert spot
        return utterance, WakeCall(WAKE_WORD, skipped + spot.began - ONSET, skipped + spot.ended, False, -spot.fit)


def _taped(utterance: Utterance) -> tuple[Tape, list[Stretch]]:
    tape, endpointer, samples = Tape(TAPE), Endpointer(), utterance.samples
    tape.add(samples[:, None], len(samples) / RATE)
    found = [endpointer.step(samples[end - FRAME : end], end / RATE) for end in range(FRAME, len(samples), FRAME)]
    return tape, [stretch for stretch in (*found, endpointer.cut()) if stretch]


def is_same(heard: Sequence[Intent], meant: Sequence[Intent]) -> bool:
    """Cards that sound the same are the same."""

    def gist(intents: Sequence[Intent]) -> list[object]:
        return [[*map(sound_of, one.slots["cards"])] if "cards" in one.slots else one for one in intents]

    return gist(heard) == gist(meant)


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

    best = optimize.minimize(cost, first, jac=True, method="L-BFGS-B").x
    return dict(zip(start, best.round(3).tolist(), strict=True))


def _marked(choice: Choice, meant: Sequence[Intent], importance: float = 1) -> tuple[list[Clues], list[bool], float]:
    """Where nobody guessed what was meant, the option with no text is right."""
    right = [is_same(option.intents, meant) for option, _ in choice.options]
    right = right if any(right) else [not option.text for option, _ in choice.options]
    return [clues for _, clues in choice.options], right, importance


def _threshold(acted: Iterable[tuple[float, bool]], allowed: float, least: float) -> float:
    """The lowest chance above which no more than `allowed` are wrong."""
    wrong = sorted((chance for chance, is_right in acted if not is_right), reverse=True)
    return round(min(max([least, *wrong[int(allowed) :]]) + 0.0005, 0.999), 3)


def fit(trials: Sequence[Trial], places: Sequence[Place]) -> Fitted:
    quick = _weights([_marked(trial.quick, trial.meant) for trial in trials], FIRST_GUESS.quick)
    thorough = _weights([_marked(trial.thorough, trial.meant) for trial in trials], FIRST_GUESS.thorough)
    at_once = [(trial.quick.likeliest(quick), trial) for trial in trials]
    at_length = [(trial.thorough.likeliest(thorough), trial) for trial in trials]
    settled, sure = (
        [(one.chance, is_same(one.intents, trial.meant)) for one, trial in heard if one.intents and not one.is_open]
        for heard in (at_once, at_length)
    )
    hopes = [1 - trial.quick.chance_of((), quick) for trial in trials if trial.meant and trial.can_be_ruled_out]
    return replace(
        _fit_calls(places),
        quick=quick,
        thorough=thorough,
        hopeless=round(float(np.quantile(hopes or [0], WRONGLY_RULED_OUT)), 4),
        settled=_threshold(settled, WRONGLY_SETTLED * len(trials), least=0.9),
        sure=_threshold(sure, WRONGLY_SURE * len(trials), least=0.5),
        sure_of_pile=pile_threshold(trials, thorough),
    )


def pile_threshold(trials: Sequence[Trial], weights: Clues) -> float:
    heard = [(trial.thorough.likeliest(weights), trial) for trial in trials if trial.kind == "pile"]
    read_back = [(one.chance, is_same(one.intents, trial.meant)) for one, trial in heard if one.is_pile]
    return _threshold(read_back, PILES_READ_BACK_WRONGLY * len(heard), least=0.3)


def _fit_calls(places: Sequence[Place]) -> Fitted:
    real, false = ([place.call.doubt for place in places if place.is_real == wanted] for wanted in (True, False))
    # The recorded calls are clearer than a table's, so whatever Whisper has time to check is possible too.
    affordable = np.quantile(false or [0], SUSPECTS_CHECKED)
    possible = float(max(np.quantile(real or [0], 1 - CALLS_PASSED_OVER), affordable))
    certain = max(min(false, default=0) / 2, ONE_SOUND)
    weighed = [(place, 1 if place.is_real else TALK_OUTWEIGHS) for place in places if place.call.doubt <= possible]
    wake = _weights([([one.clues, {}], [one.is_real, not one.is_real], n) for one, n in weighed], FIRST_GUESS.wake)

    def as_believed(place: Place) -> Choice:
        """A call that is confirmed leaves no doubt."""
        if place.call.doubt > certain and score(place.clues, wake) < 0:
            return place.after
        return Choice([(option, {**clues, "doubted": 0, "doubt": 0}) for option, clues in place.after.options])

    in_talk = _weights([_marked(as_believed(one), one.meant, n) for one, n in weighed], FIRST_GUESS.in_talk)
    return replace(
        FIRST_GUESS, wake=wake, in_talk=in_talk, wake_certain=round(certain, 2), wake_possible=round(possible, 2)
    )


def calibrate(writer: Scriptwriter, trier: Trier, size: float = 1.0) -> Fitted:
    counts = {kind: max(round(count * size), 1) for kind, count in TRIALS.items()}
    trials = [
        *trier.trials(writer.replies(counts["replies"]), woke=False),
        *trier.trials([*writer.commands(counts["commands"]), *writer.piles(counts["piles"])], woke=True),
    ]
    return fit(trials, list(trier.places(writer.calls(counts["calls"]), writer.chatter(counts["chatter"]))))
