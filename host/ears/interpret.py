"""Weighs what the recognisers make of a clip against what makes sense at this moment of the game."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from audio.recognition.recognisers import Expected, Opinion, Recogniser
from audio.samples import RATE, Samples
from grammars.hearsay import chance_not_for_host, clarity, is_unfinished, new_names
from grammars.language import load
from grammars.words import zipf
from host.ears.candidates import Interpretation, Sense, plain
from host.ears.choice import Choice, softened
from host.ears.fitted import Clues, fitted, score
from host.ears.names import about_players, is_first_name, with_first_names
from host.ears.timing import ONE_WORD
from host.ears.vocabulary import Vocabulary, sound_of, sounding_like
from host.ears.wake import WakeCall
from host.messages import Listen

# How widely it searches, which trades time for a chance of the right text.
MENDING_ROUNDS, MENDED_WIDTH, MENDED_KEPT, NAMED_KEPT = 2, 10, 3, 4
_SURELY_TALK = 0.9  # by the model of meanings; below it, misheard piles would be lost
_HARDLY_A_SOUND = -3.0  # how far short of the best text no text at all may fit
_CLEAR_RISE = 20.0  # decibels above the background; louder tells no more

Fits = dict[str, float]


class Interpreter:
    """The quick recognisers hear every clip; the thorough one only those that they leave in doubt."""

    def __init__(self, quick: Sequence[Recogniser], thorough: Recogniser, vocabulary: Vocabulary) -> None:
        self.quick, self.thorough, self.vocabulary = quick, thorough, vocabulary

    def read(
        self,
        samples: Samples,
        listen: Listen,
        *,
        woke: bool,
        wake_word: str = "",
        runs_on: bool = False,
        rise: float = math.inf,
    ) -> Interpretation:
        """`wake_word` is given where the clip opens with it, and `runs_on` where other talk may follow the command.

        `rise` is how many decibels the speech stands above the background.
        """
        clip = Clip(self, samples, listen, woke, wake_word, rise)
        quick = clip.quick_choice()
        meaning = quick.likeliest(fitted().quick)
        if meaning.intents and meaning.chance >= fitted().settled and not clip.may_go_on(meaning):
            return meaning
        if clip.can_be_ruled_out and 1 - quick.chance_of((), fitted().quick) < fitted().hopeless:
            return Interpretation("")
        thorough, written = clip.thorough_choice(mend=not runs_on)
        meaning = thorough.likeliest(fitted().thorough)
        if not written and not meaning.likely:
            return Interpretation("")
        if runs_on:
            return meaning if meaning.listed else _opening(clip.sense, written) or meaning
        return replace(meaning, trails_off=woke and (is_unfinished(written) or is_unfinished(meaning.text)))

    def takes_back(self, samples: Samples) -> bool:
        """Whether the clip opens with words such as "no, wait"."""
        written = self.thorough.listen(samples, Expected(())).guesses[0]
        return bool(re.match(load("addressing")["taking_back"], plain(written)))

    def pick_out(self, samples: Samples, listen: Listen, call: WakeCall, command_from: float) -> Interpretation:
        """The listed phrase that follows the wake word, `command_from` seconds into a clip full of other talk."""
        weights = fitted().in_talk
        return self.choice_in_talk(samples, listen, call, command_from, thrifty=True).likeliest(weights)

    def choice_in_talk(
        self, samples: Samples, listen: Listen, call: WakeCall, command_from: float, *, thrifty: bool
    ) -> Choice:
        sense, rest = Sense(listen, self.vocabulary, woke=True), samples[round(command_from * RATE) :]
        weights, no_command = fitted().in_talk, {"no_command": 1, "doubted": call.doubt > 0, "doubt": call.doubt}
        clues = {
            phrase: {"quick": spot.fit, "sounds": len(sound_of(phrase)), "gap": spot.began}
            for phrase in sense.listed
            if (spot := self.quick[0].spot(rest, phrase))
        }
        best = sorted(clues, key=lambda phrase: -score(clues[phrase], weights))[:MENDED_KEPT]
        if not best or (thrifty and score(clues[best[0]], weights) < score(no_command, weights)):
            return Choice([(Interpretation(""), no_command)])  # the thorough one could only lower it
        written = _fits([self.thorough.listen(samples, Expected(sense.listed, call.word))], best)
        options = [(sense.interpret(text), clues[text] | {"thorough": softened(written[text])}) for text in best]
        return Choice([(Interpretation(""), no_command), *options])


class Clip:
    """One utterance, as the quick recognisers heard it."""

    def __init__(
        self, interpreter: Interpreter, samples: Samples, listen: Listen, woke: bool, wake_word: str, rise: float
    ) -> None:
        self.sense = Sense(listen, interpreter.vocabulary, woke=woke)
        self._samples, self._woke, self._rise, self._thorough = samples, woke, rise, interpreter.thorough
        self._listen = listen
        self._expected = Expected(self.sense.listed, wake_word, self.sense.hints)
        self._quick = [recogniser.listen(samples, self._expected) for recogniser in interpreter.quick]
        no_replies = ["", *load("addressing")["counting"] * (listen.waits_for == "answer" or bool(listen.question))]
        self._no_reply = max(_fits(self._quick, no_replies).values())
        self._guessed = _fits(self._quick, (text for opinion in self._quick for text in opinion.guesses if text))
        # They know only the listed phrases, and a longer reply may be another.
        is_unlike_any = len(samples) < ONE_WORD * RATE or self._no_reply >= max(self._guessed.values(), default=0)
        self.can_be_ruled_out = not woke and (self._no_reply > _HARDLY_A_SOUND if listen.free_speech else is_unlike_any)

    def quick_choice(self) -> Choice:
        return self._choice(self._guessed, {}, ())

    def may_go_on(self, meaning: Interpretation) -> bool:
        """Whether a listed phrase may have a word after it that calls for more: "play again with"."""
        if not self.sense.any_command:
            return False
        longer = [f"{meaning.text} {end}" for end in load("addressing")["unfinished"]["after_a_phrase"]]
        sets_up = any(intent.name == "play" for intent in meaning.intents)  # which so often does, and is not hurried
        return sets_up or self._has_a_rival(meaning.text, longer)

    def _has_a_rival(self, text: str, others: Sequence[str]) -> bool:
        """Whether the quick recognisers leave it unsettled between the text and the best of the others."""
        fits = _fits(self._quick, [text, *others])
        lead = fitted().quick["quick"] * (fits[text] - max(fits[other] for other in others))
        return lead < math.log(fitted().settled / (1 - fitted().settled))

    def thorough_choice(self, *, mend: bool) -> tuple[Choice, str]:
        """With the text that the thorough recogniser wrote down."""
        sense, opinion = self.sense, self._thorough.listen(self._samples, self._expected)
        sense.written = set(map(plain, opinion.guesses))
        if named := self._giving_names(opinion.guesses) if mend else []:
            # Whisper hardly ever writes a name that it has not been told to expect.
            names = dict.fromkeys(name for text in named for name in new_names(sense.interpret(text).intents))
            hints = (*load("addressing")["hints"][:2], *names)
            opinion = self._thorough.listen(self._samples, replace(self._expected, hints=hints))
            sense.written |= set(map(plain, opinion.guesses))
        written = opinion.guesses[0]
        texts = [*opinion.guesses, *named, *sounding_like(written, sense.listed), *self._close_guesses()]
        is_talk = self._is_household_talk(written)
        if mend and not sense.interpret(written).listed:
            is_known = bool(sense.clues_of(written).get("pile_due")) and not sense.vocabulary.strange(written)
            if sense.any_command and not is_known:
                texts += self._mended(opinion.guesses, sense.vocabulary.sound_alikes, sense.as_a_command)
            if sense.expects_cards and not is_talk:
                texts += self._mended(opinion.guesses, sense.cards.alternatives, sense.as_a_pile)
            texts += self._about_players()
        if is_talk:
            texts = [text for text in texts if not any("cards" in one.slots for one in sense.interpret(text).intents)]
        texts = list({plain(text): text for text in sorted(filter(None, texts), key=sense.prior)}.values())
        guessed = {sound_of(text) for text in opinion.guesses}
        return self._choice(_fits(self._quick, texts), _by_sound(_fits([opinion], texts)), guessed), written

    def _is_household_talk(self, text: str) -> bool:
        """Any words can be made into a pile: "feed the cat" is one swap from "feet, cat"."""
        if not (self.sense.any_command and text) or self.sense.interpret(text).intents:
            return False
        return chance_not_for_host(text, self._listen.moment) >= _SURELY_TALK

    def _close_guesses(self) -> list[str]:
        choice = self.quick_choice()
        chances = zip(choice.options, choice.chances(fitted().quick), strict=True)
        return [option.text for (option, _), chance in chances if chance >= fitted().hopeless / 10]

    def _choice(self, sounded: Fits, written: Fits, guessed: Iterable[str]) -> Choice:
        best = max(sounded.values(), default=0)
        # The quick ones miss sounds in any long text, so how well they heard at all is counted by the word.
        level = softened(max((fit / len(text.split()) for text, fit in sounded.items()), default=0))
        other = {"unguessed": 1, "unguessed_level": level}
        if not self._woke:
            faintness = max(_CLEAR_RISE - self._rise, 0) / 4
            other = {"noise": 1, "noise_level": level, "noise_fit": softened(self._no_reply), "faintness": faintness}
        options = [
            (
                self.sense.interpret(text),
                {"quick": softened(fit - best), "thorough": written.get(text, 0), "written": sound_of(text) in guessed}
                | dict(self._sense_of(text)),
            )
            for text, fit in sounded.items()
        ]
        return Choice([(Interpretation(""), other), *options])

    def _sense_of(self, text: str) -> Clues:
        """A new name is strange unless it is a usual one, and so is a player who is not at the table."""
        clues, intents = dict(self.sense.clues_of(text)), self.sense.interpret(text).intents
        if "strange" in clues:
            strange, seated = self.sense.vocabulary.strange, self._listen.names or ()
            clues["strange"] += sum((not is_first_name(name)) - strange(name) for name in new_names(intents))
            players = (who for intent in intents for who in intent.slots.get("who", ()) if isinstance(who, str))
            clues["strange"] += sum(who not in seated for who in players)
        if "partly" in clues:  # the model's guess is as good as a whole phrase, in so far as it is clear
            clear, words = clarity(text, self._listen.moment), plain(text).split()
            as_whole = {"whole": 1, "further_words": len(words) - 1, "strange": sum(not zipf(word) for word in words)}
            clues = {"partly": 1 - clear} | {name: clear * value for name, value in as_whole.items()}
        return clues

    def _about_players(self) -> list[str]:
        is_due = self.sense.any_command or self._listen.waits_for == "player"
        return self._best_fitting(about_players(self._listen.names or ()) if is_due else [])

    def _giving_names(self, guesses: Sequence[str]) -> list[str]:
        """Texts with first names in them that fit the sound about as well as what was written down."""
        if not self.sense.any_command or self._is_plain(guesses[0]):
            return []
        row = self._listen.row
        due = "bare_names" in row.expected[:1]
        texts = [one for text in guesses for one in with_first_names(text, setting_up=row.between_games, due=due)]
        best = [text for text in self._best_fitting(texts) if new_names(self.sense.interpret(text).intents)]
        return best if best and self._has_a_rival(guesses[0], best) else []

    def _best_fitting(self, texts: Sequence[str]) -> list[str]:
        fits = _fits(self._quick, texts) if texts else {}
        best = sorted(fits, key=fits.__getitem__, reverse=True)[:NAMED_KEPT]
        return [text for text in best if self.sense.interpret(text).intents]

    def _is_plain(self, text: str) -> bool:
        """The templates read all of it, and any names in it are usual ones."""
        clues = self._sense_of(text)
        return "listed" in clues or ("whole" in clues and not clues["strange"])

    def _mended(
        self, guesses: Sequence[str], swaps: Callable[[str], Iterable[str]], rough_prior: Callable[[str], float]
    ) -> list[str]:
        """Texts a swap or two away from the guesses that fit the sound and make more sense."""
        sense, weights = self.sense, fitted().thorough
        scores: Fits = {}
        best = list(guesses)
        for _ in range(MENDING_ROUNDS):
            fits = _fits(self._quick, [*best, *(other for text in best for other in swaps(text) if other)])
            # Parsing is dear, so it goes by promise, and ends with the first few texts that make whole sense.
            promise = {text: weights["quick"] * fit + rough_prior(text) for text, fit in fits.items()}
            whole = 0
            for text in sorted(promise, key=promise.__getitem__, reverse=True)[:MENDED_WIDTH]:
                # Sense counts double: the quick recognisers alone would pick texts that Whisper then throws out.
                scores[text] = weights["quick"] * fits[text] + 2 * sense.prior(text)
                whole += not sense.clues_of(text).keys().isdisjoint(("listed", "whole", "pile"))
                if whole == MENDED_KEPT:
                    break
            best = sorted(scores, key=scores.__getitem__, reverse=True)[:MENDED_KEPT]
            if plain(best[0]) in map(plain, guesses):
                break  # no swap has helped
        return [text for text in best if sense.interpret(text).intents]


def _fits(opinions: Sequence[Opinion], texts: Iterable[str]) -> Fits:
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, np.sum([one.fit(distinct) for one in opinions], axis=0).tolist(), strict=True))


def _by_sound(fits: Fits) -> Fits:
    """Between "knight" and "night" sense must choose, and not Whisper's habits of spelling."""
    return {text: max(fit for other, fit in fits.items() if sound_of(other) == sound_of(text)) for text in fits}


def _opening(sense: Sense, text: str) -> Interpretation | None:
    """The command with which a longer text begins: its first sentence, or else a listed phrase."""
    sentence = sense.interpret(re.split(r"\.\s", text)[0])
    if sentence.intents and "partly" not in sense.clues_of(sentence.text):
        return sentence
    words = sentence.text.split()
    beginnings = (sense.interpret(" ".join(words[:size]).rstrip(",")) for size in range(len(words), 0, -1))
    return next((meaning for meaning in beginnings if meaning.listed), None)
