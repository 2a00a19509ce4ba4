"""What is asked of whichever game is in hand."""

from types import ModuleType

from engine.connecteam import moves as connecteam_moves
from engine.connecteam.game import Game as ConnecTeam
from engine.team3 import moves as team3_moves
from host.dialogue.connecteam import standing as connecteam_standing
from host.dialogue.team3 import standing as team3_standing
from host.saved import Game


def family(game: Game) -> str:
    return "connecteam" if isinstance(game, ConnecTeam) else "team3"


def standing(game: Game) -> ModuleType:
    """Both have stage, opening, cue, say_score, outcome and announce."""
    return connecteam_standing if isinstance(game, ConnecTeam) else team3_standing


def moves(game: Game) -> ModuleType:
    """Both have undo, set_present and give_turn."""
    return connecteam_moves if isinstance(game, ConnecTeam) else team3_moves
