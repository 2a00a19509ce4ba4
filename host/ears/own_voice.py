"""Keeps the host from taking what the echo canceller lets through of its own voice for a player's."""

import math
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from grammars.words import pronunciations
from host.ears.timing import LATE_ECHO, MARGIN

MOST_LETTERS_A_SECOND = 24
ALIKE = 74  # per cent of sounds


@dataclass(frozen=True)
class _Sentence:
    text: str
    began: float
    pace: float
    ended: float = math.inf


class OwnVoice:
    def __init__(self) -> None:
        self._sentences: deque[_Sentence] = deque(maxlen=16)

    def speaking(self, text: str | None, t: float, pace: float) -> None:
        last = self._sentences[-1] if self._sentences else None
        if last and last.ended > t:
            self._sentences[-1] = replace(last, ended=t)
        if text is not None:
            resumed = last is not None and last.text == text  # it may go on from anywhere
            self._sentences.append(_Sentence(text, t, 1e6 if resumed else pace))

    def falls_silent(self, t: float) -> float:
        """When the sentence that sounds from `t` ends: `t` if there is none, infinity if it goes on."""
        return next((one.ended for one in reversed(self._sentences) if one.began <= t + 0.1 < one.ended), t)

    def last_sound(self, before: float) -> float:
        """When the host was last audible."""
        ends = (min(one.ended + MARGIN, before) for one in self._sentences if one.began < before)
        return max(ends, default=-math.inf)

    def overlaps(self, began: float, ended: float) -> bool:
        """Whether the host was audible for half of that time or more."""
        return self.last_sound(ended) >= (began + ended) / 2 or self.may_be_late(began, ended)

    def may_be_late(self, began: float, ended: float) -> bool:
        """Whether a sound began during the host's voice, and ended no later than a late speaker would have."""
        last = next((one for one in reversed(self._sentences) if one.began < ended), None)
        return last is not None and began < last.ended and ended < last.ended + LATE_ECHO

    def words(self, began: float, ended: float) -> list[str]:
        """What the host may have said in that time, if it was audible for much of it."""
        if not self.overlaps(began, ended):
            return []
        sounding = (one for one in self._sentences if one.began < ended and one.ended + MARGIN > began)
        return [word for one in sounding for word in _words(_reached(one, ended))]

    def said(self, text: str, began: float, ended: float) -> bool:
        """Whether any of that sounds like `text`."""
        own, heard = _sounds(self.words(began, ended)), _sounds(dict.fromkeys(_words(text)))
        return bool(own) and (fuzz.partial_ratio if len(heard) < len(own) else fuzz.ratio)(heard, own) >= ALIKE


def _reached(sentence: _Sentence, t: float) -> str:
    """As much of a sentence as the fastest voice could have said by `t`, to the end of a word."""
    letters = round((t - sentence.began) * MOST_LETTERS_A_SECOND * sentence.pace)
    return sentence.text[:letters] + sentence.text[letters:].partition(" ")[0]


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


def _sounds(words: Iterable[str]) -> list[str]:
    return [sound for word in words for phones in pronunciations(word)[:1] for sound in phones]
