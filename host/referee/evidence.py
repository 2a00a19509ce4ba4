"""Weighs every likely pair of words against what was heard, and against what the pile calls for."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from audio.ctc import PhraseSet, Scores, best_path
from audio.phones import SCENES, Hearing
from grammars import words as lexicon
from host.referee.takes import Takes

Numbers = NDArray[np.float64]
Phones = tuple[str, ...]

ARTICLES = (("AH",), ("EY",), ("AE", "N"), ("AH", "N"), ("DH", "AH"), ("DH", "IY"))
SHORTLIST = 30  # words kept from each stream
OFF_THE_CARDS = 0.12  # the share of answers that the pile does not explain
ON_A_CARD = 0.02  # the least chance that a card's own word is said
UNLISTED = 2e-6  # the chance of a word that is in no list
TRUST = 0.9  # the recogniser's likelihoods are a little too sharp


@dataclass(frozen=True)
class Pile:
    chances: Numbers  # of each word in the answer vocabulary
    words: tuple[str, ...]  # those on the cards

    @classmethod
    def of(cls, cards: Sequence[str]) -> "Pile":
        words = {word for card in cards for word in lexicon.normalise(card).split()}
        return cls(lexicon.answer_prior(cards).astype(np.float64), tuple(sorted(words)))


@dataclass(frozen=True)
class Shortlist:
    words: list[str]  # "" for sounds that spell no listed word
    sounds: list[Phones]
    prior: Numbers  # logarithms
    alike: NDArray[np.bool_]  # [word, word]: whether they count as the same word


@dataclass(frozen=True)
class Evidence:
    """Log-odds and the like, for the calibrated model to add up; and the words that they point to."""

    clues: list[float]
    too_few_voices: float  # probabilities
    unanimous: float
    agreed: list[tuple[str, float]]  # if the words match: which, with probabilities, likeliest first
    differing: tuple[tuple[str, ...], float]  # if they do not: the likeliest words, and their probability


class Vocabulary:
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

    def shortlist(self, streams: Sequence[Scores], pile: Pile) -> Shortlist:
        chance = (1 - OFF_THE_CARDS) * pile.chances + OFF_THE_CARDS * self._plain
        prior = np.log(chance + 1e-9)[self._word] + self._share
        fits = [TRUST * self._phrases.score(stream) for stream in streams]
        rankings = [prior + fit for fit in (*fits, sum(fits), 0)]
        chosen = np.unique([np.argpartition(-ranking, SHORTLIST)[:SHORTLIST] for ranking in rankings])
        vocabulary, classes = lexicon.answer_vocabulary(), lexicon.answer_classes()
        rows = [(vocabulary[self._word[at]], self._sounds[at], prior[at], classes[self._word[at]]) for at in chosen]
        extras = [(word, sound, np.log(ON_A_CARD)) for word in pile.words for sound in lexicon.pronunciations(word)]
        extras += [("", sound, np.log(UNLISTED)) for sound in map(best_path, streams) if len(sound) > 1]
        for word, sound, log_chance in extras:
            twins = [row for row in rows if row[1] == sound]
            if word or not twins:
                rows.append((word, sound, log_chance, twins[0][3] if twins else -len(rows)))
        names, sounds, priors, kinds = zip(*rows, strict=True)
        return Shortlist(list(names), list(sounds), np.array(priors), np.equal.outer(kinds, kinds))


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def weigh(takes: Takes, pile: Pile, players: int) -> Evidence:
    streams = [stream for hearing in takes.together[:1] for stream in hearing.streams[:players]]
    streams += [hearings[0].streams[0] for hearings in takes.singly]
    shortlist = vocabulary().shortlist(streams, pile)
    phrases = PhraseSet(shortlist.sounds, ARTICLES)
    together = [[TRUST * phrases.score(stream) for stream in hearing.streams[:players]] for hearing in takes.together]
    singly = [np.mean([_one_voice(hearing, phrases) for hearing in hearings], axis=0) for hearings in takes.singly]
    scene = np.mean([hearing.scene for hearing in takes.together], axis=0) if together else np.zeros(len(SCENES))
    if players == 1:
        return Evidence([], 0.0, 1.0, _ranked(shortlist.prior + np.mean(together, axis=0)[0], shortlist), ((), 0.0))
    if len(singly) > 2:
        return _three_apart(singly, shortlist)
    if players > 2 and together:
        return _three_at_once(together, scene, shortlist)

    mixed = np.mean([_either_way(first, second) for first, second in together], axis=0) if together else None
    apart = np.add.outer(*singly) if singly else None
    if apart is None or mixed is None:
        fit = mixed if apart is None else apart
        clues = []
    else:
        fit = 0.5 * apart + 0.6 * mixed
        clues = [_Pairs(mixed, shortlist).odds, _Pairs(apart, shortlist).odds]
        clues += [
            np.mean([_odds(hearing.scene, ["same", "one"], ["different"]) for one in takes.singly for hearing in one])
        ]
    assert fit is not None
    pairs = _Pairs(fit, shortlist)
    agreed, differing = _ranked(pairs.matching, shortlist), pairs.likeliest_miss()
    clues += [pairs.odds, 3 * agreed[0][1], 3 * differing[1], pairs.best_match]
    if not together:
        return Evidence(clues, 0.0, 1.0, agreed, differing)
    clues.append(_odds(scene, ["same", "all"], ["different", "none"]))
    return Evidence(clues, _share(scene, ["nothing", "one"]), 1.0, agreed, differing)


class _Pairs:
    """The chance of each pair of words, given how well each pair fits the sound."""

    def __init__(self, fit: Numbers, shortlist: Shortlist) -> None:
        self._shortlist = shortlist
        chance = fit + np.add.outer(shortlist.prior, shortlist.prior)
        # In a match the second player has no choice of word left, only of its form.
        forms = _total(np.where(shortlist.alike, shortlist.prior, -np.inf), axis=1)
        self.matching = _total(np.where(shortlist.alike, chance, -np.inf), axis=1) - forms
        self._missing = np.where(shortlist.alike, -np.inf, chance)
        self.odds = float(_total(self.matching) - _total(self._missing))
        self.best_match = float(_total(self.matching)) / 3

    def likeliest_miss(self) -> tuple[tuple[str, ...], float]:
        chance = np.exp(self._missing - _total(self._missing))
        first, second = np.unravel_index(chance.argmax(), chance.shape)
        alike, words = self._shortlist.alike, self._shortlist.words
        either_order = (chance + chance.T)[np.ix_(alike[first], alike[second])]
        return (words[first], words[second]), float(either_order.sum())


def _three_at_once(together: list[list[Scores]], scene: Scores, shortlist: Shortlist) -> Evidence:
    fits = np.mean(
        [_total(np.array([_either_way(*two) for two in itertools.combinations(take, 2)]), 0) for take in together], 0
    )
    odds = np.mean(
        [
            max(_Pairs(np.add.outer(*two), shortlist).odds for two in itertools.combinations(take, 2))
            for take in together
        ]
    )
    agreed = _ranked(_Pairs(fits, shortlist).matching, shortlist)
    clues = [float(odds), 3 * agreed[0][1], _odds(scene, ["same", "all", "two"], ["different", "none"])]
    unanimous = 1 / (1 + np.exp(-_odds(scene, ["all", "same"], ["two"])))
    return Evidence(clues, _share(scene, ["nothing", "one"]), float(unanimous), agreed, ((), 0.0))


def _three_apart(singly: list[Numbers], shortlist: Shortlist) -> Evidence:
    """The pair that agrees best decides, and the pair that agrees least says whether all do."""
    worst, *_, best = sorted(
        (_Pairs(np.add.outer(*two), shortlist) for two in itertools.combinations(singly, 2)),
        key=lambda pairs: pairs.odds,
    )
    agreed = _ranked(best.matching, shortlist)
    named = [_ranked(shortlist.prior + fit, shortlist)[0] for fit in singly]
    clues = [best.odds, 3 * agreed[0][1], 3 * best.likeliest_miss()[1], best.best_match]
    differing = tuple(word for word, _ in named), float(np.prod([chance for _, chance in named]))
    return Evidence(clues, 0.0, float(1 / (1 + np.exp(-np.clip(worst.odds, -50, 50) / 2))), agreed, differing)


def _one_voice(hearing: Hearing, phrases: PhraseSet) -> Numbers:
    """How well each word fits a voice that may not be quite alone, and then may be in either stream."""
    first, second = (TRUST * phrases.score(stream) for stream in hearing.streams[:2])
    other = np.log(0.5 * (1 - _share(hearing.scene, ["nothing", "one"])) + 1e-6)
    return np.asarray(np.logaddexp(first, second + other), np.float64)


def _either_way(first: Scores, second: Scores) -> Numbers:
    fit = np.add.outer(first, second).astype(np.float64)
    return np.asarray(np.logaddexp(fit, fit.T))


def _ranked(log_chance: Numbers, shortlist: Shortlist) -> list[tuple[str, float]]:
    """The likeliest words, each with all its forms' probability."""
    chance = np.exp(log_chance - _total(log_chance))
    ranked: list[tuple[str, float]] = []
    while len(ranked) < 5 and chance.max() > 0.005:
        best = int(chance.argmax())
        ranked.append((shortlist.words[best], float(chance[shortlist.alike[best]].sum())))
        chance[shortlist.alike[best]] = 0
    return sorted(ranked, key=lambda named: -named[1]) or [("", 0.0)]


def _total(logarithms: Numbers, axis: int | None = None) -> Numbers:
    most = logarithms.max(axis=axis, keepdims=True)
    return np.asarray((most + np.log(np.exp(logarithms - most).sum(axis=axis, keepdims=True))).squeeze(axis))


def _share(scene: Scores, kinds: Sequence[str]) -> float:
    return float(np.exp(scene[[SCENES.index(kind) for kind in kinds]]).sum() / np.exp(scene).sum())


def _odds(scene: Scores, these: Sequence[str], those: Sequence[str]) -> float:
    return float(np.log(_share(scene, these) + 1e-9) - np.log(_share(scene, those) + 1e-9))
