"""What works in any game: repeating, undoing, breaks, ending, bedtime."""

from dataclasses import replace

from engine.connecteam.game import Game as ConnecTeam
from engine.table import require
from grammars.commands import Intent
from grammars.lines import line
from host.dialogue import games, listening
from host.dialogue.naming import player
from host.dialogue.scene import Scene
from host.dialogue.state import Query, Reply
from host.dialogue.team3 import standing as team3_standing
from host.messages import Say
from host.storage import records
from host.storage.saved import Game

MOST_BLIPS, BLIP_MEMORY = 3, 60.0


def wake_word_alone(scene: Scene) -> None:
    ask = scene.state.ask
    if ask and scene.state.window_closed_at is not None:
        scene.outputs.append(Say(ask.prompt))
        return
    recent = tuple(at for at in scene.state.blips if scene.now - at < BLIP_MEMORY)
    if len(recent) < MOST_BLIPS:
        scene.play("blip")
    scene.set(blips=(*recent, scene.now)[-MOST_BLIPS:])


def repeat(scene: Scene, _: Intent) -> None:
    scene.passing = True
    scene.outputs += [Say(text) for text in scene.state.last_said]
    if not scene.state.last_said:
        say_help(scene)


def say_help(scene: Scene, _: Intent | None = None) -> None:
    """The exact words that lead on from here."""
    if ask := scene.state.ask:
        scene.say(f"help.question_{ask.query.waits_for}")
    elif scene.flow.on_break:
        scene.say("help.on_break")
    else:
        scene.say(f"help.{listening.moment(scene)}")


def say_score(scene: Scene, _: Intent | None = None) -> None:
    games.standing(scene.sitting.game).say_score(scene)


def undo(scene: Scene, _: Intent) -> None:
    game = scene.sitting.game
    games.undo(game)  # refuse now, not after a confirmation
    if scene.flow.just_undid:
        scene.ask(_UNDO_AGAIN, "manners.undo_again")
    else:
        _undo(scene)


def _undo(scene: Scene, *_: object) -> None:
    before, undone = scene.sitting.game, scene.flow.undone
    after = games.undo(before)
    scene.update(after)
    scene.set_flow(undone=(*undone, before), just_undid=True, counted=False, mishearings=0, timed_out_at=None)
    scene.say("manners.undone", what=_difference(scene, before, after))
    _take_stock(scene)


def redo(scene: Scene, _: Intent) -> None:
    require(scene.flow.undone, "nothing_to_redo")
    before, (*undone, after) = scene.sitting.game, scene.flow.undone
    scene.update(after)
    scene.set_flow(undone=tuple(undone))
    scene.say("manners.redone", what=_difference(scene, after, before))
    _take_stock(scene)


def _difference(scene: Scene, more: Game, less: Game) -> str:
    """What one undo removes, in words."""
    if more.stopped != less.stopped:
        return line("undone.ending")
    if not isinstance(more, ConnecTeam):
        ending = "attempt" if more.attempt else "success" if more.rounds[-1].team else "failure"
        return line(f"undone.{ending}", round=len(more.rounds))
    assert isinstance(less, ConnecTeam)
    if len(more.turns) > len(less.turns):
        turn = more.turns[-1]
        on = line("undone.on", cards=turn.pile.cards) if turn.pile.cards else ""
        helped = line("undone.helped", player=player(scene, turn.helper)) if turn.helper else ""
        return line("undone.turn", verdict=line(f"undone.{turn.verdict}"), on=on, helped=helped)
    if more.pile or more.helper:
        return line("undone.pile" if more.pile else "undone.help")
    if more.talked_at != less.talked_at:
        return line("undone.owning_up")
    return line("undone.card", card=more.placed[-1].card) if more.placed else line("undone.pile_count")


def _take_stock(scene: Scene) -> None:
    game = scene.sitting.game
    if game.over:
        return
    say_score(scene)
    if not isinstance(game, ConnecTeam) and game.attempt is None:
        team3_standing.call_roles(scene)
    scene.cue = True


