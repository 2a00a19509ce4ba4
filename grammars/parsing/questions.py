"""Whether a sentence asks something."""

from itertools import dropwhile

from grammars.language import load
from grammars.parsing.tokens import word_list, words_of
from grammars.parsing.utterance import Utterance


def _without_openers(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dropwhile(word_list("openers").__contains__, words))


def is_question(words: tuple[str, ...]) -> bool:
    asks = not word_list("question_starts").isdisjoint(_without_openers(words)[:1])
    return asks or not word_list("question_words").isdisjoint(words)


def inquires(words: tuple[str, ...]) -> bool:
    """It asks for information, where "can we...", "do it..." and "how about..." may ask for something to be done."""
    said = _without_openers(words)
    suggests = any(said[: len(start)] == start for start in map(words_of, load("word-classes")["suggestions"]))
    return len(said) > 2 and said[0] in word_list("inquiries") and said[1] != "not" and not suggests


def is_asked(heard: Utterance) -> bool:
    clauses = [at for at, token in enumerate(heard.tokens) if token.after_pause or not at]
    return "?" in heard.text or any(is_question(heard.words[at:]) for at in clauses)
