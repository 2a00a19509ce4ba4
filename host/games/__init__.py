"""The games that can be hosted, one folder each."""

from host.dialogue.hosting import Games
from host.games.connecteam.hosting import ConnecTeam
from host.games.team3.hosting import Team3

GAMES: Games = (
    ConnecTeam(),
    Team3(),
)
