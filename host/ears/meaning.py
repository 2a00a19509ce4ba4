"""Weighs what the recognisers make of a clip against what makes sense at this moment of the game."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from audio.files import RATE, Samples
from audio.recognisers import Expected, Opinion, Recogniser
from grammars.data import load
from host.ears._choice import Choice, softened
from host.ears._fitted import fitted, score
from host.ears._timing import ONE_WORD
from host.ears.sense import Interpretation, Sense, plain
from host.ears.vocabulary import Vocabulary, sound_of, sounding_like
from host.ears.wake import WakeCall
from host.messages import Listen

# How widely it searches, which trades time for a chance of the right text.
MENDING_ROUNDS, MENDED_WIDTH, MENDED_KEPT = 2, 12, 3
_CLEAR_RISE = 20.0  # decibels above the background; louder tells no more

Fits = dict[str, float]


class Interpreter:
    """The quick recognisers hear every clip; the thorough one only those that they leave in doubt."""

    def __init__(self, quick: Sequence[Recogniser], thorough: Recogniser, vocabulary: Vocabulary) -> None:
        self._quick, self._thorough, self._vocabulary = quick, thorough, vocabulary

    def read(
        self,
        samples: Samples,
        listen: Listen,
        *,
        woke: bool,
        wake_word: str = "",
        runs_on: bool = False,
        rise: float = math.inf,
    ) -> Interpretation:
        """`wake_word` is given where the clip opens with it, and `runs_on` where other talk may follow the command.

        `rise` is how many decibels the speech stands above the background.
        """
        clip = _Clip(self, samples, listen, woke, wake_word, rise)
        quick = clip.quick_choice()
        meaning = quick.likeliest(fitted().quick)
        if meaning.intents and meaning.chance >= fitted().settled:
            return meaning
        if clip.can_be_ruled_out and 1 - quick.chance_of((), fitted().quick) < fitted().hopeless:
            return Interpretation("")
        thorough, written = clip.thorough_choice(mend=not runs_on)
        meaning = thorough.likeliest(fitted().thorough)
        if not written and not meaning.likely:
            return Interpretation("")
        return (_opening(clip.sense, written) or meaning) if runs_on and not meaning.listed else meaning

    def pick_out(self, samples: Samples, listen: Listen, call: WakeCall, command_from: float) -> Interpretation:
        """The listed phrase that follows the wake word, `command_from` seconds into a clip full of other talk."""
        weights = fitted().in_talk
        return self._choice_in_talk(samples, listen, call, command_from, thrifty=True).likeliest(weights)

    def _choice_in_talk(
        self, samples: Samples, listen: Listen, call: WakeCall, command_from: float, *, thrifty: bool
    ) -> Choice:
        sense, rest = Sense(listen, self._vocabulary, woke=True), samples[round(command_from * RATE) :]
        weights, no_command = fitted().in_talk, {"no_command": 1, "doubted": call.doubt > 0, "doubt": call.doubt}
        clues = {
            phrase: {"quick": spot.fit, "sounds": len(sound_of(phrase)), "gap": spot.began}
            for phrase in sense.listed
            if (spot := self._quick[0].spot(rest, phrase))
        }
        best = sorted(clues, key=lambda phrase: -score(clues[phrase], weights))[:MENDED_KEPT]
        if not best or (thrifty and score(clues[best[0]], weights) < score(no_command, weights)):
            return Choice([(Interpretation(""), no_command)])  # the thorough one could only lower it
        written = _fits([self._thorough.listen(samples, Expected(sense.listed, call.word))], best)
        options = [(sense.interpret(text), clues[text] | {"thorough": softened(written[text])}) for text in best]
        return Choice([(Interpretation(""), no_command), *options])


class _Clip:
    """One utterance, as the quick recognisers heard it."""

    def __init__(
        self, interpreter: Interpreter, samples: Samples, listen: Listen, woke: bool, wake_word: str, rise: float
    ) -> None:
        self.sense = Sense(listen, interpreter._vocabulary, woke=woke)
        self._samples, self._woke, self._rise, self._thorough = samples, woke, rise, interpreter._thorough
        self._expected = Expected(self.sense.listed, wake_word, self.sense.hints)
        self._quick = [recogniser.listen(samples, self._expected) for recogniser in interpreter._quick]
        no_replies = ["", *load("addressing")["counting"] * (listen.waits_for == "answer" or bool(listen.question))]
        self._no_reply = max(_fits(self._quick, no_replies).values())
        self._guessed = _fits(self._quick, (text for opinion in self._quick for text in opinion.guesses if text))
        # They know only the listed phrases, and a longer reply may be another.
        is_short = len(samples) < ONE_WORD * RATE and not listen.free_speech
        self.can_be_ruled_out = not woke and (is_short or self._no_reply >= max(self._guessed.values(), default=0))

    def quick_choice(self) -> Choice:
        return self._choice(self._guessed, {}, ())

    def thorough_choice(self, *, mend: bool) -> tuple[Choice, str]:
        """With the text that the thorough recogniser wrote down."""
        sense, opinion = self.sense, self._thorough.listen(self._samples, self._expected)
        written = opinion.guesses[0]
        sense._written = set(map(plain, opinion.guesses[:2]))
        texts = [*opinion.guesses, *sounding_like(written, sense.listed), *self._close_guesses()]
        if mend and not sense.interpret(written).listed:
            if sense.any_command:
                texts += self._mended(opinion.guesses, sense.vocabulary.sound_alikes, sense._as_a_command)
            if sense.expects_cards:
                texts += self._mended(opinion.guesses, sense.cards.alternatives, sense._as_a_pile)
        texts = list({plain(text): text for text in sorted(filter(None, texts), key=sense.prior)}.values())
        guessed = {sound_of(text) for text in opinion.guesses}
        return self._choice(_fits(self._quick, texts), _by_sound(_fits([opinion], texts)), guessed), written

    def _close_guesses(self) -> list[str]:
        choice = self.quick_choice()
        chances = zip(choice.options, choice.chances(fitted().quick), strict=True)
        return [option.text for (option, _), chance in chances if chance >= fitted().hopeless / 10]

    def _choice(self, sounded: Fits, written: Fits, guessed: Iterable[str]) -> Choice:
        best = max(sounded.values(), default=0)
        # The quick ones miss sounds in any long text, so how well they heard at all is counted by the word.
        level = softened(max((fit / len(text.split()) for text, fit in sounded.items()), default=0))
        other = {"unguessed": 1, "unguessed_level": level}
        if not self._woke:
            faintness = max(_CLEAR_RISE - self._rise, 0) / 4
            other = {"noise": 1, "noise_level": level, "noise_fit": softened(self._no_reply), "faintness": faintness}
        options = [
            (
                self.sense.interpret(text),
                {"quick": softened(fit - best), "thorough": written.get(text, 0), "written": sound_of(text) in guessed}
                | dict(self.sense._clues_of(text)),
            )
            for text, fit in sounded.items()
        ]
        return Choice([(Interpretation(""), other), *options])

    def _mended(
        self, guesses: Sequence[str], swaps: Callable[[str], Iterable[str]], rough_prior: Callable[[str], float]
    ) -> list[str]:
        """Texts a swap or two away from the guesses that fit the sound and make more sense."""
        sense, weights = self.sense, fitted().thorough
        scores: Fits = {}
        best = list(guesses)
        for _ in range(MENDING_ROUNDS):
            fits = _fits(self._quick, [*best, *(other for text in best for other in swaps(text) if other)])
            # Parsing is dear, so only the most promising are parsed.
            promise = {text: weights["quick"] * fit + rough_prior(text) for text, fit in fits.items()}
            for text in sorted(promise, key=promise.__getitem__, reverse=True)[:MENDED_WIDTH]:
                # Sense counts double: the quick recognisers alone would pick texts that Whisper then throws out.
                scores[text] = weights["quick"] * fits[text] + 2 * sense.prior(text)
            best = sorted(scores, key=scores.__getitem__, reverse=True)[:MENDED_KEPT]
        return [text for text in best if sense.interpret(text).intents]


def _fits(opinions: Sequence[Opinion], texts: Iterable[str]) -> Fits:
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, np.sum([one.fit(distinct) for one in opinions], axis=0).tolist(), strict=True))


def _by_sound(fits: Fits) -> Fits:
    """Between "knight" and "night" sense must choose, and not Whisper's habits of spelling."""
    return {text: max(fit for other, fit in fits.items() if sound_of(other) == sound_of(text)) for text in fits}


def _opening(sense: Sense, text: str) -> Interpretation | None:
    """The command with which a longer text begins: its first sentence, or else a listed phrase."""
    sentence = sense.interpret(re.split(r"\.\s", text)[0])
    if sentence.intents and "partly" not in sense._clues_of(sentence.text):
        return sentence
    words = sentence.text.split()
    beginnings = (sense.interpret(" ".join(words[:size]).rstrip(",")) for size in range(len(words), 0, -1))
    return next((meaning for meaning in beginnings if meaning.listed), None)
