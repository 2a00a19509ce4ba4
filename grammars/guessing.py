"""What is meant by a sentence that fits no phrase.

A question about the rules, a command's cues and likeness to examples compete by strength. No guess overrides a "not",
an "if" or a question, and one that rests on likeness alone is put to the table first.
"""

from functools import cache

from grammars.data import load
from grammars.grammar import Command, Moment, counting
from grammars.intents import Intent, Slots
from grammars.likeness import examples
from grammars.questions import LIKENESS_WEIGHT, Touch, commands_touched, game_named, inquires, rules_touched
from grammars.reading import Reading, common_words, read
from grammars.tokens import tokenise, words_of
from grammars.utterance import Utterance, word_list

COMMAND_LIKENESS, SURE_LIKENESS = 0.35, 0.55  # the second where the sentence has a "don't" or an "if"
Guess = tuple[float, list[Intent]]


def guess(heard: Utterance, moment: str, reading: Reading | None, question: bool) -> list[Intent]:
    """`reading` is the best that there is, with its words left over."""
    likeness = examples().likeness(heard.words)
    alike = {phrase: likeness.get(phrase, 0.0) for phrase in load("examples")["commands"]}
    picked = reading if reading and _can_pick_out(reading, heard, moment) else None
    guesses = [*_by_cue(heard, moment, question, alike, picked), *_by_example(heard, question, alike)]
    if picked:
        left_over = len(picked.left_over)
        guesses.append((LIKENESS_WEIGHT * picked.taken / (picked.taken + 2 * left_over), list(picked.intents)))
    if question and (rules := rules_touched(heard)):
        number = next((int(word) for word in heard.words if word.isdecimal()), None)
        slots: Slots = {"topics": tuple(rule.name for rule in rules), "number": number, "game": game_named(heard)}
        guesses.append((rules[0].strength, [Intent("rule", slots)]))
    unknown = [Intent("rule", {"topics": ()})] if question and len(heard.words) > 2 else []
    return max(guesses, key=lambda one: one[0])[1] if guesses else unknown


@cache
def _meaning(phrase: str) -> tuple[Intent, ...]:
    reading = read(Utterance(phrase, tokenise(phrase), (), common_words()), "paused", woke=True)
    assert reading and not reading.left_over, phrase
    return reading.intents


def _by_cue(
    heard: Utterance, moment: str, question: bool, alike: dict[str, float], picked: Reading | None
) -> list[Guess]:
    guesses, commands = [], heard.language.commands
    for touch in commands_touched(heard):
        if _can_guess(touch, heard, moment, question):
            intent = Intent.of(touch.name, touch.captures)
            support = max(
                (one for phrase, one in alike.items() if _meaning(phrase)[-1].name == touch.name), default=0.0
            )
            # The details of a game may stand anywhere in the sentence.
            details = [one for one in picked.intents if commands[one.name].starts and one != intent] if picked else []
            intents = [*details, intent] if commands[touch.name].starts else [intent]
            guesses.append((touch.strength + LIKENESS_WEIGHT * support + len(intents) - 1, intents))
    return guesses


def _by_example(heard: Utterance, question: bool, alike: dict[str, float]) -> list[Guess]:
    guesses = []
    for phrase, likeness in alike.items():
        if likeness >= (SURE_LIKENESS if _is_hedged(heard.words) else COMMAND_LIKENESS):
            intents = _meaning(phrase)
            command = heard.language.commands[intents[-1].name]
            if command.harmless:
                guesses.append((LIKENESS_WEIGHT * likeness, list(intents)))
            elif not (inquires(heard.words) or (question and command.weighty)):
                guesses.append(
                    (LIKENESS_WEIGHT * likeness, [Intent("perhaps", {"phrase": phrase, "intents": intents})])
                )
    return guesses


def _out_of_turn(command: Command, now: Moment) -> bool:
    """A guess never sets up a game while one is being played."""
    return command.starts and not command.harmless and not now.between_games


def _can_guess(touch: Touch, heard: Utterance, moment: str, question: bool) -> bool:
    command, now = heard.language.commands[touch.name], heard.language.moments[moment]
    if command.harmless or touch.name not in counting(moment, True, heard.language) or _out_of_turn(command, now):
        return command.harmless
    others = tuple(word for at, word in enumerate(heard.words) if at not in touch.covered)
    if command.weighty or command.answers:
        fitting = touch.name in (*now.bare, *now.expected, *now.possible)
        return fitting and not question and word_list("doubts").isdisjoint(others)
    return not _is_hedged(others) and not inquires(heard.words)


def _is_hedged(words: tuple[str, ...]) -> bool:
    said = f" {' '.join(words)} "
    return any(f" {' '.join(words_of(hedge))} " in said for hedge in load("spelling")["lists"]["hedges"])


def _can_pick_out(reading: Reading, heard: Utterance, moment: str) -> bool:
    """Whether to act on phrases found among words that fit none."""
    commands = [heard.language.commands[intent.name] for intent in reading.intents]
    now = heard.language.moments[moment]
    if all(command.harmless for command in commands):
        return reading.taken > 1 or len(reading.left_over) <= 1
    if any(command.weighty or command.reply or command.answers for command in commands):
        return False
    if any(_out_of_turn(command, now) for command in commands) and len(reading.left_over) > 1:
        return False
    doubtful = not word_list("doubts").isdisjoint(reading.left_over) or inquires(heard.words)
    return not doubtful and len(reading.left_over) <= reading.taken
