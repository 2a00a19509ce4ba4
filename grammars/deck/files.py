"""Reads a user's deck from a text or CSV file."""

import csv
import io
import os
import re
import unicodedata
from pathlib import Path

from grammars.deck.cards import Deck
from grammars.deck.columns import Row, cards_in, is_heading
from grammars.deck.markup import ENTITY, RULE, plain, without_page
from grammars.deck.titles import without_titles
from grammars.decoding import decoded
from grammars.words import normalise

FEWEST_CARDS, MOST_CARDS = 4, 2000
LONGEST_CARD = 40
LARGEST_FILE = 1_000_000
MOST_COLUMNS, MOST_CELLS = 50, 50_000
DELIMITERS = "\t;,|"
# A comment, or a heading in a list ("Places:"); but a table's first column may be headed "#".
_COMMENT = re.compile(rf"\s*#(?![{DELIMITERS}])|[^{DELIMITERS}]*:\s*$")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!)")


class DeckError(ValueError):
    """A deck file cannot be used. The message names the file, the line where there is one, and the mend."""


def load_deck(path: Path | str) -> Deck:
    """One card a line, or a table with a column of cards. A card given twice counts once."""
    path = Path(os.path.expanduser(path))
    try:
        text = without_page(_INVISIBLE.sub("", _read(path)))
        cards: dict[tuple[str, str], str] = {}
        for line, card in cards_in(_rows(text, path.suffix.lower() in (".csv", ".tsv"))):
            _check(line, card)
            cards.setdefault(_identity(card), card)
            if len(cards) > MOST_CARDS:
                raise ValueError(f"line {line}: a deck may have {MOST_CARDS} different cards at most")
        if len(cards) < FEWEST_CARDS:
            raise ValueError(f"a deck needs {FEWEST_CARDS} to {MOST_CARDS} different cards, and this has {len(cards)}")
    except ValueError as error:
        raise DeckError(f"{path}: {error}") from None
    return Deck(tuple(cards.values()))


def _read(path: Path) -> str:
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
    elif delimiter := _delimiter(lines):
        rows = _parse_table(["\n" if RULE.fullmatch(line) else line for line in lines], delimiter)
    else:
        lines = lines if any(map(is_heading, lines[:12])) else without_titles(lines)
        lines = ["\n" if RULE.fullmatch(line) else line for line in lines]
        rows = _parse_table(lines, ",") if is_csv else [Row(number, [line]) for number, line in enumerate(lines, 1)]
    rows = _within_limits(rows)
    tidied = (row._replace(cells=[plain(cell) for cell in row.cells]) for row in rows)
    return [row for row in tidied if row.filled]


def _within_limits(rows: list[Row]) -> list[Row]:
    """Those that hold anything, without the empty cells with which a spreadsheet pads them."""
    rows = [row._replace(cells=row.cells[: row.width]) for row in rows if any(map(str.strip, row.cells))]
    for row in rows if rows[1:] else ():
        if row.width > MOST_COLUMNS:
            raise ValueError(f"line {row.line}: there are over {MOST_COLUMNS} columns; keep to one card a line")
    if sum(len(row.cells) for row in rows) > MOST_CELLS:
        raise ValueError(f"has over {MOST_CELLS:,} cells, which is too large for a deck; keep only the column of cards")
    return rows


def _delimiter(lines: list[str]) -> str | None:
    """The mark that most lines have outside quotation marks, if there is one."""
    unquoted = re.sub(r'"[^"]*"', "x", ENTITY.sub("", "".join(lines)))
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


def _identity(card: str) -> tuple[str, str]:
    """Case, an article and a full stop make no other card. An accent or a sign does: "año", "C++"."""
    marks = [one for one in unicodedata.normalize("NFD", card) if unicodedata.category(one)[0] in "MS" or one in "#%"]
    return normalise(card), "".join(marks)


def _check(line: int, card: str) -> None:
    if len(card) > LONGEST_CARD:
        raise ValueError(f"line {line}: {card[:20] + '...'!r} is too long; a card may have {LONGEST_CARD} characters")
    if any(unicodedata.category(character) == "Cc" or character == "\ufffd" for character in card):
        raise ValueError(f"line {line}: {card!r} holds a damaged or control character; type the card again")
    if not any(map(str.isalnum, card)) or _SPREADSHEET_ERROR.fullmatch(card):
        raise ValueError(f"line {line}: {card!r} cannot be read aloud; write the card in words")
