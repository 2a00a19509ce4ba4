"""Gathers what grammars.words.meanings knows of each word: its vector, its traits, its links and the table."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from grammars.words.lexicon import Entry, WordClass
from grammars.words.meanings import softmax
from grammars.words.text import FUNCTION_WORDS, normalise
from tools.lexicon import wordnet as topics
from tools.lexicon.embeddings import DEFINITION_MODEL, WORD_MODEL, embed
from tools.lexicon.sources import Sources
from tools.lexicon.table import read_table
from tools.lexicon.vocabulary import main_sense

DIMENSIONS = 144
DEFINITION_WEIGHT = 0.8
MOST_LINKS = 400
PLURAL_WEIGHT, VARIANT_WEIGHT = 0.15, 0.1


def gather(
    sources: Sources, entries: dict[str, Entry], vocabulary: dict[str, str], cache: Path
) -> dict[str, np.ndarray]:
    heads = sorted(set(vocabulary.values()))
    place = {head: number for number, head in enumerate(heads)}
    place |= {word: place[head] for word, head in vocabulary.items() if word not in place}
    vectors = _vectors(sources, heads, cache)
    arrays = {"heads": pack(heads), "vectors": vectors, **_table(place), **_links(sources, entries, heads, place)}
    rows_holding = np.bincount(arrays["table_answers"], minlength=len(heads))
    traits = np.array([_traits(sources, head, entries[head]) for head in heads])
    familiarity = _familiarity(traits, vectors, rows_holding)
    listed = np.sqrt(np.bincount(arrays["table_answers"], arrays["table_shares"], len(heads)) * rows_holding) ** 0.8
    likely = softmax(-np.logaddexp(0, 1 - familiarity))
    any_word = softmax(np.array([entries[head].zipf for head in heads]))
    return arrays | {
        "traits": np.column_stack([traits, np.round(familiarity * 8) / 16]).astype(np.float16),
        "plain": np.log(0.45 * listed / listed.sum() + 0.5 * likely + 0.05 * any_word).astype(np.float16),
        "words": pack(vocabulary),
        "word_heads": np.array([place[word] for word in vocabulary], np.uint16),
        "word_shares": _shares_of_heads(entries, vocabulary),
    }


def pack(words: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def _vectors(sources: Sources, heads: list[str], cache: Path) -> np.ndarray:
    defined = [f"{head}: {sense.synset.definition}" if (sense := main_sense(sources, head)) else head for head in heads]
    both = np.hstack([embed(WORD_MODEL, heads, cache), DEFINITION_WEIGHT * embed(DEFINITION_MODEL, defined, cache)])
    both -= both.mean(axis=0)
    _, directions = np.linalg.eigh(both.T @ both)
    reduced = both @ directions[:, ::-1][:, :DIMENSIONS]
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    # A coarse step costs the cosines little, and compresses to about five bits a number.
    return np.round(80 * reduced).astype(np.int8)


def _traits(sources: Sources, word: str, entry: Entry) -> list[float]:
    sense = main_sense(sources, word)
    topic = sense.synset.topic if sense else None
    return [
        entry.zipf - 3.5,
        min(entry.zipf, 3.5) - 3.5,
        (min(sources.size(word), 60) - 35) / 20,
        (len(word) - 6) / 4,
        bool(sense and sense.synset.pos == "n"),
        WordClass.NOUN in entry.readings,
        entry.readings == WordClass.NAME,
        topic in topics.CONCRETE,
        topic == topics.PERSON,
        bool(entry.roots),
    ]


def _familiarity(traits: np.ndarray, vectors: np.ndarray, rows_holding: np.ndarray) -> np.ndarray:
    """The log-odds that a word is one that families say, each judged by a regression that has not seen it."""
    inputs = np.column_stack([traits, vectors / 20, np.ones(len(traits))])
    odds = np.zeros(len(inputs))
    folds = np.arange(len(inputs)) % 5
    for fold in range(5):
        seen, listed = inputs[folds != fold], rows_holding[folds != fold] > 0

        def loss(weights: np.ndarray, seen: np.ndarray = seen, listed: np.ndarray = listed) -> tuple[float, np.ndarray]:
            scores = seen @ weights
            cost = (np.logaddexp(0, scores) - listed * scores).sum() + weights @ weights
            return cost, seen.T @ (1 / (1 + np.exp(-scores)) - listed) + 2 * weights

        fitted = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 100})
        odds[folds == fold] = inputs[folds == fold] @ fitted.x
    return odds


def _table(place: dict[str, int]) -> dict[str, np.ndarray]:
    cards, cells = {}, []
    for number, (names, answers) in enumerate(read_table()):
        for name in names:
            cards.setdefault(normalise(name), number)
        weights: Counter[int] = Counter()
        for answer, weight in answers.items():
            weights[place[answer]] += weight
        cells += [(number, answer, weight / weights.total()) for answer, weight in weights.items()]
    rows, answers_listed, shares = zip(*cells, strict=True)
    return {
        "cards": pack(cards),
        "card_rows": np.array(list(cards.values()), np.uint16),
        "table_rows": np.array(rows, np.uint16),
        "table_answers": np.array(answers_listed, np.uint16),
        "table_shares": np.array(shares, np.float32),
    }


def _links(
    sources: Sources, entries: dict[str, Entry], heads: list[str], place: dict[str, int]
) -> dict[str, np.ndarray]:
    """For each word as a card, its links: the kind (see meanings.LINK_KINDS), the word, a strength from 1 to 15."""
    wordnet = sources.wordnet
    links: dict[int, dict[tuple[int, int], int]] = defaultdict(dict)

    def link(card: str, kind: int, word: str, strength: int) -> None:
        if card in place and word in place and place[card] != place[word] and strength > 0:
            found = links[place[card]]
            found[kind, place[word]] = max(strength, found.get((kind, place[word]), 0))

    for head in heads:
        main = main_sense(sources, head)
        for sense in dict.fromkeys([main, *wordnet.common_senses(head, "n")[:3]] if main else []):
            strength = 15 if sense == main else 10 - 2 * sense.rank
            for depth in range(7, 0, -1):
                for above in wordnet.ancestors(sense.synset, depth):
                    for name in above.words:
                        if any(other.synset is above for other in wordnet.common_senses(name, "n")[:2]):
                            link(name, 0, head, strength - depth // 2)
            for whole in wordnet.related(sense.synset, "#p", "#m", "#s", "%s", ";c"):
                link(whole.words[0], 1, head, strength)
            for used in set(re.findall("[a-z]+", sense.synset.definition)) - FUNCTION_WORDS if strength >= 8 else ():
                link(used, 2, head, strength)
                if sense == main:
                    link(head, 3, used, strength)
    kept = [
        sorted(
            sorted(links[card].items(), key=lambda item: (-item[1] - 3 * entries[heads[item[0][1]]].zipf, item))[
                :MOST_LINKS
            ]
        )
        for card in range(len(heads))
    ]
    return {
        "link_starts": np.cumsum([0, *map(len, kept)], dtype=np.int32),
        "link_words": np.array([word for found in kept for (_, word), _ in found], np.uint16),
        "link_values": np.array([16 * kind + strength for found in kept for (kind, _), strength in found], np.uint8),
    }


def _shares_of_heads(entries: dict[str, Entry], vocabulary: dict[str, str]) -> np.ndarray:
    """How a meaning's probability is divided among its spellings and its plural."""
    weights = {}
    for word, head in vocabulary.items():
        commoner = min(3.0, 10 ** (entries[word].zipf - entries[head].zipf))
        kind = VARIANT_WEIGHT if entries[word].spelling else PLURAL_WEIGHT
        weights[word] = 1.0 if word == head else kind * max(commoner, 0.3)
    totals: dict[str, float] = defaultdict(float)
    for word, head in vocabulary.items():
        totals[head] += weights[word]
    return np.array([weights[word] / totals[head] for word, head in vocabulary.items()], np.float16)
