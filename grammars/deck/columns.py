"""Which cells of a user's file are cards, and which are titles, headings, totals and notes.

Where a cell could be either, the file is refused: a wrong guess would silently deal a name or lose a card.
"""

import re
from typing import NamedTuple

from grammars.words import normalise

# What may head the column of cards, the surest first.
SURE_HEADINGS = ("card", "idea card", "card text", "card name")
HEADINGS = (*SURE_HEADINGS, "idea", "word", "text", "name")
_OF_CARDS = frozenset(("card", "idea", "word"))
# A heading with one of these words is over something about the cards.
_ABOUT_CARDS = frozenset(
    """
    added author by category colour color comment copie count date deck description difficulty email example group hint
    id kind language level no note number player remark set source tag theme time timestamp topic type who
    """.split()  # noqa: SIM905
)
_TOTAL = r"(?:(?:grand |sub ?-?)?totals?(?: cards)?|sum|count)"
_NUMBER = re.compile(r"[0-9]{1,9}(?:[.,]0+)?")
_TOTAL_IN_A_LIST = re.compile(rf"(?i){_TOTAL}\W+[0-9]+(?: cards)?|[0-9]+ cards(?: in)? (?:total|all)")
_HEAD_IT = 'head the column of cards with the word "card"'


class Row(NamedTuple):
    line: int
    cells: list[str]
    runs_on: int | None = None  # the first column whose separator has a space after it, as in a sentence

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def width(self) -> int:
        return max(column for column, cell in enumerate(self.cells, 1) if cell)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def cards_in(rows: list[Row]) -> list[tuple[int, str]]:
    """Each card with its line. Raises ValueError with the line, the doubt and the mend."""
    if len(rows) == 1:
        return [(rows[0].line, cell) for cell in rows[0].filled]
    start = _heading_row(rows)
    if start is None:
        rows = _without_totals(rows)
        column = _only_column_of_words(rows)
        if 2 * sum(len(row.filled) == 1 for row in rows) > len(rows):
            _refuse_split_cards([row for row in rows if row.runs_on == column], column + 1, column)
    else:
        heading = rows[start]
        rows = _without_totals([row for row in rows[start + 1 :] if row.cells != heading.cells])
        column = _headed_column(heading, rows)
        _refuse_split_cards(rows, heading.width, column)
    return [(row.line, row.cell(column)) for row in rows if row.cell(column)]


def is_heading(line: str) -> bool:
    """Whether it says, beyond doubt, that cards follow. Whatever stands above it is then a title."""
    return len(line) < 40 and _names(Row(0, [line]))[0] in SURE_HEADINGS


def _names(row: Row) -> list[str]:
    return [re.sub(r"s\b", "", normalise(cell.replace("_", " "))) for cell in row.cells]


def _has_words(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _heading_row(rows: list[Row]) -> int | None:
    """Lines above it are a title. Lower down a plain list, "word" or "name" is itself a card."""
    for index, row in enumerate(rows[:6]):
        names, before = _names(row), rows[index - 1]
        if not any(name in HEADINGS for name in names) and not _heads_a_form(names):
            continue
        if any(_NUMBER.fullmatch(cell) for cell in row.filled) and not set(names) & set(SURE_HEADINGS):
            continue  # "1, name" is a numbered card
        if index == 0 or len(row.filled) > len(before.filled):
            return index
        if row.line > before.line + 1 and (len(row.filled) > 1 or _is_under_a_title(rows, index)):
            return index
    return None


def _heads_a_form(names: list[str]) -> bool:
    words = [set(name.split()) for name in names]
    return "timestamp" in names and any(one & _OF_CARDS for one in words)


def _is_under_a_title(rows: list[Row], index: int) -> bool:
    """For a heading word alone after a blank line, which may as well open a second group of cards."""
    row, above, below = rows[index], [one.filled[0] for one in rows[:index]], rows[index + 1 :]
    if not below:
        return False
    sure = any(name in SURE_HEADINGS for name in _names(row))
    capitals = 2 * sum(one.filled[0][0].isupper() for one in below) > len(below)
    titles = [
        bool(re.search(r"(?i)\b(deck|cards|ideas|words)\b|[0-9]", text))
        or (text[0].isupper() and (not capitals or (" " in text and index == 1)))
        for text in above
    ]
    if (sure and (index == 1 or titles[0])) or all(titles):
        return True
    if not sure and not any(titles) and index > 2:
        return False
    raise ValueError(
        f"line {row.line}: {row.filled[0]!r} could be a heading or a card; "
        "for a heading, start the lines above it with #; for a card, remove the blank line before it"
    )


def _headed_column(heading: Row, rows: list[Row]) -> int:
    names = _names(heading)
    worded = [column for column in range(len(names)) if any(_has_words(row.cell(column)) for row in rows)]
    columns = [column for column in worded or range(len(names)) if names[column]]
    undescribed = [column for column in columns if not _ABOUT_CARDS & set(names[column].split())]
    choices = [
        *([column for column in columns if names[column] == name] for name in HEADINGS[:-2]),
        [column for column in undescribed if _OF_CARDS & set(names[column].split())],
        [column for column in columns if names[column] == "text"],
        undescribed if "timestamp" not in names else [],  # on a form, "name" is whoever filled it in
    ]
    found = next(filter(None, choices), [])
    if len(found) != 1 or (names[found[0]] not in HEADINGS and not _OF_CARDS & set(names[found[0]].split())):
        raise ValueError(f"line {heading.line}: it is not clear which column has the cards; {_HEAD_IT}, and no other")
    return found[0]


def _only_column_of_words(rows: list[Row]) -> int:
    """Columns of numbers are passed over."""
    columns: set[int] = set()
    for row in rows:
        columns |= {column for column, cell in enumerate(row.cells) if _has_words(cell)}
        if len(columns) > 1:
            raise ValueError(
                f"line {row.line}: there are words in several columns; keep to one card a line "
                f"(in quotation marks if it has a comma), or {_HEAD_IT}"
            )
    return min(columns, default=0)


def _without_totals(rows: list[Row]) -> list[Row]:
    """A row such as "Total, 24". With a number no larger than the other rows have, "total" is a card."""
    labelled = {row.line for row in rows if re.fullmatch(rf"(?i){_TOTAL}:?", row.filled[0])}
    largest = max((number for row in rows if row.line not in labelled for number in _numbers(row)), default=0)

    def is_total(row: Row) -> bool:
        if row.line not in labelled:
            return bool(_TOTAL_IN_A_LIST.fullmatch(row.filled[0]))
        if any(cell.startswith("=") for cell in row.filled):
            return True
        return any(number > largest or (row is rows[-1] and number >= len(rows) - 1) for number in _numbers(row))

    return [row for row in rows if not is_total(row)]


def _numbers(row: Row) -> list[int]:
    return [int(re.split("[.,]", cell)[0]) for cell in row.filled[1:] if _NUMBER.fullmatch(cell)]


def _refuse_split_cards(rows: list[Row], width: int, column: int) -> None:
    """A row wider than its heading has a bare comma in a cell. That is harmless only after the card."""
    for row in rows:
        if row.width > width and (row.runs_on is None or row.runs_on <= column):
            raise ValueError(
                f"line {row.line}: there are more columns here than elsewhere; "
                "put a cell that has a comma or semicolon in quotation marks"
            )
