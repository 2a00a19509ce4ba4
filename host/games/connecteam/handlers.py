"""Which handler takes which intent in Connec'Team."""

from engine.table import require
from grammars import slots
from grammars.intents import Intent
from host.dialogue import manners
from host.dialogue.hosting import Routes, Scene
from host.games.connecteam import (
    aids,
    answers,
    campaign,
    dealt,
    draft,
    history,
    no_box,
    piles,
    same_words,
    seating,
    standing,
    verdicts,
)
from host.games.connecteam.flow import game_of


def _next(scene: Scene, intent: Intent) -> None:
    game = game_of(scene)
    require(not game.over, "game_over")
    if game.dealt:
        no_box.deal_next(scene)
    elif game.piles is None:
        piles.ask_pile_count(scene)
    else:
        scene.cue = True


def _cards(scene: Scene, intent: Intent) -> None:
    (no_box.choose_next if game_of(scene).dealt else piles.read_pile)(scene, intent)


def _finished(scene: Scene, intent: Intent) -> None:
    if draft.is_on(scene):
        draft.stop(scene, intent)
    elif game_of(scene).piles is None:
        piles.ask_pile_count(scene)
    else:
        manners.say_help(scene)


def _which_cards(scene: Scene, intent: Intent) -> None:
    (draft.say_hand if draft.is_on(scene) else piles.say_pile)(scene, intent)


def _list_piles(scene: Scene, _: Intent) -> None:
    require(game_of(scene).dealing != "box", "own_piles")
    require(scene.playing, "game_over")
    (draft.list_piles if draft.is_on(scene) else no_box.list_piles)(scene)


def _pause(scene: Scene, intent: Intent[slots.Pause]) -> None:
    if scene.playing and "whole" in intent.slots:
        manners.take_break(scene, intent)
    else:
        (manners.hold if dealt.in_view(scene) else manners.cancel)(scene, intent)


IN_PLAY: Routes = {
    "whose_turn": standing.say_turn,
    "needs": standing.say_needs,
    "piles_left": standing.say_piles_left,
    "time": standing.say_piles_left,
    "help_cards": standing.say_help_cards,
    "objectives": piles.set_objectives,
    **dict.fromkeys(("piles", "number"), piles.set_pile_count),
    "one_more_pile": piles.one_more_pile,
    "no_more_piles": piles.no_more_piles,
    "cards": _cards,
    "choose_pile": no_box.choose_next,
    "hint": aids.hint,
    "spell": aids.spell,
    "replace_card": piles.replace_card,
    "add_card": piles.add_card,
    "remove_card": piles.remove_card,
    "which_cards": _which_cards,
    "offer_help": answers.offer_help,
    "withdraw_help": piles.withdraw_help,
    "own_up": piles.own_up,
    "size": answers.size,
    "ready": answers.ready,
    **dict.fromkeys(("no", "wrong"), answers.no),
    **dict.fromkeys(("pass", "give_up"), answers.pass_turn),
    "scored": answers.scored,
    **dict.fromkeys(("outcome", "overrule", "had_it"), answers.told_outcome),
    **dict.fromkeys(("object", "foul"), verdicts.object_to_word),
    "no_foul": verdicts.lift_foul,
    "all_three": verdicts.mend_agreement,
    "swap_objective": verdicts.swap_objective,
    "fits_theme": verdicts.mend_theme,
    "pays": verdicts.mend_payer,
    "suggest": no_box.say_suggestion,
    "swap_pile": no_box.swap_pile,
    "mend_turn": history.mend,
    "read_back": history.read_back,
    "set_score": history.set_score,
    "pair_up": seating.pair_up,
    "lineup": seating.set_lineup,
    "place": draft.place,
    "take_card_back": manners.undo,
    "list_piles": _list_piles,
    "deal_rest": draft.stop,
    "next": _next,
    "finished": _finished,
    "pause": _pause,
}
_PRACTICE: Routes = dict.fromkeys(("ready", "okay", "yes", "finished", "resume"), lambda scene, _: answers.count(scene))
BY_MOMENT = {"practice": _PRACTICE}
ANY_TIME: Routes = {
    "keep_score": piles.keep_score,
    "campaign": campaign.say_campaign,
    "same_words": same_words.set_rule,
    "define": aids.define,
}
