"""PDFs to print: cards to cut out, and a one-page guide."""

from host.printing.deck import print_deck
from host.printing.guide import print_guide
from host.printing.sheet import PrintError

__all__ = ["PrintError", "print_deck", "print_guide"]
