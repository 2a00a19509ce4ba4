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
from grammars import slots
from grammars.intents import Intent
from grammars.speaking.lines import line
from grammars.words import normalise, zipf
from grammars.words.text import parts
from host.dialogue.hosting import LastingQuestions, Scene
from host.dialogue.naming import player
from host.dialogue.state import QuestionKind
from host.games.connecteam import learning, piles, remarks, standing
from host.games.connecteam.flow import Grounds, Source, flow_of, game_of, set_flow
from host.messages import Foul

OVERRULINGS_BEFORE_OFFER = 2
_SECOND_THOUGHTS = ("overruled_match", "overruled_miss", "objection", "close_enough")


@dataclass(frozen=True)
class PendingVerdict:
    """A verdict on its way to the table."""

    verdict: Verdict
    words: tuple[str, ...] = ()
    word: str = ""  # the one agreed on
    unanimous: bool | None = None
    foul: Foul | None = None
    line: str = ""  # said in place of the usual words
    possible_helpers: tuple[int, ...] = ()  # three spoke, and nobody had offered
    stage: int = 0
    source: Source = "table"


def give(scene: Scene, pending: PendingVerdict) -> None:
    if pending.verdict == "foul" and scene.family:
        pending = replace(pending, verdict="match")
    scene.update(moves.play_turn(game_of(scene), pending.verdict, pending.words, bool(pending.unanimous)))
    set_flow(scene, counting=False, counted=False, held=False, mishearings=0, shown=None)
    _conclude(scene, pending)


def overrule(scene: Scene, verdict: Verdict, wording: str) -> None:
    game = game_of(scene)
    require(game.turns, "no_turn_yet")
    if game.turns[-1].verdict == verdict:
        scene.say(f"verdict.already_{verdict}", score=tally(game).score)
        return
    scene.update(moves.mend_turn(game, verdict=verdict, fits_theme=False))
    was_wrong = wording != "close_enough"
    set_flow(scene, overrulings=flow_of(scene).overrulings + was_wrong)
    _conclude(scene, PendingVerdict(verdict, game.turns[-1].words, line=wording))
    due = flow_of(scene).overrulings == OVERRULINGS_BEFORE_OFFER and scene.state.settings.caution != "careful"
    if due and was_wrong and not (scene.state.ask or game_of(scene).over or scene.sitting.score_only):
        scene.ask(_ASK_MORE, "verdict.ask_more")


def ask_point(scene: Scene) -> None:
    require(game_of(scene).turns, "no_turn_yet")
    scene.ask(_POINT_OR_NOT, "verdict.point_or_not")


def object_to_word(scene: Scene, _: Intent) -> None:
    require(_last(scene).verdict == "match", "no_point_to_object")
    require(not scene.family, "family_fouls_score")
    overrule(scene, "foul", "objection")


def lift_foul(scene: Scene, _: Intent) -> None:
    require(_last(scene).verdict == "foul", "no_foul")
    overrule(scene, "match", "overruled_match")


def swap_objective(scene: Scene, intent: Intent[slots.Objectives]) -> None:
    game = game_of(scene)
    named = intent.slots["objectives"][:: -1 if intent.slots.get("reversed") else 1]
    if not game.turns and len(named) == 2 and named[0] in game.objectives:
        at = game.objectives.index(named[0])
        swapped = (*game.objectives[:at], named[1], *game.objectives[at + 1 :])
        piles.set_objectives(scene, Intent("objectives", {"objectives": swapped}))
        return
    scene.update(moves.claim(game, named[-1]))
    scene.say("verdict.swapped", objective=line(f"objective.{named[-1]}"))


def mend_size(scene: Scene, intent: Intent[slots.Size]) -> None:
    _mend(scene, pile=replace(_last(scene).pile, size=intent.slots["size"]))


def mend_agreement(scene: Scene, intent: Intent[slots.Agreement]) -> None:
    require(_last(scene).helper, "nobody_helped")
    _mend(scene, verdict="match", unanimous=intent.slots["all"])


def mend_helper(scene: Scene, intent: Intent) -> None:
    seat = piles.named_seat(scene, intent) or 0
    scene.update(moves.mend_helper(game_of(scene), seat))
    scene.say("verdict.helped", player=player(scene, seat))


def mend_theme(scene: Scene, intent: Intent[slots.Fit]) -> None:
    require(game_of(scene).rules.theme_bands, "no_theme")
    require(_last(scene).verdict == "match", "no_point_to_object")
    scene.update(moves.mend_turn(game_of(scene), fits_theme=intent.slots["fits"]))
    scene.say("verdict.in_theme", count=tally(game_of(scene)).in_theme)


def mend_payer(scene: Scene, intent: Intent) -> None:
    seat = piles.named_seat(scene, intent) or 0
    scene.update(moves.pay(game_of(scene), seat))
    scene.say("verdict.pays", player=player(scene, seat))


