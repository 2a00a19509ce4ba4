"""Reads a user's deck from a text or CSV file."""

import codecs
import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from grammars.deck.cards import Deck
from grammars.words import normalise

FEWEST_CARDS, MOST_CARDS = 4, 2000
LONGEST_CARD = 40
LARGEST_FILE = 1_000_000
DELIMITERS = "\t;,|"
# What may head the column of cards, the surest first.
HEADINGS = ("card", "idea card", "card text", "card name", "idea", "word", "text", "name")
# A comment, or a heading in a list ("Places:"); but a table's first column may be headed "#".
_COMMENT = re.compile(rf"\s*#(?![{DELIMITERS}])|[^{DELIMITERS}]*:\s*$")
_LIST_MARK = re.compile(r"^(?:[-*\u2022\u2013]|[0-9]+[.)])\s+")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")


class DeckError(ValueError):
    """A deck file cannot be used. The message names the file, the line where there is one, and the mend."""


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def load_deck(path: Path | str) -> Deck:
    """One card a line, or a table with a column of cards. A card given twice counts once."""
    path = Path(path).expanduser()
    try:
        cards: dict[str, str] = {}
        for line, card in _cells_with_cards(_rows(_read(path), path.suffix.lower() in (".csv", ".tsv"))):
            _check(line, card)
            cards.setdefault(normalise(card), card)
        if not FEWEST_CARDS <= len(cards) <= MOST_CARDS:
            raise DeckError(f"a deck needs {FEWEST_CARDS} to {MOST_CARDS} different cards, and this has {len(cards)}")
    except DeckError as error:
        raise DeckError(f"{path}: {error}") from None
    return Deck(tuple(cards.values()))


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise DeckError(f"cannot be read ({error.strerror}); give the path of a text or CSV file") from None
    if len(content) > LARGEST_FILE:
        raise DeckError("is larger than 1 MB, which is too large for a deck")
    try:
        text = content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")  # Excel's plain "CSV"
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise DeckError("is not plain text; save it as CSV or as text, in UTF-8")
    return _INVISIBLE.sub("", text)


def _rows(text: str, is_csv: bool) -> list[_Row]:
    """The rows that hold anything but a comment."""
    lines = ["\n" if _COMMENT.match(line) else line for line in io.StringIO(text, newline=None)]
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0])):
        rows = _parse_table(["\n", *lines[1:]], declared[1])
    elif delimiter := _delimiter(lines) or ("," if is_csv else None):
        rows = _parse_table(lines, delimiter)
    else:
        rows = [_Row(number, [line]) for number, line in enumerate(lines, 1)]
    tidied = (_Row(row.line, [_tidy(cell) for cell in row.cells]) for row in rows)
    return [row for row in tidied if row.filled]


def _delimiter(lines: list[str]) -> str | None:
    """The mark that most lines have outside quotation marks, if there is one."""
    unquoted = re.sub(r'"[^"]*"', "x", "".join(lines))
    filled = [line for line in unquoted.split("\n") if line.strip()]
    counts = {mark: sum(mark in line for line in filled) for mark in DELIMITERS}
    commonest = max(counts, key=lambda mark: counts[mark])
    return commonest if 2 * counts[commonest] > len(filled) else None


def _parse_table(lines: list[str], delimiter: str) -> list[_Row]:
    # Strict parsing refuses a space after a closing quotation mark, which people do leave.
    lines = [re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', line) for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    while True:
        line = reader.line_num + 1
        try:
            rows.append(_Row(line, next(reader)))
        except StopIteration:
            return rows
        except csv.Error:
            raise DeckError(
                f"line {line}: a quotation mark is out of place or never closed; mend or remove it"
            ) from None


def _tidy(cell: str) -> str:
    return _LIST_MARK.sub("", " ".join(unicodedata.normalize("NFC", cell).split()))


def _cells_with_cards(rows: list[_Row]) -> list[tuple[int, str]]:
    if len(rows) == 1:
        return [(rows[0].line, cell) for cell in rows[0].filled]
    if heading := _find_heading(rows):
        start, column = heading
        rows = [row for row in rows[start + 1 :] if row.cells != rows[start].cells]
    else:
        column = _only_column_of_words(rows)
    return [(row.line, row.cells[column]) for row in rows if column < len(row.cells) and row.cells[column]]


def _find_heading(rows: list[_Row]) -> tuple[int, int] | None:
    """The row and column of the cell that heads the cards. Lines above it are a title."""
    for index, row in enumerate(rows[:6]):
        # Lower down a plain list, "word" or "cards" is itself a card.
        starts_a_table = (
            index == 0 or row.line > rows[index - 1].line + 1 or len(row.filled) > len(rows[index - 1].filled)
        )
        names = [normalise(cell.replace("_", " ")).removesuffix("s") for cell in row.cells]
        for heading in HEADINGS if starts_a_table else ():
            if heading in names:
                return index, names.index(heading)
    return None


def _only_column_of_words(rows: list[_Row]) -> int:
    """Columns of numbers are passed over; with two columns of words, guessing could take the wrong one."""
    columns: set[int] = set()
    for row in rows:
        columns |= {column for column, cell in enumerate(row.cells) if any(map(str.isalpha, cell))}
        if len(columns) > 1:
            raise DeckError(
                f"line {row.line}: there are words in several columns; keep to one card a line "
                '(in quotation marks if it has a comma), or head the column of cards with the word "card"'
            )
    return min(columns, default=0)


def _check(line: int, card: str) -> None:
    if len(card) > LONGEST_CARD:
        raise DeckError(f"line {line}: {card[:20] + '...'!r} is too long for a card; keep to {LONGEST_CARD} characters")
    if any(unicodedata.category(character) == "Cc" or character == "\ufffd" for character in card):
        raise DeckError(f"line {line}: {card!r} holds a damaged or control character; type the card again")
    if not any(map(str.isalnum, card)):
        raise DeckError(f"line {line}: {card!r} cannot be read aloud; write the card in words")
