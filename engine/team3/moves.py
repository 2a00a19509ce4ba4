"""Every change to a game of TEAM3. Each gives the next game, or raises IllegalMove."""

from dataclasses import replace

from engine.table import (
    exchanged,
    require,
    seats,
    split,
    stand_in,
    with_exchanged,
    with_newcomer,
    with_presence,
)
from engine.team3.game import Amendment, Attempt, Easing, Ending, Game, Pace, Round, check_players, check_teams
from engine.team3.variants import VARIANTS

MOST_EXTRA_SECONDS = 900


def new_game(variant: str, players: int, stars: int = 1, teams: int | None = None) -> Game:
    rules = VARIANTS[variant]
    count = teams if teams is not None else 2 if rules.race else 1
    check_players(rules, players)
    check_teams(rules, count, players, stars)
    made = split(players, count)
    return Game(variant, players, stars, made, tuple(team[0] for team in made))


def set_teams(game: Game, teams: tuple[tuple[int, ...], ...]) -> Game:
    require(not game.rounds and not game.attempt, "teams_fixed")
    require(all(teams) and max(map(len, teams)) - min(map(len, teams)) <= 1, "teams_uneven")
    return replace(game, teams=teams, leads=tuple(team[0] for team in teams))


def start_round(game: Game, seconds: float) -> Game:
    require(not game.over, "game_over")
    if game.attempt:
        return game
    length = seconds + game.easing.extra
    attempt = Attempt(length, length, easing=game.easing, step=int(game.rules.described))
    return replace(game, attempt=attempt, easing=Easing())


def go_to_step(game: Game, step: int) -> Game:
    return replace(game, attempt=replace(_attempt(game), step=step))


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
    require(pace == "practice" or not (game.rules.race or game.rules.described), "no_clock")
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
    card = game.cards_called[-1] if game.cards and game.cards_a_round == 1 else None
    played = Round(game.leads, _attempt(game), ending, team, crews, card)
    circles = (game.rotating(number) or (lead,) for number, lead in enumerate(game.leads, 1))
    leads = tuple(circle[1 % len(circle)] for circle in circles)
    return replace(game, rounds=(*game.rounds, played), attempt=None, leads=leads)


def unbuild(game: Game, structure: str) -> Game:
    """One of several structures has fallen."""
    built = tuple(one for one in _attempt(game).built if one != structure)
    return replace(game, attempt=replace(_attempt(game), built=built))


def mend_round(game: Game, index: int, team: int | None) -> Game:
    """An earlier round went to this team, or to none."""
    rounds = list(game.rounds)
    ending: Ending = "had_it" if team else "no_score" if game.rules.race else "wrong"
    rounds[index] = replace(rounds[index], ending=ending, team=team)
    note = Amendment(len(rounds), game.corrections, index, game.rounds[index])
    return replace(game, rounds=tuple(rounds), amendments=(*game.amendments, note))


def set_score(game: Game, score: int, team: int = 1) -> Game:
    require(0 <= score <= game.wins_at, "score_range", most=game.wins_at)
    require(team in seats(len(game.teams)), "no_such_team", teams=len(game.teams))
    corrections = [*game.corrections, *[0] * len(game.teams)][: len(game.teams)]
    corrections[team - 1] = score - replace(game, corrections=()).scores[team - 1]
    note = Amendment(len(game.rounds), game.corrections)
    return replace(game, corrections=tuple(corrections), amendments=(*game.amendments, note))


def had_it(game: Game, left: float | None = None) -> Game:
    """The last round was a success after all. Only a finish with a known time can set a record."""
    require(game.rounds and not game.attempt and not game.rules.race, "no_round_to_mend")
    require(game.rounds[-1].team is None, "already_success")
    played = replace(game.rounds[-1], ending="had_it", team=1)
    if left is not None:
        played = replace(played, ending="built", attempt=replace(played.attempt, left=left))
    return replace(game, rounds=(*game.rounds[:-1], played))


