"""What the templates alone make of a sentence, where they account for every word of it."""

from itertools import pairwise

from grammars.intents import Intent
from grammars.parsing.questions import inquires
from grammars.parsing.reading import Reading, mend_slips, read
from grammars.parsing.tokens import words_of
from grammars.parsing.utterance import UNKNOWN_COST, Utterance

COUNTS = frozenset(["players", "number"])


def exactly(heard: Utterance, moment: str) -> list[Intent]:
    """By the templates alone, with no word left over."""
    reading = best_reading(heard, moment)
    return list(reading.intents) if reading and is_whole(reading, heard) else []


def best_reading(heard: Utterance, moment: str) -> Reading | None:
    best = read(heard, moment, woke=True)
    if best and not best.left_over and not any(odd_cards(intent, heard) for intent in best.intents):
        return best
    again = read(heard.with_tokens(mend_slips(heard.tokens, heard.language)).loosened(), moment, woke=True)
    return again if again and (best is None or again.cost < best.cost) else best


def is_whole(reading: Reading, heard: Utterance) -> bool:
    if reading.left_over or (reading.asking and reading.weighty):  # "can we pass?" is not a pass
        return False
    commands = [heard.language.commands[intent.name] for intent in reading.intents]
    acts = [command for command in commands if not command.harmless]
    if acts and len(acts) < len(reading.intents) and inquires(heard.words) and len(clauses_of(heard)) == 1:
        return False  # "what do we need in mission two?" starts no Mission
    if sum(one.name in COUNTS for one in commands) > 1 and not any(one.name == "play" for one in commands):
        return False  # "two adults, two kids" is a sum
    if any(one.name == "bare_names" for one in commands) and not all(one.starts for one in commands):
        return False  # any two strange words look like names
    # "Turn the lights down" is "turn down" with a word passed over, and that word is the point.
    return not (acts and reading.passed_over >= UNKNOWN_COST) or heard.is_foreign


def clauses_of(heard: Utterance) -> list[Utterance]:
    starts = [at for at, token in enumerate(heard.tokens) if token.after_pause]
    return [heard.part(start, end) for start, end in pairwise([0, *starts, len(heard.tokens)])]


def odd_cards(intent: Intent, heard: Utterance) -> list[str]:
    cards = (*intent.slots.get("cards", ()), *filter(None, [intent.slots.get("card")]))
    return [card for card in cards if words_of(card) not in heard.known_cards]
