"""A sentence that corrects itself means its last version: "four players, no, five" is "five players"."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from grammars.intents import Intent
from grammars.language import Language, load
from grammars.parsing.grammar import parser
from grammars.parsing.names import is_only_a_name
from grammars.parsing.reading import read
from grammars.parsing.templates import Node
from grammars.parsing.tokens import word_list, words_of
from grammars.parsing.utterance import Utterance
from grammars.parsing.whole import exactly

Understand = Callable[[Utterance], list[Intent]]
MOST_CORRECTIONS = 3
_STOPS = " ,.;:!?…-—–"  # noqa: RUF001
_KEPT_BY_A_NO = ("no", "pause", "wrong", "cancel", "rule")


def last_version(heard: Utterance, moment: str, understand: Understand) -> Utterance:
    """A sentence that takes itself back altogether becomes "never mind"."""
    text, start = heard.text, 0
    for _ in range(MOST_CORRECTIONS):
        marker = next((one for one in _markers().finditer(text, start) if _has_content(text[: one.start()])), None)
        if marker is None or _is_one_phrase(heard.with_text(text), moment):
            break
        before, said, after = text[: marker.start()].rstrip(_STOPS), marker[0], text[marker.end() :]
        denial = re.search(rf"\b{_words('denial')[0]}\s+$", said, re.IGNORECASE)
        retracts = _denies_it(heard.with_text(before), heard.with_text(after))
        if denial and not retracts and _is_one_phrase(heard.with_text(denial[0] + after), moment):  # "sorry, no point"
            said, after = said[: denial.start()], denial[0] + after
        following = _markers().search(after)
        after, rest = (after[: following.start()], after[following.start() :]) if following else (after, "")
        if following and not _has_content(after):
            after, rest = after + rest, ""
        mended = _mended(heard.with_text(before), said, heard.with_text(after), moment, understand)
        text, start = (text, marker.end()) if mended is None else (mended + rest, len(mended))
    return heard if text == heard.text else heard.with_text(text)


def _words(name: str) -> list[str]:
    words: list[str] = load("corrections")[name]
    return words


@cache
def _markers() -> re.Pattern[str]:
    marker = "|".join(sorted(map(re.escape, _words("plain") + _words("perhaps")), key=len, reverse=True))
    stops = f"[{re.escape(_STOPS)}]"
    return re.compile(rf"{stops}+(?:(?:{marker})(?:{stops}+|$))+", re.IGNORECASE)


def _has_content(text: str) -> bool:
    return not word_list("before_a_start").issuperset(words_of(text))


def _is_one_phrase(heard: Utterance, moment: str) -> bool:
    reading = read(heard, moment, woke=True) if not any(token.after_pause for token in heard.tokens) else None
    single = reading and len(reading.intents) == 1 and reading.taken == len(heard.words)
    return bool(reading and single and not heard.language.commands[reading.intents[0].name].open_ended)


def _mended(before: Utterance, marker: str, after: Utterance, moment: str, understand: Understand) -> str | None:
    """None where the marker corrects nothing, as in "louder, sorry, the dog is barking"."""
    said = " ".join(re.findall(r"[\w']+", marker.lower()))
    plain = any(re.search(rf"\b{phrase}\b", said) for phrase in _words("plain"))
    denies = not set(_words("denial")).isdisjoint(said.split())
    if not (plain or denies or not set(_words("apology")).isdisjoint(said.split())):
        return None
    if not after.words or after.words in map(words_of, _words("retractions")) or _denies_it(before, after):
        return (
            _taken_back(before, moment, understand, plain, outright=bool(after.words))
            if denies or after.words
            else None
        )
    commands, instead = before.language.commands, exactly(after, moment)
    if renamed := _with_name_swapped(before, after, moment):
        return renamed
    swapped = _with_value_swapped(before, after, moment) or _with_card_swapped(before, after, moment)
    is_command = any(not (commands[one.name].reply or commands[one.name].open_ended) for one in instead)
    if swapped and (not is_command or exactly(before.with_text(swapped), moment)):
        return swapped
    set_apart = plain or marker.strip() != marker.strip(_STOPS)
    first, second = (
        (understand(before), instead or understand(after)) if set_apart else (exactly(before, moment), instead)
    )
    if first and second and all(commands[one.name].role == "plan" for one in (*first, *second)):
        return f"{before.text}, {after.text}"  # a later detail of a game replaces an earlier one
    if plain or (first and second and denies and second[0].name != "perhaps"):
        return after.text
    replaces = first and instead and is_command and not commands[first[0].name].answers
    return after.text if replaces and second[0].name != "thanks" else None


def _denies_it(before: Utterance, after: Utterance) -> bool:
    """Such as "it fell, no it didn't": a subject and its verb with a "not" that the first part lacks."""
    short = [word for word in after.words if word not in word_list("forbidding")]
    is_short = len(short) == 2 and short[0] in word_list("subjects") and short[1] in word_list("auxiliaries")
    is_negative = [not word_list("forbidding").isdisjoint(part.words) for part in (before, after)]
    return is_short and is_negative == [False, True]


def _taken_back(before: Utterance, moment: str, understand: Understand, plain: bool, *, outright: bool) -> str | None:
    names = [intent.name for intent in understand(before)]
    if not names or (names[-1] in _KEPT_BY_A_NO and not (outright and names[-1] == "wrong")) or names[-1] == "perhaps":
        return None
    if names[-1] in ("yes", "okay"):  # a plain "yes, no" may be two people
        return _words("denial")[0] if plain else None
    negative = not word_list("doubts").isdisjoint(before.words) and not plain  # "we didn't match, no"
    return None if negative else str(load("corrections")["nothing"])


@cache
def _kind(name: str, language: Language) -> Node:
    return parser(language).parse(load("corrections")["kinds"][name])


class _Shape(NamedTuple):
    kind: str  # a word, or "<number>" and the like for a value
    start: int  # in the text
    end: int
    after_pause: bool


def _shapes(heard: Utterance, moment: str) -> list[_Shape]:
    kinds = list(load("corrections")["kinds"])
    if moment in _words("about_teams"):  # "team three" is no game there
        kinds.remove("game")
    shapes, at = [], 0
    while at < len(heard.words):
        ends = ((kind, [end for end, _, _ in _kind(kind, heard.language).match(heard, at)]) for kind in kinds)
        kind, end = next(((f"<{kind}>", max(found)) for kind, found in ends if found), (heard.words[at], at + 1))
        shapes.append(_Shape(kind, heard.tokens[at].start, heard.tokens[end - 1].end, heard.tokens[at].after_pause))
        at = end
    return shapes


def _lead_in(heard: Utterance) -> int:
    """How many words stand before the new value, as in "no, it's five"."""
    sizes = (len(words) for words in map(words_of, _words("lead_ins")) if heard.words[: len(words)] == words)
    return max((size for size in sizes if size < len(heard.words)), default=0)


def _with_value_swapped(before: Utterance, after: Utterance, moment: str) -> str | None:
    """The opening of `after`, put in place of the last run of words in `before` that has its shape."""
    old, new = _shapes(before, moment), _shapes(after, moment)
    for said in filter(None, (new, new[_lead_in(after) :], new[-1:] * new[-1].after_pause)):
        restarts = after.text[said[0].start : said[0].end] in before.text
        longest = next((at for at, shape in enumerate(said) if at and shape.after_pause and not restarts), len(said))
        for size in range(longest, 0, -1):
            kinds = [shape.kind for shape in said[:size]]
            places = [at for at in range(len(old)) if [shape.kind for shape in old[at : at + size]] == kinds]
            if places and any(kind.startswith("<") for kind in kinds):
                start, end, cut = old[places[-1]].start, old[places[-1] + size - 1].end, said[size - 1].end
                return before.text[:start] + after.text[said[0].start : cut] + before.text[end:] + after.text[cut:]
    return None


def _with_name_swapped(before: Utterance, after: Utterance, moment: str) -> str | None:
    """One name in place of the last of a list, though alone it might be read as a slip for a command."""
    names = next(reversed(exactly(before, moment)), Intent("")).slots.get("names", ())
    if names and names[-1] and before.text.endswith(names[-1]) and is_only_a_name(after.text.strip(_STOPS)):
        return before.text.removesuffix(names[-1]) + after.text
    return None


def _with_card_swapped(before: Utterance, after: Utterance, moment: str) -> str | None:
    """The last card is replaced, unless the reading starts again from an earlier one or is a whole new pile."""
    told, instead = (next(reversed(exactly(part, moment)), Intent("")) for part in (before, after))
    new = instead.slots.get("cards", ())
    cards = told.slots.get("cards") or [card for card in map(told.slots.get, ("card", "new")) if isinstance(card, str)]
    if not cards:
        return after.text if new and len(before.words) == 1 and not told.name else None  # the very first card
    if "old" in instead.slots and told.names_cards:  # "..., no, light, not night"
        old, right = re.escape(instead.slots["old"]), str(instead.slots["new"])
        return re.sub(rf"(?i)\b{old}\b", lambda _: right, before.text)
    first = _lead_in(after)
    is_card = any(end == len(after.words) for end, _, _ in after.fill("card", first))
    is_command = instead.name not in ("", "place") and after.words not in after.known_cards
    if not new and (is_command or not is_card):
        return None
    both_whole = all(not word_list("joiners").isdisjoint(part.words) for part in (before, after))
    replaced = new[0] if new and new[0] in cards else cards[0] if new and both_whole else cards[-1]
    cut = before.text.lower().rfind(replaced.lower())
    return before.text[:cut] + after.text[after.tokens[first].start :] if cut >= 0 else None
