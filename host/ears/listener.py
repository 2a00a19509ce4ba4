"""The host's ears: echo-cancelled sound goes in, and out comes what the dialogue should know about."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from audio.detection.speech import FRAME, Endpointer, Stretch
from audio.detection.tape import Tape
from audio.recognition.decoder import Decoder
from audio.recognition.models import ModelError, decoder_path, proven_vosk_path
from audio.recognition.recognisers import Recogniser
from audio.recognition.spotting import Spotter
from audio.recognition.vosk import Vosk
from audio.samples import RATE, Samples
from grammars.deck import builtin_deck, load_deck
from grammars.words import pronunciations
from host.ears.answer.own_count import CountWatcher
from host.ears.answer.reaction import Patience, Reaction
from host.ears.answer.window import AnswerWindow, Seats
from host.ears.interpret import Interpreter
from host.ears.own_voice import OwnVoice
from host.ears.states import Happening, State, after
from host.ears.talk import Talk
from host.ears.timing import BEFORE_THREE, LOST_SOUND, MARGIN, TAPE
from host.ears.vocabulary import Vocabulary
from host.ears.wake import WINDOW, WakeWatcher
from host.messages import Answered, Heard, Listen, Ruling
from host.referee.spoken import Referee
from host.storage.settings import DEFAULT_WAKE_WORD, Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Interrupt:
    """The wake word was spotted: the host should hold its voice, and finish the sentence if nothing follows."""


Finding = Heard | Answered | Interrupt


class Ears:
    """Has no thread and no clock: the same calls with the same sound give the same findings."""

    def __init__(self, models_dir: Path, settings: Settings) -> None:
        self.settings = settings
        self._decoder = Decoder(decoder_path(models_dir))
        self._spotter = Spotter(pronunciations)
        self.extras = optional_recognisers(models_dir, settings)
        self._vocabulary = Vocabulary((load_deck(Path(settings.deck)) if settings.deck else builtin_deck()).cards)
        self._referee = Referee(settings.caution, self._decoder)
        self.reset()

    def reset(self) -> None:
        """Forget all sound and all expectations, and keep the models."""
        self._tape, self._endpointer, self._own_voice = Tape(TAPE), Endpointer(), OwnVoice()
        self._watcher = WakeWatcher(self._spotter, self.extras, self._decoder)
        self._interpreter = Interpreter(self._spotter, self._decoder, self._vocabulary, self.extras)
        self._talk = Talk(self._tape, self._interpreter, self._own_voice)
        self._listen = Listen("command", "idle", wake_word_needed=True)
        self._state, self._seats = State.TALK, Seats()
        self._window: AnswerWindow | None = None
        self._count = CountWatcher(self._spotter, self._decoder)
        self._reaction: Reaction | None = None
        self._patience = Patience()
        self.spoke_until = 0.0
        self._unframed = np.zeros((0, 1), np.float32)
        self._fed_until = 0.0

    def expect(self, listen: Listen, t: float) -> None:
        """Replies that fit `listen` count from `t`."""
        if listen.waits_for != "answer" or listen.question != self._listen.question:
            self._window = None
            self._note(Happening.WINDOW_CLOSED)
        if listen.question != self._listen.question or listen.moment != self._listen.moment:
            self._note(Happening.MOVED_ON)
            self._count.pass_over(t)
        may_count = listen.players_may_count and not self.settings.one_at_a_time
        self._watcher.on_scan = self._count.scan if may_count else None
        self._listen = listen
        self._talk.expect(listen, t)
        self._interpreter.prepare(listen)

    def open_window(self, t: float) -> None:
        """The count's "three" starts to sound at `t`, or a prompt with no count has ended then."""
        if self._listen.waits_for == "answer":
            self._window = AnswerWindow(self._listen, self.settings, t)
            self._note(Happening.WINDOW_CLOSED)  # any earlier one

    def attend(self, t: float) -> None:
        """A button stood for the wake word at `t`."""
        self._talk.attend(t)

    def host_speaking(self, text: str | None, t: float) -> None:
        self._own_voice.speaking(text, t, self.settings.speech_rate)

    @property
    def speech_began(self) -> float | None:
        """When the words began that may yet prove to be for the host."""
        if self._talk.began is not None:
            return self._talk.began
        current = self._endpointer.current
        return None if current is None else max(current.began, self._tape.now - WINDOW)

    @property
    def owes_reply(self) -> bool:
        """Whether words that are surely for the host ended at `spoke_until`, and are still being weighed."""
        turn, window = self._talk.turn, self._window
        called = (
            turn and turn.woke and not (turn.call and turn.call.doubt)
        ) or self.spoke_until < self._talk.attentive.ended
        return not self._endpointer.current and bool(called or self._count.counted or (window and window.has_speech))

    def feed(self, block: Samples, t_end: float) -> list[Finding]:
        """Take [frames, channels] at 16 kHz that end at `t_end`."""
        began = t_end - len(block) / RATE
        if block.shape[1] != self._unframed.shape[1] or began - self._fed_until > LOST_SOUND:
            self._unframed = block[:0]
            self._endpointer.cut()
            self._talk.forget()
            self._watcher.pass_over(began)
        self._fed_until = t_end
        sound = np.concatenate([self._unframed, np.nan_to_num(block, posinf=0, neginf=0)], dtype=np.float32)
        whole = len(sound) - len(sound) % FRAME
        self._unframed = sound[whole:]
        return [
            finding
            for end in range(FRAME, whole + 1, FRAME)
            for finding in self._step(sound[end - FRAME : end], round(t_end - (len(sound) - end) / RATE, 6))
        ]

    def flush(self, t: float) -> list[Finding]:
        """The sound has ended at `t`: settle what was being said, as if a silence followed."""
        findings: list[Finding] = []
        silence, now = np.zeros((FRAME, self._tape.channels), np.float32), max(t, self._tape.now)
        while self._is_unsettled():
            now += FRAME / RATE
            findings += self._step(silence, now)
        return findings

    def _is_unsettled(self) -> bool:
        is_weighing = self._talk.began is not None or self._state in (State.COUNTED, State.REACTION)
        return bool(self._endpointer.current or is_weighing or (self._window and self._window.has_speech))

    def _step(self, frame: Samples, t: float) -> list[Finding]:
        self._tape.add(frame, t)
        finished = self._endpointer.step(frame.mean(axis=1), t)
        current = self._endpointer.current
        self._talk.wake_word = self.settings.wake_word
        self.spoke_until = stretch.ended if (stretch := current or finished) else self.spoke_until
        if self._window and t >= self._window.opened:
            self._note(Happening.WINDOW_OPENED)
        if self._state is State.REACTION and self._reaction:
            return self._hear_reaction(self._reaction, current)
        if self._state is State.ANSWER and self._window:
            return self._hear_answer(self._window, current, finished)
        return self._hear_talk(current, finished, t)

    def _note(self, happening: Happening) -> None:
        self._state = after(self._state, happening)

    def _hear_talk(self, current: Stretch | None, finished: Stretch | None, t: float) -> list[Finding]:
        findings: list[Finding] = []
        words = list(dict.fromkeys([self.settings.wake_word, DEFAULT_WAKE_WORD]))
        if (call := self._watcher.step(self._tape, words, current, finished)) and self._talk.wake(call):
            findings.append(Interrupt())
        if self._count.counted and self._own_voice.overlaps(self._count.counted.began, self._count.counted.answer_due):
            self._count.pass_over(t)  # the host's own words
        self._note(Happening.COUNT_HEARD if self._count.counted and not findings else Happening.COUNT_DROPPED)
        if self._state is State.COUNTED:
            return self._hear_counted_answer(current)
        if heard := self._talk.step(current, finished):
            if len(self._listen.seats) == 1 and heard.text and heard.sure:
                self._seats.remember(self._listen.seats[0], self._tape, heard.began)
            if heard.sure and not heard.woke:
                self._patience.note_reply(heard.began)
            findings.append(heard)
        return findings

    def _hear_answer(self, window: AnswerWindow, current: Stretch | None, finished: Stretch | None) -> list[Finding]:
        """Everything from "three" on is the answer, but a "wait" that began before it still stops the count."""
        window.note(finished, self._own_voice.falls_silent(window.opened))
        early = finished or current
        if early and early.began >= window.opened - BEFORE_THREE:
            early = None
        if self._talk.began is not None:
            heard = None if early and not finished else self._talk.flush(early)
        elif early and (finished or self._tape.now - window.opened < FRAME / RATE):
            heard = self._talk.peek(early)
        else:
            heard = None
        if heard:
            self._endpointer.cut()
            return [heard]
        self._referee.caution = self.settings.caution
        ruling = window.rule(self._referee, self._tape, current, self._seats)
        return self._settle(Answered(ruling)) if ruling else []

    def _hear_counted_answer(self, current: Stretch | None) -> list[Finding]:
        self._talk.forget()
        if (beat := self._count.answer(self._tape, current, self.spoke_until)) is None:
            return []
        if (words := beat.words) is None:
            return self._pass_on(Answered(Ruling("unsure", doubt="silence"), own_count=True))
        self._referee.caution = self.settings.caution
        window = AnswerWindow(self._listen, self.settings, words.began, count_ends=words.began + BEFORE_THREE)
        ruling = None if beat.may_be_four else window.judged(self._referee, self._tape, [words], self._seats)
        if ruling is None or ruling.doubt == "silence":  # somebody spoke on the beat, so the table is asked
            ruling = Ruling("unsure", doubt="words", ended=words.ended - MARGIN)
        return self._settle(Answered(ruling, own_count=True))

    def _settle(self, answered: Answered) -> list[Finding]:
        self._window = None
        if Reaction.could_settle(answered.ruling):
            ended = answered.ruling.ended
            self._reaction = Reaction(answered, self._listen, ended, self._patience.wait_after(ended))
            self._note(Happening.UNSURE)
            return []
        return self._pass_on(answered)

    def _hear_reaction(self, reaction: Reaction, current: Stretch | None) -> list[Finding]:
        answered = reaction.step(self._interpreter, self._tape, current, self.spoke_until)
        if answered and answered.ruling.by_reaction:
            self._patience.note_reply(reaction.words_ended)
        return self._pass_on(answered) if answered else []

    def _pass_on(self, answered: Answered) -> list[Finding]:
        self._note(Happening.RULED)
        self._endpointer.cut()
        self._watcher.pass_over(self._tape.now)
        self._count.pass_over(self._tape.now)
        return [answered]


def optional_recognisers(models_dir: Path, settings: Settings) -> list[Recogniser]:
    folder = Path(settings.vosk_model) if settings.vosk_model else proven_vosk_path(models_dir)
    try:
        return [Vosk(folder)] if folder else []
    except ModelError as error:
        log.warning("%s. Listening without Vosk.", error)
        return []
