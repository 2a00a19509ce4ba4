"""Trains the network that weighs a card's clues, then fits and scores the mixture over a pile."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit

from grammars.words.meanings import Meanings, Row
from grammars.words.prior import SHARE_ON_CARDS, SHARE_UNRELATED, Mixture, combine
from tools.lexicon.sources import read_rows

PILES = Path(__file__).with_name("piles.tsv")
HIDDEN_UNITS, STEPS, BATCH, CANDIDATES = 24, 1500, 16, 1200

Pile = tuple[list[str], list[str]]


def train_network(meanings: Meanings) -> dict[str, np.ndarray]:
    """Learns to predict the answers of a row that is hidden, wholly or in part."""
    torch.manual_seed(0)
    lessons = zip(*_lessons(meanings, np.random.default_rng(0)), strict=True)
    clues, corrections, targets = (torch.from_numpy(np.stack(part).astype(np.float32)) for part in lessons)
    hidden, output = torch.nn.Linear(clues.shape[-1], HIDDEN_UNITS), torch.nn.Linear(HIDDEN_UNITS, 1, bias=False)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], lr=0.02, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        batch = torch.randint(len(clues), (BATCH,))
        scores = output(hidden(clues[batch]).relu())[..., 0] + corrections[batch]
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(scores, targets[batch]).backward()
        optimiser.step()
        schedule.step()
    layers = {"weights": hidden.weight.T, "biases": hidden.bias, "output": output.weight[0]}
    return {name: layer.detach().numpy().copy() for name, layer in layers.items()}


def fit_mixture(meanings: Meanings) -> tuple[Mixture, dict[str, float]]:
    """The mixture that suits half of the piles, and the mean log-probability of the other half's answers."""
    piles = [(cards.split(", "), answers.split()) for cards, answers in read_rows(PILES)]
    # One model wrote both the piles and the table, so whole rows would flatter the table: half of each is hidden.
    half_rows, no_rows = (_scorer(meanings, piles[0::2], shown) for shown in (0.5, 0.0))
    fitted = minimize(
        lambda odds: -half_rows(Mixture(*expit(odds))) - no_rows(Mixture(*expit(odds))),
        np.zeros(3),
        method="Nelder-Mead",
        options={"maxfev": 50, "initial_simplex": np.eye(4, 3)},
    )
    mixture = Mixture(*expit(fitted.x).tolist())
    held_out = piles[1::2]
    answers = [place for _, words in held_out for place in _answer_places(meanings, words)]
    return mixture, {
        "piles": len(held_out),
        "answers": len(answers),
        "answers outside the vocabulary": sum(len(words) for _, words in held_out) - len(answers),
        "every word alike": -float(np.log(len(meanings.words))),
        "no cards": float(np.log(meanings.plain[answers]).mean()),
        "cards, their rows hidden": _scorer(meanings, held_out, shown=0.0)(mixture),
        "cards, half of their rows hidden": _scorer(meanings, held_out, shown=0.5)(mixture),
        "cards": _scorer(meanings, held_out, shown=1.0)(mixture),
    }


def _lessons(meanings: Meanings, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Clues for a sample of words, what the sampling adds to their scores, and the shares to predict."""
    for number in sorted(set(meanings.row_numbers.values())):
        cards = [card for card, row_number in meanings.row_numbers.items() if row_number == number]
        row = meanings.row(number)
        # What a row lacks is its less typical answers, so those are hidden more often.
        shown = rng.random(len(row.words)) < 0.45 + 0.4 * (row.shares > np.median(row.shares))
        for given in (np.zeros_like(shown), shown):
            places = meanings.places_of(cards[rng.integers(len(cards))])
            part = _part(row, given)
            clues = meanings.clues(places, part, number)
            target = np.zeros(len(clues))
            target[row.words] = np.sqrt(row.shares)
            sampling = meanings.plain / 2 + np.exp(1.5 * clues[:, 0]) / np.exp(1.5 * clues[:, 0]).sum() / 2
            drawn = rng.choice(len(clues), CANDIDATES, p=sampling / sampling.sum())
            drawn[: len(row.words)] = row.words
            correction = -np.log(CANDIDATES * sampling[drawn])
            correction[np.isin(drawn, row.words)] = -50
            correction[: len(row.words)] = 0
            shares = np.where(np.arange(CANDIDATES) < len(row.words), target[drawn], 0)
            left_out = np.isin(drawn, [*places, *(part.words if part else ())])
            correction[left_out], shares[left_out] = -50, 0
            if shares.any():
                yield clues[drawn], correction, shares / shares.sum()


def _part(row: Row, shown: np.ndarray) -> Row | None:
    return Row(row.words[shown], row.shares[shown] / row.shares[shown].sum()) if shown.any() else None


def _scorer(meanings: Meanings, piles: list[Pile], shown: float) -> Callable[[Mixture], float]:
    """Scores a mixture on piles, with this share of each card's row in view."""
    rng = np.random.default_rng(0)
    guessed, listed = {}, {}
    for card in sorted({card for cards, _ in piles for card in cards}):
        number = meanings.row_number(card)
        row = None
        if number is not None:
            whole = meanings.row(number)
            row = _part(whole, rng.random(len(whole.words)) < shown)
        guessed[card] = listed[card] = meanings.guess(meanings.places_of(card), row, number)
        guessed[card][meanings.places_of(card)] = 1e-9
        guessed[card] /= guessed[card].sum()
        if row:
            listed[card] = np.bincount(row.words, row.shares, len(meanings.words)).astype(np.float32)

    def score(mixture: Mixture) -> float:
        logs = []
        for cards, answers in piles:
            by_card = [float(mixture.listed) * (listed[card] - guessed[card]) + guessed[card] for card in cards]
            chances = (1 - SHARE_ON_CARDS - SHARE_UNRELATED) * combine(by_card, meanings.plain, mixture)
            places = _answer_places(meanings, answers)
            logs += list(np.log(chances[places] + SHARE_UNRELATED * meanings.plain[places]))
        return float(np.mean(logs))

    return score


def _answer_places(meanings: Meanings, answers: list[str]) -> list[int]:
    known = [places for places in map(meanings.places_of, answers) if len(places) == 1]
    return [place for (place,) in known]
