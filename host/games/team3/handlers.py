"""Which handler takes which intent in TEAM3."""

from engine.table import require
from grammars.intents import Intent
from host.dialogue import manners
from host.dialogue.hosting import Routes, Scene
from host.games.team3 import architect, clock, easing, history, lineups, rounds, standing
from host.games.team3.flow import game_of


def _pause(scene: Scene, intent: Intent) -> None:
    if game_of(scene).attempt:
        clock.pause(scene)
    else:
        manners.cancel(scene, intent)


def _resume(scene: Scene, intent: Intent) -> None:
    (clock.start if game_of(scene).attempt and not scene.flow.on_break else manners.resume)(scene, intent)


def _ready(scene: Scene, intent: Intent) -> None:
    (architect.start if game_of(scene).rules.described else clock.start)(scene, intent)


def _cue(scene: Scene, _: Intent) -> None:
    require(scene.playing, "game_over")
    scene.cue = True


IN_PLAY: Routes = {
    "whose_turn": standing.say_turn,
    "needs": standing.say_needs,
    "time": clock.say_time,
    "ready": _ready,
    "finished": rounds.finished,
    **dict.fromkeys(("foul", "give_up"), rounds.drop_out),
    **dict.fromkeys(("no_score", "pass"), rounds.no_score),
    "restart_round": rounds.restart,
    "add_time": easing.add_time,
    "pace": easing.set_pace,
    "give_role": easing.give_role,
    "own_up": rounds.talked,
    "which_cards": standing.say_card,
    "mend_turn": history.mend,
    "read_back": history.read_back,
    "set_score": history.set_score,
    "had_it": rounds.had_it,
    "no_foul": rounds.lift_foul,
    **dict.fromkeys(("fell", "wrong"), rounds.fell),
    **dict.fromkeys(("outcome", "overrule"), rounds.told_outcome),
    "lineup": lineups.set_lineup,
    "name_team": lineups.name_team,
    "pause": _pause,
    "resume": _resume,
    "next": _cue,
}
ANY_TIME: Routes = {"fix_role": easing.fix_role, "free_roles": easing.free_roles}
