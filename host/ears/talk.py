"""Picks out of the table's talk what is meant for the host: whatever follows the wake word, and fitting replies."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from audio.detection.speech import Stretch
from audio.detection.tape import Tape
from grammars.language import load
from grammars.understand import phrases
from host.ears.candidates import QUESTIONS, Interpretation, plain
from host.ears.cards import could_be_a_card
from host.ears.interpret import Interpreter
from host.ears.own_voice import OwnVoice
from host.ears.timing import (
    ATTENTION,
    BEATS,
    GREETING,
    LONGEST_COMMAND,
    LONGEST_REPLY,
    MARGIN,
    MAY_GO_ON,
    ONE_WORD,
    PROMPT_REPLY,
    SECOND_THOUGHT,
    SHORT_COMMAND,
    UNFINISHED,
)
from host.ears.wake import WakeCall
from host.messages import Heard, Listen

NEVER = Stretch(-math.inf, -math.inf)
THOUGHT = 2 * UNFINISHED  # the pause that is borne where a sentence cannot have ended


@dataclass
class _Turn:
    """Somebody is speaking to the host, or may be about to go on."""

    began: float
    call: WakeCall | None = None
    woke: bool = False
    suspect: bool = False  # the wake word may have been the host's own
    searched: bool = False  # for a command under other talk
    meaning: Interpretation | None = None
    ended: float = math.inf  # of what was read
    due: float = math.inf  # when the meaning is passed on, unless more is said
    thoughts: list[Stretch] = field(default_factory=list)  # the pauses that came in mid-sentence

    @property
    def is_understood(self) -> bool:
        return self.meaning is not None and self.meaning.likely and not self.meaning.trails_off


class Talk:
    def __init__(self, tape: Tape, interpreter: Interpreter, own_voice: OwnVoice) -> None:
        self._tape, self._interpreter, self._own_voice = tape, interpreter, own_voice
        self._listen = Listen("command", "idle", wake_word_needed=True)
        self._replies = NEVER  # when a reply with no wake word may begin
        self._earlier = NEVER  # the stretch before the one in hand, unless it has been acted on
        self._overtaken: Heard | None = None  # by another call, while it was being held
        self.attentive = NEVER
        self.turn: _Turn | None = None
        self.wake_word = ""

    @property
    def began(self) -> float | None:
        """When the words now being weighed began."""
        return self.turn.began if self.turn else None

    def expect(self, listen: Listen, t: float) -> None:
        if listen.moment != self._listen.moment or (self._listen.wake_word_needed and not listen.wake_word_needed):
            self._replies = Stretch(t - MARGIN, -math.inf if listen.wake_word_needed else math.inf)
            if self.turn and not self.turn.woke:
                self.turn = None
        elif listen.wake_word_needed:
            self._replies = Stretch(self._replies.began, min(self._replies.ended, t))
        self._listen = listen

    def attend(self, t: float) -> None:
        self.turn, self.attentive = None, Stretch(t - MARGIN, t + ATTENTION)

    def forget(self) -> None:
        self.turn, self.attentive = None, NEVER

    def wake(self, call: WakeCall) -> bool:
        """Begin a turn, and say whether the host should hold its voice for it."""
        turn = self.turn
        if call.doubt and (not self._closed or (turn and turn.call and not turn.call.doubt)):
            return False
        if turn and turn.call and not turn.suspect and not self._closed and not _is_blank(turn.meaning):
            return False  # the word came up inside a command, as a card may
        if turn and self._ends_a_round(turn.meaning):
            self._overtaken = self._close()  # in a race, the first to finish has won
        suspect = self._own_voice.said(call.word, call.began, call.ended)
        self.turn = _Turn(call.began, call, woke=True, suspect=suspect)
        return not suspect and not call.doubt and call.word == self.wake_word

    def step(self, current: Stretch | None, finished: Stretch | None) -> Heard | None:
        if overtaken := self._overtaken:
            self._overtaken = None
            return overtaken
        going_on = finished or current
        if going_on and self.turn and going_on.began > self.turn.ended and self._ends_a_round(self.turn.meaning):
            is_heard = finished or self._tape.now - going_on.began > ONE_WORD - 2 * MARGIN
            return self._after_second_thought(going_on) if is_heard else None
        if finished:
            self._read(finished)
            self._earlier = finished
        elif current is None and self.turn and self.turn.due == math.inf:
            self._read(Stretch(self.turn.began, self._tape.now))  # it ended in a sound too short to be reported
        turn, now = self.turn, self._tape.now
        if turn is None:
            return None
        if current and turn.meaning and turn.meaning.trails_off:
            self._note_thought(turn, current)
        if current is None:
            return self._close() if now >= turn.due else None
        if turn.call and self._closed and not turn.searched and now >= turn.call.ended + ONE_WORD:
            turn.searched, turn.meaning, turn.ended = True, self._pick_out(turn.call, now), now
            if turn.meaning.sure or not turn.call.opens:
                return self._close()
        understood = turn.is_understood
        thinking = sum(pause.ended - pause.began for pause in turn.thoughts)
        if now - turn.began < self._longest(turn) + min(thinking, THOUGHT) and not (
            understood and now - current.began > SHORT_COMMAND
        ):
            return None
        if turn.woke and not understood:
            turn.meaning, turn.ended = self._interpret(turn, now, runs_on=True), now
        return self._close()

    def flush(self, finished: Stretch | None) -> Heard | None:
        if finished:
            self._read(finished)
        return self._close() if self.turn else None

    def peek(self, current: Stretch) -> Heard | None:
        """A sure reply in what has been said so far."""
        meaning = None if self.turn else self._reply(current)
        return meaning.as_heard(current.began, woke=False) if meaning and meaning.sure else None

    @property
    def _closed(self) -> bool:
        return self._listen.row.closed

    def _longest(self, turn: _Turn) -> float:
        if turn.call and (self._closed or not turn.call.opens):
            return turn.call.ended - turn.began + (SHORT_COMMAND if self._closed else LONGEST_REPLY)
        return LONGEST_COMMAND if turn.woke or self._listen.free_speech else LONGEST_REPLY

    def _read(self, stretch: Stretch) -> None:
        turn = self.turn
        if turn is None and self.attentive.began <= stretch.began < self.attentive.ended:
            turn = _Turn(stretch.began, woke=True, suspect=self._own_voice.overlaps(stretch.began, stretch.ended))
        turn = turn or _Turn(stretch.began)
        ends_in_call = bool(turn.call and stretch.ended < turn.call.ended + MARGIN)
        if not turn.woke:
            meaning = self._reply(replace(stretch, began=turn.began))
        elif turn.call and ends_in_call:
            meaning = self._before(turn.call, stretch) or Interpretation("")
        elif turn.call and self._closed and not turn.call.opens:
            meaning = self._pick_out(turn.call, stretch.ended + MARGIN)
        else:
            meaning = self._interpret(turn, stretch.ended)
        if turn.is_understood and not (meaning and (meaning.likely or meaning.trails_off)):
            turn.due = stretch.ended  # what followed was other talk
        elif meaning:
            turn.due = stretch.ended + max(self._patience(meaning, turn), MAY_GO_ON * ends_in_call)
            turn.due = max(turn.due, self._next_beat(stretch) if not turn.woke else -math.inf)
            turn.meaning, turn.ended = meaning, stretch.ended
        self.turn = turn if turn.meaning else None

    def _next_beat(self, stretch: Stretch) -> float:
        """A word that comes a beat after "one" may be the "two" of a count, however much it sounded like "go"."""
        earlier, beat = self._earlier, stretch.began - self._earlier.began
        if not self._listen.players_may_count or beat >= BEATS[1]:
            return -math.inf
        is_count = self._interpreter.may_begin_a_count(self._tape.mono(earlier.began - MARGIN, earlier.ended + MARGIN))
        return stretch.ended + beat if is_count else -math.inf

    def _before(self, call: WakeCall, stretch: Stretch) -> Interpretation | None:
        """A plain command that the wake word comes after: "what's the score, computer?"."""
        is_apart = call.began - stretch.began < GREETING
        said = self._earlier if is_apart else Stretch(stretch.began, call.began)
        is_one_sentence = call.began - said.ended < MAY_GO_ON and call.began - said.began < LONGEST_REPLY
        if self._closed or not is_one_sentence or self._own_voice.overlaps(said.began, said.ended):
            return None
        meaning = self._interpreter.read(self._tape.mono(said.began - MARGIN, call.began), self._listen, woke=True)
        return meaning if meaning.sure and not (meaning.is_open or meaning.trails_off) else None

    def _note_thought(self, turn: _Turn, going_on: Stretch) -> None:
        pause = Stretch(turn.ended + MARGIN, going_on.began - MARGIN)
        if pause.began < pause.ended and all(noted.began != pause.began for noted in turn.thoughts):
            turn.thoughts.append(pause)

    def _patience(self, meaning: Interpretation, turn: _Turn) -> float:
        """How long a pause must be before this meaning is taken as the whole."""
        if not meaning.text:
            return MAY_GO_ON
        if meaning.trails_off and not (self._closed and meaning.sure):
            return THOUGHT
        pauses = turn.meaning is not None and bool(turn.meaning.text)
        unfinished_list = "," in meaning.text and f" {load('addressing')['joiner']} " not in meaning.text
        first_card = self._listen.waits_for == "pile" and could_be_a_card(plain(meaning.text))
        is_unclear = not meaning.intents or (turn.woke and self._closed and not meaning.sure)
        if is_unclear or first_card or (meaning.is_open and (pauses or unfinished_list)):
            return UNFINISHED
        if self._ends_a_round(meaning):
            return SECOND_THOUGHT
        whole = meaning.listed and (self._closed or not turn.woke or not any(one.slots for one in meaning.intents))
        return 0.0 if whole else MAY_GO_ON

    def _ends_a_round(self, meaning: Interpretation | None) -> bool:
        commands = self._listen.language.commands
        return bool(
            self._closed and meaning and meaning.sure and any(commands[i.name].weighty for i in meaning.intents)
        )

    def _after_second_thought(self, going_on: Stretch) -> Heard | None:
        """Speech has followed "finished". Only its first words are waited for: a cheer must not hold things up."""
        if self._interpreter.takes_back(self._tape.mono(going_on.began - MARGIN, self._tape.now)):
            self.turn = None
        return self._close()

    def _interpret(self, turn: _Turn, ended: float, *, runs_on: bool = False) -> Interpretation:
        """The pauses for thought are cut out, since the decoder takes a long one for the end of a sentence."""
        cuts = [t for pause in turn.thoughts for t in (pause.began, pause.ended)]
        edges = [max(turn.began - MARGIN, ended - LONGEST_COMMAND - THOUGHT * bool(cuts) - 1), *cuts, ended + MARGIN]
        samples = np.concatenate([self._tape.mono(*span) for span in zip(edges[::2], edges[1::2], strict=True)])
        wake_word = turn.call.word if turn.call else ""
        runs_on = runs_on or (turn.call is not None and not turn.call.opens)
        return self._interpreter.read(samples, self._listen, woke=True, wake_word=wake_word, runs_on=runs_on)

    def _pick_out(self, call: WakeCall, ended: float) -> Interpretation:
        samples = self._tape.mono(call.began - MARGIN, ended)
        return self._interpreter.pick_out(samples, self._listen, call, call.ended - call.began + MARGIN)

    def _reply(self, stretch: Stretch) -> Interpretation | None:
        """What fits without the wake word. The host's echo may run into it, so its end is also tried alone."""
        listen = self._listen
        if not (listen.free_speech or phrases(listen.moment, woke=False, language=listen.language)):
            return None
        after_host = self._own_voice.last_sound(stretch.ended)
        starts = [stretch.began] + [after_host] * (stretch.began + MARGIN < after_host < stretch.ended - MARGIN)
        for began in starts:
            too_long = stretch.ended - began > self._longest(_Turn(began))
            if too_long or not self._replies.began <= began < self._replies.ended:
                continue
            samples = self._tape.mono(began - MARGIN, stretch.ended + MARGIN)
            prompt = listen.waits_for in QUESTIONS and began - max(self._replies.began, after_host) < PROMPT_REPLY
            meaning = self._interpreter.read(samples, listen, woke=False, prompt=prompt)
            since = stretch.began if self._own_voice.may_be_late(stretch.began, stretch.ended) else began
            over_host = self._own_voice.overlaps(since, stretch.ended)
            if meaning.likely and not (over_host and self._may_be_own(meaning, since, stretch.ended, woke=False)):
                return meaning
        return None

    def _may_be_own(self, meaning: Interpretation, began: float, ended: float, *, woke: bool) -> bool:
        """Over the host's voice, only a sure phrase counts, and only one unlike the host's words in sound and sense."""
        if not meaning.sure or meaning.is_open or self._own_voice.said(meaning.text, began, ended):
            return True
        words = self._own_voice.words(began, ended)
        runs = (" ".join(words[first : first + size]) for size in (1, 2, 3) for first in range(len(words)))
        return any(self._listen.understand(run, woke=woke) == meaning.intents for run in runs)

    def _close(self) -> Heard | None:
        turn, self.turn = self.turn, None
        if turn is None or turn.meaning is None or not self._is_for_the_host(turn, turn.meaning):
            return None
        now, meaning, self._earlier = self._tape.now, turn.meaning, NEVER
        if meaning.sure and not turn.suspect:
            self._interpreter.loudness.note(self._tape.mono(turn.began, min(turn.ended, now)))
        self.attentive = Stretch(now - MARGIN, -math.inf if meaning.text else now + ATTENTION)
        return meaning.as_heard(turn.began, woke=turn.woke)

    def _is_for_the_host(self, turn: _Turn, meaning: Interpretation) -> bool:
        call = turn.call
        if call and call.word != self.wake_word:
            return any(intent.name == "reset_wake_word" for intent in meaning.intents)
        if turn.suspect:
            return not self._may_be_own(meaning, turn.began, turn.ended, woke=True)
        if call and call.doubt:
            return meaning.sure
        if meaning.likely and not (meaning.is_open and call and not call.opens):
            return True
        if self._closed and meaning.intents:
            return False  # a far-fetched command is not worth disturbing a round
        return call.opens if call else bool(meaning.text)  # just any words must be plainly addressed


def _is_blank(meaning: Interpretation | None) -> bool:
    return meaning is not None and not meaning.text
