"""Scores words and phrases against a recogniser's phoneme probabilities, frame by frame."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Paths = tuple[Scores, NDArray[np.int16]]  # for each node: its best score, and the frame at which that path began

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


class WordLoop(PhraseSet):
    """Any run of the phrases, one after another."""

    def likeliest(self, stream: Scores, chances: Scores, count: int) -> list[tuple[int, ...]]:
        """The runs that best explain the whole of `stream`, given the log-probability of each phrase."""
        on_phone, on_blank = np.full((2, len(self._parent)), -np.inf, np.float32)
        phone_began, blank_began = np.zeros((2, len(self._parent)), np.int16)
        barred = np.where(self._may_follow, 0, -np.inf).astype(np.float32)
        runs: list[dict[tuple[int, ...], float]] = [{(): 0.0}]  # those that have ended before each frame, best first
        leading = np.zeros(len(stream) + 1, np.float32)
        for now, frame in enumerate(stream):
            on_blank[0], blank_began[0] = leading[now], now
            entering = _better(
                (on_blank[self._parent], blank_began[self._parent]),
                (on_phone[self._parent] + barred, phone_began[self._parent]),
            )
            on_blank, blank_began = _better((on_blank, blank_began), (on_phone, phone_began))
            on_phone, phone_began = _better(entering, (on_phone, phone_began))
            on_blank, on_phone = on_blank + frame[0], on_phone + frame[self._phone]
            on_phone[0] = -np.inf
            ended, found = on_phone[self._ends] + chances, {run: fit + frame[0] for run, fit in runs[now].items()}
            for phrase in np.argpartition(-ended, min(count, len(ended) - 1))[:count].tolist():
                began = phone_began[self._ends[phrase]]
                for run, fit in runs[began].items():
                    longer = (*run, phrase)
                    found[longer] = max(found.get(longer, -np.inf), fit + ended[phrase] - leading[began])
            runs.append({run: found[run] for run in sorted(found, key=lambda run: -found[run])[:count]})
            leading[now + 1] = max(found.values())
        return [run for run, fit in runs[-1].items() if fit > -np.inf]


def _better(one: Paths, other: Paths) -> Paths:
    return np.maximum(one[0], other[0]), np.where(one[0] >= other[0], one[1], other[1])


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
