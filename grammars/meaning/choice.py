"""From the chances of the meanings to the likeliest intents, and whether the host is sure enough to act on them."""

from dataclasses import replace

from grammars.intents import Intent
from grammars.language import Language, Moment, counting, is_costly, load, suits
from grammars.meaning.details import filled
from grammars.meaning.model import NOT_FOR_ME, model
from grammars.meaning.topics import is_rule, rule_asked
from grammars.parsing.choosing import Guess
from grammars.parsing.grammar import grammar
from grammars.parsing.questions import inquires, is_asked
from grammars.parsing.reading import Reading, read
from grammars.parsing.tokens import word_list, words_of
from grammars.parsing.utterance import Utterance
from grammars.parsing.whole import clauses_of, exactly

# The chance that the host needs before it acts: the harder a thing is to take back, the more.
TO_INFORM, TO_ANSWER, TO_CHANGE, TO_SCORE, TO_COST = 0.3, 0.5, 0.65, 0.75, 0.8
TO_ASK = 0.3  # "Did you mean...?"
OUT_OF_PLACE = 0.15  # more, for what does not suit the moment
FOUND_PHRASE = 2.0  # times the odds, where the templates found the same thing in part of the sentence
NOT_ASKED = 0.2  # times the odds of a rule, where the sentence is no question
WORTH_WEIGHING = 0.04
_SMALL_TALK = frozenset(["cancel", "hello"])  # not worth a question


def likeliest(heard: Utterance, moment: str, reading: Reading | None = None) -> Guess:
    """Meanings that come to the same intents pool their chances."""
    chances = _chances(heard, moment)
    guesses = [Guess(chances[NOT_FOR_ME])]
    asked = sum(chance for meaning, chance in chances.items() if is_rule(meaning))
    if "rule" in counting(moment, True, heard.language) and (asked >= WORTH_WEIGHING or heard.is_foreign):
        chance, intent = rule_asked(heard, chances)
        guesses.append(Guess(chance, (intent,)))
    for meaning, chance in chances.items():
        if chance >= WORTH_WEIGHING and (guess := _spelt_out(meaning, chance, heard, moment)):
            same = next((one for one in guesses if _gist(one) == _gist(guess)), None)
            guesses.append(replace(same, chance=same.chance + chance) if same else guess)
            guesses = [one for one in guesses if one is not same]
    best = max(guesses, key=lambda one: one.chance)
    if reading and not reading.asking and best.intents and all(one in reading.intents for one in best.intents):
        return replace(best, chance=FOUND_PHRASE * best.chance / (1 + (FOUND_PHRASE - 1) * best.chance))
    return best


def decided(best: Guess, heard: Utterance, moment: str, *, in_doubt: bool = False) -> list[Intent]:
    """The intents, a "perhaps" that puts them to the table first, or nothing."""
    commands, now = [heard.language.commands[intent.name] for intent in best.intents], heard.language.moments[moment]
    needed = max((_needed(intent, heard.language, now) for intent in best.intents), default=1.0)
    if needed == TO_INFORM:
        return list(best.intents) if best.chance >= needed else []
    answers = any(command.answers for command in commands)
    if (answers and not best.in_place) or (_is_hedged(heard) and any(command.weighty for command in commands)):
        return []
    if _is_denied(best, heard, moment):
        return []
    asks = inquires(heard.words) and word_list("requests").isdisjoint(heard.words[:1])
    in_doubt = best.leaves_number or (
        (in_doubt or asks) and not (answers or all(one.role == "plan" for one in commands))
    )
    if best.chance >= needed + OUT_OF_PLACE * (not best.in_place) and not in_doubt:
        return list(best.intents)
    if (
        best.intents
        and best.chance >= TO_ASK
        and best.in_place
        and not (answers or now.closed or best.names & _SMALL_TALK)
    ):
        return [Intent("perhaps", {"phrase": best.phrase, "intents": best.intents})]
    return []


