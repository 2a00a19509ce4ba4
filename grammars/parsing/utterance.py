"""One utterance, and the open slots that can be read from it: numbers, names, free text and lists of cards."""

import re
from collections.abc import Collection, Iterator
from copy import copy
from typing import Any

from grammars.language import ENGLISH, Language, load
from grammars.parsing.grammar import grammar
from grammars.parsing.names import SAME, closest_name, is_only_a_name
from grammars.parsing.piles import card_sizes, known_cards, stands_in_a_run
from grammars.parsing.tokens import Token, tokenise, word_list, words_of
from grammars.words.lexicon import EVERYDAY_ZIPF, WordClass, look_up

Filled = tuple[int, object, float]

LONGEST_TEXT = 6  # words
LONGEST_CARD, LONGEST_RUN, LONGEST_NAME = 4, 8, 3
# A phrase costs 1. A list costs a little less than two phrases, so "time and score" is a pile, and cards of
# several words cost more, so "player two helps, red and round" is an offer and then a pile.
LIST_COST, CARD_COST, LONG_CARD_COST, TEXT_COST, NAME_COST = 0.5, 0.1, 0.8, 0.25, 0.05
UNPAUSED_COST = 0.7  # for a card that follows another in the same breath
ODD_NAME_COST = 1.2  # for an everyday word as a name: more than it would cost as a phrase of its own
RUN_ON_COST = 2.5  # "about Asia with two players" is a theme and then the players
SOFT_COST, UNKNOWN_COST = 0.45, 2.0


def _is_ordinary(word: str) -> bool:
    """An everyday word that nobody is called."""
    entry = look_up(word)
    return entry is not None and entry.zipf >= EVERYDAY_ZIPF and WordClass.NAME not in entry.readings


