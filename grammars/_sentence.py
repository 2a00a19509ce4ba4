"""What one sentence after the wake word asks for.

1. A sentence that is one exact phrase means that phrase.
2. One that the templates read whole, but among fillers or with free words, means that too, unless the model is sure
   of something else (_trust.py).
3. Otherwise its exact clauses and the model's guess are put together.
"""

from itertools import pairwise

from grammars._meaning.choice import TO_CHANGE, TO_SCORE, Guess, decided, likeliest
from grammars._meaning.model import known_intents
from grammars._trust import TO_OVERRULE, is_beyond_doubt, is_overruled, is_suspect_pile, odd_cards, without_strays
from grammars.grammar import Command, counting
from grammars.intents import Intent
from grammars.questions import commands_touched, inquires
from grammars.reading import Reading, is_filler, mend_slips, read
from grammars.tokens import word_list, words_of
from grammars.utterance import UNKNOWN_COST, Utterance

LONGEST_BEFORE_COMMENT = 4  # words
_COUNTS = frozenset(["players", "number"])
_LEAD_INS = ("pause", "no", "yes", "okay", "repeat", "skip", "wrong", "thanks", "hello", "cancel")


def meant(heard: Utterance, moment: str, *, guess: bool) -> list[Intent]:
    reading = _best_reading(heard, moment)
    whole = reading if reading and _is_whole(reading, heard) else None
    if whole and (not guess or is_beyond_doubt(whole, heard, moment)):
        return list(whole.intents)
    if not guess or not heard.words:
        return _whole_clauses(heard, moment, is_table_talk=False)[0]
    best = likeliest(heard, moment, reading)
    if whole and not is_overruled(whole, best, heard):
        if is_suspect_pile(whole, best, heard):
            phrase = ", ".join(whole.intents[0].slots.get("cards", ())) or heard.text
            return [Intent("perhaps", {"phrase": phrase, "intents": whole.intents})]
        return without_strays(list(whole.intents), best, heard)
    if whole and not any("cards" in intent.slots for intent in whole.intents):
        return decided(best, heard, moment, in_doubt=len(whole.intents) == 1 and not whole.passed_over)
    return _with_clauses(best, heard, moment) or _before_comment(best, heard, moment) or _untrained(heard, moment)


def exactly(heard: Utterance, moment: str) -> list[Intent]:
    """By the templates alone, with no word left over."""
    reading = _best_reading(heard, moment)
    return list(reading.intents) if reading and _is_whole(reading, heard) else []


def _best_reading(heard: Utterance, moment: str) -> Reading | None:
    best = read(heard, moment, woke=True)
    if best and not best.left_over and not any(odd_cards(intent, heard) for intent in best.intents):
        return best
    again = read(heard.with_tokens(mend_slips(heard.tokens, heard.language)).loosened(), moment, woke=True)
    return again if again and (best is None or again.cost < best.cost) else best


def _is_whole(reading: Reading, heard: Utterance) -> bool:
    if reading.left_over or (reading.asking and reading.weighty):  # "can we pass?" is not a pass
        return False
    commands = [heard.language.commands[intent.name] for intent in reading.intents]
    acts = [command for command in commands if not command.harmless]
    if acts and len(acts) < len(reading.intents) and inquires(heard.words) and len(_clauses(heard)) == 1:
        return False  # "what do we need in mission two?" starts no Mission
    if sum(one.name in _COUNTS for one in commands) > 1 and not any(one.name == "play" for one in commands):
        return False  # "two adults, two kids" is a sum
    if any(one.name == "bare_names" for one in commands) and not all(one.starts for one in commands):
        return False  # any two strange words look like names
    # "Turn the lights down" is "turn down" with a word passed over, and that word is the point.
    return not (acts and reading.passed_over >= UNKNOWN_COST) or heard.is_foreign


def _is_table_talk(best: Guess, heard: Utterance) -> bool:
    return not best.intents and best.chance >= TO_OVERRULE and not heard.is_foreign


