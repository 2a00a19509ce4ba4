"""Sheets of numbered blueprint cards, for TEAM3 with toy bricks."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from engine.team3.blueprints import LEVELS, LONG, SHORT, Blueprint, Brick, blueprints
from host.commands.printing.sheet import GREY, Colour, Sheet

COLUMNS, ROWS = 3, 3
WIDTH, HEIGHT = 63.0, 80.0  # millimetres; the grid fits inside a printer's margins on both papers
FRAME, PADDING = 2.0, 5.0
ROW_HEIGHT, STUD_HEIGHT, STUD_WIDTH = 1.2, 0.22, 0.6  # in studs, as on a real brick
LARGEST_STUD, DRAWING_HEIGHT = 7.0, 49.0  # millimetres
FRAMES: Mapping[int, Colour] = {1: (60, 160, 90), 2: (40, 110, 200), 3: (200, 60, 60)}
FILLS: Mapping[int, Colour] = {SHORT: (255, 225, 130), LONG: (150, 195, 240)}


def print_blueprints(out: Path, paper: str, seed: int) -> None:
    sheet = Sheet(paper, "Blueprints for tablehost")
    left, top = (sheet.w - COLUMNS * WIDTH) / 2, (sheet.h - ROWS * HEIGHT) / 2
    for place, card in enumerate(blueprints(seed)):
        row, column = divmod(place % (COLUMNS * ROWS), COLUMNS)
        if row == column == 0:
            sheet.add_page()
            kit = LEVELS[card.stars].kit
            sheet.use_font("", 8, colour=GREY)
            footer = (
                f"For {card.stars}-star cards you need {kit[SHORT]} short bricks (2 by {SHORT} studs) and {kit[LONG]} "
                f"long ones (2 by {LONG}), in any colours. Cut out, and keep in number order."
            )
            sheet.write_at(left, top + ROWS * HEIGHT + 3, COLUMNS * WIDTH, footer, "C")
        _draw_card(sheet, card, left + column * WIDTH, top + row * HEIGHT)
    sheet.save(out)


def _draw_card(sheet: Sheet, card: Blueprint, x: float, y: float) -> None:
    sheet.card_outline(x, y, WIDTH, HEIGHT, FRAME, FRAMES[card.stars])
    sheet.use_font("", 22, bold=True)
    sheet.write_at(x + PADDING, y + PADDING - 1, 25, str(card.number))
    sheet.set_fill_color(*FRAMES[card.stars])
    for star in range(card.stars):
        sheet.star(x + WIDTH - PADDING - 3 - 6.5 * star, y + PADDING + 3.5, 1.2, 3, 5, 180, style="F")
    studs, rows = max(brick.right for brick in card.bricks), max(brick.row for brick in card.bricks) + 1
    room = WIDTH - 2 * PADDING
    stud = min(LARGEST_STUD, room / studs, DRAWING_HEIGHT / (rows * ROW_HEIGHT))
    left, ground = x + (WIDTH - studs * stud) / 2, y + HEIGHT - 14
    sheet.set_draw_color(30)
    sheet.set_line_width(0.35)
    for brick in card.bricks:  # from the bottom up, so that a brick hides the studs beneath it
        _draw_brick(sheet, brick, left, ground, stud)
    sheet.set_line_width(0.8)
    sheet.line(x + PADDING, ground + 0.4, x + WIDTH - PADDING, ground + 0.4)
    used = Counter(brick.length for brick in card.bricks)
    names = [f"{used[length]} {name}" for length, name in ((SHORT, "short"), (LONG, "long")) if used[length]]
    sheet.use_font("", 10, colour=GREY)
    sheet.write_at(x + PADDING, ground + 4, room, ", ".join(names), "C")


def _draw_brick(sheet: Sheet, brick: Brick, left: float, ground: float, stud: float) -> None:
    x, y = left + brick.left * stud, ground - (brick.row + 1) * ROW_HEIGHT * stud
    sheet.set_fill_color(*FILLS[brick.length])
    for place in range(brick.length):
        at = x + (place + (1 - STUD_WIDTH) / 2) * stud
        sheet.rect(at, y - STUD_HEIGHT * stud, STUD_WIDTH * stud, STUD_HEIGHT * stud, style="DF")
    sheet.rect(x, y, brick.length * stud, ROW_HEIGHT * stud, style="DF")
