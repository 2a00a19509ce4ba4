"""Giving a verdict, and mending one.

A turn is recorded at once with what is known. It then goes through _STAGES, each of which may stop to ask for
something that the score depends on; a reply mends the turn, and no reply leaves it as it stands.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.connecteam import moves
from engine.connecteam.game import Game, Turn, Verdict
from engine.connecteam.tally import tally, until
from engine.connecteam.variants import VARIANTS
from engine.table import require
from grammars import slots
from grammars.intents import Intent
from grammars.speaking.lines import line
from grammars.words import normalise, zipf
from grammars.words.text import parts
from host.dialogue.hosting import LastingQuestions, Scene
from host.dialogue.naming import player, say_about
from host.dialogue.state import QuestionKind
from host.games.connecteam import learning, own_play, piles, remarks, standing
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
    index: int = -1  # of its turn
    doubted_size: int = 0  # it is believed if it is given again


def give(scene: Scene, pending: PendingVerdict) -> None:
    if pending.verdict == "foul" and scene.family:
        pending = replace(pending, verdict="match")
    game = moves.play_turn(game_of(scene), pending.verdict, pending.words, bool(pending.unanimous))
    scene.update(own_play.after_turn(scene, game))
    set_flow(scene, counting=False, counted=False, held=False, mishearings=0, rejected=None, shown=None)
    _conclude(scene, pending)


def correct(scene: Scene, intent: Intent, index: int) -> None:
    """Any correction, of the turn that it names."""
    mends: Mapping[str, Callable[[Scene, Intent, int], None]] = {
        **dict.fromkeys(("object", "foul"), object_to_word),
        "no_foul": lift_foul,
        "fits_theme": mend_theme,
        "size": mend_size,
        "offer_help": mend_helper,
    }
    mends.get(intent.name, told_verdict)(scene, intent, index if index < len(game_of(scene).turns) - 1 else -1)


def told_verdict(scene: Scene, intent: Intent, index: int = -1) -> None:
    verdict = verdict_in(intent)
    overrule(scene, verdict, "close_enough" if "close" in intent.slots else f"overruled_{verdict}", index)


def overrule(scene: Scene, verdict: Verdict, wording: str, index: int = -1) -> None:
    turn = _turn(scene, index)
    if turn.verdict == verdict:
        _name_turn(scene, index)
        scene.say(f"verdict.already_{verdict}", score=_score(scene, index))
        return
    scene.update(moves.mend_turn(_amending(scene, index), index, verdict=verdict, fits_theme=False))
    was_wrong = wording != "close_enough"
    set_flow(scene, overrulings=flow_of(scene).overrulings + was_wrong)
    _conclude(scene, PendingVerdict(verdict, turn.words, line=wording, index=index))
    due = flow_of(scene).overrulings == OVERRULINGS_BEFORE_OFFER and scene.state.settings.caution != "careful"
    if due and was_wrong and not (scene.state.ask or game_of(scene).over or scene.sitting.score_only):
        scene.ask(_ASK_MORE, "verdict.ask_more")


def ask_point(scene: Scene) -> None:
    require(game_of(scene).turns, "no_turn_yet")
    scene.ask(_POINT_OR_NOT, "verdict.point_or_not")


def object_to_word(scene: Scene, _: Intent, index: int = -1) -> None:
    require(_turn(scene, index).verdict == "match", "no_point_to_object")
    require(not scene.family, "family_fouls_score")
    overrule(scene, "foul", "objection", index)


def lift_foul(scene: Scene, _: Intent, index: int = -1) -> None:
    require(_turn(scene, index).verdict == "foul", "no_foul")
    overrule(scene, "match", "overruled_match", index)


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


def mend_size(scene: Scene, intent: Intent[slots.Size], index: int = -1) -> None:
    _mend(scene, index, pile=replace(_turn(scene, index).pile, size=intent.slots["size"]))


def mend_agreement(scene: Scene, intent: Intent[slots.Agreement]) -> None:
    require(_turn(scene, -1).helper, "nobody_helped")
    _mend(scene, -1, verdict="match", unanimous=intent.slots["all"])


def mend_helper(scene: Scene, intent: Intent, index: int = -1) -> None:
    seat = piles.named_seat(scene, intent) or 0
    scene.update(moves.mend_helper(_amending(scene, index), seat, index))
    _name_turn(scene, index)
    say_about(scene, "verdict.helped", seat)


def mend_theme(scene: Scene, intent: Intent[slots.Fit], index: int = -1) -> None:
    require(game_of(scene).rules.theme_bands, "no_theme")
    require(_turn(scene, index).verdict == "match", "no_point_to_object")
    scene.update(moves.mend_turn(_amending(scene, index), index, fits_theme=intent.slots["fits"]))
    _name_turn(scene, index)
    scene.say("verdict.in_theme", count=tally(game_of(scene)).in_theme)


def mend_payer(scene: Scene, intent: Intent, index: int = -1) -> None:
    seat = piles.named_seat(scene, intent) or 0
    scene.update(moves.pay(game_of(scene), seat, index))
    say_about(scene, "verdict.pays", seat)


def verdict_in(intent: Intent[slots.Outcome]) -> Verdict:
    return intent.slots.get("verdict") or ("miss" if intent.name in ("no", "pass") else "match")


def _turn(scene: Scene, index: int) -> Turn:
    require(-len(game_of(scene).turns) <= index < len(game_of(scene).turns), "no_turn_yet")
    return game_of(scene).turns[index]


def _amending(scene: Scene, index: int) -> Game:
    return game_of(scene) if index < 0 else moves.amending(game_of(scene), index)


def _score(scene: Scene, index: int) -> int:
    return tally(game_of(scene)).scores[_turn(scene, index).team - 1]


def _name_turn(scene: Scene, index: int) -> None:
    """Unless it is the last."""
    if index >= 0:
        turn = _turn(scene, index)
        key = "history.about" if turn.pile.cards else "history.about_pair"
        scene.say(key, number=index + 1, cards=turn.pile.cards, pair=player(scene, *turn.pair))


def _mend(scene: Scene, index: int, **changes: Any) -> None:
    """Correct a fact about a turn. Only a change of score is an overruling."""
    before = _score(scene, index)
    scene.update(moves.mend_turn(_amending(scene, index), index, **changes))
    if _score(scene, index) == before:
        _name_turn(scene, index)
        scene.say("verdict.noted", score=before)
    else:
        turn = _turn(scene, index)
        _announce(scene, PendingVerdict(turn.verdict, turn.words, line="overruled_match", index=index))


def _conclude(scene: Scene, pending: PendingVerdict) -> None:
    while pending.stage < len(_STAGES) and not scene.state.ask:
        pending = replace(pending, stage=pending.stage + 1)
        _STAGES[pending.stage - 1](scene, pending)
    scene.cue = True


def _matters(game: Game, index: int, one: dict[str, Any], other: dict[str, Any]) -> bool:
    first, second = (tally(until(moves.mend_turn(game, index, **changes), index)) for changes in (one, other))
    return (first.taken, first.successes) != (second.taken, second.successes)


def _ask_size(scene: Scene, pending: PendingVerdict) -> None:
    pile = _turn(scene, pending.index).pile
    sizes = ({"pile": replace(pile, size=size)} for size in (2, 3))
    if pile.size is None and _matters(game_of(scene), pending.index, *sizes):
        scene.ask(_SIZE, "verdict.what_size", about=pending)


def _ask_agreement(scene: Scene, pending: PendingVerdict) -> None:
    if pending.unanimous is None and _matters(game_of(scene), pending.index, {"unanimous": True}, {"unanimous": False}):
        scene.ask(_ALL_THREE, "verdict.all_three", about=pending)


def _announce(scene: Scene, pending: PendingVerdict) -> None:
    game, index = game_of(scene), pending.index
    fields = {"turn": index + 1} if index >= 0 else {}
    fields |= {"team": game.turns[index].team} if game.rules.teams > 1 else {}
    scene.emit("verdict", verdict=pending.verdict, words=list(pending.words), score=_score(scene, index), **fields)
    scene.play("match" if pending.verdict == "match" else "miss")
    if pending.line in ("close_enough", "passed"):
        learning.forget(scene, index)
    learning.settle(scene, index, matched=pending.verdict != "miss")
    if index >= 0:
        _name_turn(scene, index)
        scene.say(f"verdict.{pending.line}")
        _say_total(scene, "verdict.mended_total")
        return
    scene.set(just_ruled=True)
    set_flow(scene, grounds=Grounds(len(game.turns), pending.source, pending.line, pending.foul))
    _say_verdict(scene, pending)
    if taken := tally(game).taken:
        scene.say("verdict.objective", objective=line(f"objective.{taken}"))
    mended = pending.line in _SECOND_THOUGHTS
    remarked = not (mended or pending.foul or game.over) and remarks.on_turn(scene)
    if mended:
        _say_total(scene, "verdict.mended_total")
    elif pending.verdict == "match" and not (remarked or game.over) and _is_due(scene, "match"):
        _say_total(scene, "verdict.total")
    if pending.verdict != "match" and len(game.turns) == 1 and "first" in game.objectives:
        scene.say("verdict.first_lost")
    if game.dealing == "box":
        scene.say("verdict.cards_match" if pending.verdict == "match" else "verdict.cards_miss")
    elif pending.verdict != "match" and game.host is None and not (remarked or game.over):
        scene.say("no_box.can_suggest")
    standing.say_progress(scene, replace(game, turns=game.turns[:-1]))


def _say_verdict(scene: Scene, pending: PendingVerdict) -> None:
    if pending.line:
        scene.say(f"verdict.{pending.line}", words=pending.words, word=pending.word)
    elif foul := pending.foul:
        scene.say(f"{'family_foul' if scene.family else 'foul'}.{foul.reason}", word=foul.word, card=foul.card)
    elif pending.verdict == "match":
        scene.say("verdict.match_named" if pending.word else "verdict.match", word=pending.word)
    else:
        is_named = pending.words and _is_due(scene, "miss")
        scene.say("verdict.miss_named" if is_named else "verdict.miss", words=pending.words)
    if pending.verdict == "match" and _is_foreign(pending.word) and not flow_of(scene).met_foreign_word:
        set_flow(scene, met_foreign_word=True)
        scene.say("verdict.unchecked", word=pending.word)


def _is_due(scene: Scene, verdict: str) -> bool:
    """A table that has played before hears the total after every other match, and the words of every other miss."""
    game = game_of(scene)
    is_new = not any(one.variant in VARIANTS for one in scene.state.memory.records)
    is_even = sum(turn.verdict == verdict for turn in game.turns) % 2 == 0
    return is_new or game.rules.teams > 1 or scene.sitting.score_only or is_even == (verdict == "match")


def _say_total(scene: Scene, key: str) -> None:
    if game_of(scene).rules.teams > 1:
        standing.say_team_scores(scene)
    else:
        scene.say(key, score=tally(game_of(scene)).score)


def _is_foreign(word: str) -> bool:
    return bool(word) and not any(map(zipf, parts(normalise(word))))


def _ask_helper(scene: Scene, pending: PendingVerdict) -> None:
    if len(pending.possible_helpers) > 1:
        scene.ask(_WHO_HELPED, "verdict.who_helped", about=pending)
    elif pending.possible_helpers:
        say_about(scene, "verdict.helped", *pending.possible_helpers)


def _ask_payer(scene: Scene, pending: PendingVerdict) -> None:
    game = until(game_of(scene), pending.index)
    could_pay = tally(game).could_pay
    if game.host in could_pay:  # it is the polite thing to do
        mend_payer(scene, Intent("number", {"value": game.host}), pending.index)
    elif len(could_pay) > 1 and not game.over:
        scene.ask(_WHO_PAYS, "verdict.who_pays", about=pending, players=[player(scene, seat) for seat in could_pay])
    elif len(could_pay) == 1:
        say_about(scene, "verdict.pays", *could_pay)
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
    if size > max(scene.language.moments[_SIZE.moment].numbers) and size != pending.doubted_size:
        scene.say("verdict.large_size", size=size)
        scene.ask(_SIZE, "verdict.what_size", about=replace(pending, doubted_size=size))
        return
    pile = replace(_turn(scene, pending.index).pile, size=size)
    scene.update(moves.mend_turn(game_of(scene), pending.index, pile=pile))
    _conclude(scene, pending)


def _agreement_given(scene: Scene, intent: Intent, pending: PendingVerdict) -> None:
    agreed = intent.slots.get("all", intent.name == "yes" or intent.slots.get("value") == 3)
    scene.update(moves.mend_turn(game_of(scene), pending.index, unanimous=agreed))
    _conclude(scene, pending)


def _helper_given(scene: Scene, intent: Intent, pending: PendingVerdict) -> None:
    seat = piles.named_seat(scene, intent) or 0
    require(seat in pending.possible_helpers, "could_not_help")
    scene.update(moves.mend_turn(game_of(scene), helper=seat))
    say_about(scene, "verdict.helped", seat)
    _conclude(scene, pending)


def _helper_assumed(scene: Scene, pending: PendingVerdict) -> None:
    _helper_given(scene, Intent("number", {"value": pending.possible_helpers[0]}), pending)


def _payer_given(scene: Scene, intent: Intent, pending: PendingVerdict) -> None:
    mend_payer(scene, intent, pending.index)
    _conclude(scene, pending)


def _payer_assumed(scene: Scene, pending: PendingVerdict) -> None:
    _payer_given(scene, Intent("number", {"value": tally(until(game_of(scene), pending.index)).could_pay[0]}), pending)


def _theme_given(scene: Scene, intent: Intent, pending: PendingVerdict) -> None:
    if intent.name == "overrule" and "close" not in intent.slots:  # about the verdict, and not the theme
        scene.queue.appendleft(intent)
    elif intent.slots.get("fits", intent.name != "no"):
        scene.update(moves.mend_turn(game_of(scene), pending.index, fits_theme=True))
        scene.say("verdict.in_theme", count=tally(game_of(scene)).in_theme)
    _conclude(scene, pending)


def _point_given(scene: Scene, intent: Intent[slots.Outcome], _: None) -> None:
    told_verdict(scene, intent)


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


_SIZE = _about_the_turn("pile_size", "number", "number size", _size_given)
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
