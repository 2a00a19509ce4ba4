"""How far to trust a reading that the templates made of a whole sentence, when the model thinks otherwise."""

import re

from grammars._meaning.choice import TO_SCORE, Guess
from grammars._meaning.model import known_intents, suits
from grammars._meaning.topics import is_asked
from grammars._names import closest_name, is_only_a_name
from grammars.data import load
from grammars.intents import Intent
from grammars.questions import inquires
from grammars.reading import Reading
from grammars.tokens import word_list, words_of
from grammars.utterance import Utterance

# The chance that the model needs to overrule a phrase among fillers, and one made of free or scattered words.
TO_OVERRULE, TO_OVERRULE_SCRAPS = 0.85, 0.6
TELLING_WORDS = 3  # so many of a phrase's own words do not come together by chance


def is_beyond_doubt(reading: Reading, heard: Utterance, moment: str) -> bool:
    """Then the model is not even asked."""
    intents, first, now = reading.intents, reading.intents[0], heard.language.moments[moment]
    if heard.is_foreign or any(intent.name not in known_intents() for intent in intents):
        return True
    if any(intent.name == "play" and intent.slots for intent in intents) and not inquires(heard.words):
        return not any(odd_cards(intent, heard) for intent in intents)
    if len(intents) > 1:
        return all(heard.language.commands[one.name].harmless for one in intents) and reading.taken == len(heard.words)
    if "cards" in first.slots or "names" in first.slots:
        plainly = reading.taken == len(heard.words) and not suits(["thinking", "laying"], moment)
        return _is_listed(first, heard) and (plainly or not odd_cards(first, heard))
    is_spelt = "name" in first.slots and not set(load("names")["spelling_words"]).isdisjoint(heard.words)
    if is_spelt or words_of(first.slots.get("old", "")) in heard.known_cards:
        return True
    if reading.passed_over and reading.weighty:
        return False
    values = (one for value in first.slots.values() for one in (value if isinstance(value, tuple) else (value,)))
    given = [value for value in values if isinstance(value, str) and value not in heard.players]
    free = sum(len(words_of(value)) for value in given) * _has_free_words(first, heard)
    awaited = first.name in now.bare or (first.name in now.expected and free == 1)
    return reading.taken - free >= TELLING_WORDS or (reading.taken == len(heard.words) and (awaited or not free))


def is_overruled(reading: Reading, best: Guess, heard: Utterance) -> bool:
    intents, commands = reading.intents, heard.language.commands
    names = {intent.name for intent in intents}
    if any(_is_listed(intent, heard) for intent in intents) or ("rule" in best.names and not is_asked(heard)):
        return any(odd_cards(intent, heard) and not _is_listed(intent, heard) for intent in intents)
    if "cards" in names:  # almost any words can be cut into cards
        odd = any(odd_cards(intent, heard) for intent in intents)
        if "cards" not in best.names:
            return odd or best.chance >= TO_OVERRULE_SCRAPS
        return odd and best.intents[0].slots["cards"][0] != intents[-1].slots.get("cards", ("",))[0]
    if best.names & names or (best.names and all(commands[name].role == "plan" for name in names | best.names)):
        return False
    scraps = len(intents) > 1 or reading.taken == 1 or reading.passed_over or _has_free_words(intents[0], heard)
    return best.chance >= TO_OVERRULE_SCRAPS if scraps else not best.intents and best.chance >= TO_OVERRULE


def is_suspect_pile(reading: Reading, best: Guess, heard: Utterance) -> bool:
    """It has the form of a pile, but the model takes it for talk: "tea and biscuits, please"."""
    is_talk = not best.intents and best.chance >= TO_OVERRULE
    return is_talk and len(reading.intents) == 1 and bool(odd_cards(reading.intents[0], heard))


def without_strays(intents: list[Intent], best: Guess, heard: Utterance) -> list[Intent]:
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
        or _is_listed(intent, heard)
        or not _has_free_words(intent, heard)
    ]


def odd_cards(intent: Intent, heard: Utterance) -> list[str]:
    cards = (*intent.slots.get("cards", ()), *filter(None, [intent.slots.get("card")]))
    return [card for card in cards if words_of(card) not in heard.known_cards]


def _has_free_words(intent: Intent, heard: Utterance) -> bool:
    """Whether a slot took words that the host has no reason to expect."""
    named = [who for who in intent.slots.get("who", ()) if isinstance(who, str)]
    strangers = [who for who in named if not closest_name(who, heard.players) and who not in heard.text[1:]]
    given = intent.slots.keys() & {"cards", "names", "name", "team_name", "theme", "new"}
    return bool(strangers or given or odd_cards(intent, heard))


def _is_listed(intent: Intent, heard: Utterance) -> bool:
    """Cards or names that are properly read out: set apart, and each fit to be one."""
    if names := intent.slots.get("names"):
        return not word_list("joiners").isdisjoint(heard.words) and any(map(is_only_a_name, names))
    cards, odd = intent.slots.get("cards", ()), odd_cards(intent, heard)
    divider = "|".join([r"[^\w\s]", *word_list("joiners")])
    apart = all(re.search(rf"{re.escape(card)}\s*({divider})", heard.text.lower()) for card in cards[:-1])
    small = word_list("small_words") | word_list("sentence_words") | word_list("soft")
    is_order = bool(cards) and cards[0] in word_list("orders") and cards[-1] in odd
    cores = [[word for word in words_of(card) if word not in word_list("leaning")] for card in odd]  # "made of metal"
    fit = all(len(core) <= 2 and small.isdisjoint(core) for core in cores)
    long_ones = sum(len(core) > 1 for core in cores)
    closed = not word_list("joiners").isdisjoint(heard.words)
    return bool(cards) and apart and fit and not is_order and long_ones <= closed * (len(odd) < len(cards))
