"""What passes between the dialogue and the drivers that give it ears, a voice and a clock.

Times are seconds on the driver's own clock, which starts at zero and never jumps.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from grammars.intents import Intent
from grammars.language import ENGLISH, Language, Moment
from grammars.understand import left_over, phrases, understand
from grammars.words import same_word
from grammars.words.childs import same_for_a_child

Verdict = Literal["match", "miss", "foul", "unsure"]
Sound = Literal["awake", "blip", "match", "miss", "tick", "chime", "fanfare"]


@dataclass(frozen=True)
class Foul:
    """Why matching words score nothing."""

    reason: Literal["on_card", "same_root", "verb", "name", "composed"]
    word: str
    card: str = ""


@dataclass(frozen=True)
class Ruling:
    """The referee's finding on the words said after "three"."""

    verdict: Verdict
    words: tuple[str, ...] = ()  # one a speaker, or none where they were not made out
    unanimous: bool | None = None  # whether all of three voices agreed; None where that is not known
    doubt: Literal["silence", "lone", "words"] | None = None  # why the verdict is "unsure"
    foul: Foul | None = None  # with "unsure": the foul that it would be, if a likely hearing is right
    by_reaction: bool = False  # the referee was unsure, and the table's own cry settled it
    ended: float = field(default=0.0, compare=False, repr=False)  # when the words did, in the clip or on the tape
    odds: float | None = field(default=None, compare=False, repr=False)  # log-odds of a match, before any lean


@dataclass(frozen=True)
class RefereeQuestion:
    """What the referee knows before the words are said."""

    cards: tuple[str, ...] = ()  # only cards that the host is sure of
    players: int = 2
    names_allowed: bool = False
    lean: float = field(default=0.0, compare=False, repr=False)  # added to the log-odds, from this table's turns
    same_words: tuple[tuple[str, str], ...] = ()  # by a house rule
    with_children: bool = False  # a child's form of a word is that word

    def agree(self, one: str, other: str) -> bool:
        pairs = (*self.same_words, *(pair[::-1] for pair in self.same_words))
        by_rule = any(same_word(one, first) and same_word(other, second) for first, second in pairs)
        return same_word(one, other) or by_rule or (self.with_children and same_for_a_child(one, other))


# Inputs to the dialogue.


@dataclass(frozen=True)
class Started:
    """The driver is ready to speak and listen."""


@dataclass(frozen=True)
class Parsed:
    """What an utterance asks for. In another moment it might ask for something else."""

    moment: str
    intents: tuple[Intent, ...]


@dataclass(frozen=True)
class Heard:
    """One utterance, without the wake word. Typed lines count as `woke`; the wake word alone has no text."""

    text: str
    began: float
    woke: bool = True
    sure: bool = True  # an unsure hearing is asked for again, never acted on
    parsed: Parsed | None = field(default=None, compare=False)  # by the ears; a typed line has yet to be


@dataclass(frozen=True)
class Answered:
    ruling: Ruling
    own_count: bool = False  # the players counted for themselves


@dataclass(frozen=True)
class TimerFired:
    name: str
    hearing: bool = False  # someone is speaking, or being recognised: it may be a finish that began in time


@dataclass(frozen=True)
class Quiet:
    """The host has said everything that it was given, or was interrupted for good."""


@dataclass(frozen=True)
class Trouble:
    """Something outside the game has gone wrong, or come right again."""

    kind: (
        Literal["device_lost", "device_back", "muted", "too_long"]
        | Literal["cannot_save", "newer_save", "unreadable_save", "settings_unsaved", "saving_again", "damaged_save"]
    )


@dataclass(frozen=True)
class Dialled:
    """Another program has set the volume. It works at any moment, and the host does not reply."""

    volume: int


Input = Started | Heard | Answered | TimerFired | Quiet | Trouble | Dialled


# Outputs for a driver, carried out in order.


@dataclass(frozen=True)
class Say:
    text: str
    urgent: bool = False  # a time call: it starts now, not after what is queued


@dataclass(frozen=True)
class Play:
    sound: Sound
    urgent: bool = False


@dataclass(frozen=True)
class Count:
    """Words spoken on an even beat, such as "one", "two", "three"."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Hush:
    """Drop whatever is being said or waits to be said."""


@dataclass(frozen=True)
class Listen:
    """What the host waits for from now on. It replaces the last one.

    Fitting replies count at once. The `listen` event, and the window for an answer, follow what is queued to be said.
    """

    waits_for: str  # the event's `for`: ready, answer, yes_no, number, pile, building, command...
    moment: str  # which phrases of the grammar apply
    wake_word_needed: bool = False  # true once the time for a bare reply has run out
    free_speech: bool = False  # cards, names or a word may come without the wake word
    hints: tuple[str, ...] = ()  # names and cards that are likely to be said
    moves: tuple[str, ...] = field(default=(), repr=False)  # plain phrases that only this position allows
    question: RefereeQuestion | None = None  # with "answer"; at other times it lets the players count for themselves
    seats: tuple[int, ...] = ()  # who is expected to speak, from 1
    known_cards: tuple[str, ...] = ()  # those that this table's box has shown, the latest last
    read_back: tuple[str, ...] = field(default=(), repr=False)  # the cards that the host took this pile to be
    names: tuple[str, ...] = ()  # the hints that are players or teams
    language: Language = field(default=ENGLISH, repr=False)
    own_cards: tuple[str, ...] = field(default=(), repr=False)  # the table's own deck, if it has one

    @property
    def row(self) -> Moment:
        return self.language.moments[self.moment]

    @property
    def players_may_count(self) -> bool:
        return self.question is not None and self.waits_for != "answer"

    def phrases(self, *, woke: bool) -> tuple[str, ...]:
        return phrases(self.moment, woke=woke, language=self.language) + self.moves

    def is_set_phrase(self, text: str) -> bool:
        """Whether it is as likely as one of `phrases`, though it has a word in it that no list could hold."""
        return False

    def understand(self, text: str, *, woke: bool, guess: bool = True) -> tuple[Intent, ...]:
        names, cards = self._names_and_cards
        return tuple(
            understand(text, self.moment, woke=woke, names=names, language=self.language, cards=cards, guess=guess)
        )

    def left_over(self, text: str, *, woke: bool) -> int:
        names, cards = self._names_and_cards
        return left_over(text, self.moment, woke=woke, names=names, language=self.language, cards=cards)

    @property
    def _names_and_cards(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self.names, (*self.own_cards, *(hint for hint in self.hints if hint not in self.names))


@dataclass(frozen=True)
class Event:
    """A line of `--json` output, other than `say` and `listen`."""

    name: str
    fields: Mapping[str, object] = field(default_factory=dict)


Output = Say | Play | Count | Hush | Listen | Event
