"""A game of TEAM3: its set-up and the rounds so far. Outside a race, everyone is in the one team.

A game never changes; moves.py makes the next one. These fields are the saved format.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Literal

from engine.table import Circles, going_left, require, seats
from engine.team3.things import FIRST_THING, LAST_CARD
from engine.team3.variants import MOST_STARS, MOST_TEAMS, VARIANTS, Variant

Ending = Literal["built", "had_it", "time", "foul", "gave_up", "wrong", "no_score"]
Pace = Literal["timed", "untimed", "practice"]  # a practice has no clock, and scores nothing either way


@dataclass(frozen=True)
class Easing:
    """How the table has made one round gentler."""

    pace: Pace = "timed"
    extra: float = 0.0  # seconds added
    restarted: bool = False


@dataclass(frozen=True)
class Attempt:
    """A round under way, with the clock as it last stood."""

    length: float
    left: float
    built: tuple[str, ...] = ()  # structures finished, where there are several
    out: tuple[int, ...] = ()  # teams that have fouled
    easing: Easing = Easing()
    step: int = 0  # of the host's description, from 1; after the last come the guess and the check


@dataclass(frozen=True)
class Round:
    leads: tuple[int, ...]
    attempt: Attempt
    ending: Ending
    team: int | None  # the one that scored, from 1
    crews: tuple[tuple[int, ...], ...] = ()  # each team's seats, in the order of the roles
    card: int | None = None  # its blueprint, where the host called one

    @property
    def build_time(self) -> float | None:
        timed = self.ending == "built" and self.attempt.easing.pace == "timed"
        return self.attempt.length - self.attempt.left if timed else None

    @property
    def record_time(self) -> float | None:
        return self.build_time if self.attempt.easing == Easing() else None

    @property
    def counts(self) -> bool:
        return self.attempt.easing.pace != "practice"


@dataclass(frozen=True)
class Amendment:
    """A change to an earlier round or to the score, kept so that it can be undone."""

    rounds: int  # how many had been played
    corrections: tuple[int, ...]  # as they were
    index: int = 0
    played: Round | None = None  # as it was


@dataclass(frozen=True)
class Game:
    variant: str
    players: int
    stars: int
    teams: Circles
    leads: tuple[int, ...]  # in each team, the seat whose turn it is to take the first role
    separate_blueprints: bool = False
    rounds: tuple[Round, ...] = ()
    attempt: Attempt | None = None
    away: tuple[int, ...] = ()
    stopped: bool = False
    easing: Easing = Easing()  # of the round to come
    joined: int = 0  # players who came after the start, and do not move the targets
    cards: tuple[int, ...] = ()  # with no box: the printed blueprints, in the order that they are called
    cards_skipped: int = 0
    fixed: tuple[tuple[int, str], ...] = ()  # seats that keep one role
    corrections: tuple[int, ...] = ()  # successes that the table has added to each team's
    amendments: tuple[Amendment, ...] = ()

    def __post_init__(self) -> None:
        require(self.variant in VARIANTS, "no_such_variant")
        check_players(self.rules, self.players)
        check_stars(self.stars)
        check_teams(self.rules, len(self.teams), self.players, self.stars)
        require(sorted(seat for team in self.teams for seat in team) == list(seats(self.players)), "teams_not_everyone")
        sizes = [len(team) for team in self.teams]
        require(max(sizes) - min(sizes) <= 1 + self.joined, "teams_uneven")
        require(set(self.away) <= set(seats(self.players)), "no_such_seat", players=self.players)
        require(len(self.leads) == len(self.teams), "no_such_seat", players=self.players)
        for team, lead in zip(self.teams, self.leads, strict=True):
            require(lead in team, "no_such_seat", players=self.players)
            require(
                len(set(team) - set(self.away)) >= len(self.rules.roles), "too_few_left", least=len(self.rules.roles)
            )

    def is_possible(self) -> bool:
        """Asked of a saved game, which may hold what no moves lead to."""
        attempts = [played.attempt for played in self.rounds] + [self.attempt or Attempt(0, 0)]
        teams = seats(len(self.teams))
        return (
            all(0 <= one.left <= one.length <= 86_400 for one in attempts)
            and all(set(one.out) <= set(teams) and set(one.built) <= set(self.rules.structures) for one in attempts)
            and all(played.team in (None, *teams) and len(played.leads) == len(teams) for played in self.rounds)
            and all(lead in team for played in self.rounds for lead, team in zip(played.leads, self.teams, strict=True))
            and len(self.fixed) == len(dict(self.fixed))
            and all(0 <= one.index < len(self.rounds) for one in self.amendments if one.played)
            and all(abs(count) < 1000 for count in (*self.corrections, *(one.step for one in attempts)))
            and all(1 <= card <= LAST_CARD for card in (*self.cards, *(played.card or 1 for played in self.rounds)))
            and (not self.rules.described or min(self.cards, default=0) >= FIRST_THING)
        )

    @property
    def rules(self) -> Variant:
        return VARIANTS[self.variant]

    @property
    def wins_at(self) -> int:
        return self.rules.wins_at.count(self.stars, self.players - self.joined)

    @property
    def loses_at(self) -> int | None:
        return self.rules.loses_at.count(self.stars, self.players - self.joined) if self.rules.loses_at else None

    @property
    def scores(self) -> tuple[int, ...]:
        won = [played.team for played in self.rounds if played.counts]
        corrections = (*self.corrections, *[0] * len(self.teams))
        return tuple(max(0, won.count(team) + corrections[team - 1]) for team in seats(len(self.teams)))

    @property
    def failures(self) -> int:
        return sum(played.team is None and played.counts for played in self.rounds)

    @property
    def winner(self) -> int | None:
        return next((team for team, score in enumerate(self.scores, 1) if score >= self.wins_at), None)

    @property
    def over(self) -> bool:
        return self.stopped or self.winner is not None or (self.loses_at is not None and self.failures >= self.loses_at)

    @property
    def needs_both_boxes(self) -> bool:
        return self.rules.race and not self.cards and (len(self.teams) > 2 or self.stars > 1)

    @property
    def timed(self) -> bool:
        """Whether the round under way, or else the next, has a clock."""
        return not (self.rules.race or self.rules.described) and (self.attempt or self).easing.pace == "timed"

    @property
    def cards_called(self) -> tuple[int, ...]:
        """The printed blueprints so far, this round's last. Only a game longer than the deck repeats one."""
        draws = len(self.rounds) + self.cards_skipped + (not self.over)
        return tuple(islice(cycle(self.cards), draws * self.cards_a_round))

    @property
    def cards_a_round(self) -> int:
        return len(self.teams) if self.separate_blueprints else 1

    def pinned(self, team: int = 1) -> Mapping[str, int]:
        """The roles that do not move on, with their holders."""
        present = set(self.teams[team - 1]) - set(self.away)
        return {role: seat for seat, role in self.fixed if seat in present and role in self.rules.roles}

    def rotating(self, team: int = 1) -> tuple[int, ...]:
        """Those who take the other roles in turn, from the one who takes the first."""
        return going_left(self.teams[team - 1], self.leads[team - 1], {*self.away, *self.pinned(team).values()})

    def roles(self, team: int = 1) -> Mapping[str, int]:
        pinned, others = self.pinned(team), iter(self.rotating(team))
        return {role: pinned.get(role) or next(others) for role in self.rules.roles}


def check_players(rules: Variant, players: int) -> None:
    least, most = rules.least_players, rules.most_players
    require(least <= players <= most, "exact_players" if least == most else "players", least=least, most=most)


def check_stars(stars: int) -> None:
    require(1 <= stars <= MOST_STARS, "stars", most=MOST_STARS)


def check_teams(rules: Variant, teams: int, players: int, stars: int) -> None:
    if not rules.race:
        require(teams == 1, "not_a_race")
        return
    require(2 <= teams <= MOST_TEAMS, "team_count", most=MOST_TEAMS)
    require(players >= teams * len(rules.roles), "teams_too_small", teams=teams, least=teams * len(rules.roles))
    require(teams == 2 or stars == 1, "teams_and_stars")
