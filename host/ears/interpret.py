"""From one utterance to one meaning, with its probability."""

import re
from collections.abc import Sequence
from dataclasses import replace

from audio.recognition.decoder import Decoder
from audio.recognition.recognisers import Expected, Recogniser
from audio.recognition.spotting import Spotter
from audio.recognition.wordings import Wordings
from audio.samples import Samples
from grammars.hearsay import is_unfinished
from grammars.language import load
from host.ears.candidates import Interpretation, Sense, plain
from host.ears.choice import Choice
from host.ears.fitted import fitted, score, softened
from host.ears.loudness import TableLoudness, level_clues
from host.ears.search import Search
from host.ears.usual import usual_piles, usual_sentences
from host.ears.vocabulary import Vocabulary, sound_of
from host.ears.wake import WakeCall
from host.messages import Listen

CHECKED_IN_TALK = 3  # phrases
LEAST_WRITTEN_COUNT = -4.0  # the log-probability of its first word


class Interpreter:
    def __init__(
        self, spotter: Spotter, decoder: Decoder, vocabulary: Vocabulary, extras: Sequence[Recogniser] = ()
    ) -> None:
        self._spotter, self._decoder, self._vocabulary, self._extras = spotter, decoder, vocabulary, extras
        self.loudness = TableLoudness()

    def read(
        self,
        samples: Samples,
        listen: Listen,
        *,
        woke: bool,
        wake_word: str = "",
        runs_on: bool = False,
        prompt: bool = False,
    ) -> Interpretation:
        """`wake_word` is given where the clip opens with it, and `runs_on` where other talk may follow the command.

        It is `prompt` if it comes straight after a question or an answer, when a reply is likelier and a noise is not.
        """
        search = self.search(samples, listen, woke=woke, wake_word=wake_word)
        setting = {**level_clues(samples, self.loudness.below(samples)), "noise_though_prompt": prompt}
        meaning = search.choice(setting).likeliest(fitted().text)
        if not search.written and not meaning.likely:
            return Interpretation("")
        if runs_on:
            return meaning if meaning.listed else search.opening() or meaning
        return replace(meaning, trails_off=woke and (is_unfinished(search.written) or is_unfinished(meaning.text)))

    def search(self, samples: Samples, listen: Listen, *, woke: bool, wake_word: str) -> Search:
        sense = Sense(listen, self._vocabulary, woke=woke)
        expected = Expected(sense.listed, wake_word, listen.hints)
        extras = [recogniser.listen(samples, expected) for recogniser in self._extras]
        usual = usual_sentences(self._decoder.speller) if sense.any_command else None
        words = self._decoder.listen(samples, expected, [*filter(None, [usual, self._piles(sense)])])
        return Search(sense, self._spotter.listen(samples, expected), words, extras, usual)

    def prepare(self, listen: Listen) -> None:
        """Does now what would otherwise hold up a reply."""
        usual_sentences(self._decoder.speller)
        self._piles(Sense(listen, self._vocabulary, woke=True))

    def _piles(self, sense: Sense) -> Wordings | None:
        return usual_piles(self._decoder.speller, sense.cards) if sense.expects_cards else None

    def takes_back(self, samples: Samples) -> bool:
        """Whether the clip opens with words such as "no, wait"."""
        written = self._decoder.listen(samples, Expected(())).guesses[0]
        return bool(re.match(load("addressing")["taking_back"], plain(written)))

    def may_begin_a_count(self, samples: Samples) -> bool:
        return self._decoder.opening(samples, load("addressing")["counting"][:1]) > LEAST_WRITTEN_COUNT

    def pick_out(self, samples: Samples, listen: Listen, call: WakeCall, command_from: float) -> Interpretation:
        """The listed phrase that follows the wake word, `command_from` seconds into a clip full of other talk."""
        return self.choice_in_talk(samples, listen, call, command_from, thrifty=True).likeliest(fitted().in_talk)

    def choice_in_talk(
        self, samples: Samples, listen: Listen, call: WakeCall, command_from: float, *, thrifty: bool
    ) -> Choice:
        sense = Sense(listen, self._vocabulary, woke=True)
        weights, no_command = fitted().in_talk, {"no_command": 1, "doubted": call.doubt > 0, "doubt": call.doubt}
        clues = {
            phrase: {"sounded": spot.fit, "sounds": len(sound_of(phrase)), "gap": spot.began}
            for phrase in sense.listed
            if (spot := self._spotter.spot(samples, phrase, command_from))
        }
        best = sorted(clues, key=lambda phrase: -score(clues[phrase], weights))[:CHECKED_IN_TALK]
        if not best or (thrifty and score(clues[best[0]], weights) < score(no_command, weights)):
            return Choice([(Interpretation(""), no_command)])  # the decoder could only lower it
        written = zip(best, self._decoder.listen(samples, Expected((), call.word)).fit(best), strict=True)
        options = [(sense.interpret(text), clues[text] | {"written": softened(fit)}) for text, fit in written]
        return Choice([(Interpretation(""), no_command), *options])
