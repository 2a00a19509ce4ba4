"""Learns letter-to-sound rules from the pronouncing dictionary, for words that it lacks."""

import math
from collections import Counter, defaultdict

from grammars.words.sounds import CONTEXTS, letter_contexts

VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split()  # noqa: SIM905
# What each letter can sound like, besides nothing.
SOUNDS = {
    "a": [*VOWELS, "Y AH"],
    "b": ["B"],
    "c": ["K", "S", "CH", "SH"],
    "d": ["D", "T", "JH"],
    "e": [*VOWELS, "Y", "Y UW"],
    "f": ["F", "V"],
    "g": ["G", "JH", "ZH", "F"],
    "h": ["HH"],
    "i": [*VOWELS, "Y", "AY AH"],
    "j": ["JH", "Y", "HH", "ZH"],
    "k": ["K"],
    "l": ["L", "AH L"],
    "m": ["M", "AH M"],
    "n": ["N", "NG", "N Y"],
    "o": [*VOWELS, "W", "W AH"],
    "p": ["P", "F"],
    "q": ["K"],
    "r": ["R", "ER"],
    "s": ["S", "Z", "SH", "ZH"],
    "t": ["T", "TH", "DH", "SH", "CH"],
    "u": [*VOWELS, "W", "Y", "Y UW", "Y AH", "Y UH", "AH W"],
    "v": ["V"],
    "w": ["W", "V"],
    "x": ["K S", "G Z", "Z", "K SH"],
    "y": [*VOWELS, "Y"],
    "z": ["Z", "S", "T S", "ZH"],
}


def learn_rules(sounds: dict[str, str]) -> dict[str, str]:
    """Rules from the narrowest context to the widest, each kept only where it corrects the narrower ones."""
    sample = sorted(sounds)[::10]
    counts: Counter[tuple[str, str]] = Counter()
    for _ in range(3):
        counts = Counter(pair for word in sample for pair in _align(word, sounds[word], counts))
    letters = [
        (letter_contexts(word, index), sound)
        for word in sorted(sounds)
        for index, (_, sound) in enumerate(_align(word, sounds[word], counts))
    ]
    rules: dict[str, str] = {}
    guesses: list[str | None] = [None] * len(letters)
    for width in range(len(CONTEXTS)):
        seen = defaultdict(list)
        for index, (contexts, _) in enumerate(letters):
            seen[contexts[width]].append(index)
        for context, places in seen.items():
            right = sum(guesses[index] == letters[index][1] for index in places)
            if right == len(places):
                continue
            ((best, count),) = Counter(letters[index][1] for index in places).most_common(1)
            if count > right + (width > 4):
                rules[context] = best
                for index in places:
                    guesses[index] = best
    return rules


def _align(word: str, sound: str, counts: Counter[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each letter with its share of the sound, by the likeliest pairing; empty where there is none."""
    phones = sound.split()
    best: dict[int, tuple[float, list[tuple[str, str]]]] = {0: (0.0, [])}
    for letter in word:
        reached: dict[int, tuple[float, list[tuple[str, str]]]] = {}
        for used, (score, pairs) in best.items():
            for length in range(min(2, len(phones) - used) + 1):
                share = " ".join(phones[used : used + length])
                if not share or share in SOUNDS[letter]:
                    total = score + math.log(1 + counts[letter, share]) - 1e-6 * used
                    if used + length not in reached or total > reached[used + length][0]:
                        reached[used + length] = (total, [*pairs, (letter, share)])
        best = reached
    return best[len(phones)][1] if len(phones) in best else []
