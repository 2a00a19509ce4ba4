"""Weighs what the recognisers make of a clip against what makes sense at this moment of the game."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from audio.files import RATE, Samples
from audio.recognisers import Expected, Opinion, Recogniser
from grammars.data import load
from host.ears.sense import PARTLY, STRANGE_WORD, Interpretation, Sense, plain
from host.ears.vocabulary import Vocabulary, sound_of, sounding_like
from host.ears.wake import SOUND_IN_TALK, WakeCall
from host.messages import Listen

# Fits, as in audio.recognisers.
CLEAR_FIT, CLEAR_LEAD = -1.0, 4.0  # the quick recognisers settle it alone
NO_REPLY, ONE_WORD = -12.0, 1.4  # in a clip under so many seconds, they rule out every listed reply
OUT_OF_THE_RUNNING = 8.0  # behind their best guess
QUICK_WEIGHT, THOROUGH_WEIGHT = 0.5, 0.7  # both are surer than they should be
SOFTENING = 12.0
SOMETHING_ELSE, NOISE = -2.0, 4.0  # to set beside the priors of sense.py: what nobody guessed, and no words at all

# A command under other talk.
IN_TALK_QUICK, IN_TALK_THOROUGH, IN_TALK_DOUBT = 0.8, 0.3, 0.4
LONGEST_GAP = 1.0  # seconds after the wake word

MENDING_ROUNDS, MENDED_WIDTH, MENDED_KEPT = 2, 12, 2

Fits = dict[str, float]


class Interpreter:
    """The quick recognisers hear every clip; the thorough one only those that they leave in doubt."""

    def __init__(self, quick: Sequence[Recogniser], thorough: Recogniser, vocabulary: Vocabulary) -> None:
        self._quick, self._thorough, self._vocabulary = quick, thorough, vocabulary

    def read(
        self, samples: Samples, listen: Listen, *, woke: bool, wake_word: str = "", runs_on: bool = False
    ) -> Interpretation:
        """`wake_word` is given where the clip opens with it, and `runs_on` where other talk may follow the command."""
        sense = Sense(listen, self._vocabulary, woke=woke)
        expected = Expected(sense.listed, wake_word, sense.hints)
        quick = [recogniser.listen(samples, expected) for recogniser in self._quick]
        no_replies = ["", *load("addressing")["counting"] * (listen.waits_for == "answer")]
        fits = _fits(quick, [*no_replies, *(text for opinion in quick for text in opinion.guesses)])
        if clear := _clear(sense, fits):
            return clear
        best, no_reply = max(fits.values()), max(fits[text] for text in no_replies)
        hopeless = len(samples) < ONE_WORD * RATE and _best_a_word(fits) < NO_REPLY and not listen.free_speech
        if not woke and (hopeless or no_reply == best > CLEAR_FIT):
            return Interpretation("")

        thorough = self._thorough.listen(samples, expected)
        texts = [*thorough.guesses, *sounding_like(thorough.guesses[0], sense.listed)]
        texts += [text for text in fits if text and fits[text] > best - OUT_OF_THE_RUNNING]
        if sense.any_command and not runs_on and not sense.interpret(thorough.guesses[0]).listed:
            texts += _mended(sense, quick, thorough.guesses)
        something_else = SOMETHING_ELSE if woke else np.logaddexp(SOMETHING_ELSE, NOISE + QUICK_WEIGHT * no_reply)
        meaning = _likeliest(sense, _weighed(sense, texts, quick, thorough, woke=woke), something_else)
        return (_opening(sense, thorough.guesses[0]) or meaning) if runs_on and not meaning.listed else meaning

    def pick_out(self, samples: Samples, listen: Listen, call: WakeCall, command_from: float) -> Interpretation:
        """The listed phrase that follows the wake word, `command_from` seconds into a clip full of other talk."""
        sense, rest = Sense(listen, self._vocabulary, woke=True), samples[round(command_from * RATE) :]
        spots = {phrase: self._quick[0].spot(rest, phrase) for phrase in sense.listed}
        evidence = {
            phrase: spot.fit + SOUND_IN_TALK * len(sound_of(phrase))
            for phrase, spot in spots.items()
            if spot and spot.began < LONGEST_GAP
        }
        best = sorted(evidence, key=evidence.__getitem__, reverse=True)[:3]
        if not best or evidence[best[0]] < IN_TALK_DOUBT * call.doubt:
            return Interpretation("")
        fits = _fits([self._thorough.listen(samples, Expected(sense.listed, call.word))], best)
        scores = {text: IN_TALK_QUICK * evidence[text] + IN_TALK_THOROUGH * _softened(fits[text]) for text in best}
        return _likeliest(sense, scores, IN_TALK_DOUBT * call.doubt)


def _fits(opinions: Sequence[Opinion], texts: Iterable[str]) -> Fits:
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, np.sum([one.fit(distinct) for one in opinions], axis=0).tolist(), strict=True))


def _weighed(sense: Sense, texts: list[str], quick: Sequence[Opinion], thorough: Opinion, *, woke: bool) -> Fits:
    """Each text by the sound, the spelling and the sense."""
    texts = list({plain(text): text for text in sorted(texts, key=sense.prior)}.values())
    sounded, written = _fits(quick, texts), _by_sound(_fits([thorough], texts))
    # The quick ones miss sounds in any long text. After the wake word something was surely said.
    level, best = 0.0 if woke else _best_a_word(sounded), max(sounded.values())
    return {
        text: QUICK_WEIGHT * (level + _softened(fit - best)) + THOROUGH_WEIGHT * written[text] + sense.prior(text)
        for text, fit in sounded.items()
    }


def _best_a_word(fits: Fits) -> float:
    return max(fit / max(len(text.split()), 1) for text, fit in fits.items())


def _softened(fit: float) -> float:
    """A very bad fit often means only that the recogniser dropped a word."""
    return -SOFTENING * math.log1p(-fit / SOFTENING)


def _by_sound(fits: Fits) -> Fits:
    """Between "knight" and "night" sense must choose, and not Whisper's habits of spelling."""
    return {text: max(fit for other, fit in fits.items() if sound_of(other) == sound_of(text)) for text in fits}


