"""Reads a user's deck from a text or CSV file."""

import csv
import io
import os
import re
import unicodedata
from pathlib import Path

from grammars._decoding import WINDOWS, Decoded, decoded
from grammars.deck._columns import Row, cards_in
from grammars.deck.cards import Deck
from grammars.words import normalise

FEWEST_CARDS, MOST_CARDS = 4, 2000
LONGEST_CARD = 40
LARGEST_FILE = 1_000_000
DELIMITERS = "\t;,|"
# A comment, or a heading in a list ("Places:"); but a table's first column may be headed "#".
_COMMENT = re.compile(rf"\s*#(?![{DELIMITERS}])|[^{DELIMITERS}]*:\s*$")
_LIST_MARK = re.compile(r"^(?:[-*\u2022\u2013]|[0-9]+[.)])\s+")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
# No Western word looks so: nothing but accents, or a sign among letters.
_GARBLED = re.compile(r"^[\W\d]*[À-ÿ]{2}[\W\dÀ-ÿ]*$|[^\W\d][¡-¦¨ª-¬¯±µ¶¸-¿÷‚ƒ„†‡ˆ‰‹›˜]+[^\W\d]|[ÃÂ][¡-¿]|[a-z][ŠŒŽŸ]")  # noqa: RUF001
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!)")


class DeckError(ValueError):
    """A deck file cannot be used. The message names the file, the line where there is one, and the mend."""


def load_deck(path: Path | str) -> Deck:
    """One card a line, or a table with a column of cards. A card given twice counts once."""
    path = Path(os.path.expanduser(path))
    try:
        text, encoding = _read(path)
        cards: dict[str, str] = {}
        for line, card in cards_in(_rows(_INVISIBLE.sub("", text), path.suffix.lower() in (".csv", ".tsv"))):
            _check(line, card, encoding)
            cards.setdefault(normalise(card), card)
            if len(cards) > MOST_CARDS:
                raise ValueError(f"line {line}: a deck may have {MOST_CARDS} different cards at most")
        if len(cards) < FEWEST_CARDS:
            raise ValueError(f"a deck needs {FEWEST_CARDS} to {MOST_CARDS} different cards, and this has {len(cards)}")
    except ValueError as error:
        raise DeckError(f"{path}: {error}") from None
    return Deck(tuple(cards.values()))


def _read(path: Path) -> Decoded:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise ValueError(f"cannot be read ({error.strerror}); give the deck as a text or CSV file") from None
    if len(content) > LARGEST_FILE:
        raise ValueError("is larger than 1 MB, which is too large for a deck")
    try:
        return decoded(content)
    except ValueError as error:
        raise ValueError(f"{error}; save it as CSV or as text, in UTF-8") from None


def _rows(text: str, is_csv: bool) -> list[Row]:
    """The rows that hold anything but a comment."""
    lines = ["\n" if _COMMENT.match(line) else line for line in io.StringIO(text)]
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        rows = _parse_table(["\n", *lines[1:]], declared[1])
    elif delimiter := _delimiter(lines) or ("," if is_csv else None):
        rows = _parse_table(lines, delimiter)
    else:
        rows = [Row(number, [line]) for number, line in enumerate(lines, 1)]
    tidied = (row._replace(cells=[_tidy(cell) for cell in row.cells]) for row in rows)
    return [row for row in tidied if row.filled]


def _delimiter(lines: list[str]) -> str | None:
    """The mark that most lines have outside quotation marks, if there is one."""
    unquoted = re.sub(r'"[^"]*"', "x", "".join(lines))
    filled = [line for line in unquoted.split("\n") if line.strip()]
    counts = {mark: sum(mark in line for line in filled) for mark in DELIMITERS}
    commonest = max(counts, key=lambda mark: counts[mark])
    return commonest if 2 * counts[commonest] > len(filled) else None


def _parse_table(lines: list[str], delimiter: str) -> list[Row]:
    # Strict parsing refuses a space after a closing quotation mark, which people do leave.
    lines = [re.sub(f'" ++(?={re.escape(delimiter)}|$)', '"', line) for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
            before, spaced, _ = re.sub(r'"[^"]*"', "x", lines[line - 1]).partition(f"{delimiter} ")
            rows.append(Row(line, cells, before.count(delimiter) if spaced else None))
        except StopIteration:
            return rows
        except csv.Error:
            raise ValueError(
                f"line {line}: a quotation mark is out of place or never closed; mend or remove it"
            ) from None


def _tidy(cell: str) -> str:
    return _LIST_MARK.sub("", " ".join(unicodedata.normalize("NFC", cell).split()))


def _check(line: int, card: str, encoding: str) -> None:
    if len(card) > LONGEST_CARD:
        raise ValueError(f"line {line}: {card[:20] + '...'!r} is too long; a card may have {LONGEST_CARD} characters")
    if any(unicodedata.category(character) == "Cc" or character == "\ufffd" for character in card):
        raise ValueError(f"line {line}: {card!r} holds a damaged or control character; type the card again")
    if encoding == WINDOWS and _GARBLED.search(card):
        raise ValueError(f"line {line}: {card!r} looks like text in another encoding; save the file as UTF-8")
    if not any(map(str.isalnum, card)) or _SPREADSHEET_ERROR.fullmatch(card):
        raise ValueError(f"line {line}: {card!r} cannot be read aloud; write the card in words")
