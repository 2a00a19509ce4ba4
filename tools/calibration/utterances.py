"""Things said to the host and near it, with what they should mean, by people that training never heard."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from audio.files import read_sound
from audio.samples import RATE, Samples
from grammars import words
from grammars.deck import builtin_deck
from grammars.language import COMMANDS, MOMENTS, load
from grammars.meaning.model import NOT_FOR_ME
from grammars.understand import phrases
from host.ears.cards import JOINER, Cards
from host.ears.names import about_players
from host.ears.timing import LONGEST_COMMAND
from host.messages import Listen
from tools.scenes import nonwords, sentences, synthesis
from tools.scenes.casting import Part, Pool
from tools.scenes.clips import is_held_out, levelled, make_clip
from tools.scenes.corpus import SHARES, Corpus
from tools.scenes.director import COMPUTER, Scene, Voice
from tools.scenes.performing import at_speed, revoiced
from tools.scenes.script import FIRST_NAMES, WAKE_WORD, Script
from tools.scenes.splicing import Splicer
from tools.scenes.turns import table_cast
from tools.scenes.word_lists import likely_cards, some_cards

LEAD = 1.0  # seconds of the room's own sound, from which the ears learn its level
USUAL = ("setting_up", "playing")  # situations, for a sentence that may come at any time
ASKING = {"yes_no": "yes_no", "same_word": "yes_no", "number": "number", "ready": "ready"}  # moment: what is awaited
# Chosen, not measured: by how many decibels each kind of sound is below the table's usual voice, and its spread.
FAINTER = {"reply": (0, 6), "phrase": (0, 6), "stray": (3, 7), "talk": (6, 8), "nonword": (12, 8)}
FAINTER["background"] = (18, 8)
UNMEASURED = 0.3  # of the trials come before anybody has spoken to the host
BACKGROUND_SECONDS = 8
CALLS = ("call", "call in talk")
WORDS_OF_A_READER = 40  # with fewer, most are digits and directions, which are no cards
SPOKEN = ("A", "word")  # stands for sounds that are not needed


@dataclass(frozen=True)
class Utterance:
    kind: str
    samples: Samples
    listen: Listen
    meant: str  # empty where nothing was meant for the host
    fainter: float | None = None  # decibels, than the table's usual voice, where that is known
    wake_word: str = WAKE_WORD


class Scriptwriter:
    def __init__(self, corpus: Corpus, draw: int) -> None:
        self._corpus, self._rng = corpus, np.random.default_rng([corpus.seed, draw])
        self._director, stage = corpus.theatre(corpus.cast(SHARES), self._rng)
        self._stage, self._cast = replace(stage, close=0.1), self._director.cast
        self._talk = [
            one.path for one in sentences.untranscribed(corpus.voices, corpus.corpora) if is_held_out(one.speaker, 6)
        ]
        self._readers: dict[str, list[Part]] = {}
        for part in table_cast(corpus, "adults").words.parts:
            self._readers.setdefault(part.clip.speaker, []).append(part)
        self._cards = Cards(builtin_deck().cards)

    def replies(self, count: int) -> Iterator[Utterance]:
        """While a reply is awaited with no wake word: replies, and all that could be taken for one."""
        director, kinds = self._director, ["reply"] * 7 + ["phrase"] * 2 + ["stray", "talk"] * 3 + ["nonword"] * 4
        for _ in range(count):
            moment, kind, meant = director.pick(list(ASKING)), director.pick(kinds), ""
            listed = phrases(moment, woke=False)
            if kind == "reply" and (takes := [part for part in self._cast.replies.parts if part.clip.text in listed]):
                # Children's voices are few in the recordings, and not at a table.
                part = Pool(takes, lambda part: 1 + 3 * (part.clip.collection in ("child", "sc"))).draw(self._rng)
                voice, meant = director.spoken([part], LEAD), part.clip.text
            elif kind in ("reply", "phrase"):
                meant = director.pick(listed[:20])
                voice = self._synthetic(meant)
            elif kind == "stray":
                part = self._cast.words.draw(self._rng)
                voice, meant = director.spoken([part], LEAD), part.clip.text
            else:
                voice = director.nonword(LEAD) if kind == "nonword" else self.talk(self._rng.uniform(1, 4))
            samples, listen = self.heard([voice], self._rng.uniform(6, 26)), Listen(ASKING[moment], moment)
            yield Utterance(kind, samples, listen, meant, self._fainter(kind))

    def backgrounds(self, count: int) -> Iterator[Utterance]:
        """Nobody at the table speaks. Each has a noise or far-off talk, which may hardly rise above the home's own."""
        director, rng, length = self._director, self._rng, BACKGROUND_SECONDS * RATE
        household = [*self._corpus.household.values(), *[self._new_noises] * 2]
        for _ in range(count):
            moment, is_talk = director.pick(list(ASKING)), rng.random() < 0.2
            if is_talk:
                voices, level = [self.talk(BACKGROUND_SECONDS)], rng.uniform(-8, 3)
            else:
                noise = at_speed(director.pick(director.pick(household)), np.exp(rng.uniform(-0.4, 0.4)))
                noise = np.resize(np.roll(noise, rng.integers(len(noise))), length)
                voices, level = [Voice(noise, 0), director.nonword(rng.uniform(LEAD, 7))], rng.uniform(-5, 20)
                voices[1] = replace(voices[1], decibels=rng.uniform(-15, 0))
            listen = Listen(ASKING[moment], moment)
            yield Utterance("background", self.heard(voices, level), listen, "", self._fainter("background"))

    @cached_property
    def _new_noises(self) -> list[Samples]:
        return list(nonwords.pets_and_streets(self._corpus.corpora)) or self._corpus.household["home"]

    def _fainter(self, kind: str) -> float | None:
        return None if self._rng.random() < UNMEASURED else self._rng.normal(*FAINTER[kind])

    def commands(self, count: int) -> Iterator[Utterance]:
        """After the wake word: commands by synthetic voices, for want of real ones, and real people's other talk."""
        director, moments = self._director, ["building", "building", "idle", "idle", "pile", *sorted(MOMENTS)[::4]]
        for _ in range(count):
            moment = director.pick(moments)
            kind = director.pick(["order"] * 6 + ["aside"] * 2 + ["bare call", "about a player", "about a player"])
            moment = "pile" if kind == "about a player" else moment
            names = tuple(director.pick(FIRST_NAMES).title() for _ in range(0 if moment == "idle" else 4))
            listen = Listen(MOMENTS[moment].waits_for or moment, moment, hints=names, names=names)
            voices, meant = self._after_a_call(kind, listen)
            yield Utterance(kind, self.heard(voices, self._rng.uniform(10, 28)), listen, meant)

    def _after_a_call(self, kind: str, listen: Listen) -> tuple[list[Voice], str]:
        """The sounds, the wake word included, and what is meant by them."""
        director, moment = self._director, listen.moment
        if kind == "bare call":
            call = director.spoken([self._call()], LEAD)
            return [call, director.nonword(call.end + self._rng.uniform(0, 0.3))], ""
        if kind == "aside":
            return [director.spoken([self._call(), director.pick(self._cast.phrases)], LEAD)], ""
        if kind == "about a player":
            meant = director.pick(about_players(listen.names))
        elif moment == "building" and self._rng.random() < 0.7:
            part = self._order(moment)
            return [director.spoken([self._call(), part], LEAD)], part.clip.text
        else:
            examples = COMMANDS[director.pick(MOMENTS[moment].expected or ("help",))].say
            meant = director.pick([*examples] * 6 + [*phrases(moment, woke=True)[:12]]).replace("#", "4")
        return [self._synthetic(f"{WAKE_WORD}, {meant}")], meant

    def sentences(self, count: int) -> Iterator[Utterance]:
        """Everyday wordings after the wake word, and household talk while a pile is due, which is so like one."""
        director, script = self._director, Script(held_out=True, seed=int(self._rng.integers(2**31)))
        talk = [one for one in script.meanings if one.name == NOT_FOR_ME]
        situations, splicer = load("meanings")["situations"], Splicer(self._corpus.recordings)
        for number in range(count):
            is_talk = number % 4 == 0
            meaning = director.pick(talk if is_talk else script.meanings)
            moment = "pile" if is_talk else director.pick(situations[director.pick(meaning.when or USUAL)][:3])
            text = script.saying(meaning)
            named = [word.title() for word in sentences.words_of(text) if word in FIRST_NAMES]
            names = () if MOMENTS[moment].between_games else (*named, director.pick(FIRST_NAMES).title())
            listen = Listen(MOMENTS[moment].waits_for or moment, moment, hints=names, names=names)
            spliced = splicer.say(f"{WAKE_WORD}, {text}", self._rng) if self._rng.random() < 0.4 else None
            voice = (
                self._synthetic(f"{WAKE_WORD}, {text}")
                if spliced is None
                else Voice(levelled(spliced), LEAD, 0, SPOKEN)
            )
            if voice.end < LONGEST_COMMAND:
                kind = "household talk" if is_talk else "sentence" if spliced is None else "spliced sentence"
                yield Utterance(kind, self.heard([voice], self._rng.uniform(14, 30)), listen, text)

    def piles(self, count: int, known: float = 0.25) -> Iterator[Utterance]:
        """One person reads two or three of their own words. With the chance `known`, the box has shown them before.

        Cards are read more clearly than words that are cut from sentences, so over half of the readers are synthetic.
        """
        director = self._director
        readers = [parts for parts in self._readers.values() if len({part.word for part in parts}) > WORDS_OF_A_READER]
        for _ in range(count):
            if self._corpus.lists and self._rng.random() < 0.4:
                yield self._listed_pile()
                continue
            if self._rng.random() < 0.25:
                *first, last = likely_cards(director.pick([2, 2, 3]), self._rng)
                text = f"{', '.join(first)} {JOINER} {last}"
                samples = self.heard([self._synthetic(f"{WAKE_WORD}, {text}")], self._rng.uniform(14, 30))
                yield Utterance("pile", samples, Listen("pile", "pile"), text)
                continue
            pool = self._as_cards(director.pick(readers or list(self._readers.values())))
            parts = list({part.word: part for part in (pool.draw(self._rng) for _ in range(9))}.values())
            parts = parts[: director.pick([2, 2, 3])]
            cards = [part.clip.text for part in parts]
            joiners = self._cast.by_word.get(("AH", "N", "D"), ())
            parts[-1:-1] = [director.pick(joiners)] if joiners and self._rng.random() < 0.5 else []
            box = [*cards, *map(str, self._rng.choice(words.answer_vocabulary(), 150))]
            listen = Listen("pile", "pile", known_cards=tuple(box) if self._rng.random() < known else ())
            voice = director.spoken([self._call(), *parts], LEAD, pauses=(0.08, 0.45))
            yield Utterance("pile", self.heard([voice], self._rng.uniform(14, 30)), listen, ", ".join(cards))

    def _as_cards(self, said: list[Part]) -> Pool:
        """Each word is as likely as it is to be a card, however often it was recorded."""
        takes = Counter(part.word for part in said)
        return Pool(said, lambda part: float(np.exp(self._cards.log_chance(part.clip.text))) / takes[part.word])

    def _listed_pile(self) -> Utterance:
        director = self._director
        samples, text = some_cards(director.pick(self._corpus.lists), director.pick([2, 2, 3]), self._rng)
        call = director.spoken([self._call()], LEAD)
        cards = Voice(levelled(samples), call.end + self._rng.uniform(0.08, 0.45), 0, SPOKEN)
        return Utterance("pile", self.heard([call, cards], self._rng.uniform(14, 30)), Listen("pile", "pile"), text)

    def calls(self, count: int) -> Iterator[Utterance]:
        """The wake word during a round, alone or under another voice, and mostly with a command after it."""
        director = self._director
        for _ in range(count):
            is_order, kind = self._rng.random() < 0.65, director.pick(CALLS)
            part = self._order("building") if is_order else director.pick(self._cast.phrases)
            call = self._some_call()
            voices = [director.spoken([call, part], LEAD)]
            if kind == "call in talk":
                voices.append(replace(self.talk(4), start=0.1, decibels=self._rng.uniform(-9, 0)))
            samples, meant = self.heard(voices, self._rng.uniform(8, 28)), part.clip.text if is_order else ""
            yield Utterance(kind, samples, Listen("building", "building"), meant, wake_word=call.clip.text)

    def chatter(self, count: int, holds_wake_word: Callable[[Samples], bool]) -> Iterator[Utterance]:
        """The talk has no text, so it is checked before the room blurs it."""
        for talk in (self.talk(8) for _ in range(count)):
            if not holds_wake_word(talk.samples):
                yield Utterance("chatter", self.heard([talk], 24), Listen("building", "building"), "")

    def talk(self, seconds: float) -> Voice:
        samples = read_sound(self._director.pick(self._talk))[:, 0]
        first = max(int(np.argmax(np.abs(samples) > 0.1 * np.abs(samples).max())) - RATE // 10, 0)
        return Voice(levelled(samples[first:][: int(seconds * RATE)]), LEAD, 0, SPOKEN)

    def heard(self, voices: list[Voice], signal_to_noise: float) -> Samples:
        stage = replace(self._stage, rooms=[self._director.pick(self._stage.rooms)])
        length = int((max(voice.end for voice in voices) + 0.7) * RATE)
        return stage.render(Scene(voices, "", signal_to_noise), length)[:, 0]

    def _call(self) -> Part:
        return self._director.pick(self._cast.by_word[COMPUTER])

    def chosen_word(self) -> Part:
        """A long one, as the manual advises for a table's own wake word."""
        return max((self._cast.words.draw(self._rng) for _ in range(12)), key=lambda part: len(part.word))

    def _some_call(self) -> Part:
        """The recorded calls are all by adults, and clear. So some are in another voice, or are a table's own word."""
        call, chance = self._call(), self._rng.random()
        if chance < 0.35:
            return self.chosen_word()
        if chance < 0.6:
            clip = call.clip
            return replace(
                call, clip=make_clip(clip.text, clip.speaker, clip.collection, revoiced(clip.samples, self._rng))
            )
        return call

    def _order(self, moment: str) -> Part:
        listed = phrases(moment, woke=True)
        return self._director.pick([part for part in self._cast.words.parts if part.clip.text in listed])

    def _synthetic(self, text: str) -> Voice:
        samples = synthesis.say(text, "kal16", self._rng)
        return Voice(levelled(revoiced(samples, self._rng) if self._rng.random() < 0.5 else samples), LEAD, 0, SPOKEN)
