"""What a text would mean at one moment of the game, and how likely it is to be said then."""

import re
from dataclasses import dataclass
from functools import lru_cache

from grammars.hearsay import clarity, new_names
from grammars.intents import Intent
from grammars.language import ENGLISH, Language, is_costly
from grammars.words import all_pronunciations, zipf
from host.ears.cards import COMMONEST_ZIPF, JOINER, Cards
from host.ears.fitted import Clues
from host.ears.names import is_first_name
from host.ears.vocabulary import Vocabulary, sound_of
from host.messages import Heard, Listen, Parsed

# The probability from which the host acts, by what a mistake costs. From half of it, the host asks.
SURE_OF = {"question": 0.4, "command": 0.55, "pile": 0.65, "points": 0.75, "cry": 0.75, "number": 0.8}
# To end a round. The model of meanings finds an ending in almost any scrap, such as "we did" for "we give up".
SURE_OF |= {"curt ending": 0.9, "guessed ending": 0.97}
_USUAL_CARD = -8.0  # the logarithm of its chance
_SOUNDS_A_CARD = 5
_ENOUGH_SOUNDS = 6  # a phrase with fewer turns up by accident
_ONE_SYLLABLE = 4  # sounds; in a room, "done" is much like "stop" and "time"

QUESTIONS = ("yes_no", "number", "player", "team")


@dataclass(frozen=True)
class Interpretation:
    text: str
    intents: tuple[Intent, ...] = ()
    listed: bool = False  # one of the moment's short phrases
    chance: float = 1.0
    moment: str = ""  # in which it has these intents
    language: Language = ENGLISH
    trails_off: bool = False  # it stops where no sentence can end
    guessed: bool = False  # no phrase covers all its words

    @property
    def is_open(self) -> bool:
        """Whether almost any words would have made as much sense."""
        return any(self.language.commands[intent.name].open_ended for intent in self.intents)

    def as_heard(self, began: float, *, woke: bool) -> Heard:
        return Heard(self.text, began, woke, self.sure or not self.intents, Parsed(self.moment, self.intents))

    @property
    def sure(self) -> bool:
        return bool(self.intents) and self.chance >= self._needed

    @property
    def likely(self) -> bool:
        return bool(self.intents) and (self.is_open or self.chance >= self._needed / 2)

    @property
    def _needed(self) -> float:
        return max(SURE_OF[self._stake(intent)] for intent in self.intents)

    def _stake(self, intent: Intent) -> str:
        command = self.language.commands[intent.name]
        if intent.names_cards:
            return "pile"
        if command.weighty and self.language.moments[self.moment].closed:
            if self.guessed:
                return "guessed ending"
            if len(sound_of(plain(self.text))) <= _ONE_SYLLABLE:
                return "curt ending"
        if command.stake:
            return command.stake
        if is_costly(intent, self.language) or command.weighty:
            return "points"
        is_said_back = command.open_ended and (command.role == "aside" or command.answers)
        return "question" if command.harmless or is_said_back else "command"


