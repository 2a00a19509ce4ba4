"""Rules on words that were typed, or told to the host one by one."""

from collections.abc import Sequence

from grammars.words import fault, normalise, zipf
from host.messages import Foul, RefereeQuestion, Ruling


def rule_on_words(words: Sequence[str], question: RefereeQuestion) -> Ruling:
    """Any two that agree make a match. Only words that match can be a foul."""
    said = tuple(word for word in map(normalise, words) if word)
    if len(said) < 2:
        return Ruling("unsure", said, doubt="lone" if said else "silence")
    groups = [[other for other in said if question.agree(word, other)] for word in said]
    agreeing = max(groups, key=len)
    if len(agreeing) < 2:
        return Ruling("miss", said, unanimous=False)
    unanimous = len(agreeing) == max(len(said), question.players)
    # A typing slip is judged as the word that it matched; of two real spellings, the kinder counts.
    spellings = [word for word in agreeing if zipf(word)] or agreeing
    faults = [fault(word, question.cards, names_allowed=question.names_allowed) for word in spellings]
    if all(faults) and (found := faults[0]):
        return Ruling("foul", said, unanimous, foul=Foul(found.reason, found.word, found.card))
    return Ruling("match", said, unanimous)
