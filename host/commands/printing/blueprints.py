"""Sheets of blueprint cards, for TEAM3 with toy bricks. Each folds into a tent, with its number on the back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from engine.team3.blueprints import LEVELS, LONG, SHORT, Blueprint, Brick, blueprints
from engine.team3.things import FIRST_THING, LAST_CARD, Thing, kit_for_things, thing
from grammars.speaking.lines import entry
from host.commands.printing.sheet import GREY, Colour, Sheet

COLUMNS, ROWS = 3, 2
WIDTH, HEIGHT = 63.0, 61.0  # millimetres, of each half; the grid fits inside a printer's margins on both papers
FRAME, PADDING = 2.0, 5.0
ROW_HEIGHT, STUD_HEIGHT, STUD_WIDTH = 1.2, 0.22, 0.6  # in studs, as on a real brick
LARGEST_STUD, DRAWING_HEIGHT = 6.5, 37.0  # millimetres
FRAMES: Mapping[int, Colour] = {1: (60, 160, 90), 2: (40, 110, 200), 3: (200, 60, 60)}
WALL_FILLS: Mapping[int, Colour] = {SHORT: (255, 225, 130), LONG: (150, 195, 240)}
# By their letters in the drawings.
FILLS: Mapping[str, Colour] = {
    "R": (230, 75, 65),
    "O": (250, 160, 60),
    "Y": (255, 220, 70),
    "G": (100, 190, 90),
    "B": (90, 160, 235),
    "V": (175, 125, 220),
    "P": (250, 170, 200),
    "N": (180, 125, 80),
    "W": (255, 255, 255),
    "E": (195, 195, 200),
    "K": (105, 105, 115),
}


def print_blueprints(out: Path, paper: str, walls_seed: int | None = None) -> None:
    """The things, or with a seed the plain walls."""
    cards: Sequence[Blueprint] = (
        [*map(thing, range(FIRST_THING, LAST_CARD + 1))] if walls_seed is None else blueprints(walls_seed)
    )
    sheet = Sheet(paper, "Blueprints for tablehost")
    left, top = (sheet.w - COLUMNS * WIDTH) / 2, (sheet.h - ROWS * 2 * HEIGHT) / 2 - 3
    for place, card in enumerate(cards):
        row, column = divmod(place % (COLUMNS * ROWS), COLUMNS)
        if row == column == 0:
            sheet.add_page()
            sheet.use_font("", 8, colour=GREY)
            sheet.write_at(
                left, top + ROWS * 2 * HEIGHT + 2, COLUMNS * WIDTH, _footer(walls=walls_seed is not None), "C"
            )
        _draw_back(sheet, card, left + column * WIDTH, top + 2 * row * HEIGHT)
        _draw_front(sheet, card, left + column * WIDTH, top + (2 * row + 1) * HEIGHT)
    sheet.save(out)


def _footer(*, walls: bool) -> str:
    kits = [level.kit if walls else kit_for_things(stars) for stars, level in LEVELS.items()]
    short, long = (max(kit[length] for kit in kits) for length in (SHORT, LONG))
    return (
        f"{short} short bricks (2 by {SHORT} studs) and {long} long ones (2 by {LONG}), build any card.\n"
        "Cut out each picture with the number above it, and fold between the two. Keep them with the numbers up."
    )


def _draw_back(sheet: Sheet, card: Blueprint, x: float, y: float) -> None:
    """Upside down, so that it is upright once it is folded."""
    sheet.card_outline(x, y, WIDTH, HEIGHT, FRAME, FRAMES[card.stars])
    with sheet.rotation(180, x + WIDTH / 2, y + HEIGHT / 2):
        sheet.use_font("", 60, bold=True)
        sheet.write_at(x, y + 12, WIDTH, str(card.number), "C")
        sheet.set_fill_color(*FRAMES[card.stars])
        for star in range(card.stars):
            sheet.star(x + WIDTH / 2 + 10 * (star - (card.stars - 1) / 2), y + 45, 1.8, 4.5, 5, 180, style="F")


def _draw_front(sheet: Sheet, card: Blueprint, x: float, y: float) -> None:
    sheet.card_outline(x, y, WIDTH, HEIGHT, FRAME, FRAMES[card.stars])
    studs, rows = max(brick.right for brick in card.bricks), max(brick.row for brick in card.bricks) + 1
    room = WIDTH - 2 * PADDING
    stud = min(LARGEST_STUD, room / studs, DRAWING_HEIGHT / (rows * ROW_HEIGHT))
    left, ground = x + (WIDTH - studs * stud) / 2, y + HEIGHT - 16
    sheet.set_draw_color(30)
    sheet.set_line_width(0.35)
    for brick in sorted(card.bricks):  # from the bottom up, so that a brick hides the studs beneath it
        sheet.set_fill_color(*(FILLS[card.colours[brick]] if isinstance(card, Thing) else WALL_FILLS[brick.length]))
        _draw_brick(sheet, brick, left, ground, stud)
    sheet.set_line_width(0.8)
    sheet.line(x + PADDING, ground + 0.4, x + WIDTH - PADDING, ground + 0.4)
    if isinstance(card, Thing):
        sheet.set_fill_color(20)
        for row, place in card.eyes:
            sheet.circle(left + (place + 0.5) * stud, ground - (row + 0.55) * ROW_HEIGHT * stud, stud / 5, style="F")
        sheet.use_font("", 12, bold=True)
        sheet.write_at(x + PADDING, ground + 2, room, entry(f"things.{card.name}.name"), "C")
    used = Counter(brick.length for brick in card.bricks)
    names = [f"{used[length]} {name}" for length, name in ((SHORT, "short"), (LONG, "long")) if used[length]]
    sheet.use_font("", 9, colour=GREY)
    sheet.write_at(x + PADDING, ground + 7.5, room, ", ".join(names), "C")


def _draw_brick(sheet: Sheet, brick: Brick, left: float, ground: float, stud: float) -> None:
    x, y = left + brick.left * stud, ground - (brick.row + 1) * ROW_HEIGHT * stud
    for place in range(brick.length):
        at = x + (place + (1 - STUD_WIDTH) / 2) * stud
        sheet.rect(at, y - STUD_HEIGHT * stud, STUD_WIDTH * stud, STUD_HEIGHT * stud, style="DF")
    sheet.rect(x, y, brick.length * stud, ROW_HEIGHT * stud, style="DF")
