"""Sheets of Idea, Objective and Help cards to cut out."""

from dataclasses import dataclass
from pathlib import Path

from grammars.deck import Deck
from host.commands.printing.sheet import GREY, Colour, Sheet

COLUMNS, ROWS = 4, 7
WIDTH, HEIGHT = 46.0, 35.0  # millimetres; the grid fits inside a printer's margins on both papers
FRAME, PADDING = 2.0, 4.5
LARGEST_POINTS, SMALLEST_POINTS, SMALLEST_UNBROKEN_POINTS = 20, 5, 8
COLOURS: dict[str, Colour] = {"Idea": (232, 170, 20), "Objective": (40, 110, 200), "Help": (220, 80, 140)}


@dataclass(frozen=True)
class PrintedCard:
    kind: str
    text: str
    note: str = ""


STREAK = PrintedCard("Objective", "Streak", "Match on two piles in a row.")
OBJECTIVES = (
    PrintedCard("Objective", "First", "Match on the game's first pile."),
    PrintedCard("Objective", "Last", "Match on the game's last pile."),
    PrintedCard("Objective", "Three players", "With a helper, all three say the same word."),
    PrintedCard("Objective", "Three cards", "Match on a pile of three cards or more."),
    STREAK,
    STREAK,
)
HELP_CARDS = (PrintedCard("Help", "I'll help!", "Join another pair's turn, once. Then turn this face down."),) * 6


def print_deck(deck: Deck, out: Path, paper: str) -> None:
    sheet = Sheet(paper, "Cards for tablehost")
    cards = [*(PrintedCard("Idea", text) for text in deck.cards), *OBJECTIVES, *HELP_CARDS]
    left, top = (sheet.w - COLUMNS * WIDTH) / 2, (sheet.h - ROWS * HEIGHT) / 2
    for number, card in enumerate(cards):
        row, column = divmod(number % (COLUMNS * ROWS), COLUMNS)
        if row == column == 0:
            sheet.add_page()
            sheet.use_font("", 7, colour=GREY)
            footer = f"tablehost cards, sheet {sheet.page}. Print at full size and cut along the grey lines."
            sheet.write_at(left, top + ROWS * HEIGHT + 3, COLUMNS * WIDTH, footer, "C")
        _draw(sheet, card, left + column * WIDTH, top + row * HEIGHT)
    sheet.save(out)


def _draw(sheet: Sheet, card: PrintedCard, x: float, y: float) -> None:
    sheet.card_outline(x, y, WIDTH, HEIGHT, FRAME, COLOURS[card.kind])
    left, width = x + PADDING, WIDTH - 2 * PADDING
    sheet.use_font(card.kind, 6, bold=True, colour=GREY)
    sheet.write_at(left, y + PADDING - 0.5, width, card.kind.upper(), "C")
    room = HEIGHT - 2 * PADDING - (14 if card.note else 6)
    height = _fit(sheet, card.text, width, room, 15 if card.note else LARGEST_POINTS)
    end = sheet.write_at(left, y + PADDING + 3 + (room - height) / 2, width, card.text, "C")
    if card.note:
        sheet.use_font(card.note, 7.5)
        sheet.write_at(left, end + 1.5, width, card.note, "C")


def _fit(sheet: Sheet, text: str, width: float, room: float, largest: int) -> float:
    """Sets the largest type in which text fits, with no word broken if it can be helped. Returns its height."""
    for points in range(largest, SMALLEST_POINTS - 1, -1):
        sheet.use_font(text, points, bold=True)
        unbroken = all(sheet.get_string_width(word) <= width for word in text.split())
        height = sheet.height_of(text, width)
        if height <= room and (unbroken or points <= SMALLEST_UNBROKEN_POINTS):
            break
    return height
