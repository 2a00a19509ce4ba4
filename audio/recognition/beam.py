"""Searches for what was said, a token at a time: freely, and leaning towards each kind of text that is expected."""

from collections.abc import Sequence

import numpy as np

from audio.recognition.spelling import END, UNSPELT, Tokens
from audio.recognition.tree import Tree
from audio.recognition.wordings import Wordings

WIDTH = 4  # texts that each search keeps
LEAN = 0.3  # how much the expected wordings count beside the sound
USUAL = -4.0  # the log-probability of a token among them; it is given back, or short texts would always win
FAR_BEHIND = 5.0  # a text with a score this far below the best one's is dropped
HOPELESS = 14.0  # so is a token whose log-probability is this far below the best one's


class _Beam:
    def __init__(self, wordings: Wordings | None) -> None:
        self._wordings = wordings
        self.going: dict[Tokens, float] = {(): 0.0}
        self.ended: dict[Tokens, float] = {}

    def advance(self, following: dict[Tokens, np.ndarray], *, is_last: bool) -> None:
        longer: dict[Tokens, float] = {}
        for text, score in self.going.items():
            heard = following[text].copy()
            heard[UNSPELT] = -np.inf
            tokens = np.array([END]) if is_last else np.flatnonzero(heard > heard.max() - HOPELESS)
            scores = score + heard[tokens]
            if self._wordings:
                scores += LEAN * (np.log(self._wordings.following(text)[tokens]) - USUAL)
            for at in np.argsort(-scores)[:WIDTH]:
                if tokens[at] == END:
                    self.ended[text] = scores[at]
                else:
                    longer[(*text, int(tokens[at]))] = scores[at]
        least = max([*longer.values(), *self.ended.values()]) - FAR_BEHIND
        self.going = {text: longer[text] for text in _best(longer) if longer[text] > least}

    def found(self) -> list[Tokens]:
        return [text for text in _best(self.ended) if self.ended[text] > max(self.ended.values()) - FAR_BEHIND]


def search(tree: Tree, expected: Sequence[Wordings], longest: int) -> list[list[Tokens]]:
    """The free search's texts, and then those of each kind, the best first. All take their steps together."""
    beams = [_Beam(wordings) for wordings in (None, *expected)]
    for length in range(longest + 1):
        texts = [text for beam in beams for text in beam.going]
        following = dict(zip(texts, tree.following(texts), strict=True))
        for beam in beams:
            if beam.going:
                beam.advance(following, is_last=length == longest)
    return [beam.found() for beam in beams]


def _best(scores: dict[Tokens, float]) -> list[Tokens]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:WIDTH]
