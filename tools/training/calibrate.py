"""Fits the referee's probabilities and thresholds on voices and words that training never heard."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import optimize, special

from audio.phones import PhoneRecogniser
from grammars import words
from grammars.deck import builtin_deck, deal
from host.referee.calibration import Calibration, case_of, terms
from host.referee.candidates import PilePrior
from host.referee.evidence import Evidence, weigh
from host.referee.takes import TakeMaker
from tools.training.casting import Part
from tools.training.clips import RATE, Samples, kept
from tools.training.corpus import Corpus
from tools.training.rooms import rooms
from tools.training.scenes import Scene, Stage, Voice

# (microphones, voices, scenes)
TRIALS = (
    ("one", 2, 1600),
    ("one", 1, 300),
    ("one", 3, 600),
    ("pair", 2, 400),
    ("square", 2, 400),
    ("own", 2, 300),
    ("apart", 2, 400),
)
WRONG = {"careful": 0.004, "normal": 0.015, "bold": 0.04}  # shares of all turns
LEAST_SURE = {"careful": 0.93, "normal": 0.8, "bold": 0.65}
THREE_VOICES_COST = 3  # so few such turns can be ruled on that the usual share wrong would be a large part of them
LONE_VOICES_BELIEVED = 0.02
SILENCE = 0.5


@dataclass(frozen=True)
class Trial:
    case: str
    microphones: str
    kind: str
    word: str
    evidence: Evidence

    @property
    def is_match(self) -> bool:
        return self.kind in ("same", "all", "two")


def _pile_for(parts: list[Part], rng: np.random.Generator) -> PilePrior:
    """A real pile's prior, in which the words said take the places of words that it might have drawn.

    Too few recorded words are held out to find real piles for them. One pile in eight is left alone, because tables
    are less predictable than any prior.
    """
    (cards,) = deal(builtin_deck(), random.Random(int(rng.integers(2**31))), [2], hard=True, avoid=())
    chances = words.answer_prior(cards).astype(np.float64)
    if rng.random() > 1 / 8:
        for text in sorted({part.clip.text.split()[-1] for part in parts}):
            here, there = words.answer_vocabulary().index(text), rng.choice(len(chances), p=chances / chances.sum())
            chances[[here, there]] = chances[[there, here]]
    return PilePrior(chances, ())


def _heard(stage: Stage, voices: list[Voice], signal_to_noise: float) -> Samples:
    late = [replace(voice, start=voice.start + SILENCE) for voice in voices]
    scene = Scene(late, "", signal_to_noise)
    return stage.render(scene, int((scene.seconds + SILENCE) * RATE))


def trials(corpus: Corpus, work: Path, weights: Path, seed: int, plan: tuple = TRIALS) -> Iterator[Trial]:
    listener, listed = TakeMaker(PhoneRecogniser(weights)), set(words.answer_vocabulary())
    for microphones, count, scenes in plan:
        rng = np.random.default_rng([seed, 30, count, len(microphones)])
        director, stage = corpus.theatre(rng)
        layout = "one" if microphones == "apart" else microphones
        halls = kept(work / f"rooms-{layout}.pickle", lambda: rooms(40, np.random.default_rng([seed, 31]), layout))  # noqa: B023
        for _ in range(scenes):
            parts, kind = director.cast_answer(count)
            while any(part.clip.text.split()[-1] not in listed for part in parts):
                parts, kind = director.cast_answer(count)
            scene = director.answer(parts, kind, rough=0.03)
            stage.rooms = [halls[rng.integers(len(halls))]]
            voices, noise = [voice for voice in scene.voices if voice.phones], scene.signal_to_noise
            groups = [[voice] for voice in voices] if microphones == "apart" else [voices]
            seats = []
            if layout in ("pair", "square") and rng.random() < 0.5:
                talk = [
                    Voice(director.perform(director.pick(corpus.cast.phrases).clip), 0, 0, ("talk",)) for _ in voices
                ]
                empty = Voice(np.zeros(0, np.float32), 0)
                seats = [_heard(stage, [empty] * (2 + seat) + [voice], noise) for seat, voice in enumerate(talk)]
            players = max(count, 2)
            takes = listener.takes([_heard(stage, group, noise) for group in groups], players, seats)
            pile = _pile_for(parts, rng)
            if not isinstance(takes, str):
                evidence = weigh(takes, pile, players)
                yield Trial(case_of(takes.route, players), microphones, kind, parts[-1].clip.text.split()[-1], evidence)


def _logistic(inputs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    def cost(weights: np.ndarray) -> float:
        return np.logaddexp(0, np.where(truth, -1, 1) * (inputs @ weights)).sum() + weights[1:] @ weights[1:]

    return optimize.minimize(cost, np.zeros(inputs.shape[1]), method="L-BFGS-B").x


def _too_few_voices(lone: list[Evidence], mixed: Calibration) -> float:
    """The highest threshold, up to even odds, that lets hardly any lone voice be ruled on."""
    sureness = [abs(mixed.chance_of_match(one.clues) - 0.5) + 0.5 for one in lone]
    ruled = sorted(one.too_few_voices for one, sure in zip(lone, sureness, strict=True) if sure >= mixed.sure["normal"])
    return round(min([0.5, *ruled[int(LONE_VOICES_BELIEVED * len(lone)) :]]), 3)


def fit(done: list[Trial], out: Path) -> None:
    fitted = {}
    for case in sorted({trial.case for trial in done}):
        full = [trial for trial in done if trial.case == case and trial.kind != "one"]
        inputs, truth = np.array([terms(trial.evidence.clues) for trial in full]), np.array([t.is_match for t in full])
        weights = _logistic(inputs, truth)
        chance = special.expit(inputs @ weights)
        sureness = np.sort(np.maximum(chance, 1 - chance))[::-1]
        # The expected mistakes, which vary far less from one draw of scenes to the next than the counted ones.
        expected = np.cumsum(1 - sureness) / len(full) * (THREE_VOICES_COST if case == "three" else 1)
        sure = {
            caution: round(max(float(sureness[max(np.searchsorted(expected, wrong) - 1, 0)]), LEAST_SURE[caution]), 3)
            for caution, wrong in WRONG.items()
        }
        fitted[case] = {"weights": weights.round(4).tolist(), "sure": sure}
        for caution, threshold in sure.items():
            ruled = np.maximum(chance, 1 - chance) >= threshold
            wrong = ruled & ((chance > 0.5) != truth)
            print(f"{case}, {caution}: sure from {threshold}, ruled {ruled.mean():.1%}, wrong {wrong.mean():.1%}")
    mixed = Calibration(**fitted["mixed"], too_few_voices=1)
    too_few = _too_few_voices([trial.evidence for trial in done if trial.kind == "one"], mixed)
    fitted = {case: numbers | {"too_few_voices": too_few} for case, numbers in fitted.items()}
    out.write_text(json.dumps(fitted, indent=1) + "\n")