class Utterance:
    def __init__(
        self,
        text: str,
        tokens: tuple[Token, ...],
        names: Collection[str],
        common: Collection[str],
        language: Language = ENGLISH,
        cards: tuple[str, ...] = (),
    ) -> None:
        """`names` are the players, and `cards` the table's own. `common` words are seldom taken for a name."""
        self.language = language
        self.players = names
        self.known_cards = known_cards(cards)
        self._own_cards = cards
        self._names = {word for name in names for word in words_of(name)} | word_list("also_names")
        self._common = common
        self.hold(text, tokens)

    def hold(self, text: str, tokens: tuple[Token, ...]) -> "Utterance":
        self.text, self.tokens = text, tokens
        self.words = tuple(token.word for token in tokens)
        self.is_part = False  # of its text
        self.skips = (0.0,) * len(tokens)
        self._filled: dict[tuple[str, int], list[Filled]] = {}
        self.readings: dict[tuple[str, bool], Any] = {}  # those that have been made, by moment and wake word
        return self

    @property
    def is_foreign(self) -> bool:
        """It has words of a game that was passed in, which the model has never met."""
        return not grammar(self.language).vocabulary.intersection(self.words) <= grammar(ENGLISH).vocabulary

    def with_tokens(self, tokens: tuple[Token, ...]) -> "Utterance":
        return copy(self).hold(self.text, tokens)

    def part(self, start: int, end: int) -> "Utterance":
        part = self.with_tokens(self.tokens[start:end])
        part.is_part = True
        return part

    def with_text(self, text: str) -> "Utterance":
        return copy(self).hold(text, tokenise(text))

    def loosened(self) -> "Utterance":
        """The same, where a phrase may pass over small words and words that the grammar does not know."""
        loose = self.with_tokens(self.tokens)
        loose.skips = tuple(map(self._skip_cost, range(len(self.words))))
        return loose

    def _skip_cost(self, at: int) -> float:
        word = self.words[at]
        if self.tokens[at].after_pause or word[0].isdecimal():
            return 0.0
        if word in word_list("soft"):
            return SOFT_COST
        return 0.0 if word in self._common or word in self._names else UNKNOWN_COST

    def fill(self, kind: str, at: int) -> list[Filled]:
        if at >= len(self.words):
            return []
        if (kind, at) not in self._filled:
            read = {
                "number": self._number,
                "amount": self._amount,
                "name": self._name,
                "sure_name": self._sure_name,
                "capital_name": self._capital_name,
                "new_name": self._new_name,
                "player": self._player,
                "title": self._title,
                "text": self._text,
                "card": self._card,
                "known_card": self._known_card,
                "own_card": self._own_card,
                "cards": self._cards,
            }[kind]
            self._filled[kind, at] = list(read(at))
        return self._filled[kind, at]

    def written(self, start: int, end: int) -> str:
        return " ".join(self.text[self.tokens[start].start : self.tokens[end - 1].end].split())

    def _number(self, at: int) -> Iterator[Filled]:
        if self.words[at].isdecimal():
            yield at + 1, int(self.words[at]), 0.0

    def _amount(self, at: int) -> Iterator[Filled]:
        """A number, "2.5" or "two point five"."""
        yield from self._number(at)
        for end in (at + 1, at + 3):
            said = "".join("." if word == load("spelling")["decimal_point"] else word for word in self.words[at:end])
            if end <= len(self.words) and re.fullmatch(r"\d+\.\d+", said):
                yield end, float(said), 0.0

    def _is_name(self, at: int) -> bool:
        word, written = self.words[at], self.written(at, at + 1)
        if word in self._names or not word[0].isalpha() or len(word) < 2 or word in self._common:
            return word in self._names
        return not written.islower() or not _is_ordinary(written)

    def _has_capital(self, at: int) -> bool:
        """One that does not merely open a sentence."""
        opens = re.search(r"(^|[.!?])\W*$", self.text[: self.tokens[at].start])
        return self.written(at, at + 1).istitle() and not opens and len(self.words[at]) > 1

    def _may_be_name(self, at: int) -> bool:
        small = word_list("sentence_words") | word_list("doubts") | word_list("never_cards") | word_list("joiners")
        return self._is_name(at) or (self.words[at].isalpha() and self.words[at] not in small)

    def _in_list_of_names(self, at: int) -> bool:
        after = at + 1 + (self.words[at + 1 : at + 2] == ("and",))
        before = at - 1 - (self.words[at - 1 : at] == ("and",))
        return self.words[at] not in self._common and any(
            0 <= other < len(self.words) and self._is_name(other) and self._divides(min(at, other) + 1)
            for other in (before, after)
        )

    def _name(self, at: int) -> Iterator[Filled]:
        yield from self._player(at)
        if self._is_name(at):
            yield from self._names_from(at)
        elif self._may_be_name(at) and (self._has_capital(at) or self._in_list_of_names(at)):
            yield at + 1, self._as_name(at, at + 1), ODD_NAME_COST

    def _names_from(self, at: int) -> Iterator[Filled]:
        """Two names with no pause between them are one person, unless the whole list has no pauses."""
        listed = any(token.after_pause and self._is_name(place) for place, token in enumerate(self.tokens))
        cost = NAME_COST
        for end in range(at + 1, min(at + LONGEST_NAME, len(self.words)) + 1):
            goes_on = end < len(self.words) and self._is_name(end) and not self.tokens[end].after_pause
            if not (goes_on and self._is_bound(end)):
                yield end, self._as_name(at, end), cost
            if not goes_on or (self.words[end] in self._common and not self._has_capital(end)):
                if goes_on and self._is_bound(end):
                    yield end + 1, self._as_name(at, end + 1), cost
                return
            cost += 0.0 if self._is_bound(end) or (listed and end == at + 1) else 2 * NAME_COST

    def _is_bound(self, at: int) -> bool:
        """Whether a word belongs to the one before it: "Anne-Marie", "Auntie Jo", "Mary Ann"."""
        first, second = (self.written(place, place + 1).lower() for place in (at - 1, at))
        double = first in load("names")["double_first"] and second in load("names")["double_second"]
        hyphen = self.text[self.tokens[at - 1].end : self.tokens[at].start] == "-"
        return double or hyphen or self.words[at - 1] in word_list("titles")

    def _as_name(self, start: int, end: int) -> str:
        name = self.written(start, end)
        return name.title() if name.islower() or name.isupper() else name

    def _player(self, at: int) -> Iterator[Filled]:
        """Somebody at the table, perhaps misheard as other words: "pre a" for Priya."""
        for end in range(at + 1, min(at + LONGEST_NAME, len(self.words)) + 1):
            if not self.players or (end > at + 1 and self._divides(end - 1)):
                return
            said = self.written(at, end)
            exact = next((name for name in self.players if name.casefold() == said.casefold()), None)
            if exact and not (self.words[at] in self._common and self._follows_subject(at)):
                yield end, exact, 0.0
            elif self._may_be_misheard(at, end) and (alike := closest_name(said, self.players, SAME)):
                yield end, alike, ODD_NAME_COST

    def _may_be_misheard(self, start: int, end: int) -> bool:
        words = self.words[start:end]
        strange = words[0] not in self._common and all(map(str.isalpha, words))
        return strange and (end > start + 1 or not self._is_name(start))

    def _follows_subject(self, at: int) -> bool:
        """The "will" of "I will help" is nobody."""
        return at > 0 and not self.tokens[at].after_pause and self.words[at - 1] in word_list("subjects")

    def _sure_name(self, at: int) -> Iterator[Filled]:
        """For picking a name out of a sentence that fits no phrase."""
        word, written = self.words[at], self.written(at, at + 1)
        everyday = word in self._common or word in word_list("sentence_words")
        known = word in self._names and (not everyday or written.istitle()) and not self._follows_subject(at)
        opens = at == 0 and written.istitle() and not _is_ordinary(written.lower())
        plainly = self._has_capital(at) or opens or is_only_a_name(written, unknown_too=self.text.islower())
        if known or (plainly and not everyday):
            yield from self._name(at)

    def _capital_name(self, at: int) -> Iterator[Filled]:
        if self.written(at, at + 1).istitle() and self.words[at] not in self._common:
            yield from self._name(at)

    def _new_name(self, at: int) -> Iterator[Filled]:
        """After "is called", any word is a name."""
        yield from self._name(at)
        if (self._may_be_name(at) or self._has_capital(at)) and not self._is_name(at):
            yield at + 1, self._as_name(at, at + 1), ODD_NAME_COST

    def _title(self, at: int) -> Iterator[Filled]:
        """A team's name shows itself by its article: "we are the Owls", but not "we are stopping"."""
        if self.text[: self.tokens[at].start].lower().split()[-1:] == ["the"] and self.words[at] not in self._common:
            yield from self._text(at)

    def _text(self, at: int) -> Iterator[Filled]:
        if self.words[at] in word_list("joiners") | word_list("never_cards"):
            return
        for end in range(at + 1, min(at + LONGEST_TEXT, len(self.words)) + 1):
            if end > at + 1 and self.tokens[end - 1].after_pause:
                return
            if self.words[end - 1] not in word_list("joiners"):
                runs_on = not word_list("after_text").isdisjoint(self.words[at + 1 : end])
                yield end, self.written(at, end), TEXT_COST * (end - at) + RUN_ON_COST * runs_on

    def _card(self, at: int) -> Iterator[Filled]:
        if end := self._known_card_end(at):
            yield end, self.written(at, end), TEXT_COST
        yield from (one for one in self._text(at) if word_list("sentence_words").isdisjoint(self.words[at : one[0]]))

    def _known_card(self, at: int) -> Iterator[Filled]:
        for end in range(at + 1, min(at + LONGEST_CARD, len(self.words)) + 1):
            if self.words[at:end] in self.known_cards:
                yield end, self.written(at, end), TEXT_COST

    def _own_card(self, at: int) -> Iterator[Filled]:
        """One that is in play, or in the table's own deck."""
        own = set(map(words_of, self._own_cards))
        yield from (one for one in self._known_card(at) if self.words[at : one[0]] in own)

    def _cards(self, at: int) -> Iterator[Filled]:
        """Two or more cards, set apart by pauses, by "and" or by plain sense."""
        cards: list[str] = []
        cut_off = at > 0 and not self.tokens[at].after_pause and self.words[at - 1] in word_list("card_openers")
        cost, first = LIST_COST + LONG_CARD_COST * cut_off, at
        while at < len(self.words):
            end = self._known_card_end(at) or at + 1
            while end < len(self.words) and not self._divides(end):
                end = self._known_card_end(end) or end + 1
            start, set_apart = at, at > first or end < len(self.words)
            sizes = card_sizes(self.words[at:end], self.known_cards, set_apart=set_apart)
            cost += UNPAUSED_COST * (len(sizes) - 1)
            for size in sizes:
                words = self.words[at : at + size]
                alone = size == end - start
                fit = words in self.known_cards or (
                    self._is_card(at, at + size, alone=alone) and (set_apart or not alone)
                )
                if not fit or (at + size < end and words == self.words[at + size : at + 2 * size]):  # "night night"
                    return
                cards.append(self.written(at, at + size).lower())
                cost += CARD_COST + LONG_CARD_COST * (size - 1) * (words not in self.known_cards)
                at += size
            if len(cards) > 1:
                yield end, tuple(cards), cost
            at = end + (end < len(self.words) and self.words[end] in word_list("joiners"))

    def _known_card_end(self, at: int) -> int | None:
        """A card that the table is known to have stays whole, whatever its words: "fish and chips"."""
        ends = range(min(at + LONGEST_RUN, len(self.words)), at + 1, -1)
        unbroken = (end for end in ends if not any(token.after_pause for token in self.tokens[at + 1 : end]))
        return next((end for end in unbroken if self.words[at:end] in self.known_cards), None)

    def _divides(self, at: int) -> bool:
        return self.tokens[at].after_pause or self.words[at] in word_list("joiners")

    def _is_card(self, start: int, end: int, *, alone: bool) -> bool:
        words, joiners = self.words[start:end], word_list("joiners")
        if len(words) == 1 and words[0] in word_list("also_cards"):
            closed = not joiners.isdisjoint(self.words[: max(start - 1, 0)])  # "pet and fur, and ready"
            return not closed and not joiners.isdisjoint(self.words[max(start - 1, 0) : end + 1])
        if len(words) > LONGEST_CARD or words[0] in joiners | word_list("never_cards"):
            return False
        if len(words) == 1:
            return alone or stands_in_a_run(self.written(start, end).lower())
        return word_list("sentence_words").isdisjoint(words)
