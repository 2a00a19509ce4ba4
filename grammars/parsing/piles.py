"""Where one card ends and the next begins, when a pile is read out."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from grammars.deck import builtin_deck
from grammars.language import load
from grammars.parsing.tokens import tokenise, word_list
from grammars.words.lexicon import WordClass, look_up

Words = tuple[str, ...]
CARD_ZIPF, KNOWN_PLACE_ZIPF = 2.7, 4.2  # rarer words, and rarer names, are not cut out of a run
LONGEST_COMPOUND = 3  # words


@lru_cache(maxsize=4)
def known_cards(own: tuple[str, ...]) -> frozenset[Words]:
    """The built-in cards, everyday compounds and the table's `own` cards, by their words."""
    return _usual_cards() | _by_words(own)


@cache
def _usual_cards() -> frozenset[Words]:
    cards = _by_words([*load("word-classes")["compounds"], *builtin_deck().cards])
    return cards | {words[-1:] for words in cards if words[0] in word_list("leaning")}  # "night", of "at night"


def _by_words(cards: Collection[str]) -> frozenset[Words]:
    return frozenset(tuple(token.word for token in tokenise(card)) for card in cards)


def card_sizes(words: Words, known: Collection[Words], *, set_apart: bool) -> list[int]:
    """The number of words in each card of a run with no pause in it.

    Where the reader has `set_apart` other cards, the run is one card unless it is plainly several.
    """
    is_one = set_apart and not _all_cards(words, known) and (_in_lexicon(words) or _describes(words))
    if words in known or is_one:
        return [len(words)]
    sizes: list[int] = []
    while rest := words[sum(sizes) :]:
        sizes.append(_first_card(rest, known))
    return sizes


def _first_card(words: Words, known: Collection[Words]) -> int:
    for size in range(len(words), 1, -1):
        # The lexicon has "night bird" too, but "bird" is a card of its own.
        compound = _in_lexicon(words[:size]) and not any((word,) in known for word in words[:size])
        if words[:size] in known or compound:
            return size
    if len(words) > 1 and words[0] in word_list("leaning"):
        return 1 + _first_card(words[1:], known)
    if len(words) > 2 and words[1] == "of":
        return 2 + _first_card(words[2:], known)
    return 1


def stands_in_a_run(word: str) -> bool:
    """Whether one word is enough like a card to be cut from its neighbours."""
    entry = look_up(word)
    small = word_list("small_words") | word_list("leaning") | word_list("sentence_words")
    return (
        word not in small
        and entry is not None
        and entry.zipf >= (KNOWN_PLACE_ZIPF if entry.readings == WordClass.NAME else CARD_ZIPF)
    )


def _all_cards(words: Sequence[str], known: Collection[Words]) -> bool:
    return all((word,) in known for word in words)


def _in_lexicon(words: Words) -> bool:
    return len(words) <= LONGEST_COMPOUND and look_up(" ".join(words)) is not None


def _describes(words: Words) -> bool:
    """Such as "wooden spoon": an adjective and its noun."""
    entries = [look_up(word) for word in words]
    if len(words) != 2 or not (entries[0] and entries[1]):
        return False
    return WordClass.OTHER in entries[0].readings and WordClass.NOUN in entries[1].readings