def _is_denied(best: Guess, heard: Utterance, moment: str) -> bool:
    """What follows a "not" is the very thing guessed: "we don't give up". But "why don't we give up" asks for it."""
    for clause in clauses_of(heard):
        for at in (at for at, word in enumerate(clause.words) if word in word_list("forbidding")):
            if "why" in clause.words[:at] or not word_list("subjects").isdisjoint(clause.words[at + 1 : at + 2]):
                continue
            start = at + 1
            while start < len(clause.words) - 1 and clause.words[start] in word_list("between_not_and_verb"):
                start += 1
            told = exactly(clause.part(start, len(clause.words)), moment) if start < len(clause.words) else []
            if told and set(map(_drift, told)) & set(map(_drift, best.intents)):
                return True
    return False


def _drift(intent: Intent) -> object:
    return intent.slots.get("verdict") or (intent.name, intent.slots.get("on"), intent.slots.get("step"))


def _needed(intent: Intent, language: Language, now: Moment) -> float:
    command = language.commands[intent.name]
    if command.harmless or command.name == "rule":
        return TO_INFORM
    if is_costly(intent, language) and command.name != "end_game":  # that one is confirmed anyway
        return TO_COST
    if command.weighty:
        return TO_SCORE
    costs_nothing = command.name in ("pause", "end_game") or (command.role == "plan" and now.between_games)
    return TO_ANSWER if command.answers or costs_nothing else TO_CHANGE


def _is_hedged(heard: Utterance) -> bool:
    """Neither "is that a foul?" nor "if it falls, we give up" changes the score."""
    supposes = not word_list("conditions").isdisjoint(heard.words[:1]) and heard.words[1:2] != ("you",)
    return supposes or inquires(heard.words)


def _gist(guess: Guess) -> list[Intent]:
    """Asking for "a game" adds nothing to naming one."""
    return [intent for intent in guess.intents if intent != Intent("play")] or list(guess.intents)


def _chances(heard: Utterance, moment: str) -> dict[str, float]:
    chances = model().chances(_with_stand_ins(heard), moment)
    weight = 1.0 if is_asked(heard) else NOT_ASKED
    odds = {meaning: chance * (weight if is_rule(meaning) else 1.0) for meaning, chance in chances.items()}
    total = sum(odds.values())
    return {meaning: one / total for meaning, one in odds.items()}


def _with_stand_ins(heard: Utterance) -> str:
    """Each player's name becomes one that the model knows, so that Hope is a person."""
    at, end = (heard.tokens[0].start, heard.tokens[-1].end) if heard.is_part else (0, len(heard.text))
    text = ""
    for place, token in enumerate(heard.tokens):
        ends = [last for last, _, cost in heard.fill("player", place) if not cost]
        everyday = heard.text[token.start].islower() and token.word in grammar(heard.language).vocabulary
        if ends and token.start >= at and not everyday:
            text += heard.text[at : token.start] + load("names")["stand_in"]
            at = heard.tokens[max(ends) - 1].end
    return text + heard.text[at:end]


def _spelt_out(meaning: str, chance: float, heard: Utterance, moment: str) -> Guess | None:
    """A meaning's plain phrase goes through the templates, so the model can do nothing that a player could not say."""
    phrase = None if meaning == NOT_FOR_ME or is_rule(meaning) else filled(meaning, heard)
    reading = read(heard.with_text(phrase), moment, woke=True) if phrase else None
    if not phrase or not reading or reading.left_over:
        return None
    sets_up = any(heard.language.commands[intent.name].starts for intent in reading.intents)
    in_place = suits(model().situations[meaning], moment) and not (sets_up and suits(["in_a_turn"], moment))
    unused = {word for word in heard.words if word.isdecimal()} - {"1", *words_of(phrase)}
    summed = any(heard.language.commands[one.name].answers or "players" in one.slots for one in reading.intents)
    names = [intent.name for intent in reading.intents]  # a draft with "no cards" is still a draft
    intents = tuple(intent for at, intent in enumerate(reading.intents) if names.index(intent.name) == at)
    return Guess(chance, intents, phrase, in_place, sets_up and bool(unused) and not summed)
