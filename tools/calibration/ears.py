"""Fits the ears' weights and thresholds: first the wake word's, and then those of what follows it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from scipy import optimize, special

from audio.detection.speech import FRAME, Endpointer, Stretch
from audio.detection.tape import Tape
from audio.recognition.decoder import Decoder
from audio.recognition.spotting import Spotter
from audio.samples import RATE, Samples, loudness
from grammars.deck import builtin_deck
from grammars.intents import Intent
from host.ears.choice import Choice, gist
from host.ears.fitted import Clues, Fitted, score
from host.ears.interpret import Interpreter
from host.ears.loudness import faintness
from host.ears.timing import GREETING, LONGEST_REPLY, MARGIN, ONE_WORD, ONSET, TAPE
from host.ears.vocabulary import Vocabulary
from host.ears.wake import WakeCall, WakeWatcher
from tools.calibration.utterances import LEAD, Scriptwriter, Utterance
from tools.scenes.script import WAKE_WORD

# Where the fit starts, and what it falls back on for a clue that the trials seldom show.
FIRST_GUESS = Fitted(
    text={
        **{"sounded": 0.3, "bare_sounded": 0.2, "pile_sounded": 0.2, "written": 0.7, "usual": 0.1},
        **{"listed": 4, "awaited": 1, "further_words": 0.3, "shortness": -0.2},
        **{"stray": 0, "partly": 0.5, "whole": 2, "taught": 2, "further_intents": -1.5, "strange": -1},
        **{"card_sounds": 0.5, "at_the_table": 3, "strangers": -2, "run_together": -1.5, "as_read_back": -4},
        **{"pile": 2, "pile_due": 2, "pile_in_talk": -2, "cards": 0, "card_chance": 0.7, "card_rarity": 0.5},
        **{"unguessed": 0, "unguessed_room": 0.3, "unguessed_doubt": -0.5, "unguessed_pile": 0.5},
        **{"unguessed_though_plain": -0.5},
        **{"noise": 2, "noise_level": -0.5, "noise_doubt": -0.5, "noise_room": 0.3},
        **{"noise_fit": 0.1, "noise_faint": 0.3},
    },
    in_talk={"sounded": 0.8, "sounds": 1.6, "gap": -2, "written": 0.3, "no_command": 0, "doubted": 0, "doubt": 0.4},
    wake={"called": 7, "doubt": -0.5, "judge": 1, "near_start": 1},
    wake_certain=3,
    wake_possible=16,
)
# A few odd trials must not teach the ears that a worse fit is better.
KEEP_THEIR_SIGN = ("sounded", "bare_sounded", "pile_sounded", "written", "usual", "judge", "doubt", "near_start")
LEAST_WEIGHT = 0.01  # of those, since the wake word's watcher divides by one of them
TRIALS = {"replies": 1000, "commands": 180, "sentences": 400, "piles": 500, "calls": 260, "chatter": 400}
TALK_OUTWEIGHS = 20  # an evening has far more talk for each call than the trials do
CALLS_PASSED_OVER = 0.02
SUSPECTS = 240  # of the places in talk that sound most like the wake word
SUSPECTS_CHECKED = 0.15  # about one for each minute of talk
ONE_SOUND = 1.0  # the shortfall of a word with one sound in slight doubt


@dataclass(frozen=True)
class Trial:
    kind: str
    choice: Choice
    meant: tuple[Intent, ...]


@dataclass(frozen=True)
class Place:
    """Where the wake word fits an utterance best."""

    call: WakeCall
    clues: Clues
    after: Choice
    meant: tuple[Intent, ...]
    is_real: bool


class Trier:
    """Hears utterances as the ears do, and keeps every option that they weigh."""

    def __init__(self, decoder: Decoder, spotter: Spotter) -> None:
        self._spotter = spotter
        self._interpreter = Interpreter(spotter, decoder, Vocabulary(builtin_deck().cards))
        self._watcher = WakeWatcher(self._spotter, (), decoder)

    def trials(self, utterances: Iterable[Utterance], *, woke: bool) -> Iterator[Trial]:
        for utterance in utterances:
            tape, stretches = _taped(utterance)
            said = [one for one in stretches if one.ended > LEAD and (woke or one.ended - one.began < LONGEST_REPLY)]
            if said:
                loudest = max(said, key=lambda stretch: loudness(tape.mono(stretch.began, stretch.ended)))
                began, ended = (LEAD, said[-1].ended) if woke else (loudest.began, loudest.ended)
                samples = tape.mono(began - MARGIN, ended + MARGIN)
                meant = utterance.listen.understand(utterance.meant, woke=woke) if utterance.meant else ()
                if utterance.kind == "pile" and [intent.name for intent in meant] != ["cards"]:
                    continue  # these words are no pile, however well they are heard
                search = self._interpreter.search(samples, utterance.listen, woke=woke, wake_word=WAKE_WORD * woke)
                yield Trial(utterance.kind, search.choice(faintness(utterance.fainter)), meant)

    def places(self, calls: Iterable[Utterance], chatter: Iterable[Utterance]) -> Iterator[Place]:
        suspects = sorted(map(self._spotted, chatter), key=lambda found: found[1].doubt)[:SUSPECTS]
        for utterance, call in [*map(self._spotted, calls), *suspects]:
            is_real = utterance.kind != "chatter"
            if is_real and not (call.began < LEAD + GREETING and call.ended > LEAD + MARGIN):
                continue  # it may be the word, timed badly, or something else
            tape, stretches = _taped(utterance)
            near_start = any(abs(call.began - stretch.began) < GREETING for stretch in stretches)
            samples = tape.mono(call.began - MARGIN, call.ended + ONE_WORD)
            command_from = call.ended - call.began + MARGIN
            after = self._interpreter.choice_in_talk(samples, utterance.listen, call, command_from, thrifty=False)
            meant = utterance.listen.understand(utterance.meant, woke=True) if utterance.meant else ()
            yield Place(call, self._watcher.clues(tape, call, near_start=near_start), after, meant, is_real)

    def holds_wake_word(self, clean: Samples) -> bool:
        spot = self._spotter.spot(clean, WAKE_WORD)
        return spot is not None and -spot.fit < 2 * ONE_SOUND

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

    signed = [(LEAST_WEIGHT, None) if weight > 0 else (None, -LEAST_WEIGHT) for weight in first]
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
    return replace(_fit_calls(places), text=text)


def outcomes(trials: Sequence[Trial], weights: Clues) -> Iterator[str]:
    """For each kind of utterance: how often the host would act rightly and wrongly, and would expect to err."""
    for kind in sorted({trial.kind for trial in trials}):
        these = [(trial.choice.likeliest(weights), trial.meant) for trial in trials if trial.kind == kind]
        acted = [(one.chance, gist(one.intents) == gist(meant)) for one, meant in these if one.sure]
        right, expected = sum(is_right for _, is_right in acted), sum(1 - chance for chance, _ in acted)
        due = sum(bool(meant) for _, meant in these)
        wrong = f"{len(acted) - right} wrong ({expected:.0f} expected)"
        yield f"{kind}, {len(these)} times: {right} of {due} taken, {wrong}"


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


def tried(writer: Scriptwriter, trier: Trier, size: float = 1.0) -> tuple[list[Trial], list[Place]]:
    counts = {kind: max(round(count * size), 1) for kind, count in TRIALS.items()}
    called = (writer.commands(counts["commands"]), writer.sentences(counts["sentences"]), writer.piles(counts["piles"]))
    trials = [*trier.trials(writer.replies(counts["replies"]), woke=False), *trier.trials(chain(*called), woke=True)]
    chatter = writer.chatter(counts["chatter"], trier.holds_wake_word)
    return trials, list(trier.places(writer.calls(counts["calls"]), chatter))
