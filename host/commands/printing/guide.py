"""The guide: a page on how to play, and a page of things to say to the host."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grammars.language import load
from grammars.speaking.guide import things_to_say
from host.commands.printing.sheet import GREY, Colour, Sheet

MARGIN, GUTTER = 16.0, 5.0
ACCENT: Colour = (40, 110, 200)
POINTS = (11, 10.5, 10, 9.5, 9, 8.5, 8, 7.5, 7)
_TITLE = "A guide to tablehost"


@dataclass(frozen=True)
class _Page:
    title: str
    opening: str
    sections: Sequence[tuple[str, Sequence[tuple[str, str]]]]  # a heading, and rows of two columns
    left_share: float  # of the width


def print_guide(out: Path, paper: str, wake_word: str) -> None:
    """Each page is in the largest type that it holds."""
    sheet = Sheet(paper, _TITLE)
    for page in (_how_to_play(wake_word.capitalize()), _what_to_say(wake_word.capitalize())):
        fitting = (points for points in POINTS if _write(Sheet(paper, _TITLE), page, points) <= sheet.h - MARGIN)
        _write(sheet, page, next(fitting, POINTS[-1]))
    sheet.save(out)


def _how_to_play(wake: str) -> _Page:
    sections = [
        (section["title"], [(left.format(wake=wake), right.format(wake=wake)) for left, right in section["rows"]])
        for section in load("guide")["sections"]
    ]
    return _Page(load("guide")["title"], "", sections, left_share=0.32)


def _what_to_say(wake: str) -> _Page:
    opening = (
        f"Begin with “{wake}”, as in “{wake}, what's the score?” You can leave it out when you answer a "
        "question, say “ready”, count, or give your word after “three”. Other wordings work too."
    )
    sections = [
        (section.title, [("  or  ".join(f"“{one}”" for one in examples), does) for examples, does in section.rows])
        for section in things_to_say(short=True)
    ]
    return _Page("Things to say to tablehost", opening, sections, left_share=0.5)


def _write(sheet: Sheet, page: _Page, points: float) -> float:
    sheet.add_page()
    width = sheet.w - 2 * MARGIN
    column = (width - GUTTER) * page.left_share
    sheet.use_font("", 22, bold=True)
    y = sheet.write_at(MARGIN, MARGIN, width, page.title)
    if page.opening:
        sheet.use_font(page.opening, points + 1)
        y = sheet.write_at(MARGIN, y + 2, width, page.opening)
    for title, rows in page.sections:
        sheet.use_font(title, points + 2, bold=True, colour=ACCENT)
        y = sheet.write_at(MARGIN, y + 0.35 * points, width, title)
        sheet.set_draw_color(*ACCENT)
        sheet.line(MARGIN, y, MARGIN + width, y)
        for left, right in rows:
            top = y + 0.12 * points
            sheet.use_font(left, points, bold=True)
            y = sheet.write_at(MARGIN, top, column, left)
            sheet.use_font(right, points, colour=GREY)
            y = max(y, sheet.write_at(MARGIN + column + GUTTER, top, width - column - GUTTER, right))
    return y
