"""Which handler takes which intent.

An intent goes to the first of these that has it: the open question, the tables that the moment's row names, the game
in hand, any game's `any_time`, SHARED. Intents that make up a plan never come here.
"""

from engine.table import IllegalMove
from grammars.intents import Intent
from host.dialogue import explaining, house_rules, household, lookups, manners, moments, players, teaching
from host.dialogue.hosting import Handler, Routes, Scene

SHARED: Routes = {
    "volume": house_rules.volume,
    "speech_rate": house_rules.speech_rate,
    "count_pace": house_rules.count_pace,
    "explanations": house_rules.explanations,
    "round_length": house_rules.round_length,
    "timed_count": house_rules.timed_count,
    **dict.fromkeys(("ticks", "time_calls", "one_at_a_time", "remarks", "auto_deal"), house_rules.switch),
    "caution": house_rules.caution,
    "reset_wake_word": house_rules.reset_wake_word,
    "wake_word": house_rules.wake_word,
    "sound_check": manners.confirm_hearing,
    "repeat": manners.repeat,
    "help": manners.say_help,
    "why": explaining.why,
    "what_heard": explaining.what_heard,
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
    "name_player": players.name_player,
    "spell_name": players.spell_name,
    "join": players.join,
    "leave": players.leave,
    "swap_seats": players.swap_seats,
    "shuffle": players.shuffle,
    "forget": household.forget,
    "house_rules": household.describe,
    "skip_player": players.skip,
    "player_back": players.bring_back,
    "set_turn": players.give_turn,
}
LESSON: Routes = {
    **dict.fromkeys(("next", "ready", "okay", "yes", "finished", "resume"), teaching.go_on),
    **dict.fromkeys(("skip", "cancel"), teaching.leave),
    "pause": manners.hold,
}


def handler(scene: Scene, intent: Intent) -> Handler:
    tables = [*(game.any_time for game in scene.games), SHARED]
    if scene.game:
        named = {"lesson": LESSON, **scene.hosting.moment_routes}
        row = scene.language.moments[moments.moment_of_play(scene)]
        tables[:0] = [*(named.get(name, {}) for name in row.routes), scene.hosting.routes]
    for table in tables:
        if intent.name in table:
            return table[intent.name]
    raise IllegalMove("other_game" if scene.playing else "no_game")
