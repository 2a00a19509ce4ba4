"""From an utterance to what it asks for.

Without the wake word, every word must belong to a phrase that counts in the moment. After it, these are tried in turn:

1. the whole utterance as phrases and fillers, so one sentence can hold several intents;
2. the same with slips mended, and with small or unknown words passed over;
3. those of its clauses that are wholly understood;
4. a guess (guessing.py), but never in a closed moment.
"""

from collections.abc import Collection
from functools import cache
from itertools import pairwise

from grammars.data import load
from grammars.grammar import ENGLISH, MOMENTS, Command, Language
from grammars.guessing import guess
from grammars.guide import things_to_say
from grammars.intents import Intent
from grammars.questions import commands_touched, inquires, is_question, rules_touched
from grammars.reading import CATCH_ALL, Reading, common_words, mend_slips, read
from grammars.tokens import spell_number, tokenise, words_of
from grammars.utterance import Utterance, word_list

__all__ = ["MOMENTS", "Intent", "left_over", "phrases", "things_to_say", "understand"]

LONGEST_UTTERANCE = 400  # characters
_OPEN_ENDED = (*CATCH_ALL, "cards", "replace_card", "add_card", "remove_card")  # their examples are only examples


def understand(
    text: str, moment: str, *, woke: bool, names: Collection[str] = (), language: Language = ENGLISH
) -> list[Intent]:
    """The intents of an utterance, in order, or none. `names` are those of the players and teams, where known."""
    if len(text) > LONGEST_UTTERANCE:
        return []
    heard = Utterance(text, tokenise(text), names, common_words(language), language)
    asked = text.rstrip().endswith("?")
    if not woke:
        best = read(heard, moment, woke=False)
        return list(best.intents) if best and not (asked and best.weighty) else []  # "Ready?" is for the table
    best = _best_reading(heard, moment)
    if best and _is_whole(best, heard):
        return list(best.intents)
    if clauses := _whole_clauses(heard, moment):
        return clauses
    question = asked or any(is_question(clause.words) for clause in _clauses(heard))
    return [] if language.moments[moment].closed else guess(heard, moment, best, question)


def left_over(text: str, moment: str, *, woke: bool, names: Collection[str] = (), language: Language = ENGLISH) -> int:
    """How many words fit no phrase, for choosing between two hearings of one utterance."""
    heard = Utterance(text, tokenise(text), names, common_words(language), language)
    reading = read(heard, moment, woke)
    return len(reading.left_over if reading else heard.words)


@cache
def phrases(moment: str, *, woke: bool, language: Language = ENGLISH) -> tuple[str, ...]:
    """Short plain phrases that count in a moment, commonest first, for recognisers that score a list."""
    now = language.moments[moment]
    usual = () if now.closed else load("moments")["usual"]
    intents = (*now.bare, *now.expected, *usual) if woke else now.bare
    numbers = [spell_number(number) for number in range(now.numbers[0], now.numbers[1] + 1)]
    examples = (example for name in intents if name not in _OPEN_ENDED for example in language.commands[name].say)
    spoken = (example.replace("#", number).replace(",", "") for example in examples for number in numbers)
    return tuple(dict.fromkeys(phrase for phrase in spoken if phrase.islower()))


def _best_reading(heard: Utterance, moment: str) -> Reading | None:
    best = read(heard, moment, woke=True)
    if best and not best.left_over and not _long_cards(best):
        return best
    again = read(heard.with_tokens(mend_slips(heard.tokens, heard.language)).loosened(), moment, woke=True)
    return again if again and (best is None or again.cost < best.cost) else best


def _long_cards(reading: Reading) -> list[str]:
    return [card for intent in reading.intents for card in intent.slots.get("cards", ()) if len(words_of(card)) > 1]


def _is_whole(reading: Reading, heard: Utterance) -> bool:
    if reading.left_over or (reading.asking and reading.weighty):  # "can we pass?" is not a pass
        return False
    commands = [heard.language.commands[intent.name] for intent in reading.intents]
    acts = [command for command in commands if not command.harmless]
    if acts and len(acts) < len(reading.intents) and inquires(heard.words) and len(_clauses(heard)) == 1:
        return False  # "what do we need in mission two?" starts no Mission
    if any(one.name == "bare_names" for one in commands) and not all(one.starts for one in commands):
        return False  # any two strange words look like names
    # Two remarks with a comma between them look like two long cards.
    return not any(commands_touched(heard.with_text(card)) for card in _long_cards(reading) if len(card.split()) > 2)


def _clauses(heard: Utterance) -> list[Utterance]:
    starts = [at for at, token in enumerate(heard.tokens) if token.after_pause]
    return [heard.with_tokens(heard.tokens[start:end]) for start, end in pairwise([0, *starts, len(heard.tokens)])]


def _whole_clauses(heard: Utterance, moment: str) -> list[Intent]:
    """Such as the first half of "that was a match, they were both thinking of it"."""
    clauses, now = _clauses(heard), heard.language.moments[moment]
    if len(clauses) < 2 or not word_list("conditions").isdisjoint(heard.words):
        return []
    intents: list[Intent] = []
    unread = []
    for place, clause in enumerate(clauses):
        reading = _best_reading(clause, moment)
        if not (reading and _is_whole(reading, clause)):
            unread.append(clause)
        elif reading.taken > 1 or (place == 0 if now.closed else not reading.weighty):
            found = (
                one
                for one in reading.intents
                if one.name in now.bare or _stands_alone(heard.language.commands[one.name])
            )
            intents += [intent for intent in found if intent not in intents]
    if now.closed or not intents:
        return intents
    if any(is_question(clause.words) and rules_touched(clause) for clause in unread):
        return []
    # "Wait" or "no" is often only the lead-in to what is meant.
    lead_in = all(intent.name in ("pause", "no", "yes", "repeat", "skip") and not intent.slots for intent in intents)
    meant = [one for clause in unread if lead_in for one in guess(clause, moment, None, question=False)]
    return [intent for intent in intents if intent.name in now.bare] + meant[:1] if meant else intents


def _stands_alone(command: Command) -> bool:
    return bool(command.say) and not (command.answers or command.reply)
