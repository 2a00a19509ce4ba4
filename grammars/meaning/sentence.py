"""What one sentence after the wake word asks for.

Where the templates read all of it, grammars/parsing/choosing.py chooses between them and the model. Otherwise its exact
clauses and the model's guess are put together.
"""

from functools import partial

from grammars.intents import Intent
from grammars.language import Command, counting
from grammars.meaning.choice import TO_CHANGE, TO_SCORE, decided, likeliest
from grammars.meaning.cues import commands_touched
from grammars.meaning.model import known_intents
from grammars.parsing.choosing import Guess, Traits, choose, has_free_words, is_listed
from grammars.parsing.mentions import players_mentioned
from grammars.parsing.reading import is_filler
from grammars.parsing.tokens import word_list, words_of
from grammars.parsing.utterance import Utterance
from grammars.parsing.whole import COUNTS, best_reading, clauses_of, exactly, is_whole

SURELY_TALK = 0.85
LONGEST_BEFORE_COMMENT = 4  # words
_LEAD_INS = ("pause", "no", "yes", "okay", "repeat", "skip", "wrong", "thanks", "hello", "cancel")


def meant(heard: Utterance, moment: str, *, guess: bool) -> list[Intent]:
    reading = best_reading(heard, moment)
    if not (reading and is_whole(reading, heard)):
        if named := _only_player_named(heard, moment):
            return named
        if not guess or not heard.words:
            return _whole_clauses(heard, moment, is_table_talk=False)[0]
        return _pieced_together(likeliest(heard, moment, reading), heard, moment)
    is_untaught = not guess or heard.is_foreign or not known_intents() >= {one.name for one in reading.intents}
    traits = Traits(reading, heard, moment, partial(likeliest, heard, moment, reading), is_untaught=is_untaught)
    match choose(traits):
        case "certain":
            return list(reading.intents)
        case "reading" if traits.single and traits.odd_cards and _is_table_talk(traits.guess, heard):
            phrase = ", ".join(reading.intents[0].slots.get("cards", ())) or heard.text  # "tea and biscuits, please"
            return [Intent("perhaps", {"phrase": phrase, "intents": reading.intents})]
        case "reading":
            return _without_strays(list(reading.intents), traits.guess, heard)
    if any(intent.names_cards for intent in reading.intents):
        return _pieced_together(traits.guess, heard, moment)
    return decided(traits.guess, heard, moment, in_doubt=traits.single and not reading.passed_over)


def _only_player_named(heard: Utterance, moment: str) -> list[Intent]:
    """Asked "who?", a statement with one name in it gives the answer, in whatever words."""
    if "player" not in heard.language.moments[moment].bare or not word_list("doubts").isdisjoint(heard.words):
        return []
    named = players_mentioned(heard)
    return [Intent("player", {"who": named})] if len(named) == 1 else []


def _pieced_together(best: Guess, heard: Utterance, moment: str) -> list[Intent]:
    return _with_clauses(best, heard, moment) or _before_comment(best, heard, moment) or _untrained(heard, moment)


def _without_strays(intents: list[Intent], best: Guess, heard: Utterance) -> list[Intent]:
    """What the model is sure of, and whatever else was plainly asked for.

    Beside "goodnight", "I'm shattered" gives nobody's name, and "strike that, it was a miss" is not two corrections.
    """
    commands = heard.language.commands
    if best.chance < TO_SCORE or not best.intents:
        return intents
    grave = [one for one in intents if commands[one.name].weighty or one.name == "undo"]
    in_turn = not word_list("sequence").isdisjoint(heard.words)
    if len(grave) > 1 and not in_turn and len(best.intents) == 1 and best.intents[0].name != "scored":
        first, sure = intents.index(grave[0]), best.intents[0]
        if commands[sure.name].weighty or sure.name == "undo":
            return [*intents[:first], sure, *(one for one in intents[first:] if one not in grave)]
    if best.names.isdisjoint(intent.name for intent in intents):
        return intents
    only_answers = all(commands[name].answers for name in best.names)
    return [
        intent
        for intent in intents
        if intent.name in best.names
        or (commands[intent.name].starts and not only_answers)
        or is_listed(intent, heard)
        or not has_free_words(intent, heard)
    ]


def _is_table_talk(best: Guess, heard: Utterance) -> bool:
    return not best.intents and best.chance >= SURELY_TALK and not heard.is_foreign


def _with_clauses(best: Guess, heard: Utterance, moment: str) -> list[Intent]:
    guessed, commands = decided(best, heard, moment), heard.language.commands
    told, unread = _whole_clauses(heard, moment, is_table_talk=_is_table_talk(best, heard))
    told = _without_strays(told, best, heard)
    names = {intent.name for intent in told}
    if not told or ("rule" in best.names and best.chance >= TO_CHANGE) or (guessed and best.names | names <= COUNTS):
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


def _whole_clauses(heard: Utterance, moment: str, *, is_table_talk: bool) -> tuple[list[Intent], list[Utterance]]:
    """Such as the first half of "that was a match, they were both thinking of it"; and the clauses that are left."""
    clauses, now, commands = clauses_of(heard), heard.language.moments[moment], heard.language.commands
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
