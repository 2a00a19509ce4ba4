"""The count, and what follows "three": from the referee's ruling, or the table's own word, to a verdict."""

from dataclasses import replace

from engine.connecteam import moves
from engine.connecteam.game import Pile, Verdict
from engine.connecteam.tally import helpers, tally
from engine.table import require
from grammars import slots
from grammars.intents import Intent
from grammars.speaking.lines import entry
from grammars.words import fault, normalise
from host.dialogue import manners, teaching
from host.dialogue.hosting import LastingQuestions, Scene
from host.dialogue.naming import player
from host.dialogue.state import QuestionKind
from host.games.connecteam import dealt, learning, no_box, own_play, piles, same_words, standing, verdicts
from host.games.connecteam.flow import flow_of, game_of, set_flow
from host.games.connecteam.verdicts import PendingVerdict
from host.messages import Count, Foul, RefereeQuestion, Ruling
from host.referee.typed import rule_on_words


def speakers(scene: Scene) -> tuple[int, ...]:
    """The host says its own word afterwards."""
    game = game_of(scene)
    return tuple(seat for seat in (*game.pair, game.helper) if seat and seat != game.host)


def question(scene: Scene) -> RefereeQuestion:
    game, pile = game_of(scene), dealt.in_view(scene)
    cards, names_allowed = pile.cards if pile else (), game.rules.theme_bands is not None
    lean, house_rules = learning.table_lean(scene), same_words.in_force(scene, game)
    return RefereeQuestion(cards, len(speakers(scene)), names_allowed, lean, house_rules, scene.family)


def count(scene: Scene) -> None:
    if not teaching.practising(scene):
        dealt.take(scene)
    if scene.state.settings.one_at_a_time and len(seats := speakers(scene)) > 1 and not teaching.practising(scene):
        scene.say("connecteam.in_turn", players=[player(scene, seat) for seat in seats])
    scene.outputs.append(Count(tuple(entry("count.up"))))
    set_flow(scene, counting=True)
    scene.cue = False


def ready(scene: Scene, intent: Intent, _: None = None) -> None:
    game = game_of(scene)
    require(not game.over, "game_over")
    if game.piles is None:
        piles.ask_pile_count(scene)
    elif dealt.on_show(scene):
        count(scene)
    elif game.dealt and not game.pile:
        no_box.deal_next(scene)
    else:
        if scene.cue and game.pile and game.pile.cards:  # read out in the same breath
            standing.say_cards(scene, game.pile)
        scene.update(moves.choose_pile(game, game.pile or Pile()))
        count(scene)


def no(scene: Scene, intent: Intent) -> None:
    """ "No" or "wrong": to the read-back if there has just been one, or else to the last verdict."""
    game = game_of(scene)
    if game.pile and game.pile.cards and not (game.dealt or intent.slots.get("later")):
        piles.misheard(scene)
    elif game.pile or (intent.slots.get("later") and dealt.in_view(scene)):
        manners.hold(scene, intent)
    elif intent.name == "wrong":
        verdicts.ask_point(scene)
    else:
        scene.say("manners.fine")


def answered(scene: Scene, ruling: Ruling) -> None:
    dealt.take(scene)
    game = game_of(scene)
    require(not game.over, "game_over")
    if game.piles is None:
        piles.ask_pile_count(scene)
        return
    require(game.pile or not game.dealt, "no_dealt_pile")
    require(len(ruling.words) <= 3, "too_many_words")
    scene.update(moves.choose_pile(game, game.pile or Pile()))
    set_flow(scene, counting=False, counted=True, held=True)
    learning.note(scene, ruling)
    if ruling.doubt == "silence":
        scene.ask(_COUNT_AGAIN, "verdict.count_again")
    elif own_play.speaks_in(game):
        _against_host(scene, ruling)
    elif ruling.verdict == "unsure":
        _ask_the_table(scene, ruling)
    else:
        foul = ruling.foul if ruling.verdict == "foul" else None
        pending = PendingVerdict(ruling.verdict, ruling.words, agreed_word(scene, ruling.words), ruling.unanimous, foul)
        pending = replace(pending, source="cry" if ruling.by_reaction else "heard")
        if len(ruling.words) == 3 and not game.helper:
            people = tuple(seat for seat in helpers(game) if seat != game.host)
            require(people, "nobody_can_help")
            scene.update(moves.offer_help(game_of(scene), people[0]))
            pending = replace(pending, possible_helpers=people)
        verdicts.give(scene, pending)


