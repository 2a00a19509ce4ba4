"""Who says what: draws recordings of the same word, or of different ones, by different people."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from grammars.words.text import ARTICLES
from tools.scenes.clips import READ_ALOUD, Clip

Phones = tuple[str, ...]
VOWELS = tuple("AEIOU")
REPLIES = "yes no stop go ready wait one two three four five six seven eight nine ten eleven twelve"
ALIKE_TABLES = 0.5  # the chance that all at a table come from one collection, as children play with children
UNHURRIED = 0.1  # seconds a sound; a word cut from a sentence that is quicker is usually slurred too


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
    def __init__(
        self,
        clips: Iterable[Clip],
        pronounce: Callable[[str], Phones | None],
        shares: Mapping[str, float],
        hard_misses: float,
    ) -> None:
        """`shares` says how often each collection speaks, and `hard_misses` how many misses sound alike."""
        self._shares, self._hard_misses = shares, hard_misses
        parts = [part for clip in clips if clip.collection in shares and (part := _as_part(clip, pronounce))]
        words = [part for part in parts if len(part.word) > 1]
        self.by_word: dict[Phones, list[Part]] = defaultdict(list)
        by_collection: dict[str, list[Part]] = defaultdict(list)
        self._alike: dict[tuple[str, ...], list[Part]] = defaultdict(list)
        for part in words:
            self.by_word[part.word].append(part)
            by_collection[part.clip.collection].append(part)
            for key in _likenesses(part.word):
                self._alike[part.clip.collection, *key].append(part)
        self._takes = Counter((part.clip.collection, part.word) for part in words)
        totals = {name: sum(map(self.appeal, members)) for name, members in by_collection.items()}
        self._collections = {name: Pool(members, self.appeal) for name, members in by_collection.items()}
        self._partners: dict[tuple[Phones, str], Pool] = {}
        self.words = Pool(words, lambda p: shares[p.clip.collection] * self.appeal(p) / totals[p.clip.collection])
        self.phrases = [part for part in parts if not part.word]
        self._shared = {word for word, takes in self.by_word.items() if len(set(map(_person, takes))) > 1}
        self.replies = self.saying(REPLIES.split())

    def saying(self, texts: Collection[str]) -> Pool:
        return Pool([part for part in self.words.parts if part.clip.text in texts], self._as_partner)

    def appeal(self, part: Part) -> float:
        """Answers are mostly short, and a word recorded a hundred times must not crowd out the others."""
        takes = self._takes[part.clip.collection, part.word]
        return float(0.65 ** max(len(part.word) - 5, 0) * takes**-0.6 * _clearness(part))

    def _as_partner(self, part: Part) -> float:
        takes = self._takes[part.clip.collection, part.word]
        return float(self._shares[part.clip.collection] * takes**-0.7 * _clearness(part))

    def same(self, count: int, rng: np.random.Generator) -> list[Part]:
        """One word, said by `count` different people."""
        for _ in range(10_000):
            chosen = [self.words.draw(rng)]
            word, only = chosen[0].word, chosen[0].clip.collection if rng.random() < ALIKE_TABLES else ""
            if (word, only) not in self._partners:
                takes = [part for part in self.by_word[word] if only in ("", part.clip.collection)]
                self._partners[word, only] = Pool(takes, self._as_partner)
            for _ in range(8 * (count - 1)):
                other = self._partners[word, only].draw(rng)
                if len(chosen) < count and all(_person(other) != _person(one) for one in chosen):
                    chosen.append(other)
            if len(chosen) == count:
                return chosen
        raise ValueError(f"hardly any word is said by {count} different people")

    def instead(self, part: Part, avoid: Sequence[Part], rng: np.random.Generator) -> Part:
        """Another word from the same collection that two people say, or its source would give the verdict away."""
        collection, hard, same_length = part.clip.collection, rng.random() < self._hard_misses, rng.random() < 0.6
        for attempt in range(1000):
            if hard and attempt < 6:
                alike = self._alike[collection, *_likenesses(part.word)[rng.integers(4)]]
                other: Part = max((alike[index] for index in rng.integers(len(alike), size=2)), key=self.appeal)
            else:
                other = (self._collections[collection] if attempt < 40 else self.words).draw(rng)
            fits = not same_length or attempt > 20 or _syllables(other.word) == _syllables(part.word)
            others = {_person(one) for one in avoid if one is not part}
            fits &= attempt > 100 or (other.word in self._shared and _person(other) not in others)
            if fits and not any(_one_answer(other.word, one.word) for one in avoid):
                return other
        raise ValueError("there are too few different words to train on")


def _one_answer(first: Phones, second: Phones) -> bool:
    """A word and its plural match."""
    return any(one in (other, (*other, "S"), (*other, "Z")) for one, other in ((first, second), (second, first)))


def _clearness(part: Part) -> float:
    if part.clip.collection not in READ_ALOUD:
        return 1.0
    return min((part.clip.seconds - 0.06) / len(part.word) / UNHURRIED, 1.2) ** 3


def _person(part: Part) -> str:
    """A voice and its revoiced copy are too alike to stand for two people."""
    return part.clip.speaker.rstrip("~")


def _as_part(clip: Clip, pronounce: Callable[[str], Phones | None]) -> Part | None:
    words = clip.text.replace(",", "").split()
    sounds = [sound for word in words if (sound := pronounce(word))]
    if len(sounds) < len(words):
        return None
    is_answer = len(words) == 1 or (len(words) == 2 and words[0] in ARTICLES)
    return Part(clip, tuple(phone for sound in sounds for phone in sound), sounds[-1] if is_answer else ())
