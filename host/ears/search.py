"""The texts that one utterance may have been: free speech, and whatever the moment makes likely."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np

from audio.recognition.decoder import WrittenOpinion
from audio.recognition.recognisers import Opinion
from audio.recognition.spotting import PhoneOpinion
from audio.recognition.wordings import Wordings
from grammars.hearsay import chance_not_for_host
from grammars.language import load
from host.ears.candidates import Interpretation, Sense, plain
from host.ears.choice import Choice
from host.ears.fitted import Clues, fitted, score, softened
from host.ears.names import about_players, with_first_names, with_hints
from host.ears.vocabulary import sound_of

# How widely it searches, which trades time for a chance of the right text.
FREE_TEXTS, OTHERS = 4, 3
FAR_BEHIND = 12.0  # a text whose sounds fit this much worse than the best is not shown to the decoder
FREE_BEHIND, LIKELY_BEHIND = 2.5, 8.0  # log-odds that no sense could make up for
LEAST_DOUBT = 0.1
EXACT_WORDS = 0.5  # how much doubt about them counts, since many wordings have one meaning

_WEIGHED_ANEW = ("sounded", "written", "further_words")  # without the wake word

Fits = dict[str, float]


class Search:
    def __init__(
        self,
        sense: Sense,
        sounds: PhoneOpinion,
        words: WrittenOpinion,
        extras: Sequence[Opinion],
        usual: Wordings | None,
    ) -> None:
        self.sense, self.written, self._usual = sense, words.guesses[0], usual
        self._sounds, self._words, self._by_sound = sounds, words, [sounds, *extras]
        self._decoded = [*words.guesses, *chain(*words.of_each_kind)]
        sense.written = set(map(plain, self._decoded))
        self._likely = dict.fromkeys(filter(None, self._suggested()))

    def choice(self, setting: Clues) -> Choice:
        """`setting` has clues to noise, such as faintness. They count only without the wake word."""
        sounded = self._texts()
        heard = self._by_ear(sounded)
        options = [(self.sense.interpret(text), self._clues(text, heard[text])) for text in self._worth_parsing(heard)]
        none = self._unguessed(options[0][1] if options else {}) if self.sense.woke else self._noise(sounded, setting)
        if self.sense.woke and "" in self._words.guesses:  # the wake word alone is as usual as any phrase
            options.append((Interpretation(""), {"listed": 1, "written": softened(self._words.fit([""])[0])}))
        return Choice([(Interpretation(""), none), *options])

    def opening(self) -> Interpretation | None:
        """The command with which the speech begins, where other talk may follow it."""
        meaning = _first_command(self.sense, self.written)
        return meaning and replace(meaning, chance=math.exp(EXACT_WORDS * self._words.opens_with(meaning.text)))

    def _by_ear(self, sounded: Fits) -> dict[str, Clues]:
        written = dict(zip(sounded, self._words.fit([*sounded]), strict=True))
        # Between "knight" and "night" sense must choose, and not the decoder's habits of spelling.
        spelt = {_as_said(text): written[text] for text in sorted(written, key=written.__getitem__)}
        usual = {text: self._usual.log_chance(text) if self._usual else 0.0 for text in sounded}
        best_sounded, most_usual = (max(fits.values(), default=0) for fits in (sounded, usual))
        return {
            text: {
                "sounded": softened(sounded[text] - best_sounded),
                "written": softened(spelt[_as_said(text)]),
                "usual": softened(usual[text] - most_usual),
            }
            for text in sounded
        }

    def _clues(self, text: str, by_ear: Clues) -> Clues:
        """Single sounds count for more in a short reply or a list of cards, where sense says less."""
        clues = {**by_ear, **self.sense.clues_of(text)}
        if "pile" in clues:
            return clues | {"pile_sounded": by_ear["sounded"], "pile_in_talk": self._chance_of_talk}
        return clues if self.sense.woke else clues | {f"bare_{name}": clues.get(name, 0) for name in _WEIGHED_ANEW}

    def _suggested(self) -> list[str]:
        sense, listen = self.sense, self.sense.listen
        likely = [text for opinion in self._by_sound for text in opinion.guesses]
        if not sense.any_command:
            likely += self._words.best_begun(sense.listed, OTHERS)
        if sense.expects_cards:
            likely += self._words.of_each_kind[-1]  # the piles are searched for last
        if sense.any_command or listen.waits_for == "player":
            likely += self._best_fitting([*about_players(listen.names), *with_hints(self.written, listen.hints)])
        if sense.any_command:
            setting_up, due = listen.row.between_games, "bare_names" in listen.row.expected[:1]
            likely += self._best_fitting(with_first_names(self.written, setting_up=setting_up, due=due))
        return likely

    def _texts(self) -> Fits:
        fits = self._fits(filter(None, [*self._decoded, *self._likely]))
        least = max(fits.values(), default=0) - FAR_BEHIND
        return {text: fit for text, fit in fits.items() if fit > least or text in self._decoded}

    def _worth_parsing(self, heard: Mapping[str, Clues]) -> list[str]:
        """Parsing is the dearest step. A text that the moment did not suggest must be among the best by ear alone."""
        by_ear = {text: score(clues, fitted().text) for text, clues in heard.items()}
        ranked = sorted(by_ear, key=by_ear.__getitem__, reverse=True)
        free = [text for text in ranked[:FREE_TEXTS] if by_ear[text] > by_ear[ranked[0]] - FREE_BEHIND]
        likely = [text for text in ranked if text in self._likely and by_ear[text] > by_ear[ranked[0]] - LIKELY_BEHIND]
        return list({text.lower(): text for text in (*free, *filter(self.sense.means, likely))}.values())

    def _unguessed(self, best_by_ear: Clues) -> Clues:
        return {
            "unguessed": 1,
            "unguessed_doubt": softened(self._words.sureness),
            "unguessed_room": self._room,
            "unguessed_blur": math.log(LEAST_DOUBT + self._sounds.blur),
            "unguessed_pile": self.sense.expects_cards,
            "unguessed_though_plain": best_by_ear.get("whole", 0) + best_by_ear.get("listed", 0),  # as few slips are
        }

    def _noise(self, sounded: Fits, setting: Clues) -> Clues:
        # Sounds are missed in any long text, so how well they were heard at all is counted by the word.
        by_the_word = max((fit / len(text.split()) for text, fit in sounded.items()), default=0)
        is_counting = self.sense.listen.waits_for == "answer" or bool(self.sense.listen.question)
        no_reply = max(self._fits(["", *load("addressing")["counting"] * is_counting]).values())
        return {
            "noise": 1,
            "noise_level": softened(by_the_word),
            "noise_doubt": softened(self._words.sureness),
            "noise_room": self._room,
            "noise_fit": softened(no_reply),
            "noise_written": softened(self._words.fit([""])[0]),
            **setting,
        }

    @property
    def _room(self) -> float:
        """For any other text. It vanishes as the decoder gets sure."""
        return math.log(LEAST_DOUBT - self._words.sureness)

    @cached_property
    def _chance_of_talk(self) -> float:
        """Any words can be made into a pile: "feed the cat" is one swap from "feet, cat"."""
        return chance_not_for_host(self.written, self.sense.listen.moment) if self.written else 1.0

    def _best_fitting(self, texts: Iterable[str]) -> list[str]:
        fits = self._fits(texts)
        return sorted(fits, key=fits.__getitem__, reverse=True)[:OTHERS]

    def _fits(self, texts: Iterable[str]) -> Fits:
        distinct = list(dict.fromkeys(texts))
        fits = np.sum([opinion.fit(distinct) for opinion in self._by_sound], axis=0)
        return dict(zip(distinct, fits.tolist(), strict=True))


def _first_command(sense: Sense, text: str) -> Interpretation | None:
    """As many of the first clauses as are plainly a command, or else a listed phrase."""
    clauses, words = text.split(", "), text.split()
    for size in range(len(clauses), 0, -1):
        sentence = sense.interpret(", ".join(clauses[:size]))
        if sentence.intents and "partly" not in sense.clues_of(sentence.text):
            return sentence
    beginnings = (sense.interpret(" ".join(words[:size]).rstrip(",")) for size in range(len(words), 0, -1))
    return next((meaning for meaning in beginnings if meaning.listed), None)


def _as_said(text: str) -> tuple[str, ...]:
    return tuple(map(sound_of, text.split(",")))
