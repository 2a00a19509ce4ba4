"""Cutting an utterance into phrases and fillers, in the cheapest way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from grammars.intents import Intent
from grammars.language import ENGLISH, Command, Language, counting, load
from grammars.parsing.grammar import grammar
from grammars.parsing.templates import ANY, Node
from grammars.parsing.tokens import Token, word_list, words_of
from grammars.parsing.utterance import UNKNOWN_COST, Utterance

PHRASE_COST, FILLER_COST, LEFT_OVER_COST = 1.0, 0.55, 3.0  # two fillers cost more than a phrase: "play again"
REPLY_COST = 0.78  # what the moment waits for wins a tie: with a pile in hand, "remove red" is about a card
AWAITED_GAIN = 0.01  # settles a tie: "count it" starts a count before one, and gives a point after one
CATCH_ALL_COST = 2.5  # for a reply that any words would fit, so that "repeat" is still a command there
CATCH_ALL = ("word", "place")
NEAR_NAME = 82  # of 100: how like a game's name a run of words must be spelt


@dataclass(frozen=True)
class Reading:
    """One way to cut up the utterance so far."""

    cost: float = 0.0
    intents: tuple[Intent, ...] = ()
    taken: int = 0  # words in phrases
    left_over: tuple[str, ...] = ()
    asking: bool = False
    language: Language = ENGLISH
    passed_over: float = 0.0  # the most that one phrase paid to pass over words

    @property
    def weighty(self) -> bool:
        return any(self.language.commands[intent.name].weighty for intent in self.intents)


@cache
def common_words(language: Language = ENGLISH) -> frozenset[str]:
    lists = ("not_names", "doubts", "question_starts", "never_cards")
    return grammar(language).vocabulary.union(*map(word_list, lists))


@cache
def _starting_with(word: str, moment: str, woke: bool, language: Language) -> tuple[tuple[Command, Node], ...]:
    counts = counting(moment, woke, language)
    return tuple(
        (command, node)
        for command, node in grammar(language).phrases
        if command.name in counts and (word in node.firsts or ANY in node.firsts)
    )


def read(heard: Utterance, moment: str, woke: bool) -> Reading | None:
    """The cheapest reading that has an intent."""
    if (moment, woke) not in heard.readings:
        heard.readings[moment, woke] = _cheapest(heard, moment, woke)
    found: Reading | None = heard.readings[moment, woke]
    return found


def _cheapest(heard: Utterance, moment: str, woke: bool) -> Reading | None:
    best: list[dict[bool, Reading]] = [{} for _ in range(len(heard.words) + 1)]
    best[0][False] = Reading(language=heard.language)
    for at in range(len(heard.words)):
        for end, piece in _pieces(heard, at, moment, woke) if best[at] else ():
            for before in best[at].values():
                found = bool(before.intents or piece.intents)
                if found not in best[end] or before.cost + piece.cost < best[end][found].cost:
                    best[end][found] = _joined(before, piece)
    return best[-1].get(True)


def is_filler(heard: Utterance) -> bool:
    reached = {0}
    for at in range(len(heard.words)):
        fillers = grammar(heard.language).fillers.values() if at in reached else ()
        reached |= {end for node in fillers for end, _, _ in node.match(heard, at)}
    return len(heard.words) in reached


def _pieces(heard: Utterance, at: int, moment: str, woke: bool) -> Iterator[tuple[int, Reading]]:
    word, known = heard.words[at], grammar(heard.language)
    for command, node in _starting_with(word if word in known.vocabulary else ANY, moment, woke, heard.language):
        for end, captures, cost in node.match(heard, at):
            # Nothing that changes the score passes over a word that it does not know: "we hardly matched".
            if end > at and _may_end(command, heard, end) and not (cost >= UNKNOWN_COST and command.weighty):
                intent = Intent.of(command.name, captures)
                gain = AWAITED_GAIN * (command.name in heard.language.moments[moment].bare)
                passed_over = min(cost, max(heard.skips[at:end]))  # its slots cost something too
                yield end, Reading(_cost(intent, command) + cost - gain, (intent,), end - at, passed_over=passed_over)
    for kind, node in known.fillers.items():
        for end, _, _ in node.match(heard, at) if woke or kind == "small" else ():
            if end > at:
                yield end, Reading(FILLER_COST, asking=kind == "asking")
    if woke:
        yield at + 1, Reading(LEFT_OVER_COST, left_over=(word,))


def _may_end(command: Command, heard: Utterance, end: int) -> bool:
    """A "no" that runs straight on is part of what follows: "no foul" is not a no and then a foul."""
    if end == len(heard.words):
        return True
    name = command.name
    if command.weighty and not heard.tokens[end].after_pause and heard.words[end] in word_list("runs_on"):
        return False
    if name == "no" or (name == "yes" and heard.words[end - 1] != "yes"):
        return heard.tokens[end].after_pause or heard.words[end] in word_list("after_no")
    return name not in CATCH_ALL


def _cost(intent: Intent, command: Command) -> float:
    if intent.name in CATCH_ALL:
        return CATCH_ALL_COST if len(intent.slots) == 1 else REPLY_COST
    return REPLY_COST if command.reply and intent.name != "cards" else PHRASE_COST


def _joined(before: Reading, piece: Reading) -> Reading:
    return Reading(
        before.cost + piece.cost,
        _followed_by(before.intents, piece.intents),
        before.taken + piece.taken,
        before.left_over + piece.left_over,
        before.asking or piece.asking,
        before.language,
        max(before.passed_over, piece.passed_over),
    )


def _followed_by(before: tuple[Intent, ...], new: tuple[Intent, ...]) -> tuple[Intent, ...]:
    """What is said twice counts once."""
    return before + tuple(intent for intent in new if intent not in before)


def mend_slips(tokens: tuple[Token, ...], language: Language = ENGLISH) -> tuple[Token, ...]:
    """Long unknown words that are one keystroke from a word of the grammar, and games' names misheard."""

    def mended(token: Token) -> Token:
        if len(token.word) < 5 or token.word in common_words(language):
            return token
        near = process.extract(token.word, _long_words(language), scorer=OSA.distance, score_cutoff=1)
        return next((replace(token, word=word) for word, _, _ in near if word[0] == token.word[0]), token)

    tokens = tuple(map(mended, tokens))
    names = {"".join(words_of(name)): words_of(name) for name in load("word-classes")["game_names"]}
    for length in (2, 1):
        for at in range(len(tokens) - length + 1):
            run = [token.word for token in tokens[at : at + length]]
            near = process.extractOne("".join(run), list(names), scorer=fuzz.ratio, score_cutoff=NEAR_NAME)
            if near and not common_words(language).issuperset(run) and near[0][0] == run[0][0]:
                name = tuple(replace(tokens[at], word=word) for word in names[near[0]])
                return (*tokens[:at], *name, *tokens[at + length :])
    return tokens


@cache
def _long_words(language: Language) -> list[str]:
    return sorted(word for word in grammar(language).vocabulary if len(word) >= 6)