class Sense:
    def __init__(self, listen: Listen, vocabulary: Vocabulary, *, woke: bool) -> None:
        self.listed = listen.phrases(woke=woke)
        self.vocabulary = vocabulary.including(listen.hints)
        self.listen, self.woke = listen, woke
        # During the count, a "wait" must not be missed.
        self._awaits = listen.waits_for in (*QUESTIONS, "answer") or (woke and listen.row.closed)
        self.any_command = woke and not listen.row.closed
        self._meanings: dict[str, Interpretation] = {}
        self._clues: dict[str, Clues] = {}
        self.written: set[str] = set()  # only these are worth the time that the model of meanings takes
        self.cards = _cards(vocabulary.deck, listen.known_cards)
        self.expects_cards = "cards" in (listen.row.expected[:1] if woke else ()) + listen.row.bare

    def means(self, text: str) -> bool:
        return bool(self.interpret(text).intents)

    def interpret(self, text: str) -> Interpretation:
        if text not in self._meanings:
            listen = self.listen
            intents = listen.understand(text, woke=self.woke, guess=plain(text) in self.written)
            listed = plain(text) in self.listed or listen.is_set_phrase(plain(text))
            guessed = bool(intents) and not listed and not self._is_whole(text, intents[0])
            self._meanings[text] = Interpretation(
                text, intents, listed, moment=listen.moment, language=listen.language, guessed=guessed
            )
        return self._meanings[text]

    def clues_of(self, text: str) -> Clues:
        if text not in self._clues:
            self._clues[text] = self._weigh(self.interpret(text))
        return self._clues[text]

    def _weigh(self, meaning: Interpretation) -> Clues:
        if not meaning.intents:
            return {"stray": not self.woke}
        words = plain(meaning.text).split()
        further_words = len(words) - 1  # the decoder charges for each, though they are no surprise
        if meaning.listed:
            shortness = max(_ENOUGH_SOUNDS - len(sound_of(plain(meaning.text))), 0)
            return {"listed": 1, "awaited": self._awaits, "further_words": further_words, "shortness": shortness}
        further = {"further_intents": len(meaning.intents) - 1}
        if meaning.guessed:
            clear = clarity(meaning.text, meaning.moment)  # so far, the model's guess is as good as a whole phrase
            as_whole = {"whole": 1, "further_words": further_words, "strange": sum(map(_is_unheard_of, words))}
            guessed = {"partly": 1 - clear} | {name: clear * value for name, value in as_whole.items()}
            return further | guessed | self._named(meaning)
        if cards := [card.lower() for intent in meaning.intents for card in intent.slots.get("cards", ())]:
            return further | self._of_a_pile(meaning.text, cards)
        strange = self.vocabulary.strange(meaning.text) - sum(map(self.vocabulary.strange, _freely_chosen(meaning)))
        whole = {"whole": 1, "taught": _is_taught(meaning), "further_words": further_words, "strange": strange}
        return further | whole | self._named(meaning)

    def _of_a_pile(self, text: str, cards: list[str]) -> dict[str, float]:
        return {
            "pile": 1,
            "pile_due": self.expects_cards,
            "cards": len(cards),
            "card_sounds": len(sound_of(text)) / _SOUNDS_A_CARD,  # a long word is seldom heard by mistake
            "card_chance": sum(self.cards.log_chance(card) - _USUAL_CARD for card in cards),
            # The decoder has already charged for a rare word. What is no word gets nothing back.
            "card_rarity": sum(max(COMMONEST_ZIPF - one, 0) for one in map(zipf, " ".join(cards).split()) if one),
            # People read a pile again because the read-back was wrong, and the same mishearing would come again.
            "as_read_back": [*map(sound_of, cards)] == [*map(sound_of, self.listen.read_back)],
            "run_together": max(len(cards) - len(re.split(f",| {JOINER} ", text)), 0),
        }

    def _named(self, meaning: Interpretation) -> dict[str, float]:
        """Players and cards that are at the table; players who are not, and new names that are not usual ones."""
        players = [who for intent in meaning.intents for who in intent.slots.get("who", ()) if isinstance(who, str)]
        seated = sum(who in self.listen.names for who in players)
        unusual = sum(not is_first_name(name) for name in new_names(meaning.intents))
        in_view = sum(intent.slots.get("card") in self.listen.hints for intent in meaning.intents)
        return {"at_the_table": seated + in_view, "strangers": unusual + len(players) - seated}

    def _is_whole(self, text: str, first: Intent) -> bool:
        """The grammar also guesses from a few words, which a mishearing often has."""
        return bool(first.slots["topics"]) if first.name == "rule" else not self.listen.left_over(text, woke=self.woke)


def _freely_chosen(meaning: Interpretation) -> list[str]:
    """New names, and the answers that a house rule is about. No list could hold them."""
    answers = (word for intent in meaning.intents for word in intent.slots.get("words", ()))
    return [*new_names(meaning.intents), *(word for word in answers if not _is_unheard_of(word))]


def _is_unheard_of(word: str) -> bool:
    """The table of frequencies has no contractions."""
    return not (word in all_pronunciations() if "'" in word else zipf(word))


def _is_taught(meaning: Interpretation) -> bool:
    """Whether it is one of the manual's own wordings, which people copy."""
    return plain(meaning.text) in map(plain, meaning.language.commands[meaning.intents[0].name].say)


_cards = lru_cache(maxsize=2)(Cards)


def plain(text: str) -> str:
    return re.sub("[,.]", "", text.lower())
