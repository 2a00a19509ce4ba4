"""Scores words and phrases against a recogniser's phoneme probabilities, frame by frame."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]

# ARPAbet without stress. Index 0 is the blank, which stands between and around the sounds.
PHONES = (
    *("_", "AA", "AE", "AH", "AO", "AW", "AY", "B", "CH", "D", "DH", "EH", "ER", "EY", "F", "G", "HH", "IH", "IY"),
    *("JH", "K", "L", "M", "N", "NG", "OW", "OY", "P", "R", "S", "SH", "T", "TH", "UH", "UW", "V", "W", "Y", "Z", "ZH"),
)
PHONE_IDS = {phone: index for index, phone in enumerate(PHONES)}
LEAD_IN_CHANCE = 0.01
IMPOSSIBLE = -700.0  # about the logarithm of the smallest float


class PhraseSet:
    """Phrases as a tree of shared beginnings, so that a whole vocabulary is scored in one sweep."""

    def __init__(self, phrases: Sequence[Sequence[str]], lead_ins: Sequence[Sequence[str]] = ()) -> None:
        """One of `lead_ins`, such as an article, may come before any phrase."""
        children: dict[tuple[int, int], int] = {}
        ends = []
        for phrase in (*phrases, *lead_ins):
            node = 0
            for phone in phrase:
                node = children.setdefault((node, PHONE_IDS[phone]), len(children) + 1)
            ends.append(node)
        self._ends, self._lead_ins = np.split(np.array(ends, np.intp), [len(phrases)])
        self._parent, self._phone = np.array([(0, 0), *children], np.intp).T.copy()
        # A doubled sound needs a blank between its halves.
        self._may_follow = (self._phone != self._phone[self._parent]).astype(np.float64)

    def __len__(self) -> int:
        return len(self._ends)

    def score(self, stream: Scores) -> Scores:
        """The log-likelihood that the whole of `stream` ([frames, phones] log-probabilities) is each phrase."""
        on_phone, on_blank = np.zeros((2, len(self._parent)))
        on_blank[0] = 1
        best = stream.max(axis=1, keepdims=True)
        for frame in np.exp(stream - best, dtype=np.float64):
            on_blank[0] += LEAD_IN_CHANCE * on_phone[self._lead_ins].sum()
            entering = on_blank[self._parent] + on_phone[self._parent] * self._may_follow
            on_blank = (on_blank + on_phone) * frame[0]
            on_phone = (on_phone + entering) * frame[self._phone]
            on_phone[0] = 0
        total = (on_phone + on_blank)[self._ends]
        scores: Scores = (np.log(total + np.exp(IMPOSSIBLE)) + best.sum()).astype(np.float32)
        return scores


def spot(stream: Scores, phones: Sequence[str]) -> tuple[float, int, int]:
    """Where `phones` fit best: how far that falls short of the best free path (0 at best), first and last frame."""
    states = np.zeros(2 * len(phones) - 1, np.intp)
    states[::2] = [PHONE_IDS[phone] for phone in phones]
    may_skip = np.where(states[2:] != states[:-2], 0.0, -np.inf)
    shortfall = (stream - stream.max(axis=1, keepdims=True))[:, states]
    score, began = np.full(len(states), -np.inf), np.zeros(len(states), np.intp)
    ways, here = np.full((3, len(states)), -np.inf), np.arange(len(states))
    found = (IMPOSSIBLE, 0, 0)
    for frame, cost in enumerate(shortfall):
        ways[0], ways[1, 1:], ways[2, 2:] = score, score[:-1], score[:-2] + may_skip
        step = ways.argmax(axis=0)
        score, began = ways[step, here], began[here - step]
        if score[0] < 0:
            score[0], began[0] = 0, frame
        score = score + cost
        if score[-1] > found[0]:
            found = (float(score[-1]), int(began[-1]), frame)
    return found


def best_path(stream: Scores) -> tuple[str, ...]:
    """The sounds heard, with no word list."""
    best = stream.argmax(axis=1)
    return tuple(PHONES[phone] for phone in best[np.diff(best, prepend=0) != 0] if phone)
