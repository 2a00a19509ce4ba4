"""The few dozen words worth weighing: those that fit the sound, or the pile, best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from audio.recognition.ctc import PhraseSet, Scores, best_path
from grammars import words as lexicon
from grammars.language import load

Numbers = NDArray[np.float64]
Phones = tuple[str, ...]

ARTICLES = tuple(tuple(sounds.split()) for sounds in load("addressing")["article_sounds"])
KEPT = 30  # from each ranking
OFF_THE_CARDS = 0.08  # answers that the pile does not explain, beyond what the lexicon's prior allows for
ON_A_CARD = 0.02  # the least chance that a card's own word is said
UNLISTED = 2e-6  # the chance of a word that is in no list


@dataclass(frozen=True)
class PilePrior:
    chances: Numbers  # of each word in the answer vocabulary
    words: tuple[str, ...]  # those on the cards

    @classmethod
    def of(cls, cards: Sequence[str]) -> "PilePrior":
        words = {word for card in cards for word in lexicon.normalise(card).split()}
        return cls(lexicon.answer_prior(cards).astype(np.float64), tuple(sorted(words)))


@dataclass(frozen=True)
class Shortlist:
    words: Sequence[str]  # "" for sounds that spell no listed word
    sounds: Sequence[Phones]
    prior: Numbers  # logarithms
    alike: NDArray[np.bool_]  # [word, word]: whether they count as the same word

    @cached_property
    def _phrases(self) -> PhraseSet:
        return PhraseSet(self.sounds, ARTICLES)

    def fit(self, stream: Scores) -> Numbers:
        """The log-likelihood of each word."""
        return self._phrases.score(stream).astype(np.float64)


class AnswerVocabulary:
    """Every word that can be named, by sound."""

    def __init__(self) -> None:
        spoken = [
            (index, sound)
            for index, word in enumerate(lexicon.answer_vocabulary())
            for sound in lexicon.pronunciations(word)[:2]
        ]
        self._word = np.array([index for index, _ in spoken])
        self._sounds = [sound for _, sound in spoken]
        self._phrases = PhraseSet(self._sounds, ARTICLES)
        self._share = -np.log(np.bincount(self._word))[self._word]
        self._plain = lexicon.answer_prior(())

    def shortlist(self, streams: Sequence[Scores], pile: PilePrior, written: Sequence[Scores] = ()) -> Shortlist:
        """`written` holds further fits of every word."""
        chance = (1 - OFF_THE_CARDS) * pile.chances + OFF_THE_CARDS * self._plain
        prior = np.log(chance + 1e-9)[self._word] + self._share
        fits = [self._phrases.score(stream) for stream in streams]
        rankings = [prior, prior + sum(fits), *(prior + fit for fit in fits)]
        rankings += [prior + fit[self._word] for fit in written]
        chosen = np.unique([np.argpartition(-ranking, KEPT)[:KEPT] for ranking in rankings])
        names, classes = lexicon.answer_vocabulary(), lexicon.answer_classes()
        rows = [(names[self._word[at]], self._sounds[at], prior[at], classes[self._word[at]]) for at in chosen]
        extras = [(word, sound, ON_A_CARD) for word in pile.words for sound in lexicon.pronunciations(word)]
        extras += [("", sound, UNLISTED) for sound in map(best_path, streams) if len(sound) > 1]
        for word, sound, extra_chance in extras:
            twins = [row for row in rows if row[1] == sound]
            if word or not twins:
                rows.append((word, sound, np.log(extra_chance), twins[0][3] if twins else -len(rows)))
        words, sounds, priors, kinds = zip(*rows, strict=True)
        return Shortlist(words, sounds, np.array(priors), np.equal.outer(kinds, kinds))


@cache
def vocabulary() -> AnswerVocabulary:
    return AnswerVocabulary()
