"""PDFs to print: cards to cut out, and a guide."""

from host.commands.printing.deck import print_deck
from host.commands.printing.guide import print_guide
from host.commands.printing.sheet import PrintError

__all__ = ["PrintError", "print_deck", "print_guide"]
