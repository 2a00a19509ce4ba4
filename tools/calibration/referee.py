"""Fits the referee's probabilities and thresholds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

from host.referee.calibration import Calibration, case_of, terms
from host.referee.evidence import Evidence, weigh
from host.referee.takes import TakeMaker
from tools.scenes.corpus import Corpus
from tools.scenes.turns import Turn, turns

Numbers = NDArray[np.float64]

# (table, microphones, voices, turns). With fewer, the group that is worst by chance sets the threshold for all.
TRIALS = (
    ("adults", "one", 2, 2000),
    ("children", "one", 2, 1200),
    ("adults", "one", 1, 200),
    ("adults", "one", 3, 700),
    ("adults", "pair", 2, 400),
    ("adults", "square", 2, 400),
    ("adults", "own", 2, 150),
    ("adults", "apart", 2, 400),
    ("children", "apart", 2, 500),
)
WRONG = {"careful": 0.006, "normal": 0.02, "bold": 0.05}  # shares of the turns of the group that fares worst
SMALLEST_GROUP = 50  # turns
LEAST_SURE = {"careful": 0.93, "normal": 0.8, "bold": 0.65}
LONE_VOICES_BELIEVED = 0.02


@dataclass(frozen=True)
class Trial:
    case: str
    group: str  # the kind of table and of room
    is_lone: bool
    is_match: bool
    evidence: Evidence


def weighed(turn: Turn, ear: TakeMaker) -> Iterator[Trial]:
    """Voices that are apart are weighed with the decoder and without, since it may not be installed."""
    players = max(len(turn.said), 2)
    takes = ear.takes(turn.clips, players, turn.seats)
    if not isinstance(takes, str):
        for heard in (takes, replace(takes, written=()))[: 1 + bool(takes.written)]:
            case = case_of(heard.route, players, written=bool(heard.written))
            group = f"{turn.table}, {'far' if turn.is_far else 'near'}"
            yield Trial(case, group, turn.kind == "one", turn.is_match, weigh(heard, turn.pile, players))


def trials(corpus: Corpus, ear: TakeMaker) -> Iterator[Trial]:
    for table, microphones, voices, count in TRIALS:
        for turn in turns(corpus, table, microphones, voices, max(round(count * corpus.size), 2), draw=2):
            yield from weighed(turn, ear)


def _logistic(inputs: Numbers, truth: NDArray[np.bool_], usual: Numbers | float = 0.0) -> Numbers:
    """With few trials, the weights stay near the `usual` ones."""

    def cost(weights: Numbers) -> float:
        misfit = np.logaddexp(0, np.where(truth, -1, 1) * (inputs @ weights)).sum()
        return float(misfit + np.square(weights - usual).sum())

    return np.asarray(optimize.minimize(cost, np.zeros(inputs.shape[1]), method="L-BFGS-B").x)


def _too_few_voices(lone: Sequence[Evidence], mixed: Calibration) -> float:
    """The highest threshold that lets hardly any lone voice be ruled on."""
    sureness = [abs(mixed.chance_of_match(one.clues) - 0.5) + 0.5 for one in lone]
    ruled = sorted(one.too_few_voices for one, sure in zip(lone, sureness, strict=True) if sure >= mixed.sure["normal"])
    return round(min([0.8, *ruled[int(LONE_VOICES_BELIEVED * len(lone)) :]]), 3)


def _needed(odds: Numbers, truth: NDArray[np.bool_], wrong: float) -> float:
    """The sureness from which one group's share of mistakes stays below `wrong`.

    The mistakes are those expected once the odds are refitted to the group, which vary far less than counted ones.
    """
    inputs = np.column_stack([np.ones(len(odds)), odds])
    honest, surest_first = inputs @ _logistic(inputs, truth, np.array([0, 1])), np.argsort(-np.abs(odds))
    expected = np.cumsum(special.expit(-honest * np.sign(odds))[surest_first]) / len(odds)
    return float(special.expit(np.abs(odds[surest_first[max(int((expected < wrong).sum()) - 1, 0)]])))


def _fit_case(done: Sequence[Trial]) -> Calibration:
    inputs, truth = np.array([terms(trial.evidence.clues) for trial in done]), np.array([t.is_match for t in done])
    weights, groups = _logistic(inputs, truth), np.array([trial.group for trial in done])
    members = [
        np.full(len(done), True),
        *(these for one in set(groups) if (these := groups == one).sum() >= SMALLEST_GROUP),
    ]
    sure = {
        caution: round(
            max(LEAST_SURE[caution], *(_needed(inputs[one] @ weights, truth[one], wrong) for one in members)), 3
        )
        for caution, wrong in WRONG.items()
    }
    return Calibration(weights.round(4).tolist(), sure, too_few_voices=1)


def fit(done: Sequence[Trial]) -> dict[str, Calibration]:
    full = [trial for trial in done if not trial.is_lone]
    cases = sorted({trial.case for trial in full})
    fitted = {case: _fit_case([trial for trial in full if trial.case == case]) for case in cases}
    too_few = _too_few_voices([trial.evidence for trial in done if trial.is_lone], fitted["mixed"])
    return {case: replace(calibration, too_few_voices=too_few) for case, calibration in fitted.items()}


def curves(done: Sequence[Trial], fitted: dict[str, Calibration]) -> Iterator[str]:
    """For each case and group: the shares ruled and ruled wrongly at each caution."""
    for case, group in sorted({(trial.case, trial.group) for trial in done}):
        these = [trial for trial in done if (trial.case, trial.group, trial.is_lone) == (case, group, False)]
        chance = np.array([fitted[case].chance_of_match(trial.evidence.clues) for trial in these])
        truth, points = np.array([trial.is_match for trial in these]), []
        for caution, threshold in fitted[case].sure.items():
            ruled = np.maximum(chance, 1 - chance) >= threshold
            points.append(f"{caution} {ruled.mean():.0%} ruled, {(ruled & ((chance > 0.5) != truth)).mean():.1%} wrong")
        pairs = truth.sum() * (~truth).sum()
        area = stats.mannwhitneyu(chance[truth], chance[~truth])[0] / pairs if pairs else np.nan
        yield f"{case}, {len(these)} turns of {group}: AUC {area:.3f}; {'; '.join(points)}"
