"""Scenes in which one person's words are to be written down: commands, piles, replies, and talk of any kind."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from audio.samples import RATE, Samples
from audio.speaking.sounds import count
from grammars.language import MOMENTS, load
from grammars.understand import phrases
from tools.scenes.casting import Part, Phones, Pool
from tools.scenes.clips import levelled
from tools.scenes.corpus import Corpus, pronounce
from tools.scenes.director import COMPUTER, Director, Scene, Voice
from tools.scenes.performing import at_speed, perform, revoiced, throat
from tools.scenes.recordings import Recording
from tools.scenes.script import JOINER, WAKE_WORD, Script, with_few_commas
from tools.scenes.sentences import words_of
from tools.scenes.splicing import Splicer
from tools.scenes.word_lists import some_cards

KINDS = {
    **{"read": 26, "synthetic": 20, "spliced": 12, "pile": 16, "word": 14},
    **{"reply": 8, "cry": 4, "order": 4, "count": 3, "nothing": 3},
}
READERS = {"ls": 0.4, "cv": 0.38, "child": 0.12, "learner": 0.07, "an4": 0.03}
COUNT: list[str] = load("addressing")["counting"][:3]
LONGEST = 10.0
READ_OUT = 0.75  # of the synthetic sentences are Kokoro's
LISTED_PILES = 0.4  # the others are put together from single words
OVER_TALK, ORDERS_OVER_TALK = 0.15, 0.45  # of calls, and of the short ones that break into a round
OTHER_WAKE_WORDS = 0.15  # a table can choose its own


@dataclass(frozen=True)
class Speech:
    samples: Samples
    text: str

    @property
    def phones(self) -> Phones:
        return tuple(phone for word in words_of(self.text) for phone in pronounce(word) or ())

    def then(self, other: "Speech", pause: float) -> "Speech":
        samples = np.concatenate([self.samples, np.zeros(int(pause * RATE), np.float32), other.samples])
        return Speech(samples, f"{self.text}, {other.text}")


class Talker:
    def __init__(self, corpus: Corpus, director: Director, readers: Mapping[str, float] = READERS) -> None:
        self._director, self._rng, self._cast = director, director.rng, director.cast
        self._script = Script(held_out=corpus.held_out, seed=int(self._rng.integers(2**31)))
        self._synthetic, self._splicer = corpus.synthetic, Splicer(corpus.recordings + corpus.synthetic)
        self._lists, self._cries, self._read_out = corpus.lists, corpus.replies, corpus.read_out
        self._recordings: dict[str, list[Recording]] = defaultdict(list)
        for recording in corpus.recordings:
            self._recordings[recording.collection].append(recording)
        self._readers = {name: share for name, share in readers.items() if name in self._recordings}
        by_speaker: dict[str, list[Part]] = defaultdict(list)
        for part in self._cast.words.parts:
            by_speaker[part.clip.speaker].append(part)
        self._own_words = {name: Pool(parts, self._cast.appeal) for name, parts in by_speaker.items() if parts[9:]}
        in_a_round = (moment for moment, row in MOMENTS.items() if row.closed)
        self._orders = self._cast.saying({phrase for moment in in_a_round for phrase in phrases(moment, woke=True)})

    def reseed(self) -> None:
        """In a new process, after the director's chances have been set afresh."""
        self._script.chance.seed(int(self._rng.integers(2**31)))

    def draw(self, kinds: Mapping[str, float] = KINDS) -> Scene:
        while True:
            scene = self._scene(self._choose(kinds))
            if scene.seconds <= LONGEST:
                return scene

    def _choose(self, shares: Mapping[str, float]) -> str:
        return str(self._rng.choice(list(shares), p=np.array([*shares.values()]) / sum(shares.values())))

    def _scene(self, kind: str) -> Scene:
        rng, director = self._rng, self._director
        lead = rng.uniform(0, 0.3) if rng.random() < 0.9 else rng.uniform(0.3, 0.8)
        noise = rng.uniform(4, 14) if rng.random() < (0.4 if kind == "reply" else 0.15) else rng.uniform(14, 36)
        if kind == "nothing":
            return Scene([director.nonword(rng.uniform(0, 0.5)) for _ in range(rng.integers(3))], kind, noise, "")
        if kind == "count" and (counting := self._counting(lead)):
            return Scene(counting, "same" if counting[1:] else "one", noise, ", ".join(COUNT))
        speech, is_call = self._speech(kind)
        voices = [Voice(levelled(speech.samples), lead, 0, speech.phones)]
        if is_call and rng.random() < (ORDERS_OVER_TALK if kind == "order" else OVER_TALK):
            talk = self._read(voices[0].end * rng.uniform(0.6, 1))
            voices.append(Voice(levelled(talk.samples), rng.uniform(0, 0.2), rng.uniform(-12, -1), talk.phones))
        elif rng.random() < 0.08:
            voices.append(replace(director.nonword(rng.uniform(0, voices[0].end)), decibels=rng.uniform(-18, -4)))
        return Scene(
            voices, "different" if voices[-1].phones and voices[1:] else "one", noise, with_few_commas(speech.text)
        )

    def _counting(self, lead: float) -> list[Voice]:
        """One or two players count on the same beat. There are none if the recordings lack a number."""
        rng, takes = self._rng, [self._cast.by_word.get(pronounce(word) or (), ()) for word in COUNT]
        beat, voices = rng.uniform(0.4, 1.0), []
        for _ in range(self._director.pick([1, 2]) if all(takes) else 0):
            first = self._director.pick(takes[0])
            own = ([part for part in parts if part.clip.speaker == first.clip.speaker] or parts for parts in takes)
            speed = throat(first.clip.collection, rng, small=0.15)
            said = Speech(count([perform(self._director.pick(one), rng, speed) for one in own], beat), " ".join(COUNT))
            voices.append(Voice(levelled(said.samples), lead + rng.uniform(0, 0.12), rng.uniform(-4, 0), said.phones))
        return voices

    def _speech(self, kind: str) -> tuple[Speech, bool]:
        """With whether it opens with a wake word."""
        rng = self._rng
        if kind == "cry" and self._cries:
            cry = self._director.pick(self._cries)
            return Speech(self._in_some_voice(cry.samples, cry.collection, 0.5), cry.text), False
        pools = {"word": self._cast.words, "order": self._orders} | dict.fromkeys(("reply", "cry"), self._cast.replies)
        if pool := pools.get(kind):
            part = pool.draw(rng)
            word = Speech(perform(part, rng, throat(part.clip.collection, rng, small=0.15)), part.clip.text)
            return (self._call().then(word, rng.uniform(0.03, 0.45)), True) if kind == "order" else (word, False)
        if kind == "synthetic":
            return self._synthetic_speech()
        speech = self._pile() if kind == "pile" else self._spliced() if kind == "spliced" else self._read()
        if rng.random() > (0.15 if kind == "read" else 0.8):
            return speech, False
        return self._call().then(speech, rng.uniform(0.03, 0.45)), True

    def _call(self) -> Speech:
        rng = self._rng
        if rng.random() < OTHER_WAKE_WORDS or COMPUTER not in self._cast.by_word:
            part = self._cast.words.draw(rng)
        else:
            part = self._director.pick(self._cast.by_word[COMPUTER])
        return Speech(perform(part, rng) * np.float32(10 ** rng.normal(0, 0.1)), part.clip.text)

    def _synthetic_speech(self) -> tuple[Speech, bool]:
        is_read_out = self._read_out and self._rng.random() < READ_OUT
        recording = self._director.pick(self._read_out if is_read_out else self._synthetic)
        first, last = int(self._rng.random() < 0.25), len(recording.spans) - 1
        text = recording.text(1, last) if first else f"{WAKE_WORD}, {recording.text(1, last)}"
        samples = self._in_some_voice(recording.excerpt(first, last), "synthetic", 0.2 if is_read_out else 0.75)
        return Speech(samples, text), not first

    def _spliced(self) -> Speech:
        for _ in range(1000):
            text = self._script.sentence()
            if (samples := self._splicer.say(text, self._rng)) is not None:
                return Speech(self._in_some_voice(samples, "spliced", 0.4), text)
        raise ValueError("the recordings have too few words to make sentences of")

    def _read(self, seconds: float | None = None) -> Speech:
        rng = self._rng
        recording = self._director.pick(self._recordings[self._choose(self._readers)])
        spans, seconds = recording.spans, seconds or min(rng.lognormal(1.1, 0.45), 8.5)
        starts = [at for at, span in enumerate(spans) if not at or spans[-1].end - span.start > 0.7 * seconds]
        first = max(rng.choice(starts, 3), key=lambda at: recording.pause_before(at) > 0)
        ends = [at for at in range(first, len(spans)) if at == first or spans[at].end - spans[first].start <= seconds]
        last = max(ends[::-1][:3], key=lambda at: recording.pause_before(at + 1) > 0)
        samples = self._in_some_voice(recording.excerpt(first, last), recording.collection, 0.08)
        return Speech(samples, recording.text(first, last))

    def _pile(self) -> Speech:
        """One person reads a few of their own words."""
        rng, first = self._rng, self._cast.words.draw(self._rng)
        if self._lists and rng.random() < LISTED_PILES:
            samples, text = some_cards(self._director.pick(self._lists), self._director.pick([2, 2, 3, 4]), rng)
            return Speech(self._in_some_voice(samples, "listed", 0.3), text)
        own = self._own_words.get(first.clip.speaker, self._cast.words)
        parts = [first, *(own.draw(rng) for _ in range(self._director.pick([1, 1, 1, 2, 2, 3])))]
        speed = throat(first.clip.collection, rng, small=0.12)
        said = [Speech(perform(part, rng, speed), part.clip.text) for part in parts]
        joiners: Sequence[Part] = self._cast.by_word.get(pronounce(JOINER) or (), ())
        if joiners and rng.random() < 0.55:
            alike = [part for part in joiners if part.clip.speaker == first.clip.speaker]
            said.insert(-1, Speech(perform(self._director.pick(alike or joiners), rng, speed), JOINER))
        pile = said[0]
        for card in said[1:]:
            pile = pile.then(card, rng.uniform(0.02, 0.45))
        return pile

    def _in_some_voice(self, samples: Samples, collection: str, chance_of_another: float) -> Samples:
        if self._rng.random() < chance_of_another:
            return revoiced(samples, self._rng)
        return at_speed(samples, throat(collection, self._rng, small=0.1))
