"""Hears utterances as the ears do, and keeps every option that they weigh."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from audio.detection.speech import FRAME, Endpointer, Stretch
from audio.detection.tape import Tape
from audio.recognition.decoder import Decoder
from audio.recognition.spotting import Spotter
from audio.samples import RATE, Samples, loudness
from grammars.deck import builtin_deck
from grammars.intents import Intent
from host.ears.choice import Choice
from host.ears.interpret import Interpreter
from host.ears.loudness import level_clues
from host.ears.timing import GREETING, LONGEST_REPLY, MARGIN, ONE_WORD, TAPE
from host.ears.vocabulary import Vocabulary
from host.ears.wake import Suspect, WakeWatcher
from host.messages import Listen
from tools.calibration.utterances import CALLS, LEAD, Scriptwriter, Utterance
from tools.scenes.script import WAKE_WORD

# In each draw.
COUNTS = {"replies": 1200, "backgrounds": 300, "commands": 180, "sentences": 400, "piles": 450}
COUNTS |= {"calls": 400, "chatter": 250}
PLAINLY_SAID = -2.0  # the fit of a word with two sounds in slight doubt


@dataclass(frozen=True)
class Trial:
    kind: str
    choice: Choice
    meant: tuple[Intent, ...]


@dataclass(frozen=True)
class Place:
    """Where the wake word seemed to be, and what seemed to follow it."""

    kind: str
    suspect: Suspect
    after: Choice
    meant: tuple[Intent, ...]

    @property
    def is_real(self) -> bool:
        return self.kind in CALLS


class _Undecided(WakeWatcher):
    """Keeps every suspect, whatever the present weights would make of it."""

    def __init__(self, spotter: Spotter, decoder: Decoder) -> None:
        super().__init__(spotter, (), decoder)
        self.suspects: list[Suspect] = []

    def decide(self, tape: Tape, suspect: Suspect, stretch: Stretch) -> None:
        self.suspects.append(suspect)


class Trier:
    def __init__(self, decoder: Decoder, spotter: Spotter) -> None:
        self._decoder, self._spotter = decoder, spotter
        self._interpreter = Interpreter(spotter, decoder, Vocabulary(builtin_deck().cards))

    def tried(self, writer: Scriptwriter, size: float = 1.0) -> tuple[list[Trial], list[Place]]:
        counts = {kind: max(round(count * size), 1) for kind, count in COUNTS.items()}
        backgrounds = list(writer.backgrounds(counts["backgrounds"]))
        bare = chain(writer.replies(counts["replies"]), backgrounds)
        called = (
            writer.commands(counts["commands"]),
            writer.sentences(counts["sentences"]),
            writer.piles(counts["piles"]),
        )
        trials = [*self._trials(bare, woke=False), *self._trials(chain(*called), woke=True)]
        places = [one for call in writer.calls(counts["calls"]) for one in self._places(call, [call.wake_word])]
        for other in chain(writer.chatter(counts["chatter"], self._holds_wake_word), backgrounds):
            places += self._places(other, [WAKE_WORD, writer.chosen_word().clip.text])
        return trials, places

    def _trials(self, utterances: Iterable[Utterance], *, woke: bool) -> Iterator[Trial]:
        for utterance in utterances:
            meant = utterance.listen.understand(utterance.meant, woke=woke) if utterance.meant else ()
            if utterance.kind == "pile" and [intent.name for intent in meant] != ["cards"]:
                continue  # these words are no pile, however well they are heard
            for samples in _clips(utterance, woke=woke):
                search = self._interpreter.search(samples, utterance.listen, woke=woke, wake_word=WAKE_WORD * woke)
                yield Trial(utterance.kind, search.choice(level_clues(samples, utterance.fainter)), meant)

    def _places(self, utterance: Utterance, wake_words: Sequence[str]) -> Iterator[Place]:
        watcher, tape = _Undecided(self._spotter, self._decoder), Tape(TAPE)
        for current, finished in _played(utterance.samples, tape):
            watcher.step(tape, wake_words, current, finished)
        in_a_round, is_real = Listen("building", "building"), utterance.kind in CALLS
        meant = in_a_round.understand(utterance.meant, woke=True) if utterance.meant else ()
        for suspect in watcher.suspects:
            call = suspect.call
            if is_real and not (LEAD - MARGIN < call.began < LEAD + GREETING and call.ended > LEAD + MARGIN):
                continue  # it may be the word, timed badly, or something else
            samples = tape.mono(call.began - MARGIN, call.ended + ONE_WORD)
            command_from = call.ended - call.began + MARGIN
            after = self._interpreter.choice_in_talk(samples, in_a_round, call, command_from, thrifty=False)
            yield Place(utterance.kind, suspect, after, meant)

    def _holds_wake_word(self, clean: Samples) -> bool:
        spot = self._spotter.spot(clean, WAKE_WORD)
        return spot is not None and spot.fit > PLAINLY_SAID


def _played(samples: Samples, tape: Tape) -> Iterator[tuple[Stretch | None, Stretch | None]]:
    """After each frame, the stretch that is going on and the one that has just finished."""
    endpointer = Endpointer()
    for end in range(FRAME, len(samples), FRAME):
        tape.add(samples[end - FRAME : end, None], end / RATE)
        finished = endpointer.step(samples[end - FRAME : end], end / RATE)
        yield endpointer.current, finished
    yield None, endpointer.cut()


def _clips(utterance: Utterance, *, woke: bool) -> list[Samples]:
    """All that follows a call, the loudest stretch of a reply, or every stretch of a background."""
    tape = Tape(TAPE)
    said = [one for _, one in _played(utterance.samples, tape) if one and one.ended > LEAD]
    if woke:
        return [tape.mono(LEAD - MARGIN, last.ended + MARGIN) for last in said[-1:]]
    short = (one for one in said if one.ended - one.began < LONGEST_REPLY)
    clips = sorted((tape.mono(one.began - MARGIN, one.ended + MARGIN) for one in short), key=loudness)
    return clips if utterance.kind == "background" else clips[-1:]