def _clear(sense: Sense, fits: Fits) -> Interpretation | None:
    best = sense.interpret(max(fits, key=fits.__getitem__))
    rival = max((fit for text, fit in fits.items() if sense.interpret(text).intents != best.intents), default=-math.inf)
    return best if best.intents and fits[best.text] > max(CLEAR_FIT, rival + CLEAR_LEAD) else None


def _mended(sense: Sense, quick: Sequence[Opinion], guesses: Sequence[str]) -> list[str]:
    """Texts a swap or two away from the guesses that fit the sound and make more sense."""
    scores: Fits = {}
    best = list(guesses)
    for _ in range(MENDING_ROUNDS):
        fits = _fits(quick, [*best, *(other for text in best for other in sense.vocabulary.sound_alikes(text))])
        promise = {
            text: QUICK_WEIGHT * fit + STRANGE_WORD * sense.vocabulary.strange(text) for text, fit in fits.items()
        }
        for text in sorted(promise, key=promise.__getitem__, reverse=True)[:MENDED_WIDTH]:
            # Sense counts double here: the quick recognisers alone would pick texts that Whisper then throws out.
            scores[text] = QUICK_WEIGHT * fits[text] + 2 * sense.prior(text)
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:MENDED_KEPT]
    return [text for text in best if sense.prior(text) > sense.prior(guesses[0])]


def _likeliest(sense: Sense, scores: Fits, something_else: float) -> Interpretation:
    odds = {text: math.exp(score) for text, score in scores.items()}
    best = sense.interpret(max(odds, key=odds.__getitem__))
    agreeing = sum(odds[text] for text in odds if sense.interpret(text).intents == best.intents)
    return replace(best, chance=agreeing / (sum(odds.values()) + math.exp(something_else))) if best.text else best


def _opening(sense: Sense, text: str) -> Interpretation | None:
    """The command with which a longer text begins: its first sentence, or else a listed phrase."""
    sentence = sense.interpret(re.split(r"\.\s", text)[0])
    if sense.prior(sentence.text) > PARTLY:
        return sentence
    words = sentence.text.split()
    beginnings = (sense.interpret(" ".join(words[:size]).rstrip(",")) for size in range(len(words), 0, -1))
    return next((meaning for meaning in beginnings if meaning.listed), None)
