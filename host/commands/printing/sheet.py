"""A PDF that draws any text as plain text, in whichever installed font has its letters."""

import logging
import subprocess
import unicodedata
from pathlib import Path
from typing import Literal, cast

from fpdf import FPDF
from fpdf.enums import MethodReturnValue, XPos, YPos
from fpdf.fonts import TTFFont

from host.storage.files import replace_file

PAPERS = ("a4", "letter")
LINE_SPACING = 1.2
BUILT_IN_ENCODING = "cp1252"

Colour = tuple[int, int, int]
BLACK: Colour = (0, 0, 0)
GREY: Colour = (105, 105, 105)

logging.getLogger("fontTools").setLevel(logging.ERROR)


class PrintError(Exception):
    """A PDF cannot be made. The message says how to mend it."""


class Sheet(FPDF):
    def __init__(self, paper: str, title: str) -> None:
        if paper.lower() not in PAPERS:
            raise PrintError(f"there is no paper size {paper!r}; choose {' or '.join(PAPERS)}")
        super().__init__(unit="mm", format=paper.lower())
        self.core_fonts_encoding = BUILT_IN_ENCODING
        self.c_margin = 0
        self.set_auto_page_break(False)
        self.alias_nb_pages("")  # or "{nb}" on a card would become the number of pages
        self.set_title(title)
        self.set_creator("tablehost")
        self._letters_by_font: dict[str, set[str]] = {}

    def use_font(self, text: str, points: float, *, bold: bool = False, colour: Colour = BLACK) -> None:
        """Helvetica where it has the letters, and otherwise fonts of the system's."""
        is_western = text.encode(BUILT_IN_ENCODING, "ignore").decode(BUILT_IN_ENCODING) == text
        if is_western:
            self.set_font("helvetica", "B" if bold else "", points)
        else:
            main, *others = self._fonts_for(text)
            self.set_font(main, "", points)
            self.set_fallback_fonts(others)
        self.set_text_shaping(not is_western)
        self.set_text_color(*colour)

    def height_of(self, text: str, width: float) -> float:
        line = self.font_size * LINE_SPACING
        return cast(float, self.multi_cell(width, line, text, dry_run=True, output=MethodReturnValue.HEIGHT))

    def write_at(self, x: float, y: float, width: float, text: str, align: Literal["L", "C"] = "L") -> float:
        """Wraps text to a width, and returns where it ends down the page."""
        self.set_xy(x, y)
        self.multi_cell(width, self.font_size * LINE_SPACING, text, align=align, new_x=XPos.LEFT, new_y=YPos.NEXT)
        return float(self.y)

    def card_outline(self, x: float, y: float, width: float, height: float, inset: float, colour: Colour) -> None:
        """A line to cut along, and a coloured frame inside it."""
        self.set_draw_color(170)
        self.set_line_width(0.1)
        self.rect(x, y, width, height)
        self.set_draw_color(*colour)
        self.set_line_width(0.7)
        self.rect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, round_corners=True, corner_radius=2)

    def save(self, out: Path) -> None:
        try:
            if out.exists() and not out.is_file():  # a pipe to a printer
                out.write_bytes(self.output())
            else:
                out.parent.stat()
                replace_file(out, bytes(self.output()))
        except OSError as error:
            raise PrintError(f"{out} cannot be written ({error.strerror}); choose another place with --out") from None

    def _fonts_for(self, text: str) -> list[str]:
        missing = {letter for letter in text if unicodedata.category(letter) != "Cf"}
        fonts = []
        while missing:
            font = next((font for font, letters in self._letters_by_font.items() if missing <= letters), None)
            font = font or self._add_font_for(missing)
            if font is None:
                raise PrintError(
                    f"no installed font has {min(missing)!r} in {text!r}; install one that does "
                    "(on Debian: fontconfig with fonts-noto-core, or fonts-noto-cjk), or reword it"
                )
            fonts.append(font)
            missing -= self._letters_by_font[font]
        return fonts or ["helvetica"]

    def _add_font_for(self, letters: set[str]) -> str | None:
        """The font that the system finds best for these letters, if it has any of them."""
        codes = " ".join(f"{ord(letter):x}" for letter in sorted(letters))
        command = ["fc-match", "--format=%{file}", f"sans-serif:bold:scalable=true:charset={codes}"]
        try:
            file = subprocess.run(command, capture_output=True, text=True, timeout=30, check=True).stdout
            name = Path(file).stem.lower()
            if name not in self._letters_by_font:
                self.add_font(name, fname=file)
                self._letters_by_font[name] = set(map(chr, cast(TTFFont, self.fonts[name]).cmap))
        except (OSError, ValueError, subprocess.SubprocessError):
            return None
        return name if letters & self._letters_by_font[name] else None
