"""One page of things to say to the host."""

from pathlib import Path

from grammars.guide import things_to_say
from host.commands.printing.sheet import GREY, Colour, Sheet

MARGIN, GUTTER = 16.0, 5.0
ACCENT: Colour = (40, 110, 200)
POINTS = (11, 10.5, 10, 9.5, 9, 8.5, 8, 7.5, 7)


def print_guide(out: Path, paper: str, wake_word: str) -> None:
    """In the largest type that keeps it to the page."""
    for points in POINTS:
        sheet = Sheet(paper, "Things to say to tablehost")
        if _write(sheet, wake_word.capitalize(), points) <= sheet.h - MARGIN:
            break
    sheet.save(out)


def _write(sheet: Sheet, wake_word: str, points: float) -> float:
    sheet.add_page()
    width = sheet.w - 2 * MARGIN
    half = (width - GUTTER) / 2
    sheet.use_font("", 22, bold=True)
    y = sheet.write_at(MARGIN, MARGIN, width, "Things to say to tablehost")
    opening = (
        f"Begin with “{wake_word}”, as in “{wake_word}, what's the score?” You can leave it out when you answer a "
        "question, say “ready”, or give your word after “three”. Other wordings work too."
    )
    sheet.use_font(opening, points + 1)
    y = sheet.write_at(MARGIN, y + 2, width, opening)
    for section in things_to_say(short=True):
        sheet.use_font(section.title, points + 2, bold=True, colour=ACCENT)
        y = sheet.write_at(MARGIN, y + 0.35 * points, width, section.title)
        sheet.set_draw_color(*ACCENT)
        sheet.line(MARGIN, y, MARGIN + width, y)
        for examples, does in section.rows:
            top = y + 0.12 * points
            phrases = "  or  ".join(f"“{example}”" for example in examples)
            sheet.use_font(phrases, points, bold=True)
            y = sheet.write_at(MARGIN, top, half, phrases)
            sheet.use_font(does, points, colour=GREY)
            y = max(y, sheet.write_at(MARGIN + half + GUTTER, top, half, does))
    return y
