"""What speaks for a match and what against, for each way in which the voices can have been heard."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from audio.recognition.ctc import Scores
from audio.recognition.encoder import SCENES, Hearing
from grammars.words import answer_vocabulary, zipf
from host.referee.candidates import Numbers, PilePrior, Shortlist, vocabulary
from host.referee.pairs import Named, Pairs, either_way, ranked, total
from host.referee.takes import Takes

# Hearings of the same sound share their mistakes, so their likelihoods count for less than their sum.
TRUST_TOGETHER, TRUST_ALONE, TRUST_STEERED = 0.9, 0.9, 0.55
_TRUST_BESIDE, _TRUST_WRITTEN = 0.65, 0.8  # the phonemes and the decoder, where both have heard a voice
_UNWRITTEN, _UNLISTED_ZIPF = -12.5, 2.5
TOO_FEW = ("nothing", "one")


@dataclass(frozen=True)
class Evidence:
    clues: list[float]  # log-odds and the like, for a Calibration to add up
    agreed: list[Named]  # if the words match: which, likeliest first
    differing: tuple[tuple[str, ...], float] = ((), 0.0)  # if they do not: the likeliest, and their probability
    too_few_voices: float = 0.0  # probabilities
    unanimous: float = 1.0
    odds_by_words: float = 0.0  # of a match, by the words that fit the unparted sound alone


def weigh(takes: Takes, pile: PilePrior, players: int) -> Evidence:
    streams = [stream for hearing in takes.together[:1] for stream in hearing.streams[:players]]
    shortlist = vocabulary().shortlist(
        [*streams, *(hearings[0].streams[0] for hearings in takes.singly)], pile, takes.written
    )
    if players == 1:
        return Evidence([], ranked(shortlist.prior + _one_voice(takes.together, shortlist), shortlist))
    if takes.route == "apart":
        return _apart(takes, shortlist)
    if takes.route == "steered":
        return _steered(takes, shortlist)
    return (_two_at_once if players == 2 else _three_at_once)(takes.together, shortlist)


def _two_at_once(hearings: list[Hearing], shortlist: Shortlist) -> Evidence:
    pairs = Pairs(_two_voices(hearings, shortlist), shortlist)
    clues = [*pairs.clues, _odds(hearings, ["same", "all"], ["different", "none"])]
    return Evidence(clues, pairs.agreed, pairs.differing, _share(hearings, TOO_FEW), odds_by_words=pairs.odds)


def _steered(takes: Takes, shortlist: Shortlist) -> Evidence:
    mixed = _two_voices(takes.together, shortlist)
    steered = np.add.outer(*(_one_voice(hearings, shortlist) for hearings in takes.singly))
    pairs, unparted = Pairs(TRUST_STEERED * (mixed + steered), shortlist), Pairs(mixed, shortlist).odds
    clues = [
        *pairs.clues,
        _odds(takes.together, ["same", "all"], ["different", "none"]),
        _odds([hearing for hearings in takes.singly for hearing in hearings], ["same", "one"], ["different"]),
        unparted,
        Pairs(steered, shortlist).odds,
    ]
    return Evidence(clues, pairs.agreed, pairs.differing, _share(takes.together, TOO_FEW), odds_by_words=unparted)


def _three_at_once(hearings: list[Hearing], shortlist: Shortlist) -> Evidence:
    fits = [[TRUST_TOGETHER * shortlist.fit(stream) for stream in hearing.streams] for hearing in hearings]
    any_two = [total(np.array([either_way(*two) for two in combinations(fit, 2)]), axis=0) for fit in fits]
    pairs = Pairs(np.mean(any_two, axis=0), shortlist)
    clues = [*pairs.clues, _odds(hearings, ["same", "all", "two"], ["different", "none"])]
    unanimous = _chance(_odds(hearings, ["all"], ["two"]))
    return Evidence(clues, pairs.agreed, too_few_voices=_share(hearings, TOO_FEW), unanimous=unanimous)


def _apart(takes: Takes, shortlist: Shortlist) -> Evidence:
    """Of three voices, the two that agree best decide, and the two that agree least say whether all do."""
    fits = [_one_voice(hearings, shortlist) for hearings in takes.singly]
    if takes.written:
        by_decoder = (_written_fit(written, shortlist) for written in takes.written)
        fits = [_TRUST_BESIDE * fit + _TRUST_WRITTEN * other for fit, other in zip(fits, by_decoder, strict=True)]
    twos = sorted((Pairs(np.add.outer(*two), shortlist) for two in combinations(fits, 2)), key=lambda two: two.odds)
    best = twos[-1]
    if len(fits) == 2:
        return Evidence(best.clues, best.agreed, best.differing)
    words, chances = zip(*(ranked(shortlist.prior + fit, shortlist)[0] for fit in fits), strict=True)
    return Evidence(best.clues, best.agreed, (words, math.prod(chances)), unanimous=_chance(twos[0].odds))


def _two_voices(hearings: list[Hearing], shortlist: Shortlist) -> Numbers:
    fits = [either_way(*(TRUST_TOGETHER * shortlist.fit(stream) for stream in one.streams[:2])) for one in hearings]
    return np.asarray(np.mean(fits, axis=0))


def _one_voice(hearings: list[Hearing], shortlist: Shortlist) -> Numbers:
    """How well each word fits a voice that may not be quite alone, and then may be in either stream."""
    fits = [
        np.logaddexp(
            TRUST_ALONE * shortlist.fit(one.streams[0]),
            TRUST_ALONE * shortlist.fit(one.streams[1]) + math.log(max(1 - _share([one], TOO_FEW), 1e-6)),
        )
        for one in hearings
    ]
    return np.asarray(np.mean(fits, axis=0))


def _written_fit(written: Scores, shortlist: Shortlist) -> Numbers:
    """The decoder favours common words, and the pile's prior must not count that twice."""
    names = answer_vocabulary()
    places = [min(bisect_left(names, word), len(names) - 1) for word in shortlist.words]
    fits = [written[at] if names[at] == word else -np.inf for at, word in zip(places, shortlist.words, strict=True)]
    return np.asarray(np.logaddexp(fits, _UNWRITTEN) - [zipf(word) or _UNLISTED_ZIPF for word in shortlist.words])


def _share(hearings: list[Hearing], kinds: Sequence[str]) -> float:
    chances = np.exp(np.mean([hearing.scene for hearing in hearings], axis=0, dtype=np.float64))
    return float(chances[[SCENES.index(kind) for kind in kinds]].sum() / chances.sum())


def _odds(hearings: list[Hearing], these: Sequence[str], those: Sequence[str]) -> float:
    return math.log(_share(hearings, these) + 1e-9) - math.log(_share(hearings, those) + 1e-9)


def _chance(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)
