"""Giving a verdict, and mending one.

A turn is recorded at once with what is known. It then goes through _STAGES, each of which may stop to ask for
something that the score depends on; a reply mends the turn, and no reply leaves it as it stands.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from engine.connecteam import moves
from engine.connecteam.game import Game, Turn, Verdict
from engine.connecteam.tally import tally
from engine.table import require
from grammars.commands import Intent
from grammars.lines import line
from host.dialogue.connecteam import piles, standing
from host.dialogue.naming import player
from host.dialogue.scene import Scene
from host.dialogue.state import Query
from host.messages import Foul

OVERRULINGS_BEFORE_OFFER = 2


@dataclass(frozen=True)
class Call:
    """A verdict on its way to the table."""

    verdict: Verdict
    words: tuple[str, ...] = ()
    word: str = ""  # the one agreed on
    unanimous: bool | None = None
    foul: Foul | None = None
    line: str = ""  # said in place of the usual words
    possible_helpers: tuple[int, ...] = ()  # three spoke, and nobody had offered
    stage: int = 0


def give(scene: Scene, call: Call) -> None:
    scene.update(moves.play_turn(scene.connecteam, call.verdict, call.words, bool(call.unanimous)))
    scene.set_flow(counting=False, counted=False, held=False, mishearings=0)
    _conclude(scene, call)


def overrule(scene: Scene, verdict: Verdict, wording: str) -> None:
    game = scene.connecteam
    require(game.turns, "no_turn_yet")
    if game.turns[-1].verdict == verdict:
        scene.say(f"verdict.already_{verdict}", score=tally(game).score)
        return
    scene.update(moves.mend_turn(game, verdict=verdict, fits_theme=False))
    scene.set_flow(overrulings=scene.flow.overrulings + 1)
    _conclude(scene, Call(verdict, game.turns[-1].words, line=wording))
    due = scene.flow.overrulings == OVERRULINGS_BEFORE_OFFER and scene.state.settings.caution != "careful"
    if due and not (scene.state.ask or scene.connecteam.over or scene.sitting.score_only):
        scene.ask(_ASK_MORE, "verdict.ask_more")


def ask_point(scene: Scene) -> None:
    require(scene.connecteam.turns, "no_turn_yet")
    scene.ask(_POINT_OR_NOT, "verdict.point_or_not")


def object_to_word(scene: Scene, _: Intent) -> None:
    require(_last(scene).verdict == "match", "no_point_to_object")
    overrule(scene, "foul", "objection")


def lift_foul(scene: Scene, _: Intent) -> None:
    require(_last(scene).verdict == "foul", "no_foul")
    overrule(scene, "match", "overruled_match")


def swap_objective(scene: Scene, intent: Intent) -> None:
    game = scene.connecteam
    named = intent.slots["objectives"][:: -1 if intent.slots.get("reversed") else 1]
    if not game.turns and len(named) == 2 and named[0] in game.objectives:
        at = game.objectives.index(named[0])
        swapped = (*game.objectives[:at], named[1], *game.objectives[at + 1 :])
        piles.set_objectives(scene, Intent("objectives", {"objectives": swapped}))
        return
    scene.update(moves.claim(game, named[-1]))
    scene.say("verdict.swapped", objective=line(f"objective.{named[-1]}"))


def mend_size(scene: Scene, intent: Intent) -> None:
    _mend(scene, pile=replace(_last(scene).pile, size=intent.slots["size"]))


def mend_agreement(scene: Scene, intent: Intent) -> None:
    require(_last(scene).helper, "nobody_helped")
    _mend(scene, verdict="match", unanimous=intent.slots["all"])


def mend_theme(scene: Scene, intent: Intent) -> None:
    require(scene.connecteam.rules.theme_bands, "no_theme")
    require(_last(scene).verdict == "match", "no_point_to_object")
    scene.update(moves.mend_turn(scene.connecteam, fits_theme=intent.slots["fits"]))
    scene.say("verdict.in_theme", count=tally(scene.connecteam).in_theme)


def mend_payer(scene: Scene, intent: Intent) -> None:
    seat = piles.named_seat(scene, intent) or 0
    scene.update(moves.pay(scene.connecteam, seat))
    scene.say("verdict.pays", player=player(scene, seat))


def verdict_in(intent: Intent) -> Verdict:
    return intent.slots.get("verdict") or ("miss" if intent.name in ("no", "pass") else "match")


def _last(scene: Scene) -> Turn:
    require(scene.connecteam.turns, "no_turn_yet")
    return scene.connecteam.turns[-1]


def _mend(scene: Scene, **changes: Any) -> None:
    """Correct a fact about the last turn. Only a change of score is an overruling."""
    before = tally(scene.connecteam).score
    scene.update(moves.mend_turn(scene.connecteam, **changes))
    if tally(scene.connecteam).score == before:
        scene.say("verdict.noted", score=before)
    else:
        _announce(scene, Call(_last(scene).verdict, _last(scene).words, line="overruled_match"))


def _conclude(scene: Scene, call: Call) -> None:
    while call.stage < len(_STAGES) and not scene.state.ask:
        call = replace(call, stage=call.stage + 1)
        _STAGES[call.stage - 1](scene, call)
    scene.cue = True


def _matters(game: Game, one: dict[str, Any], other: dict[str, Any]) -> bool:
    first, second = (tally(moves.mend_turn(game, **changes)) for changes in (one, other))
    return (first.taken, first.successes) != (second.taken, second.successes)


def _ask_size(scene: Scene, call: Call) -> None:
    pile = _last(scene).pile
    if pile.size is None and _matters(scene.connecteam, *({"pile": replace(pile, size=size)} for size in (2, 3))):
        scene.ask(_SIZE, "verdict.what_size", about=call)


def _ask_agreement(scene: Scene, call: Call) -> None:
    if call.unanimous is None and _matters(scene.connecteam, {"unanimous": True}, {"unanimous": False}):
        scene.ask(_ALL_THREE, "verdict.all_three", about=call)


def _announce(scene: Scene, call: Call) -> None:
    game = scene.connecteam
    standing_now = tally(game)
    scene.emit("verdict", verdict=call.verdict, words=list(call.words), score=standing_now.score)
    scene.play("match" if call.verdict == "match" else "miss")
    scene.set(just_ruled=True)
    if call.line:
        scene.say(f"verdict.{call.line}", words=call.words)
    elif call.foul:
        scene.say(f"foul.{call.foul.reason}", word=call.foul.word, card=call.foul.card)
    elif call.verdict == "match":
        scene.say("verdict.match_named" if call.word else "verdict.match", word=call.word)
    else:
        scene.say("verdict.miss_named" if call.words else "verdict.miss", words=call.words)
    if standing_now.taken:
        scene.say("verdict.objective", objective=line(f"objective.{standing_now.taken}"))
    if call.verdict == "match" or call.line.startswith(("overruled", "objection")):
        scene.say("verdict.total", score=standing_now.score)
    if call.verdict != "match" and len(game.turns) == 1 and "first" in game.objectives:
        scene.say("verdict.first_lost")
    if game.dealing == "box":
        scene.say("verdict.cards_match" if call.verdict == "match" else "verdict.cards_miss")
    elif call.verdict != "match" and game.dealing != "partner":
        scene.say("no_box.can_suggest")
    standing.say_progress(scene, replace(game, turns=game.turns[:-1]))


def _ask_helper(scene: Scene, call: Call) -> None:
    if len(call.possible_helpers) > 1:
        scene.ask(_WHO_HELPED, "verdict.who_helped", about=call)
    elif call.possible_helpers:
        scene.say("verdict.helped", player=player(scene, *call.possible_helpers))


def _ask_payer(scene: Scene, call: Call) -> None:
    game = scene.connecteam
    could_pay = tally(game).could_pay
    if len(could_pay) > 1 and not game.over:
        scene.ask(_WHO_PAYS, "verdict.who_pays", about=call, players=[player(scene, seat) for seat in could_pay])
    elif len(could_pay) == 1:
        scene.say("verdict.pays", player=player(scene, *could_pay))
    elif tally(game).unpaid and not tally(replace(game, turns=game.turns[:-1])).unpaid:
        scene.say("verdict.unpaid")


def _ask_theme(scene: Scene, call: Call) -> None:
    if scene.connecteam.rules.theme_bands and call.verdict == "match":
        scene.ask(_FITS_THEME, "verdict.fits_theme", about=call, theme=scene.connecteam.theme)


_STAGES: tuple[Callable[[Scene, Call], None], ...] = (
    _ask_size,
    _ask_agreement,
    _announce,
    _ask_helper,
    _ask_payer,
    _ask_theme,
)


def _size_given(scene: Scene, intent: Intent, call: Call) -> None:
    size = intent.slots.get("size", intent.number)
    scene.update(moves.mend_turn(scene.connecteam, pile=replace(_last(scene).pile, size=size)))
    _conclude(scene, call)


def _agreement_given(scene: Scene, intent: Intent, call: Call) -> None:
    agreed = intent.slots.get("all", intent.name == "yes" or intent.slots.get("value") == 3)
    scene.update(moves.mend_turn(scene.connecteam, unanimous=agreed))
    _conclude(scene, call)


def _helper_given(scene: Scene, intent: Intent, call: Call) -> None:
    seat = piles.named_seat(scene, intent) or 0
    require(seat in call.possible_helpers, "could_not_help")
    scene.update(moves.mend_turn(scene.connecteam, helper=seat))
    scene.say("verdict.helped", player=player(scene, seat))
    _conclude(scene, call)


def _helper_assumed(scene: Scene, call: Call) -> None:
    _helper_given(scene, Intent("number", {"value": call.possible_helpers[0]}), call)


def _payer_given(scene: Scene, intent: Intent, call: Call) -> None:
    mend_payer(scene, intent)
    _conclude(scene, call)


def _payer_assumed(scene: Scene, call: Call) -> None:
    _payer_given(scene, Intent("number", {"value": tally(scene.connecteam).could_pay[0]}), call)


def _theme_given(scene: Scene, intent: Intent, call: Call) -> None:
    if intent.slots.get("fits", intent.name == "yes"):
        mend_theme(scene, Intent("fits_theme", {"fits": True}))
    _conclude(scene, call)


def _point_given(scene: Scene, intent: Intent, _: None) -> None:
    verdict = verdict_in(intent)
    overrule(scene, verdict, f"overruled_{verdict}")


def _ask_more_given(scene: Scene, intent: Intent, _: None) -> None:
    if intent.name != "no":
        scene.set_settings(caution="careful")
    scene.say("manners.fine" if intent.name == "no" else "house.caution_careful")
    scene.cue = True


def _about_the_turn(moment: str, waits_for: str, intents: str, given: Any, passed: Any = _conclude) -> Query:
    return Query(moment, dict.fromkeys(intents.split(), given), waits_for, passed, holds_result=True)


_SIZE = _about_the_turn("number", "number", "number size", _size_given)
_ALL_THREE = _about_the_turn("how_many_agreed", "yes_no", "yes no number all_three", _agreement_given)
_WHO_HELPED = _about_the_turn("player", "player", "player number", _helper_given, _helper_assumed)
_WHO_PAYS = _about_the_turn("player", "player", "player number pays", _payer_given, _payer_assumed)
_FITS_THEME = _about_the_turn("offer", "yes_no", "yes no fits_theme", _theme_given)
_POINT_OR_NOT = Query("same_word", dict.fromkeys(("yes", "no", "outcome", "overrule"), _point_given))
_ASK_MORE = Query("yes_no", dict.fromkeys(("yes", "okay", "no"), _ask_more_given))
