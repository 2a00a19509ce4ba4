"""How words are said, in ARPAbet without stress."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice, product

from grammars.words.lexicon import table
from grammars.words.text import normalise, parts

Phones = tuple[str, ...]

MOST_PRONUNCIATIONS = 4
# How many letters to the left and right a letter-to-sound rule looks at, narrowest first.
CONTEXTS = ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4), (4, 4))


class _Dictionary(Mapping[str, tuple[Phones, ...]]):
    def __getitem__(self, word: str) -> tuple[Phones, ...]:
        return tuple(tuple(sound.split()) for sound in table("sounds")[word].split("\t"))

    def __iter__(self) -> Iterator[str]:
        return iter(table("sounds"))

    def __len__(self) -> int:
        return len(table("sounds"))


def all_pronunciations() -> Mapping[str, tuple[Phones, ...]]:
    return _Dictionary()


@lru_cache(maxsize=1024)
def pronunciations(word: str) -> tuple[Phones, ...]:
    """The ways to say a word or a few, guessed where the dictionary lacks one; none for text in another script."""
    dictionary = all_pronunciations()
    if known := dictionary.get(word.lower()):
        return known
    # "x" goes first so that an article is pronounced like any other word.
    words = parts(normalise(f"x {word}"))[1:]
    choices = product(*(dictionary.get(part) or (guess_sound(part),) for part in words))
    joined = (sum(choice, ()) for choice in islice(choices, MOST_PRONUNCIATIONS))
    return tuple(phones for phones in joined if phones)


def letter_contexts(word: str, index: int) -> list[str]:
    """The keys of the rules that could give one letter's sound, narrowest first."""
    padded = f"####{word}####"
    at = index + 4
    return [padded[at - left : at] + padded[at].upper() + padded[at + 1 : at + 1 + right] for left, right in CONTEXTS]


def guess_sound(word: str) -> Phones:
    """Each letter takes its sound from the widest rule that fits it."""
    rules = table("letters")
    letters = "".join(letter for letter in word if "a" <= letter <= "z")
    phones: list[str] = []
    for index in range(len(letters)):
        matches = (rules.get(context) for context in reversed(letter_contexts(letters, index)))
        for phone in next((sound for sound in matches if sound is not None), "").split():
            if phones[-1:] != [phone]:
                phones.append(phone)
    return tuple(phones)
