"""The slots of each intent, with their types. They are also its fields in `tablehost hear`.

A handler names its own, as in `Intent[slots.Volume]`. An intent that is not here has none.
"""

from collections.abc import Callable
from typing import Literal, TypedDict, TypeVar

from grammars.intents import Intent

_Own = TypeVar("_Own", bound=type)
OF_INTENT: dict[str, type] = {}


def _of(*intents: str) -> Callable[[_Own], _Own]:
    def register(own: _Own) -> _Own:
        OF_INTENT.update(dict.fromkeys(intents, own))
        return own

    return register


@_of("number")
class Number(TypedDict, total=False):
    value: int


@_of("word", "wake_word")
class Word(TypedDict, total=False):
    word: str


@_of(
    *("player", "leave", "swap_seats", "skip_player", "player_back", "set_turn", "withdraw_help", "pass", "pays"),
    *("own_up", "pair_up", "free_roles", "which_cards", "swap_pile"),
)
class Who(TypedDict, total=False):
    who: tuple[int | str, ...]  # seats or names


@_of("whose_turn", "team", "give_up")
class Team(TypedDict, total=False):
    team: int | str


@_of("foul")
class Foul(Team, Who, total=False):
    pass


@_of("no")
class Refusal(TypedDict, total=False):
    later: bool  # "not yet"


@_of("age")
class Age(TypedDict, total=False):
    who: tuple[int | str, ...]
    ages: tuple[int, ...]
    child: bool  # where no age is given


@_of("forget")
class Forgetting(Who, total=False):
    everyone: bool


@_of("set_score")
class Score(Team, total=False):
    points: int


@_of("same_words")
class SameWords(TypedDict, total=False):
    words: tuple[str, ...]
    on: bool


@_of("short_game")
class Shortness(TypedDict, total=False):
    short: bool
    host_plays: bool


@_of("object", "no_foul", "had_it", "undo", "read_back")
class EarlierTurn(Who, total=False):
    """How a turn or a round was named. grammars/parsing/mentions.py finds these in any wording."""

    about: tuple[str | tuple[str, ...], ...]
    place: int
    back: int
    among: str
    earlier: bool


@_of("fell")
class Fall(EarlierTurn, total=False):
    side: str


@_of("mend_turn")
class Mending(TypedDict, total=False):
    turns: tuple[int, ...]  # the indexes of those that fit
    intent: Intent


@_of("play", "teach")
class GameChoice(TypedDict, total=False):
    game: str | None
    mission: int
    n: int  # an ordinal
    host_plays: bool


@_of("players", "what_to_play")
class HeadCount(TypedDict, total=False):
    players: int


@_of("names", "bare_names")
class Names(TypedDict, total=False):
    names: tuple[str, ...]


@_of("join")
class Name(TypedDict, total=False):
    name: str


@_of("name_player", "spell_name")
class Naming(TypedDict, total=False):
    name: str
    who: tuple[int | str, ...]  # seats or names


@_of("team_name")
class TeamName(TypedDict, total=False):
    team_name: str


@_of("stars", "difficulty")
class Stars(TypedDict, total=False):
    stars: int


@_of("dealing", "bricks", "host_plays")
class Dealing(TypedDict, total=False):
    dealing: Literal["box", "dealt", "draft", "partner"]
    pace: Literal["timed", "untimed", "practice"]
    game: str | None
    has_box: bool
    host_plays: bool
    walls: bool


@_of("family")
class Family(TypedDict, total=False):
    family: bool


@_of("theme")
class Theme(TypedDict, total=False):
    game: str | None
    theme: str


@_of("teams")
class Teams(TypedDict, total=False):
    boxes: int
    separate: bool
    teams: int


@_of("lineup")
class Lineup(TypedDict, total=False):
    lineup: tuple[int | str, ...]  # "/" parts the teams
    team: int | str


@_of("skip")
class Skip(TypedDict, total=False):
    lesson: bool


@_of("take_break")
class Break(TypedDict, total=False):
    minutes: float


@_of("pause")
class Pause(TypedDict, total=False):
    whole: bool


@_of("records")
class RecordKind(Who, total=False):
    kind: Literal["score", "build", "pair"]


@_of("rule")
class Rule(TypedDict, total=False):
    game: str | None
    number: int | None
    topics: tuple[str, ...]


@_of("perhaps")
class Perhaps(TypedDict, total=False):
    intents: tuple[Intent, ...]
    phrase: str


@_of("explanations")
class Explanations(TypedDict, total=False):
    value: Literal["brief", "full"]


@_of("volume")
class Volume(TypedDict, total=False):
    level: int
    percent: int
    step: int
    by: int


@_of("speech_rate", "caution", "count_pace")
class Step(TypedDict, total=False):
    step: int


@_of("round_length", "add_time")
class Length(TypedDict, total=False):
    minutes: float
    seconds: int
    step: int  # the length is one to add, or to take off


@_of("timed_count")
class TimedCount(Length, total=False):
    on: bool


@_of("ticks", "time_calls", "one_at_a_time", "remarks", "auto_deal", "keep_score")
class Switch(TypedDict, total=False):
    on: bool
    ticks: bool
    time_calls: bool


@_of("objectives", "swap_objective")
class Objectives(TypedDict, total=False):
    objectives: tuple[Literal["first", "last", "three_players", "three_cards", "streak"], ...]
    reversed: bool


@_of("piles")
class PileCount(TypedDict, total=False):
    count: int
    left: bool


@_of("one_more_pile")
class MorePiles(TypedDict, total=False):
    extra: int
    fewer: bool


@_of("cards")
class Cards(TypedDict, total=False):
    cards: tuple[str, ...]
    size: int


@_of("add_card", "remove_card", "spell", "define")
class Card(TypedDict, total=False):
    card: str


@_of("replace_card")
class Replacement(TypedDict, total=False):
    new: str
    old: str
    place: int  # of a card in its pile; 0 is the last


@_of("size")
class Size(TypedDict, total=False):
    past: bool
    size: int


@_of("offer_help")
class Help(TypedDict, total=False):
    host: bool
    past: bool
    who: tuple[int | str, ...]  # seats or names


@_of("scored", "outcome", "overrule")
class Outcome(EarlierTurn, total=False):
    helper: int | str
    close: bool  # the words differed, but the table allows it
    verdict: Literal["match", "miss"]


@_of("all_three")
class Agreement(TypedDict, total=False):
    all: bool


@_of("fits_theme")
class Fit(TypedDict, total=False):
    fits: bool


@_of("place")
class Placing(TypedDict, total=False):
    card: str
    new: bool
    onto: str
    pile: int


@_of("deal_rest")
class DraftEnd(TypedDict, total=False):
    as_it_is: bool


@_of("choose_pile")
class PileChoice(TypedDict, total=False):
    card: str
    pile: int


@_of("finished")
class Finish(TypedDict, total=False):
    side: str
    team: int | str


@_of("pace")
class Pace(TypedDict, total=False):
    pace: Literal["timed", "untimed", "practice"]


@_of("give_role", "fix_role")
class Role(TypedDict, total=False):
    role: str
    who: tuple[int | str, ...]  # seats or names


@_of("no_score")
class Tie(TypedDict, total=False):
    tie: bool


@_of("name_team")
class TeamTitle(TypedDict, total=False):
    team: int | str
    title: str


class Details(GameChoice, Stars, Dealing, Family, Shortness, Teams, Lineup, total=False):
    """All that can be said of a game before it begins."""

    theme: str
