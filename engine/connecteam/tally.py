"""What the turns so far add up to: score, objectives, Help cards, and how a Mission or Challenge stands."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TypeVar

from engine.connecteam.game import Game, Turn
from engine.connecteam.variants import MOST_PILES, OBJECTIVE_CARDS, Objective, Result, has_help_cards
from engine.table import seats

T = TypeVar("T")


@dataclass(frozen=True)
class Tally:
    """The standing after a turn. The last three fields say what that turn itself did."""

    open: tuple[Objective, ...]
    help_cards: tuple[int, ...]  # the seats whose card is still active
    scores: tuple[int, ...]  # of each team
    score: int = 0  # of the team that played the turn
    won: tuple[Objective, ...] = ()
    successes: int = 0  # matches that count towards the Mission's goal
    in_theme: int = 0
    unpaid: bool = False  # a miss that no Help card could pay for
    met: tuple[Objective, ...] = ()
    taken: Objective | None = None
    could_pay: tuple[int, ...] = ()  # the first of them paid


@dataclass(frozen=True)
class Needs:
    """What a Mission or Challenge still lacks."""

    points: int
    objectives: int
    successes: int
    in_theme: int


@lru_cache(maxsize=32)
def tally(game: Game) -> Tally:
    holders = seats(game.players) if has_help_cards(game.rules, game.players) else ()
    scores = [*game.corrections, *[0] * game.rules.teams][: game.rules.teams]
    standing = Tally(tuple(sorted(game.objectives, key=OBJECTIVE_CARDS.index)), holders, (), scores[0])
    for index, turn in enumerate(game.turns):
        cards = _without(standing.help_cards, turn.helper)
        standing = replace(standing, help_cards=cards, score=scores[turn.team - 1], met=(), taken=None, could_pay=())
        standing = _match(game, index, standing) if turn.verdict == "match" else _miss(game, turn, standing)
        standing = replace(standing, open=_without(standing.open, "first"))
        scores[turn.team - 1] = standing.score
    return replace(standing, score=max(0, standing.score), scores=tuple(max(0, score) for score in scores))


def until(game: Game, index: int) -> Game:
    """As it stood after one of its turns."""
    return replace(game, turns=game.turns[: index + 1 or None])


def leader(game: Game) -> int | None:
    """The team that is ahead of the other."""
    scores = tally(game).scores
    return scores.index(max(scores)) + 1 if len(set(scores)) > 1 else None


def helpers(game: Game) -> tuple[int, ...]:
    """Who could help on this turn."""
    return tuple(seat for seat in tally(game).help_cards if seat not in (*game.pair, *game.away))


def needs(game: Game) -> Needs:
    rules, standing = game.rules, tally(game)
    return Needs(
        points=max(0, rules.score_needed - standing.score),
        objectives=rules.objectives - len(standing.won) if rules.all_objectives else 0,
        successes=max(0, rules.successes.count - standing.successes) if rules.successes else 0,
        in_theme=max(0, rules.theme_bands.good - standing.in_theme) if rules.theme_bands else 0,
    )


def result(game: Game) -> Result | None:
    """A Mission's or Challenge's result, were it to end now."""
    bands, standing = game.rules.theme_bands or game.rules.bands, tally(game)
    if bands is None:
        return None
    if _forfeited(game) or needs(game) != Needs(0, 0, 0, 0):
        return "failure"
    return bands.result(standing.in_theme if game.rules.theme_bands else standing.score)


def can_be_won(game: Game) -> bool:
    """False only when even a match on every pile left would not do."""
    lacking, left = needs(game), game.piles_left
    objectives = _most_objectives(game)
    # Piles that count for a goal of small piles cannot also take the objective for a large one.
    goal = game.rules.successes
    other_piles = int(bool(goal and not goal.counts(3) and lacking.objectives and "three_cards" in tally(game).open))
    fitting = sum(goal.counts(size) for size in _sizes_left(game)) if goal and game.dealt else left - other_piles
    return not _forfeited(game) and (
        lacking.points <= left + objectives
        and lacking.objectives <= objectives
        and lacking.successes <= fitting
        and lacking.in_theme <= left
    )


def _forfeited(game: Game) -> bool:
    return game.talked_at is not None or tally(game).unpaid


def _without(items: tuple[T, ...], item: T | None) -> tuple[T, ...]:
    """Less one copy of the item, if it is there."""
    if item is None or item not in items:
        return items
    at = items.index(item)
    return items[:at] + items[at + 1 :]


def _match(game: Game, index: int, standing: Tally) -> Tally:
    turn = game.turns[index]
    meets: dict[Objective, bool] = {
        "first": index == 0,
        "last": index + 1 == game.piles,
        "three_players": turn.helper is not None and turn.unanimous,
        "three_cards": (turn.pile.size or 0) >= 3,
        "streak": index > 0 and game.turns[index - 1].verdict == "match",
    }
    met = tuple(dict.fromkeys(objective for objective in standing.open if meets[objective]))
    taken = turn.claim if turn.claim in met else next(iter(met), None)
    goal = game.rules.successes
    return replace(
        standing,
        open=_without(standing.open, taken),
        score=standing.score + 1 + (taken is not None),
        won=(*standing.won, taken) if taken else standing.won,
        successes=standing.successes + bool(goal and goal.counts(turn.pile.size)),
        in_theme=standing.in_theme + turn.fits_theme,
        met=met,
        taken=taken,
    )


def _miss(game: Game, turn: Turn, standing: Tally) -> Tally:
    if not game.rules.misses_cost_help or standing.unpaid:
        return standing
    holders = sorted((seat for seat in turn.pair if seat in standing.help_cards), key=lambda seat: seat != turn.payer)
    if not holders:
        return replace(standing, unpaid=True)
    return replace(standing, help_cards=_without(standing.help_cards, holders[0]), could_pay=tuple(holders))


def _sizes_left(game: Game) -> list[int]:
    return [len(cards) for cards in game.dealt[len(game.turns) : game.piles]]


def _most_objectives(game: Game) -> int:
    """How many open objectives could still be taken, at one a turn."""
    standing, played, last = tally(game), len(game.turns), (game.piles or MOST_PILES) - 1

    def possible(objective: Objective, index: int) -> bool:
        return {
            "first": index == 0,
            "last": index == last,
            "three_players": bool(standing.help_cards),
            "three_cards": not game.dealt or len(game.dealt[index]) >= 3,
            "streak": index > played or (played > 0 and game.turns[-1].verdict == "match"),
        }[objective]

    @cache
    def best(index: int, left: tuple[Objective, ...]) -> int:
        if index > last:
            return 0
        taking = (1 + best(index + 1, _without(left, one)) for one in left if possible(one, index))
        return max([best(index + 1, left), *taking])

    return best(played, standing.open)