def take_back(game: Game, fallen: str | None = None) -> Game:
    """The last round did not end as was called: it is under way again, with the time that was left."""
    require(game.rounds and not game.attempt, "no_round_to_mend")
    played = game.rounds[-1]
    standing = tuple(one for one in game.rules.structures if fallen not in (None, one))
    return replace(_before_last_round(game), attempt=replace(played.attempt, built=standing), stopped=False)


def _before_last_round(game: Game) -> Game:
    rounds = game.rounds[:-1]
    kept = (one for one in game.amendments if one.played is None or one.index < len(rounds))
    amendments = tuple(replace(one, rounds=min(one.rounds, len(rounds))) for one in kept)
    return replace(game, rounds=rounds, leads=game.rounds[-1].leads, amendments=amendments)


def set_present(game: Game, seat: int, present: bool) -> Game:
    require(not game.attempt, "round_under_way")
    if not present and (other := stand_in(game.teams, seat, game.away, len(game.rules.roles))):
        game = exchange(game, seat, other)
    return replace(game, away=with_presence(game.away, seat, present))


def exchange(game: Game, one: int, other: int) -> Game:
    """Two players change places, and so roles."""
    require(not game.attempt, "round_under_way")

    def moved(leads: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(exchanged(lead, one, other) for lead in leads)

    rounds = tuple(replace(played, leads=moved(played.leads)) for played in game.rounds)
    return replace(game, teams=with_exchanged(game.teams, one, other), leads=moved(game.leads), rounds=rounds)


def give_turn(game: Game, seat: int) -> Game:
    leads = tuple(seat if seat in team else lead for team, lead in zip(game.teams, game.leads, strict=True))
    return replace(set_present(game, seat, True), leads=leads)


def give_role(game: Game, seat: int, role: str) -> Game:
    """The roles keep their order round the table, so the others follow."""
    require(role in game.rules.roles, "no_such_role")
    game = set_present(game, seat, True)
    team = next(number for number, members in enumerate(game.teams, 1) if seat in members)
    pinned = game.pinned(team)
    if pinned.get(role) == seat:
        return game
    require(role not in pinned and seat not in pinned.values(), "role_is_fixed", seat=pinned.get(role, seat))
    circle = give_turn(game, seat).rotating(team)
    return give_turn(game, circle[-[one for one in game.rules.roles if one not in pinned].index(role)])


def fix_role(game: Game, seat: int, role: str) -> Game:
    """In place of whoever had it in that team."""
    team = next(members for members in game.teams if seat in members)
    kept = (one for one in game.fixed if one[0] != seat and not (one[0] in team and one[1] == role))
    return replace(game, fixed=(*kept, (seat, role)))


def join(game: Game) -> Game:
    """One more player, in the last seat and the smallest team."""
    require(not game.attempt, "round_under_way")
    require(game.players < game.rules.most_players, "table_full")
    seat = game.players + 1
    return replace(game, players=seat, teams=with_newcomer(game.teams, seat, game.away), joined=game.joined + 1)


def undo(game: Game) -> Game:
    """Take back the latest of: ending the game, a step that was described, the round under way, a mending, a round."""
    if game.stopped:
        return replace(game, stopped=False)
    if game.attempt:
        return go_to_step(game, game.attempt.step - 1) if game.attempt.step > 1 else replace(game, attempt=None)
    if game.amendments and (note := game.amendments[-1]).rounds == len(game.rounds):
        rounds = list(game.rounds)
        if note.played:
            rounds[note.index] = replace(note.played, leads=rounds[note.index].leads)
        return replace(game, rounds=tuple(rounds), corrections=note.corrections, amendments=game.amendments[:-1])
    require(game.rounds, "nothing_to_undo")
    return take_back(game) if game.rules.described else _before_last_round(game)


def _attempt(game: Game) -> Attempt:
    require(game.attempt, "no_round")
    assert game.attempt
    return game.attempt


def _in_play(game: Game, team: int) -> Attempt:
    require(1 <= team <= len(game.teams), "no_such_team", teams=len(game.teams))
    require(team not in _attempt(game).out, "team_is_out")
    return _attempt(game)
