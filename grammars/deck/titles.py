"""Which lines of a plain list are titles over the cards."""

import re
from collections.abc import Sequence

from grammars.deck.markup import LIST_MARK, RULE

TITLE_WORDS = re.compile(r"(?i)\b(deck|cards|ideas|words|list)\b|[0-9]{4}")


def without_titles(lines: Sequence[str]) -> list[str]:
    """Their lines are left blank. Raises ValueError where the first line could be a title or a card."""
    texts = [line.strip() for line in lines] + [""]
    filled = [at for at, text in enumerate(texts) if text and not RULE.fullmatch(text)]
    alone = {at for at in filled[:-1] if not (at and texts[at - 1]) and not texts[at + 1]}
    marked = {at for at in filled if LIST_MARK.match(texts[at])}
    capitals = 2 * sum(LIST_MARK.sub("", texts[at])[:1].isupper() for at in filled) > len(filled)
    is_set_off = 2 * len(alone) < len(filled) - 1  # and the list is not just double-spaced

    def is_title(at: int) -> bool:
        if RULE.fullmatch(texts[at + 1]) and not (at and texts[at - 1] and not RULE.fullmatch(texts[at - 1])):
            return "|" not in texts[at]  # a table's head says which column has the cards
        if at in marked or at not in alone:
            return False
        if 2 * len(marked) > len(filled) or (texts[at][0].isupper() and not capitals and is_set_off):
            return True
        return bool(TITLE_WORDS.search(texts[at])) and " " in texts[at] and (is_set_off or at == filled[0])

    titles = set(filter(is_title, filled))
    first = filled[0] if filled else -1
    if first in alone - titles - marked and is_set_off and capitals and texts[first][0].isupper():
        raise ValueError(
            f"line {first + 1}: {texts[first][:40]!r} could be a title or a card; "
            "for a title, start the line with #; for a card, remove the blank line after it"
        )
    cards = set(filled) - titles
    return [line if at in cards else "\n" for at, line in enumerate(lines)]
