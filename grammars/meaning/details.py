"""Fills the gaps of a meaning's plain phrase from the sentence: "skip {player}" becomes "skip Mia"."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from grammars.intents import collect
from grammars.language import Language, load
from grammars.parsing.grammar import parser
from grammars.parsing.piles import card_sizes, stands_in_a_run
from grammars.parsing.templates import Node
from grammars.parsing.tokens import word_list, words_of
from grammars.parsing.utterance import Utterance
from grammars.words.numbers import spell_number

_OPTIONAL = ("setup", "players", "team")
_LAST_COUNTS = ("length", "stars")  # "three minutes is too short, make it four minutes"
_GAP = re.compile(r"\{(\w+)\}")


class _Found(NamedTuple):
    start: int
    end: int
    slots: Mapping[str, object]


def filled(phrase: str, heard: Utterance) -> str | None:
    """None where the sentence lacks something that the phrase needs."""
    search = _Search(heard, phrase)
    values = {gap: _GAPS[gap](search) if gap in _GAPS else search.worded(gap) for gap in _GAP.findall(phrase)}
    if not all(value or gap in _OPTIONAL for gap, value in values.items()):
        return None
    return phrase.format_map(values).strip(" ,") or None


@cache
def _node(template: str, language: Language) -> Node:
    return parser(language).parse(template)


class _Search:
    """Each word goes to one detail at most, so the "three" of "team three" is not also the number of players."""

    def __init__(self, heard: Utterance, phrase: str) -> None:
        self.heard, self.phrase = heard, phrase
        self.used: set[int] = set()

    def find(self, template: str) -> list[_Found]:
        """The longest matches that do not overlap, in order."""
        node, found = _node(template, self.heard.language), list[_Found]()
        for at in range(len(self.heard.words)):
            free = [
                one for one in node.match(self.heard, at) if one[0] > at and self.used.isdisjoint(range(at, one[0]))
            ]
            if free and not (found and at < found[-1].end):
                end, captures, _ = max(free, key=lambda one: (one[0] - one[2], one[0]))
                found.append(_Found(at, end, collect(captures)))
        return found

    def take(self, found: _Found) -> str:
        self.used |= set(range(found.start, found.end))
        return self.heard.written(found.start, found.end)

    def worded(self, detail: str) -> str:
        """By the first of the detail's ways (meanings.toml) that occurs."""
        for template, wording in load("meanings")["details"][detail]:
            found_all = self.find(template)
            for found in found_all[-1:] if detail in _LAST_COUNTS else found_all:
                slots = {key: spell_number(one) if isinstance(one, int) else one for key, one in found.slots.items()}
                return str(wording).format(said=self.take(found), **slots)
        return ""

    def free_words(self) -> list[int]:
        """Places of words that carry something of their own."""
        dull = word_list("card_talk") | word_list("soft") | word_list("sentence_words") | word_list("doubts")
        dull |= word_list("word_talk") if "word}" in self.phrase else set()
        return [at for at, word in enumerate(self.heard.words) if at not in self.used and word not in dull]


def _number(search: _Search) -> str:
    """The number before the phrase's own unit, or else the only one, or else the one that is drawn as a conclusion."""
    words = search.heard.words
    unit = words_of(search.phrase.partition("{number}")[2])[:1]
    if not unit and (people := _head_count(search)):
        return spell_number(people)
    places = [at for at, word in enumerate(words) if word.isdecimal() and at not in search.used]
    for chosen in (
        [at for at in places if unit and words[at + 1 : at + 2] == unit],
        places,
        [at for at in places if words[at] != "1"],  # "this one"
        [at for at in places if at and words[at - 1] in word_list("conclusions")],
    ):
        if len({words[at] for at in chosen}) == 1:
            search.used.add(chosen[0])
            return spell_number(int(words[chosen[0]]))
    return ""


def _head_count(search: _Search) -> int:
    """ "Four of us", or the sum of "me, my wife and our two boys"."""
    ways = load("meanings")["head_count"]
    for found in search.find(ways["total"]):
        search.take(found)
        return int(str(found.slots["n"]))
    runs = search.find(ways["several"].replace("<some>", f"({ways['some']})"))
    for run in runs[:1] or search.find(ways["group"])[:1]:
        parts = [one for one in search.find(ways["some"]) if run.start <= one.start < run.end]
        search.take(run)
        return sum(int(str(one.slots.get("n", 1))) for one in parts)
    return 0


