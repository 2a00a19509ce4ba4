"""Text as a voice must be given it, to say it rightly."""

import re

from grammars.language import load
from grammars.speaking.lines import entry


def respelt(text: str) -> str:
    for pattern, respelling in entry("respellings").items():
        text = re.sub(rf"\b{pattern}\b", respelling, text, flags=re.IGNORECASE)
    return re.sub(r"[A-Za-z]+", _as_meant, text)


def _as_meant(word: re.Match[str]) -> str:
    before = re.split(r"[.,:;!?]", word.string[: word.start()])[-1].strip().lower()
    after = word.string[word.end() :].lower()
    for row in load("pronunciations")["words"]:
        respelling = row["spelt"].get(word[0].lower())
        follows = respelling and re.search(f"{row.get('before', '')}$", before)
        if follows and ("after" not in row or re.match(f" {row['after']}", after)):
            return str(respelling.capitalize() if word[0].istitle() else respelling)
    return word[0]