def agreed_word(scene: Scene, words: tuple[str, ...]) -> str:
    agree = question(scene).agree
    return next((word for at, word in enumerate(words) if any(agree(word, other) for other in words[at + 1 :])), "")


def _against_host(scene: Scene, ruling: Ruling) -> None:
    pile, people = game_of(scene).pile, len(speakers(scene))
    assert pile
    own, said = pile.partner_word, ruling.words[:people]
    if len(said) == people:
        found = rule_on_words([*said, own], replace(question(scene), players=people + 1))
        # The host's own word is legal, so the same word cannot be a foul.
        agrees = any(question(scene).agree(word, own) for word in said)
        verdict: Verdict = "match" if agrees else "miss" if found.verdict == "unsure" else found.verdict
        pending = PendingVerdict(verdict, (*said, own), own, found.unanimous, source="heard")
        if verdict == "foul":
            verdicts.give(scene, replace(pending, foul=found.foul))
        else:
            three = "all" if found.unanimous else "mine" if agrees else verdict
            verdicts.give(scene, replace(pending, line=f"partner_{verdict}" if people == 1 else f"trio_{three}"))
    elif ruling.verdict == "match":
        scene.say("own.mine", word=own)
        verdicts.give(scene, PendingVerdict("match", source="heard"))
    else:
        scene.ask(_SAME_WORD, "own.same_as_mine" if people == 1 else "own.any_two", about=Ruling("unsure"), word=own)


def _ask_the_table(scene: Scene, ruling: Ruling) -> None:
    game = game_of(scene)
    if game.helper and "three_players" in tally(game).open:
        scene.ask(_HOW_MANY_AGREED, "verdict.how_many_agreed", about=ruling)
    else:
        key = "any_two" if game.helper else "both_had_it" if ruling.doubt == "lone" else "same_word"
        was_a_turn = game.pile != Pile() or ruling.doubt != "lone"  # or perhaps one of them counting something aloud
        scene.ask(_SAME_WORD if was_a_turn else _BOTH_HAD_IT, f"verdict.{key}", about=ruling)


def _table_says(scene: Scene, intent: Intent, ruling: Ruling) -> None:
    agreed = intent.number if "value" in intent.slots else None
    require(agreed is None or agreed <= 3, "too_many_words")
    if intent.name == "pass" or "close" in intent.slots:
        learning.forget(scene, None)
    if (verdicts.verdict_in(intent) == "miss") if agreed is None else agreed < 2:
        verdicts.give(scene, PendingVerdict("miss"))
        return
    pending = PendingVerdict("match", unanimous=intent.slots.get("all", agreed == 3))
    if ruling.foul and not scene.family:
        scene.ask(_WHICH_WORD, "verdict.which_word", about=pending)
    else:
        verdicts.give(scene, pending)


def _word_given(scene: Scene, intent: Intent[slots.Word], pending: PendingVerdict) -> None:
    word, asked = normalise(intent.slots["word"]), question(scene)
    if not 1 <= len(word.split()) <= 2:  # table talk, not the word
        verdicts.give(scene, pending)
        return
    pending = replace(pending, words=(word, word), word=word)
    if found := fault(word, asked.cards, names_allowed=asked.names_allowed, heard=True):
        pending = replace(pending, verdict="foul", foul=Foul(found.reason, found.word, found.card))
    verdicts.give(scene, pending)


def _no_recount(scene: Scene, _: Intent, __: None) -> None:
    scene.say("connecteam.no_recount")


def pass_turn(scene: Scene, intent: Intent) -> None:
    dealt.take(scene)
    require(game_of(scene).pile or not game_of(scene).dealt, "no_dealt_pile")
    _score(scene, intent, PendingVerdict("miss", line="passed"))


