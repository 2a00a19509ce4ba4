"""From an utterance to what it asks for.

An utterance is cut into phrases and fillers in the cheapest way that leaves no word over, so one sentence can hold
several intents. Without the wake word nothing less will do. After it, what cannot be cut up whole is tried with
typing slips mended, and then guessed at: as a question about the rules, as phrases with a few words left over, or
by its key words. Nothing that changes the score is ever guessed.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from grammars.data import load
from grammars.grammar import COMMANDS, MOMENTS, counting, grammar
from grammars.guide import things_to_say
from grammars.questions import is_question, touched
from grammars.templates import ANY, Node, collect
from grammars.tokens import Token, spell_number, tokenise, words_of
from grammars.utterance import Utterance, word_list

__all__ = ["MOMENTS", "Intent", "phrases", "things_to_say", "understand"]

LONGEST_UTTERANCE = 400  # characters
PHRASE_COST, FILLER_COST, LEFT_OVER_COST = 1.0, 0.4, 3.0
REPLY_COST = 0.78  # what the moment waits for wins a tie: with a pile in hand, "remove red" is about a card
CATCH_ALL_COST = 2.5  # for a reply that any words would fit, so that "repeat" is still a command there


@dataclass(frozen=True)
class Intent:
    name: str
    slots: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _Reading:
    """One way to cut up the utterance so far."""

    cost: float = 0.0
    intents: tuple[Intent, ...] = ()
    taken: int = 0  # words in phrases
    left_over: tuple[str, ...] = ()
    asking: bool = False


def understand(text: str, moment: str, *, woke: bool, names: Collection[str] = ()) -> list[Intent]:
    """The intents of an utterance, in order, or none. `names` are those of the players and teams, where known."""
    if len(text) > LONGEST_UTTERANCE:
        return []
    heard = Utterance(text, tokenise(text), names, _common_words())
    best = _read(heard, moment, woke)
    asked = text.rstrip().endswith("?")
    if not woke:  # "Ready?" across the table is not for the host
        return list(best.intents) if best and not (asked and _weighty(best)) else []
    if best is None or best.left_over or any(intent.name == "cards" for intent in best.intents):
        best = _read_mended(heard, moment, best)
    if _whole(best) and best and not _rambling_pile(best, heard):
        return list(best.intents)
    if clauses := _whole_clauses(heard, moment):
        return clauses
    return [] if MOMENTS[moment].closed else _guess(heard, best, asked or is_question(heard.words))


def _whole(reading: _Reading | None) -> bool:
    """Every word is accounted for, and it is not "can we pass?", which only asks."""
    return reading is not None and not reading.left_over and not (reading.asking and _weighty(reading))


def _weighty(reading: _Reading) -> bool:
    return any(COMMANDS[intent.name].weighty for intent in reading.intents)


def _read_mended(heard: Utterance, moment: str, best: _Reading | None) -> _Reading | None:
    mended = _mend_slips(heard.tokens)
    again = _read(heard.with_tokens(mended), moment, True) if mended != heard.tokens else None
    return again if again and not again.left_over and (best is None or again.cost < best.cost) else best


def _rambling_pile(reading: _Reading, heard: Utterance) -> bool:
    """Two remarks with a comma between them look like two long cards."""
    cards = [card for intent in reading.intents for card in intent.slots.get("cards", ())]
    long_cards = [heard.with_text(card) for card in cards if len(words_of(card)) > 1]
    return any(touched(card, rules=False) for card in long_cards)


def _whole_clauses(heard: Utterance, moment: str) -> list[Intent]:
    """ "That was a match, honestly it was": the clauses that are wholly understood, among remarks that are not."""
    starts = [at for at, token in enumerate(heard.tokens) if token.after_pause]
    clauses = [heard.with_tokens(heard.tokens[a:b]) for a, b in pairwise([0, *starts, len(heard.tokens)])]
    if len(clauses) < 2 or not word_list("conditions").isdisjoint(heard.words):
        return []
    intents: list[Intent] = []
    for clause in clauses[:1] if MOMENTS[moment].closed else clauses:
        reading = _read(clause, moment, True)
        if reading and _whole(reading):
            expected = reading.taken > 1 or MOMENTS[moment].closed
            names = (*MOMENTS[moment].bare, *(name for name in COMMANDS if _stands_alone(name, expected)))
            intents += [intent for intent in reading.intents if intent.name in names and intent not in intents]
        elif is_question(clause.words) and touched(clause, rules=True):
            return []
    return intents


def _stands_alone(name: str, long_enough: bool) -> bool:
    command = COMMANDS[name]
    return command.section != "Replies" and bool(command.does or command.say) and (long_enough or not command.weighty)


def _guess(heard: Utterance, best: _Reading | None, question: bool) -> list[Intent]:
    rules = touched(heard, rules=True) if question else []
    commands = [touch for touch in touched(heard, rules=False) if COMMANDS[touch.name].harmless or _is_plain(heard)]
    if rules and not (commands and commands[0].strength >= rules[0].strength):
        number = next((int(word) for word in heard.words if word.isdecimal()), None)
        return [Intent("rule", {"topics": tuple(dict.fromkeys(touch.name for touch in rules)), "number": number})]
    if best and not rules and _can_pick_out(best, question) and not (commands and len(best.left_over) >= best.taken):
        return list(best.intents)
    if commands:
        return [Intent(commands[0].name, collect(commands[0].captures))]
    return [Intent("rule", {"topics": ()})] if question and len(heard.words) > 2 else []


def _is_plain(heard: Utterance) -> bool:
    """Nothing in it forbids or supposes: "don't undo that", "what if we take a break"."""
    said = f" {' '.join(heard.words)} "
    return not any(f" {' '.join(words_of(hedge))} " in said for hedge in load("spelling")["lists"]["hedges"])


@cache
def phrases(moment: str, *, woke: bool) -> tuple[str, ...]:
    """Short plain phrases that count in a moment, commonest first, for recognisers that score a list."""
    now = MOMENTS[moment]
    usual = () if now.closed else load("moments")["usual"]
    intents = (*now.bare, *now.expected, *usual) if woke else now.bare
    numbers = [spell_number(number) for number in range(now.numbers[0], now.numbers[1] + 1)]
    examples = (example for name in intents if name not in _OPEN_ENDED for example in COMMANDS[name].say)
    spoken = (example.replace("#", number).replace(",", "") for example in examples for number in numbers)
    return tuple(dict.fromkeys(phrase for phrase in spoken if phrase.islower()))


_CATCH_ALL = ("word", "place")
_OPEN_ENDED = (*_CATCH_ALL, "cards", "replace_card", "add_card", "remove_card")  # their examples are only examples


@cache
def _common_words() -> frozenset[str]:
    lists = ("not_names", "doubts", "question_starts", "never_cards")
    return grammar().vocabulary.union(*map(word_list, lists))


@cache
def _starting_with(word: str, moment: str, woke: bool) -> tuple[tuple[str, Node], ...]:
    counts = counting(moment, woke)
    return tuple(
        (command.name, node)
        for command, node in grammar().phrases
        if command.name in counts and (word in node.firsts or ANY in node.firsts)
    )


def _read(heard: Utterance, moment: str, woke: bool) -> _Reading | None:
    """The cheapest reading that has an intent."""
    best: list[dict[bool, _Reading]] = [{} for _ in range(len(heard.words) + 1)]
    best[0][False] = _Reading()
    for at in range(len(heard.words)):
        for end, piece in _pieces(heard, at, moment, woke) if best[at] else ():
            for before in best[at].values():
                found = bool(before.intents or piece.intents)
                if found not in best[end] or before.cost + piece.cost < best[end][found].cost:
                    best[end][found] = _joined(before, piece)
    return best[-1].get(True)


def _pieces(heard: Utterance, at: int, moment: str, woke: bool) -> Iterator[tuple[int, _Reading]]:
    word = heard.words[at]
    for name, node in _starting_with(word if word in grammar().vocabulary else ANY, moment, woke):
        for end, captures, cost in node.match(heard, at):
            if end > at and _may_end(name, heard, end):
                intent = Intent(name, collect(captures))
                yield end, _Reading(_cost(intent) + cost, (intent,), end - at)
    for kind, node in grammar().fillers.items():
        for end, _, _ in node.match(heard, at) if woke or kind == "small" else ():
            if end > at:
                yield end, _Reading(FILLER_COST, asking=kind == "asking")
    if woke:
        yield at + 1, _Reading(LEFT_OVER_COST, left_over=(word,))


def _may_end(name: str, heard: Utterance, end: int) -> bool:
    """A "no" that runs straight on is part of what follows: "no foul" is not a no and then a foul."""
    if end == len(heard.words):
        return True
    if name == "no" or (name == "yes" and heard.words[end - 1] != "yes"):
        return heard.tokens[end].after_pause or heard.words[end] in word_list("after_no")
    return name not in _CATCH_ALL


def _cost(intent: Intent) -> float:
    if intent.name in _CATCH_ALL:
        return CATCH_ALL_COST if len(intent.slots) == 1 else PHRASE_COST
    return REPLY_COST if COMMANDS[intent.name].reply and intent.name != "cards" else PHRASE_COST


def _joined(before: _Reading, piece: _Reading) -> _Reading:
    return _Reading(
        before.cost + piece.cost,
        before.intents + tuple(intent for intent in piece.intents if intent not in before.intents),
        before.taken + piece.taken,
        before.left_over + piece.left_over,
        before.asking or piece.asking,
    )


def _can_pick_out(reading: _Reading, question: bool) -> bool:
    """Whether to act on phrases found among words that fit none."""
    commands = [COMMANDS[intent.name] for intent in reading.intents]
    if all(command.harmless for command in commands):
        return reading.taken > 1 or len(reading.left_over) <= 1
    if any(command.weighty or command.reply or command.section == "Replies" for command in commands):
        return False
    doubtful = not word_list("doubts").isdisjoint(reading.left_over) or (question and not reading.asking)
    return not doubtful and len(reading.left_over) <= reading.taken


def _mend_slips(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """Long unknown words that are one keystroke from a word of the grammar."""

    def mended(token: Token) -> Token:
        if len(token.word) < 5 or token.word in _common_words():
            return token
        near = process.extract(token.word, _long_words(), scorer=OSA.distance, score_cutoff=1)
        return next((replace(token, word=word) for word, _, _ in near if word[0] == token.word[0]), token)

    return tuple(map(mended, tokens))


@cache
def _long_words() -> list[str]:
    return sorted(word for word in grammar().vocabulary if len(word) >= 6)