def offer_saved_game(scene: Scene) -> None:
    scene.set_flow(on_break=True)
    scene.ask(RESUME, "manners.offer_saved", title=line(f"title.{scene.sitting.game.variant}"))


def take_break(scene: Scene, _: Intent) -> None:
    require(scene.playing, "no_game")
    _open_eyes(scene)
    scene.set_flow(on_break=True, held=True)
    scene.say("manners.on_break")


def resume(scene: Scene, *_: object) -> None:
    game = scene.sitting.game
    require(not game.over, "game_over")
    scene.set(played_at=scene.now)
    scene.set_flow(on_break=False, held=False)
    scene.say("manners.resumed")
    say_score(scene)
    if not isinstance(game, ConnecTeam):
        team3_standing.call_roles(scene)
    elif game.pile:
        scene.say("connecteam.turn", players=player(scene, *game.pair, *filter(None, [game.helper])))
    scene.cue = True


def _not_resuming(scene: Scene, *_: object) -> None:
    scene.set_flow(on_break=True)
    scene.say("manners.kept")


def end_game(scene: Scene, _: Intent) -> None:
    require(scene.playing, "no_game")
    scene.ask(_END_GAME, "manners.end_game")


def _end(scene: Scene, *_: object) -> None:
    _open_eyes(scene)
    scene.update(replace(scene.sitting.game, stopped=True))


def _carry_on(scene: Scene, *_: object) -> None:
    scene.say("manners.carry_on")
    scene.cue = scene.playing


def goodnight(scene: Scene, _: Intent) -> None:
    _open_eyes(scene)
    if scene.game and (scene.playing or scene.state.played_at is not None):
        numbers = [one.number for one in records.all_records(scene.state.memory, scene.state.sitting)]
        if (count := sum(number >= scene.state.first_game for number in numbers)) > 1:
            scene.say("manners.recap", games=count)
        say_score(scene)
    scene.say("manners.goodnight_saved" if scene.playing else "manners.goodnight")
    scene.set(asleep=True, plan=None, played_at=None, first_game=scene.sitting.number + 1 if scene.game else 1)
    scene.set_flow(on_break=scene.playing, lesson=None)
    scene.queue.clear()


def wake_up(scene: Scene, _: Intent) -> None:
    slept = scene.state.asleep
    scene.set(asleep=False)
    scene.say("manners.awake")
    if slept and scene.playing:
        offer_saved_game(scene)
    else:
        say_help(scene)


def _open_eyes(scene: Scene) -> None:
    game = scene.game
    if game and not isinstance(game, ConnecTeam) and game.attempt and not scene.flow.on_break:
        scene.say("team3.eyes_open")


def check_guess(scene: Scene, intent: Intent) -> None:
    guessed = intent.slots["intents"]
    if guessed[-1].name == "end_game":  # it is confirmed anyway
        scene.queue.extendleft(reversed(guessed))
    else:
        scene.ask(_DID_YOU_MEAN, "manners.did_you_mean", about=guessed, phrase=intent.slots["phrase"])


def _guessed_right(scene: Scene, _: Intent, guessed: tuple[Intent, ...]) -> None:
    scene.queue.extendleft(reversed(guessed))


def cancel(scene: Scene, _: Intent) -> None:
    scene.set(plan=None)
    scene.play("blip")


def acknowledge(scene: Scene, intent: Intent) -> None:
    """A pleasantry, or a reply to nothing."""
    if intent.name == "thanks":
        scene.aside("manners.welcome")
        return
    if intent.name == "hello":
        scene.say("manners.hello")
    say_help(scene)


def _confirming(yes: Reply, no: Reply, *confirms: str) -> Query:
    return Query("yes_no", {"yes": yes, "okay": yes, "no": no}, confirms=confirms)


_UNDO_AGAIN = _confirming(_undo, _carry_on, "undo")
_END_GAME = _confirming(_end, _carry_on, "end_game")
_DID_YOU_MEAN = replace(_confirming(_guessed_right, lambda scene, *_: say_help(scene)), lapses=True)
RESUME = Query("resume", {"yes": resume, "okay": resume, "resume": resume, "no": _not_resuming})