def verdict_in(intent: Intent[slots.Outcome]) -> Verdict:
    return intent.slots.get("verdict") or ("miss" if intent.name in ("no", "pass") else "match")


def _last(scene: Scene) -> Turn:
    require(game_of(scene).turns, "no_turn_yet")
    return game_of(scene).turns[-1]


def _mend(scene: Scene, **changes: Any) -> None:
    """Correct a fact about the last turn. Only a change of score is an overruling."""
    before = tally(game_of(scene)).score
    scene.update(moves.mend_turn(game_of(scene), **changes))
    if tally(game_of(scene)).score == before:
        scene.say("verdict.noted", score=before)
    else:
        _announce(scene, PendingVerdict(_last(scene).verdict, _last(scene).words, line="overruled_match"))


def _conclude(scene: Scene, pending: PendingVerdict) -> None:
    while pending.stage < len(_STAGES) and not scene.state.ask:
        pending = replace(pending, stage=pending.stage + 1)
        _STAGES[pending.stage - 1](scene, pending)
    scene.cue = True


def _matters(game: Game, one: dict[str, Any], other: dict[str, Any]) -> bool:
    first, second = (tally(moves.mend_turn(game, **changes)) for changes in (one, other))
    return (first.taken, first.successes) != (second.taken, second.successes)


def _ask_size(scene: Scene, pending: PendingVerdict) -> None:
    pile = _last(scene).pile
    if pile.size is None and _matters(game_of(scene), *({"pile": replace(pile, size=size)} for size in (2, 3))):
        scene.ask(_SIZE, "verdict.what_size", about=pending)


def _ask_agreement(scene: Scene, pending: PendingVerdict) -> None:
    if pending.unanimous is None and _matters(game_of(scene), {"unanimous": True}, {"unanimous": False}):
        scene.ask(_ALL_THREE, "verdict.all_three", about=pending)


def _announce(scene: Scene, pending: PendingVerdict) -> None:
    game = game_of(scene)
    standing_now = tally(game)
    scene.emit("verdict", verdict=pending.verdict, words=list(pending.words), score=standing_now.score)
    scene.play("match" if pending.verdict == "match" else "miss")
    scene.set(just_ruled=True)
    if pending.line in ("close_enough", "passed"):
        learning.forget(scene, in_hand=False)
    learning.settle(scene, matched=pending.verdict != "miss")
    set_flow(scene, grounds=Grounds(len(game.turns), pending.source, pending.line, pending.foul))
    if pending.line:
        scene.say(f"verdict.{pending.line}", words=pending.words)
    elif foul := pending.foul:
        scene.say(f"{'family_foul' if scene.family else 'foul'}.{foul.reason}", word=foul.word, card=foul.card)
    elif pending.verdict == "match":
        scene.say("verdict.match_named" if pending.word else "verdict.match", word=pending.word)
    else:
        scene.say("verdict.miss_named" if pending.words else "verdict.miss", words=pending.words)
    if pending.verdict == "match" and _is_foreign(pending.word) and not flow_of(scene).met_foreign_word:
        set_flow(scene, met_foreign_word=True)
        scene.say("verdict.unchecked", word=pending.word)
    if standing_now.taken:
        scene.say("verdict.objective", objective=line(f"objective.{standing_now.taken}"))
    mended = pending.line in _SECOND_THOUGHTS
    remarked = not (mended or pending.foul or game.over) and remarks.on_turn(scene)
    if mended or (pending.verdict == "match" and not (remarked or game.over)):  # a remark takes the score's place
        scene.say("verdict.mended_total" if mended else "verdict.total", score=standing_now.score)
    if pending.verdict != "match" and len(game.turns) == 1 and "first" in game.objectives:
        scene.say("verdict.first_lost")
    if game.dealing == "box":
        scene.say("verdict.cards_match" if pending.verdict == "match" else "verdict.cards_miss")
    elif pending.verdict != "match" and game.dealing != "partner" and not (remarked or game.over):
        scene.say("no_box.can_suggest")
    standing.say_progress(scene, replace(game, turns=game.turns[:-1]))


def _is_foreign(word: str) -> bool:
    return bool(word) and not any(map(zipf, parts(normalise(word))))


def _ask_helper(scene: Scene, pending: PendingVerdict) -> None:
    if len(pending.possible_helpers) > 1:
        scene.ask(_WHO_HELPED, "verdict.who_helped", about=pending)
    elif pending.possible_helpers:
        scene.say("verdict.helped", player=player(scene, *pending.possible_helpers))


def _ask_payer(scene: Scene, pending: PendingVerdict) -> None:
    game = game_of(scene)
    could_pay = tally(game).could_pay
    if len(could_pay) > 1 and not game.over:
        scene.ask(_WHO_PAYS, "verdict.who_pays", about=pending, players=[player(scene, seat) for seat in could_pay])
    elif len(could_pay) == 1:
        scene.say("verdict.pays", player=player(scene, *could_pay))
    elif tally(game).unpaid and not tally(replace(game, turns=game.turns[:-1])).unpaid:
        scene.say("verdict.unpaid")