def _players(search: _Search) -> str:
    wording = load("meanings")["head_count"]["wording"]
    people, words = _head_count(search), search.heard.words
    others = {int(word) for at, word in enumerate(words) if word.isdecimal() and at not in search.used} - {1}
    people = people or (others.pop() if len(others) == 1 else 0)
    return str(wording).format(n=spell_number(people)) if people else ""


def _setup(search: _Search) -> str:
    details = [search.worded(detail) for detail in load("meanings")["setup"]]
    before, age = set(search.used), search.worded("age")
    search.used = before | {at for at in search.used if search.heard.words[at].isdecimal()}  # the name is a player too
    counted = search.find(load("meanings")["head_count"]["unnamed"])  # "me, Mia and the twins"
    people = ("" if counted else search.worded("names")) or _players(search)
    return ", ".join(filter(None, [*details, people, age]))


def _objectives(search: _Search) -> str:
    return ", ".join(map(search.take, search.find("<objective>")))


def _card(search: _Search) -> str:
    """The card that is denied, or else the first, among words that only talk about cards."""
    cards = _cards_among(search, search.free_words())
    denied = [
        card for card in cards if card.start and search.heard.words[card.start - 1] in word_list("before_old_card")
    ]
    return search.take((denied or cards)[0]) if cards else ""


def _only_card(search: _Search) -> str:
    card = _card(search)
    return "" if search.free_words() else card


def _cards(search: _Search) -> str:
    """The longest list that is read out in the sentence, or else all its free words, if they stand together."""
    heard, free = search.heard, search.free_words()
    for start in range(len(heard.words)):
        for end, cards, _ in reversed(heard.fill("cards", start)):
            if isinstance(cards, tuple) and _is_the_pile(heard, start, end, cards, free):
                return ", ".join(cards)
    run = _cards_among(search, free)
    together = all(word_list("joiners").issuperset(heard.words[one.end : two.start]) for one, two in pairwise(run))
    likely = all(card.end - card.start > 1 or stands_in_a_run(search.take(card).lower()) for card in run)
    return ", ".join(map(search.take, run)) if len(run) > 1 and together and likely else ""


def _is_the_pile(heard: Utterance, start: int, end: int, cards: tuple[str, ...], free: list[int]) -> bool:
    """It is closed by "and" or holds every free word, and no talk about the pile has slipped into it."""
    joiners = [at for at in range(start, end) if heard.words[at] in word_list("joiners")]
    last = len(words_of(cards[-1]))
    closed = bool(joiners) and joiners[-1] == end - last - 1
    beside_joiner = {at + step for at in joiners for step in (-1, 0, 1)}
    known = {word for card in cards if words_of(card) in heard.known_cards for word in words_of(card)}
    known |= word_list("leaning") if heard.words[start] not in word_list("leaning") else set()
    clean = all(at in free or at in beside_joiner or heard.words[at] in known for at in range(start, end))
    return clean and (closed or all(start <= at < end for at in free))


def _cards_among(search: _Search, places: Iterable[int]) -> list[_Found]:
    heard, runs = search.heard, list[list[int]]()
    for at in places:
        if runs and runs[-1][-1] == at - 1 and not heard.tokens[at].after_pause:
            runs[-1].append(at)
        else:
            runs.append([at])
    cards = []
    for run in runs:
        at = run[0]
        for size in card_sizes(heard.words[at : run[-1] + 1], heard.known_cards, set_apart=False):
            cards.append(_Found(at, at + size, {}))
            at += size
    return cards


_GAPS: Mapping[str, Callable[[_Search], str]] = {
    "number": _number,
    "players": _players,
    "setup": _setup,
    "objectives": _objectives,
    "other": lambda search: search.worded("player"),
    "cards": _cards,
    "card": _only_card,
    "old": _card,
    "new": _only_card,
    "word": _card,
    "second_word": _only_card,
}
