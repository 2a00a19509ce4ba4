"""One utterance, and the open slots that can be read from it: numbers, names, free text and lists of cards."""

from collections.abc import Collection, Iterator
from functools import cache

from grammars.data import load
from grammars.grammar import ENGLISH, Language
from grammars.tokens import Token, tokenise, words_of
from grammars.words.lexicon import EVERYDAY_ZIPF, WordClass, look_up

Filled = tuple[int, object, float]

LONGEST_TEXT = 6  # words
LONGEST_CARD = 4
# A phrase costs 1. A list costs a little less than two phrases, so "time and score" is a pile, and cards of
# several words cost more, so "player two helps, red and round" is an offer and then a pile.
LIST_COST, CARD_COST, LONG_CARD_COST, TEXT_COST, NAME_COST = 0.5, 0.1, 0.8, 0.25, 0.05
RUN_ON_COST = 2.5  # "about Asia with two players" is a theme and then the players
SOFT_COST, UNKNOWN_COST = 0.45, 2.0


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word for entry in load("spelling")["lists"][name] for word in words_of(entry))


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
    ) -> None:
        """`names` are the players; `common` words are taken for a name only if a player has it."""
        self.language = language
        self.text = text
        self.tokens = tokens
        self.words = tuple(token.word for token in tokens)
        self._names = {word for name in names for word in words_of(name)} | word_list("also_names")
        self.skips = (0.0,) * len(tokens)
        self._players = names
        self._common = common
        self._filled: dict[tuple[str, int], list[Filled]] = {}

    def with_tokens(self, tokens: tuple[Token, ...]) -> "Utterance":
        return Utterance(self.text, tokens, self._players, self._common, self.language)

    def loosened(self) -> "Utterance":
        """The same, where a phrase may pass over small words and words that the grammar does not know."""
        loose = self.with_tokens(self.tokens)
        loose.skips = tuple(map(self._skip_cost, range(len(self.words))))
        return loose

    def _skip_cost(self, at: int) -> float:
        word = self.words[at]
        if self.tokens[at].after_pause or word in self._names or word.isdecimal():
            return 0.0
        return SOFT_COST if word in word_list("soft") else 0.0 if word in self._common else UNKNOWN_COST

    def with_text(self, text: str) -> "Utterance":
        return Utterance(text, tokenise(text), self._players, self._common, self.language)

    def fill(self, kind: str, at: int) -> list[Filled]:
        if at >= len(self.words):
            return []
        if (kind, at) not in self._filled:
            read = {
                "number": self._number,
                "name": self._name,
                "title": self._title,
                "text": self._text,
                "card": self._card,
                "cards": self._cards,
            }[kind]
            self._filled[kind, at] = list(read(at))
        return self._filled[kind, at]

    def written(self, start: int, end: int) -> str:
        return " ".join(self.text[self.tokens[start].start : self.tokens[end - 1].end].split())

    def _number(self, at: int) -> Iterator[Filled]:
        if self.words[at].isdecimal():
            yield at + 1, int(self.words[at]), 0.0

    def _is_name(self, at: int) -> bool:
        word = self.tokens[at].word
        if word in self._names or not word[0].isalpha() or len(word) < 2 or word in self._common:
            return word in self._names
        written = self.written(at, at + 1)
        return not written.islower() or not _is_ordinary(written)

    def _name(self, at: int) -> Iterator[Filled]:
        if not self._is_name(at):
            return
        end = at + 1
        while end < len(self.words) and self._is_name(end) and not self.tokens[end].after_pause:
            hyphen = self.text[self.tokens[end - 1].end : self.tokens[end].start] == "-"
            if not hyphen and self.words[end - 1] not in word_list("titles"):
                break
            end += 1
        name = self.written(at, end)
        yield end, name.title() if name.islower() or name.isupper() else name, NAME_COST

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
        return (one for one in self._text(at) if word_list("sentence_words").isdisjoint(self.words[at : one[0]]))

    def _cards(self, at: int) -> Iterator[Filled]:
        """Two or more cards, set apart by pauses or "and"."""
        cards: list[str] = []
        cut_off = at > 0 and not self.tokens[at].after_pause and self.words[at - 1] in word_list("card_openers")
        cost = LIST_COST + LONG_CARD_COST * cut_off
        while at < len(self.words):
            end = at + 1
            while end < len(self.words) and not self._divides(end):
                end += 1
            if not self._is_card(self.words[at:end]):
                return
            cards.append(self.written(at, end).lower())
            cost += CARD_COST + LONG_CARD_COST * (end - at - 1)
            if len(cards) > 1:
                yield end, tuple(cards), cost
            at = end + (end < len(self.words) and self.words[end] in word_list("joiners"))

    def _divides(self, at: int) -> bool:
        return self.tokens[at].after_pause or self.words[at] in word_list("joiners")

    @staticmethod
    def _is_card(words: tuple[str, ...]) -> bool:
        if len(words) > LONGEST_CARD or words[0] in word_list("joiners") | word_list("never_cards"):
            return False
        return len(words) == 1 or word_list("sentence_words").isdisjoint(words)
