"""Which handler takes which intent.

An intent goes to the first of these that has it: the open question, the lesson, the game in hand, ANY_GAME.
An aside leaves a question open and a lesson going. PLANNING intents are gathered, and acted on together.
"""

from collections.abc import Mapping

from engine.table import IllegalMove, require
from grammars.commands import Intent
from host.dialogue import games, house_rules, lookups, manners, plans, players, teaching
from host.dialogue.connecteam import answers, no_box, piles, verdicts
from host.dialogue.connecteam import standing as connecteam
from host.dialogue.scene import Scene
from host.dialogue.state import Handler
from host.dialogue.team3 import clock, rounds
from host.dialogue.team3 import standing as team3


def _connecteam_next(scene: Scene, intent: Intent) -> None:
    game = scene.connecteam
    require(not game.over, "game_over")
    if game.dealt:
        no_box.deal_next(scene)
    elif game.piles is None:
        piles.ask_pile_count(scene)
    else:
        scene.cue = True


def _connecteam_finished(scene: Scene, intent: Intent) -> None:
    if scene.connecteam.piles is None:
        piles.ask_pile_count(scene)
    else:
        manners.say_help(scene)


def _connecteam_pause(scene: Scene, intent: Intent) -> None:
    if scene.playing and "whole" in intent.slots:
        manners.take_break(scene, intent)
    else:
        (answers.hold if scene.connecteam.pile else manners.cancel)(scene, intent)


def _team3_pause(scene: Scene, intent: Intent) -> None:
    if scene.team3.attempt:
        clock.pause(scene)
    else:
        manners.cancel(scene, intent)


def _team3_resume(scene: Scene, intent: Intent) -> None:
    (clock.start if scene.team3.attempt and not scene.flow.on_break else manners.resume)(scene, intent)


def _team3_cue(scene: Scene, _: Intent) -> None:
    require(scene.playing, "game_over")
    scene.cue = True


HOUSE_RULES: Mapping[str, Handler] = {
    "volume": house_rules.volume,
    "speech_rate": house_rules.speech_rate,
    "explanations": house_rules.explanations,
    "round_length": house_rules.round_length,
    "timed_count": house_rules.timed_count,
    **dict.fromkeys(("ticks", "time_calls", "one_at_a_time"), house_rules.switch),
    "caution": house_rules.caution,
    "reset_wake_word": house_rules.reset_wake_word,
    "keep_score": piles.keep_score,
}
ANY_GAME: Mapping[str, Handler] = {
    **HOUSE_RULES,
    "wake_word": house_rules.wake_word,
    "repeat": manners.repeat,
    "help": manners.say_help,
    "score": manners.say_score,
    "undo": manners.undo,
    "redo": manners.redo,
    "take_break": manners.take_break,
    "resume": manners.resume,
    "end_game": manners.end_game,
    "goodnight": manners.goodnight,
    "wake_up": manners.wake_up,
    **dict.fromkeys(("cancel", "pause", "skip"), manners.cancel),
    **dict.fromkeys(("thanks", "hello", "yes", "no", "okay", "number"), manners.acknowledge),
    "perhaps": manners.check_guess,
    "rule": lookups.answer_rule,
    "what_to_play": lookups.what_to_play,
    "records": lookups.say_records,
    "campaign": lookups.say_campaign,
    "name_player": players.name_player,
    **dict.fromkeys(("join", "leave", "swap_seats"), players.reseat_later),
    "skip_player": players.skip,
    "player_back": players.bring_back,
    "set_turn": players.give_turn,
}
CONNECTEAM: Mapping[str, Handler] = {
    "whose_turn": connecteam.say_turn,
    "needs": connecteam.say_needs,
    "piles_left": connecteam.say_piles_left,
    "time": connecteam.say_piles_left,
    "help_cards": connecteam.say_help_cards,
    "objectives": piles.set_objectives,
    **dict.fromkeys(("piles", "number"), piles.set_pile_count),
    "one_more_pile": piles.one_more_pile,
    "no_more_piles": piles.no_more_piles,
    "cards": piles.read_pile,
    "replace_card": piles.replace_card,
    "add_card": piles.add_card,
    "remove_card": piles.remove_card,
    "which_cards": piles.say_pile,
    "offer_help": piles.offer_help,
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
    "place": no_box.place,
    "list_piles": no_box.list_piles,
    "deal_rest": no_box.deal_rest,
    "next": _connecteam_next,
    "finished": _connecteam_finished,
    "pause": _connecteam_pause,
}
TEAM3: Mapping[str, Handler] = {
    "whose_turn": team3.say_turn,
    "needs": team3.say_needs,
    "time": clock.say_time,
    "ready": clock.start,
    "finished": rounds.finished,
    **dict.fromkeys(("foul", "give_up"), rounds.drop_out),
    **dict.fromkeys(("no_score", "pass"), rounds.no_score),
    "had_it": rounds.had_it,
    "no_foul": rounds.lift_foul,
    **dict.fromkeys(("fell", "wrong"), rounds.fell),
    **dict.fromkeys(("outcome", "overrule"), rounds.told_outcome),
    "lineup": rounds.set_lineup,
    "name_team": rounds.name_team,
    "pause": _team3_pause,
    "resume": _team3_resume,
    "next": _team3_cue,
}
LESSON: Mapping[str, Handler] = {
    **dict.fromkeys(("next", "ready", "okay", "yes", "finished", "resume"), teaching.next_step),
    **dict.fromkeys(("skip", "cancel"), teaching.leave),
    "pause": answers.hold,
}
RESEATING = ("join", "leave", "swap_seats")
PLANNING: Mapping[str, Handler] = {
    **dict.fromkeys(
        (
            *("play", "play_again", "teach", "players", "names", "bare_names", "same_table", "stars", "difficulty"),
            *("dealing", "theme", "other_theme", "team_name", "teams"),
        ),
        plans.gather,
    ),
    **dict.fromkeys(RESEATING, players.reseat),
}
ASIDES = {
    *HOUSE_RULES,
    *("repeat", "help", "score", "whose_turn", "needs", "rule", "records", "campaign", "thanks", "hello", "time"),
    *("piles_left", "help_cards", "which_cards", "suggest", "name_player"),
}


def handler(scene: Scene, intent: Intent) -> Handler:
    own = {"connecteam": CONNECTEAM, "team3": TEAM3}[games.family(scene.game)] if scene.game else {}
    for table in (LESSON if scene.flow.lesson is not None else {}, own, ANY_GAME):
        if intent.name in table:
            return table[intent.name]
    raise IllegalMove("other_game" if scene.playing else "no_game")
