"""Who says what: draws recordings of the same word, or of different ones, by different people."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tools.training.clips import Clip

Phones = tuple[str, ...]
ARTICLES = ("a", "an", "the")
VOWELS = tuple("AEIOU")
# How often each collection speaks. "~" marks revoiced copies. Real people count for most.
SHARES = {
    **{"listen": 22, "listen~": 10, "art4apps": 6, "art4apps~": 2, "sc": 6, "sc~": 4, "ls": 12, "ls~": 12},
    **{"pv": 0.2, "pv~": 0.1, "piper": 8, "piper~": 11, "flite": 5},
}


@dataclass(frozen=True)
class Part:
    clip: Clip
    phones: Phones  # everything said
    word: Phones  # without an article; empty for a phrase


class Pool:
    """Parts that are drawn with given weights."""

    def __init__(self, parts: Sequence[Part], weight: Callable[[Part], float]) -> None:
        self.parts, self._bounds = parts, np.cumsum([weight(part) for part in parts])

    def draw(self, rng: np.random.Generator) -> Part:
        return self.parts[int(np.searchsorted(self._bounds, rng.random() * self._bounds[-1]))]


def _likenesses(word: Phones) -> list[tuple[str, ...]]:
    """Keys shared by words that rhyme, begin alike, have the same vowels, or the same consonants."""
    vowels = [phone for phone in word if phone.startswith(VOWELS)]
    consonants = [phone if phone not in vowels else "" for phone in word]
    return [("end", *word[-2:]), ("start", *word[:2]), ("vowels", *vowels), ("frame", *consonants)]


def _syllables(word: Phones) -> int:
    return sum(phone.startswith(VOWELS) for phone in word)


class Cast:
    def __init__(self, clips: Iterable[Clip], pronounce: Callable[[str], Phones | None], hard_misses: float) -> None:
        self._hard_misses = hard_misses  # the share between words that sound alike
        parts = [part for clip in clips if (part := _as_part(clip, pronounce))]
        words = [part for part in parts if part.word]
        self.by_word: dict[Phones, list[Part]] = defaultdict(list)
        by_collection: dict[str, list[Part]] = defaultdict(list)
        self._alike: dict[tuple[str, ...], list[Part]] = defaultdict(list)
        for part in words:
            self.by_word[part.word].append(part)
            by_collection[part.clip.collection].append(part)
            for key in _likenesses(part.word):
                self._alike[part.clip.collection, *key].append(part)
        self._takes = Counter((part.clip.collection, part.word) for part in words)
        totals = {name: sum(map(self._appeal, members)) for name, members in by_collection.items()}
        self._collections = {name: Pool(members, self._appeal) for name, members in by_collection.items()}
        self.words = Pool(words, lambda p: SHARES[p.clip.collection] * self._appeal(p) / totals[p.clip.collection])
        self.phrases = [part for part in parts if not part.word and part.clip.collection.startswith("ls")]
        self.orders = [part for part in parts if not part.word and not part.clip.collection.startswith("ls")]
        self.replies = [part for part in words if part.clip.collection.startswith(("sc", "pv"))]

    def _appeal(self, part: Part) -> float:
        """Answers are mostly short, and a word recorded a hundred times must not crowd out the others."""
        return float(0.6 ** max(len(part.word) - 4, 0) * self._takes[part.clip.collection, part.word] ** -0.6)

    def same(self, count: int, rng: np.random.Generator) -> list[Part]:
        """One word, said by `count` different people."""
        while True:
            chosen = [self.words.draw(rng)]
            takes = self.by_word[chosen[0].word]
            while len(chosen) < count:
                others = [take for take in takes if all(take.clip.speaker != one.clip.speaker for one in chosen)]
                if not others:
                    break
                chosen.append(Pool(others, partial(self._as_partner, first=chosen[0])).draw(rng))
            # A voice and its own revoiced copy are too alike to be the usual case.
            if len(chosen) == count and (
                _origin(chosen[0]) != _origin(chosen[-1]) or count == 1 or rng.random() < 0.25
            ):
                return chosen

    def _as_partner(self, part: Part, first: Part) -> float:
        share = SHARES[part.clip.collection] / self._takes[part.clip.collection, part.word]
        return share * (0.15 if _origin(part) == _origin(first) else 1)

    def instead(self, part: Part, avoid: Sequence[Part], rng: np.random.Generator) -> Part:
        """Another word from the same collection, or the collections would give the verdict away."""
        collection, hard, same_length = part.clip.collection, rng.random() < self._hard_misses, rng.random() < 0.6
        for attempt in range(1000):
            if hard and attempt < 6:
                alike = self._alike[collection, *_likenesses(part.word)[rng.integers(4)]]
                other = alike[rng.integers(len(alike))]
            else:
                other = (
                    self._collections.get(collection, self.words).draw(rng) if attempt < 40 else self.words.draw(rng)
                )
            fits = not same_length or attempt > 20 or _syllables(other.word) == _syllables(part.word)
            if fits and all(other.word != one.word for one in avoid):
                return other
        raise ValueError("there are too few different words to train on")


def _origin(part: Part) -> str:
    return part.clip.speaker.rstrip("~")


def _as_part(clip: Clip, pronounce: Callable[[str], Phones | None]) -> Part | None:
    words = clip.text.replace(",", "").split()
    sounds = [sound for word in words if (sound := pronounce(word))]
    if len(sounds) < len(words):
        return None
    is_answer = len(words) == 1 or (len(words) == 2 and words[0] in ARTICLES)
    return Part(clip, tuple(phone for sound in sounds for phone in sound), sounds[-1] if is_answer else ())
