"""Every change to a game of TEAM3. Each gives the next game, or raises IllegalMove."""

from dataclasses import replace

from engine.table import going_left, require, seats, with_presence
from engine.team3.game import Attempt, Easing, Ending, Game, Pace, Round, check_players, check_teams
from engine.team3.variants import VARIANTS

MOST_EXTRA_SECONDS = 900


def new_game(variant: str, players: int, stars: int = 1, teams: int | None = None) -> Game:
    """Teams are made of neighbours, the larger ones first."""
    rules = VARIANTS[variant]
    count = teams if teams is not None else 2 if rules.race else 1
    check_players(rules, players)
    check_teams(rules, count, players, stars)
    size, larger = divmod(players, count)
    edges = [team * size + min(team, larger) for team in range(count + 1)]
    made = tuple(seats(players)[edges[team] : edges[team + 1]] for team in range(count))
    return Game(variant, players, stars, made, tuple(team[0] for team in made))


def set_teams(game: Game, teams: tuple[tuple[int, ...], ...]) -> Game:
    require(not game.rounds and not game.attempt, "teams_fixed")
    require(all(teams), "teams_uneven")
    return replace(game, teams=teams, leads=tuple(team[0] for team in teams))


def start_round(game: Game, seconds: float) -> Game:
    require(not game.over, "game_over")
    if game.attempt:
        return game
    length = seconds + game.easing.extra
    return replace(game, attempt=Attempt(length, length, easing=game.easing), easing=Easing())


def add_time(game: Game, seconds: float) -> Game:
    """To the round under way, or else to the next."""
    require(game.timed, "no_clock")
    easing = (game.attempt or game).easing
    require(seconds > 0 and easing.extra + seconds <= MOST_EXTRA_SECONDS, "extra_time", most=MOST_EXTRA_SECONDS // 60)
    if attempt := game.attempt:
        game = replace(game, attempt=replace(attempt, length=attempt.length + seconds, left=attempt.left + seconds))
    return _eased(game, replace(easing, extra=easing.extra + seconds))


def set_pace(game: Game, pace: Pace) -> Game:
    """Of the round under way, or else of the next."""
    require(pace == "practice" or not game.rules.race, "no_clock")
    require(pace != "timed" or not game.attempt or game.timed, "round_under_way")
    return _eased(game, replace((game.attempt or game).easing, pace=pace))


def restart_round(game: Game) -> Game:
    """The same roles and blueprint, from the top."""
    return replace(game, attempt=None, easing=replace(_attempt(game).easing, restarted=True))


def skip_card(game: Game) -> Game:
    return replace(game, cards_skipped=game.cards_skipped + 1) if game.cards else game


def _eased(game: Game, easing: Easing) -> Game:
    require(not game.over, "game_over")
    return replace(game, attempt=replace(game.attempt, easing=easing)) if game.attempt else replace(game, easing=easing)


def set_clock(game: Game, left: float) -> Game:
    return replace(game, attempt=replace(_attempt(game), left=max(0.0, left)))


def finish(game: Game, team: int = 1, structure: str | None = None) -> Game:
    """With one of several structures named, the round waits for the others."""
    attempt = _in_play(game, team)
    if structure in game.rules.structures:
        built = tuple(one for one in game.rules.structures if one == structure or one in attempt.built)
        if built != game.rules.structures:
            return replace(game, attempt=replace(attempt, built=built))
    return end_round(game, "built", team)


def drop_out(game: Game, ending: Ending, team: int = 1) -> Game:
    """A team fouls or gives up. In a race, the last team still in takes the point."""
    attempt = _in_play(game, team)
    still_in = [other for other in seats(len(game.teams)) if other not in (team, *attempt.out)]
    if len(still_in) > 1:
        return replace(game, attempt=replace(attempt, out=(*attempt.out, team)))
    return end_round(game, ending, next(iter(still_in), None))


def end_round(game: Game, ending: Ending, team: int | None = None) -> Game:
    crews = tuple(tuple(game.roles(number).values()) for number in seats(len(game.teams)))
    played = Round(game.leads, _attempt(game), ending, team, crews)
    leads = tuple(going_left(one, lead, game.away)[1] for one, lead in zip(game.teams, game.leads, strict=True))
    return replace(game, rounds=(*game.rounds, played), attempt=None, leads=leads)


def had_it(game: Game, left: float | None = None) -> Game:
    """The last round was a success after all. Only a finish with a known time can set a record."""
    require(game.rounds and not game.attempt and not game.rules.race, "no_round_to_mend")
    require(game.rounds[-1].team is None, "already_success")
    played = replace(game.rounds[-1], ending="had_it", team=1)
    if left is not None:
        played = replace(played, ending="built", attempt=replace(played.attempt, left=left))
    return replace(game, rounds=(*game.rounds[:-1], played))


def take_back(game: Game) -> Game:
    """The last round did not end as was called: it is under way again, with the time that was left."""
    require(game.rounds and not game.attempt, "no_round_to_mend")
    played = game.rounds[-1]
    attempt = replace(played.attempt, built=())
    return replace(game, rounds=game.rounds[:-1], attempt=attempt, leads=played.leads, stopped=False)


def set_present(game: Game, seat: int, present: bool) -> Game:
    require(not game.attempt, "round_under_way")
    return replace(game, away=with_presence(game.away, seat, present))


def give_turn(game: Game, seat: int) -> Game:
    leads = tuple(seat if seat in team else lead for team, lead in zip(game.teams, game.leads, strict=True))
    return replace(set_present(game, seat, True), leads=leads)


def give_role(game: Game, seat: int, role: str) -> Game:
    """The roles keep their order round the table, so the others follow."""
    require(role in game.rules.roles, "no_such_role")
    game = set_present(game, seat, True)
    circle = going_left(next(team for team in game.teams if seat in team), seat, game.away)
    return give_turn(game, circle[-game.rules.roles.index(role)])


def join(game: Game) -> Game:
    """One more player, in the last seat and the smallest team."""
    require(not game.attempt, "round_under_way")
    seat, smallest = game.players + 1, min(game.teams, key=len)
    teams = tuple((*team, seat) if team == smallest else team for team in game.teams)
    return replace(game, players=seat, teams=teams, joined=game.joined + 1)


def undo(game: Game) -> Game:
    """Take back the latest of: ending the game, the round under way, a whole round."""
    if game.stopped:
        return replace(game, stopped=False)
    if game.attempt:
        return replace(game, attempt=None)
    require(game.rounds, "nothing_to_undo")
    return replace(game, rounds=game.rounds[:-1], leads=game.rounds[-1].leads)


def _attempt(game: Game) -> Attempt:
    require(game.attempt, "no_round")
    assert game.attempt
    return game.attempt


def _in_play(game: Game, team: int) -> Attempt:
    require(1 <= team <= len(game.teams), "no_such_team", teams=len(game.teams))
    require(team not in _attempt(game).out, "team_is_out")
    return _attempt(game)