def _ask_theme(scene: Scene, pending: PendingVerdict) -> None:
    if game_of(scene).rules.theme_bands and pending.verdict == "match":
        scene.ask(_FITS_THEME, "verdict.fits_theme", about=pending, theme=game_of(scene).theme)


_STAGES: tuple[Callable[[Scene, PendingVerdict], None], ...] = (
    _ask_size,
    _ask_agreement,
    _announce,
    _ask_helper,
    _ask_payer,
    _ask_theme,
)


def _size_given(scene: Scene, intent: Intent[slots.Size], pending: PendingVerdict) -> None:
    size = intent.slots.get("size", intent.number)
    scene.update(moves.mend_turn(game_of(scene), pile=replace(_last(scene).pile, size=size)))
    _conclude(scene, pending)


def _agreement_given(scene: Scene, intent: Intent, pending: PendingVerdict) -> None:
    agreed = intent.slots.get("all", intent.name == "yes" or intent.slots.get("value") == 3)
    scene.update(moves.mend_turn(game_of(scene), unanimous=agreed))
    _conclude(scene, pending)


def _helper_given(scene: Scene, intent: Intent, pending: PendingVerdict) -> None:
    seat = piles.named_seat(scene, intent) or 0
    require(seat in pending.possible_helpers, "could_not_help")
    scene.update(moves.mend_turn(game_of(scene), helper=seat))
    scene.say("verdict.helped", player=player(scene, seat))
    _conclude(scene, pending)


def _helper_assumed(scene: Scene, pending: PendingVerdict) -> None:
    _helper_given(scene, Intent("number", {"value": pending.possible_helpers[0]}), pending)


def _payer_given(scene: Scene, intent: Intent, pending: PendingVerdict) -> None:
    mend_payer(scene, intent)
    _conclude(scene, pending)


def _payer_assumed(scene: Scene, pending: PendingVerdict) -> None:
    _payer_given(scene, Intent("number", {"value": tally(game_of(scene)).could_pay[0]}), pending)


def _theme_given(scene: Scene, intent: Intent, pending: PendingVerdict) -> None:
    if intent.name == "overrule" and "close" not in intent.slots:  # about the verdict, and not the theme
        scene.queue.appendleft(intent)
    elif intent.slots.get("fits", intent.name != "no"):
        mend_theme(scene, Intent("fits_theme", {"fits": True}))
    _conclude(scene, pending)


def _point_given(scene: Scene, intent: Intent[slots.Outcome], _: None) -> None:
    verdict = verdict_in(intent)
    overrule(scene, verdict, "close_enough" if "close" in intent.slots else f"overruled_{verdict}")


def _ask_more_given(scene: Scene, intent: Intent, _: None) -> None:
    if intent.name != "no":
        scene.set_settings(caution="careful")
    scene.say("manners.fine" if intent.name == "no" else "house.caution_careful")
    scene.cue = True


def _about_the_turn(
    moment: str,
    waits_for: str,
    intents: str,
    given: Callable[[Scene, Intent, PendingVerdict], None],
    passed: Callable[[Scene, PendingVerdict], None] = _conclude,
) -> QuestionKind[Scene, PendingVerdict]:
    return QuestionKind(moment, dict.fromkeys(intents.split(), given), waits_for, passed, holds_result=True)


_SIZE = _about_the_turn("number", "number", "number size", _size_given)
_ALL_THREE = _about_the_turn("how_many_agreed", "yes_no", "yes no number all_three", _agreement_given)
_WHO_HELPED = _about_the_turn("player", "player", "player number", _helper_given, _helper_assumed)
_WHO_PAYS = _about_the_turn("player", "player", "player number pays", _payer_given, _payer_assumed)
_FITS_THEME = _about_the_turn("offer", "yes_no", "yes no fits_theme overrule", _theme_given)
_POINT_OR_NOT = QuestionKind(
    "point_or_not",
    dict.fromkeys(("yes", "no", "outcome", "overrule"), _point_given)
    | dict.fromkeys(("withdraw", "cancel"), piles.withdrawn),
)
_ASK_MORE = QuestionKind("yes_no", dict.fromkeys(("yes", "okay", "no"), _ask_more_given))
LASTING_QUESTIONS: LastingQuestions = {
    "size": (_SIZE, PendingVerdict),
    "all_three": (_ALL_THREE, PendingVerdict),
    "who_helped": (_WHO_HELPED, PendingVerdict),
    "who_pays": (_WHO_PAYS, PendingVerdict),
    "fits_theme": (_FITS_THEME, PendingVerdict),
    "point_or_not": (_POINT_OR_NOT, None),
}