def scored(scene: Scene, intent: Intent) -> None:
    """The table counted by itself. A size or a helper given in the same breath belongs to this turn."""
    dealt.take(scene)
    game = game_of(scene)
    if game.dealt and not game.pile and not game.over:
        no_box.deal_next(scene)
    unanimous = None
    while scene.queue and scene.queue[0].name in ("size", "offer_help", "all_three") and game.piles is not None:
        detail, game = scene.queue.popleft(), game_of(scene)
        if detail.name == "size":
            scene.update(moves.choose_pile(game, replace(game.pile or Pile(), size=detail.slots["size"])))
        elif seat := piles.named_seat(scene, detail):
            scene.update(moves.offer_help(game, seat))
        unanimous = detail.slots.get("all", unanimous)
    _score(scene, intent, PendingVerdict(verdicts.verdict_in(intent), unanimous=unanimous))


def offer_help(scene: Scene, intent: Intent[slots.Help]) -> None:
    """ "Ann helped" is about the last turn, unless a pile is in hand or its result follows in the same breath."""
    game, result_follows = game_of(scene), any(one.name in ("scored", "outcome") for one in scene.queue)
    mends = intent.slots.get("past") and game.turns and not (game.pile or result_follows)
    (verdicts.mend_helper if mends else piles.offer_help)(scene, intent)


def _score(scene: Scene, intent: Intent, pending: PendingVerdict) -> None:
    if game_of(scene).piles is None:
        piles.ask_pile_count(scene, then=intent)
    else:
        verdicts.give(scene, pending)


def told_outcome(scene: Scene, intent: Intent[slots.Outcome]) -> None:
    """ "Match" or "that was a miss" is about the pile in hand if it can be, and otherwise mends the last turn."""
    game, verdict = game_of(scene), verdicts.verdict_in(intent)
    mends = bool(game.turns) and game.turns[-1].verdict != verdict
    if intent.name == "overrule":
        new_turn = game.pile is not None and (flow_of(scene).counted or not (mends or "close" in intent.slots))
    else:
        new_turn = bool(game.pile) or dealt.has_turned_to(scene) or (scene.sitting.score_only and not game.over)
    if new_turn or (not game.turns and standing.stage(scene) in ("pile", "first_dealt")):
        scored(scene, intent)
    else:
        verdicts.told_verdict(scene, intent)


def size(scene: Scene, intent: Intent[slots.Size]) -> None:
    """With no pile in hand, "three cards" is about the next pile, unless the last one is still owed a size."""
    game = game_of(scene)
    last = game.turns[-1] if game.turns and not game.pile and not game.dealt else None
    unsized = last and last.pile.size is None and last.verdict == "match" and not scene.queue
    if last and (intent.slots.get("past") or game.over or unsized):
        verdicts.mend_size(scene, intent)
    else:
        piles.set_size(scene, intent)


_VERDICTS = ("yes", "no", "outcome", "overrule", "scored", "had_it", "pass", "all_three")
_NEXT_TURN = (
    "cards",
    "ready",
    "next",
    "offer_help",
    "set_turn",
    "skip_player",
    "no_more_piles",
    "mend_turn",
    "set_score",
)
_SAME_WORD = QuestionKind("same_word", dict.fromkeys(_VERDICTS, _table_says), blocks=_NEXT_TURN)
_BOTH_HAD_IT = replace(_SAME_WORD, blocks=())
_HOW_MANY_AGREED = QuestionKind(
    "how_many_agreed", dict.fromkeys((*_VERDICTS, "number"), _table_says), "number", blocks=_NEXT_TURN
)
_WHICH_WORD = QuestionKind("word", {"word": _word_given}, "word", passed=verdicts.give, lapses=True)
_COUNT_AGAIN: QuestionKind[Scene, None] = QuestionKind(
    "count_again", {"yes": ready, "okay": ready, "ready": ready, "no": _no_recount}
)
LASTING_QUESTIONS: LastingQuestions = {
    "same_word": (_SAME_WORD, Ruling),
    "how_many_agreed": (_HOW_MANY_AGREED, Ruling),
    "which_word": (_WHICH_WORD, PendingVerdict),
}
