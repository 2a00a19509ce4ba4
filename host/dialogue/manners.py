"""What works in any game: repeating, undoing, breaks, ending, bedtime."""

from collections.abc import Callable
from dataclasses import replace

from engine.table import require
from grammars import slots
from grammars.intents import Intent
from grammars.language import is_costly
from grammars.speaking.lines import line, title
from host.dialogue import household, lasting, moments
from host.dialogue.abilities import Clock, Explaining, Planning, Seating
from host.dialogue.hosting import About, Scene, ability
from host.dialogue.state import QuestionKind
from host.messages import Say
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
        scene.say(f"help.question_{ask.kind.waits_for}")
    elif scene.flow.on_break:
        scene.say("help.on_break")
    else:
        scene.say(f"help.{moments.moment(scene)}")


def confirm_hearing(scene: Scene, _: Intent) -> None:
    scene.aside("manners.heard_you")


def say_score(scene: Scene, _: Intent | None = None) -> None:
    scene.hosting.say_score(scene)


def undo(scene: Scene, _: Intent) -> None:
    if scene.state.forgotten:
        household.remember_again(scene)
        return
    game = scene.sitting.game
    scene.hosting.undo(game)  # refuse now, not after a confirmation
    if scene.flow.just_undid and not scene.able(Explaining).is_small_step(game):
        scene.ask(_UNDO_AGAIN, "manners.undo_again")
    else:
        _undo(scene)


def _undo(scene: Scene, *_: object) -> None:
    before, undone = scene.sitting.game, scene.flow.undone
    after = scene.hosting.undo(before)
    scene.update(after)
    scene.set_flow(undone=(*undone, before), just_undid=True)
    scene.able(Explaining).after_undo(scene)
    scene.say("manners.undone", what=_difference(scene, before, after))
    _take_stock(scene, before)


def redo(scene: Scene, _: Intent) -> None:
    require(scene.flow.undone, "nothing_to_redo")
    before, (*undone, after) = scene.sitting.game, scene.flow.undone
    scene.update(after)
    scene.set_flow(undone=tuple(undone))
    scene.say("manners.redone", what=_difference(scene, after, before))
    _take_stock(scene, after)


def _difference(scene: Scene, more: Game, less: Game) -> str:
    """What one undo removes, in words."""
    if more.stopped != less.stopped:
        return line("undone.ending")
    return scene.able(Explaining).difference(scene, more, less)


def _take_stock(scene: Scene, more: Game) -> None:
    if scene.sitting.game.over:
        return
    if not scene.able(Explaining).is_small_step(more):
        say_score(scene)
        scene.able(Seating).say_who_plays(scene, "undo")
    scene.cue = True


def offer_saved_game(scene: Scene) -> None:
    scene.set_flow(on_break=True)
    scene.ask(RESUME, "manners.offer_saved", title=title(scene.sitting.game.variant, scene.language))


def hold(scene: Scene, _: Intent) -> None:
    scene.able(Clock).hold(scene)
    scene.say("manners.holding")


def take_break(scene: Scene, _: Intent) -> None:
    require(scene.playing, "no_game")
    scene.able(Clock).set_aside(scene)
    scene.able(Clock).hold(scene)
    scene.set_flow(on_break=True)
    scene.say("manners.on_break")


def resume(scene: Scene, *_: object) -> None:
    if scene.sitting.game.over:
        require(ask_again(scene), "game_over")
        return
    scene.set(played_at=scene.now)
    scene.set_flow(on_break=False)
    scene.say("manners.resumed")
    say_score(scene)
    if not ask_again(scene):
        scene.able(Seating).say_who_plays(scene, "break")
    scene.cue = True


def ask_again(scene: Scene) -> bool:
    if reopened := lasting.reopen(scene):
        scene.say("manners.still_open")
    return reopened


def _not_resuming(scene: Scene, *_: object) -> None:
    scene.set_flow(on_break=True)
    scene.say("manners.kept")


def end_game(scene: Scene, _: Intent) -> None:
    require(scene.playing, "no_game")
    scene.ask(_END_GAME, "manners.end_game")


def _end(scene: Scene, *_: object) -> None:
    scene.able(Clock).set_aside(scene)
    scene.update(replace(scene.sitting.game, stopped=True))


def _carry_on(scene: Scene, *_: object) -> None:
    scene.say("manners.carry_on")
    scene.cue = scene.playing


def goodnight(scene: Scene, _: Intent) -> None:
    scene.able(Clock).set_aside(scene)
    if scene.game and (scene.playing or scene.state.played_at is not None):
        numbers = [one.number for one in scene.records]
        if (count := sum(number >= scene.state.first_game for number in numbers)) > 1:
            scene.say("manners.recap", games=count)
        say_score(scene)
    farewell = "goodnight_unsaved" if scene.state.unsaved else "goodnight_saved"
    scene.say(f"manners.{farewell}" if scene.playing else "manners.goodnight")
    scene.set(asleep=True, plan=None, played_at=None, first_game=scene.sitting.number + 1 if scene.game else 1)
    scene.set_flow(on_break=scene.playing, lesson=None)
    scene.queue.clear()


def wake_up(scene: Scene, _: Intent) -> None:
    slept = scene.state.asleep
    scene.set(asleep=False)
    scene.say("manners.awake")
    if slept and scene.playing:
        offer_saved_game(scene)
    elif not ask_again(scene):
        say_help(scene)


def check_guess(scene: Scene, intent: Intent[slots.Perhaps]) -> None:
    guessed = intent.slots["intents"]
    if any(is_costly(one, scene.language) for one in guessed):
        scene.aside("manners.say_plainly")
    else:
        scene.ask(_DID_YOU_MEAN, "manners.did_you_mean", about=(guessed, scene.words), phrase=intent.slots["phrase"])


def _guessed_right(scene: Scene, _: Intent, about: tuple[tuple[Intent, ...], str]) -> None:
    guessed, scene.words = list(about[0]), about[1]
    for game in scene.games:
        guessed = ability(game, Planning).expanded(scene, guessed)
    scene.queue.extendleft(reversed(guessed))


def _guessed_wrong(scene: Scene, *_: object) -> None:
    say_help(scene)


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


def _confirming(
    yes: Callable[[Scene, Intent, About], None], no: Callable[[Scene, Intent, About], None], *confirms: str
) -> QuestionKind[Scene, About]:
    return QuestionKind("yes_no", {"yes": yes, "okay": yes, "no": no}, confirms=confirms)


_UNDO_AGAIN = _confirming(_undo, _carry_on, "undo")
_END_GAME = _confirming(_end, _carry_on, "end_game")
_DID_YOU_MEAN = replace(_confirming(_guessed_right, _guessed_wrong), lapses=True)
RESUME = QuestionKind("resume", {"yes": resume, "okay": resume, "resume": resume, "no": _not_resuming})