def _with_clauses(best: Guess, heard: Utterance, moment: str) -> list[Intent]:
    guessed, commands = decided(best, heard, moment), heard.language.commands
    told, unread = _whole_clauses(heard, moment, is_table_talk=_is_table_talk(best, heard))
    told = without_strays(told, best, heard)
    names = {intent.name for intent in told}
    if not told or ("rule" in best.names and best.chance >= TO_CHANGE) or (guessed and best.names | names <= _COUNTS):
        return guessed
    if not guessed or best.names <= names:
        return told
    only_asked = guessed[0].name == "perhaps"
    # "Wait" or "no" is often only the lead-in to what is meant.
    if all(intent.name in _LEAD_INS and not intent.slots for intent in told):
        return told if only_asked and not names.isdisjoint(heard.language.moments[moment].bare) else guessed
    if only_asked:
        return told
    if commands[guessed[0].name].answers or all(
        commands[name].role in ("plan", "reseat") for name in names | best.names
    ):
        return guessed + [intent for intent in told if intent.name not in best.names]
    opens = bool(unread) and unread[0].tokens[0] == heard.tokens[0]
    if opens and best.chance >= TO_SCORE and word_list("sequence").isdisjoint(heard.words):
        # "Cut the instructions, we've got it" scores nothing.
        return guessed + [intent for intent in told if commands[intent.name].harmless]
    # A second command, if its clause says so alone too. Otherwise it is only a comment on the first.
    alone = (decided(likeliest(clause, moment), clause, moment) for clause in unread)
    return told + [intent for intent in guessed if intent not in told] if guessed in alone else told


def _clauses(heard: Utterance) -> list[Utterance]:
    starts = [at for at, token in enumerate(heard.tokens) if token.after_pause]
    return [heard.part(start, end) for start, end in pairwise([0, *starts, len(heard.tokens)])]


def _whole_clauses(heard: Utterance, moment: str, *, is_table_talk: bool) -> tuple[list[Intent], list[Utterance]]:
    """Such as the first half of "that was a match, they were both thinking of it"; and the clauses that are left."""
    clauses, now, commands = _clauses(heard), heard.language.moments[moment], heard.language.commands
    if len(clauses) < 2 or heard.words[0] in word_list("conditions"):
        return [], clauses
    intents: list[Intent] = []
    unread: list[Utterance] = []
    for clause in clauses:
        found = [one for one in exactly(clause, moment) if _stands_alone(commands[one.name], one.name in now.bare)]
        opens, counted = not (intents or unread), any(word.isdecimal() for word in clause.words)
        found = [one for one in found if counted or one.name != "number"]  # "me, Dad and the twins" is not one
        if is_filler(clause) and not (now.closed and found):
            continue
        if not found:
            unread.append(clause)
        elif is_table_talk and not (
            opens and (now.closed or commands[found[0].name].answers or _is_usual(clause, found[0]))
        ):
            continue
        elif opens or len(clause.words) > 1 or not (now.closed or commands[found[0].name].weighty):
            intents += [intent for intent in found if intent not in intents]
    return intents, unread


def _stands_alone(command: Command, awaited: bool) -> bool:
    return not command.open_ended and (awaited or (bool(command.say) and not (command.answers or command.reply)))


def _is_usual(clause: Utterance, intent: Intent) -> bool:
    """It is one of the wordings that the host teaches."""
    number = next((word for word in clause.words if word.isdecimal()), "")
    return any(clause.words == words_of(say.replace("#", number)) for say in clause.language.commands[intent.name].say)


def _before_comment(best: Guess, heard: Utterance, moment: str) -> list[Intent]:
    """Such as "finished that was hard", where no pause shows the end of the command."""
    for cut in () if _is_table_talk(best, heard) else range(min(LONGEST_BEFORE_COMMENT, len(heard.words) - 2), 0, -1):
        dropped = heard.text[heard.tokens[cut - 1].end : heard.tokens[cut].start].strip()  # "the", "please"
        starts = dropped.isalpha() or heard.words[cut] in word_list("comment_starts")
        if starts and not word_list("comment_verbs").isdisjoint(heard.words[cut + 1 : cut + 3]):
            command = heard.part(0, cut)
            if (found := exactly(command, moment)) and _is_usual(command, found[0]):
                return found
    return []


def _untrained(heard: Utterance, moment: str) -> list[Intent]:
    """A phrase of a game that was passed in, amid other words. It is put to the table, unless it only informs."""
    for touch in commands_touched(heard) if heard.is_foreign else ():
        if touch.name not in known_intents() and touch.name in counting(moment, True, heard.language):
            intents = (Intent.of(touch.name, touch.captures),)
            if heard.language.commands[touch.name].harmless:
                return list(intents)
            said = heard.written(min(touch.covered), max(touch.covered) + 1)
            return [Intent("perhaps", {"phrase": said, "intents": intents})]
    return []
