"""From an utterance to the handlers of its intents, minding the open question."""

from collections.abc import Callable
from dataclasses import replace

from engine.connecteam.game import Game as ConnecTeam
from engine.table import IllegalMove
from grammars.commands import MOMENTS, Intent, understand
from grammars.words import normalise
from host.dialogue import listening, manners, plans, routes, starting, teaching
from host.dialogue.connecteam import answers, piles
from host.dialogue.naming import UnknownName, player
from host.dialogue.scene import Scene
from host.dialogue.state import Ask
from host.dialogue.team3 import rounds
from host.messages import Heard, Hush, Ruling

_SHORT_REPLIES = ("yes", "no", "okay", "thanks", "hello")
_CALLS_OFF_A_PLAN = ("undo", "cancel", "goodnight", "end_game", "resume")
_KEEPS_A_LESSON = (*routes.LESSON, "practice", "take_break", "end_game", "perhaps")
_KEEPS_A_BREAK = ("resume", "cancel", "pause", "goodnight", "wake_up", "end_game", "take_break")


def heard(scene: Scene, said: Heard) -> None:
    moment, closed_at = listening.moment(scene), scene.state.window_closed_at
    in_window = scene.state.listen and not scene.state.listen.wake_word_needed
    if not (said.woke or in_window or (closed_at is not None and said.began < closed_at)):
        return
    if not said.text.strip():
        if said.woke and not scene.state.asleep:
            manners.wake_word_alone(scene)
        return
    scene.began = min(said.began, scene.now)
    if said.parsed and said.parsed.moment == moment:
        intents = list(said.parsed.intents)
    else:
        intents = understand(said.text, moment, woke=said.woke, names=listening.names(scene))
    ask = scene.state.ask
    if ask and ask.query is not manners.RESUME:  # a guess must not push a real question aside
        intents = [intent for intent in intents if intent.name != "perhaps"]
    if scene.state.asleep and not (intents and said.sure):
        return
    if not said.sure:
        _unsure(scene, said, moment)
    elif not intents:
        if said.woke:
            _not_understood(scene, said.text, moment)
    elif not (scene.flow.counting and [intent.name for intent in intents] == ["ready"]):
        _act(scene, intents, said.woke)


def answered(scene: Scene, ruling: Ruling) -> None:
    if scene.state.asleep or scene.flow.clock:
        return

    def rule() -> None:
        _move_on(scene, "practice" if teaching.practising(scene) else "answer")
        if teaching.practising(scene):
            teaching.practised(scene, ruling)
        elif isinstance(scene.game, ConnecTeam):
            answers.answered(scene, ruling)
        else:
            raise IllegalMove("other_game" if scene.playing else "no_game")

    scene.set(just_ruled=False, reminded=False)
    scene.set_flow(counting=False)
    _attempt(scene, rule)


def pass_question(scene: Scene) -> None:
    """Close the open question, and any that follow from it, with what is assumed when there is no reply."""
    while ask := scene.state.ask:
        scene.set(ask=None)
        if ask.query.passed:
            ask.query.passed(scene, ask.about)


def _act(scene: Scene, intents: list[Intent], woke: bool) -> None:
    before = scene.state
    scene.outputs.append(Hush())
    scene.set(just_ruled=False, reminded=False)
    if before.flow.counting:
        scene.set_flow(counting=False, held=True)
    clock = scene.flow.clock
    if clock and clock.deadline is not None and scene.began >= clock.deadline:
        rounds.time_up(scene)
    scene.queue.extend(_in_order(_without_lead_ins(intents, scene.state.ask)))
    while scene.queue:
        refusal = _attempt(scene, lambda: _take_next(scene))
        if refusal and not woke and (isinstance(refusal, UnknownName) or refusal.reason == "not_on_offer"):
            scene.state, scene.outputs = before, []  # table talk that only had the shape of a reply
            return
    stopped = before.flow.counting and not (scene.flow.counting or scene.flow.on_break)
    if stopped and listening.moment(scene) in ("ready", "practice"):
        scene.say("connecteam.say_ready")


def _without_lead_ins(intents: list[Intent], ask: Ask | None) -> list[Intent]:
    """In "no, that was a match", the "no" answers nothing unless a question is open."""
    replies = ask.query.replies if ask else {}
    return [one for one in intents if one.name not in _SHORT_REPLIES or one.name in replies] or intents[-1:]


def _in_order(intents: list[Intent]) -> list[Intent]:
    """House rules come first, so that a game set up in the same breath is explained with them."""
    return sorted(intents, key=lambda intent: intent.name not in routes.HOUSE_RULES)


def _attempt(scene: Scene, action: Callable[[], None]) -> IllegalMove | None:
    """What the rules refuse changes nothing, and the rest of the sentence is dropped."""
    state, outputs, cue = scene.state, list(scene.outputs), scene.cue
    try:
        action()
    except IllegalMove as refusal:
        scene.state, scene.outputs, scene.cue = state, outputs, cue
        scene.queue.clear()
        facts: dict[str, object] = dict(refusal.facts)
        if "seat" in facts:
            facts["player"] = player(scene, refusal.facts["seat"])
        scene.say(f"refusal.{refusal.reason}", name=getattr(refusal, "name", ""), **facts)
        return refusal
    return None


def _take_next(scene: Scene) -> None:
    ask = scene.state.ask
    if ask and ask.times and scene.queue[0].name in ask.query.replies:
        _reply(scene, ask)
        return
    intent = scene.queue.popleft()
    if ask and intent.name == "pause":  # "hold on" keeps the question open
        scene.play("blip")
        return
    if ask and intent.name in (*ask.query.blocks, *ask.query.confirms, "yes", "no", "okay"):
        scene.queue.clear()
        scene.say("manners.first")
        return
    if _is_planning(scene, intent):
        _plan(scene, intent)
        return
    if intent.name not in routes.ASIDES:
        _move_on(scene, intent.name)
    routes.handler(scene, intent)(scene, intent)


def _reply(scene: Scene, ask: Ask) -> None:
    replies = [intent for intent in scene.queue if intent.name in ask.query.replies]
    others = [intent for intent in scene.queue if intent not in replies and intent.name not in ask.query.confirms]
    scene.queue.clear()
    told = [intent for intent in replies if intent.name not in _SHORT_REPLIES]
    names = {intent.name for intent in replies}
    if {"yes", "no"} <= names or len({intent.name for intent in told}) < len(told):
        seat = scene.game.pair[0] if isinstance(scene.game, ConnecTeam) else 1
        scene.say("manners.conflict", player=player(scene, seat) if scene.game else scene.preview("player.one", seat=1))
        return
    scene.queue.extend(others)
    if ask.query.planning and names == {"no"} and any(intent.name in routes.PLANNING for intent in others):
        return  # "no, we are five"
    scene.set(ask=None)
    reply = (told or replies)[-1]
    ask.query.replies[reply.name](scene, reply, ask.about)


def _is_planning(scene: Scene, intent: Intent) -> bool:
    if intent.name in routes.RESEATING:
        others = any(one.name in routes.PLANNING and one.name not in routes.RESEATING for one in scene.queue)
        return others or scene.fresh or not scene.playing or scene.state.plan is not None
    return intent.name in routes.PLANNING


def _plan(scene: Scene, first: Intent) -> None:
    intents = [first, *(intent for intent in scene.queue if intent.name in routes.PLANNING)]
    rest = [intent for intent in scene.queue if intent not in intents]
    scene.queue.clear()
    ask = scene.state.ask
    offered = bool(ask and ask.query is manners.RESUME)
    if ask and ask.query.planning:
        scene.set(ask=None)
    pass_question(scene)
    plans.reopen(scene, intents)
    for intent in sorted(intents, key=lambda intent: intent.name in routes.RESEATING):
        routes.PLANNING[intent.name](scene, intent)
    assert scene.state.plan
    if offered:  # they have just heard that there is a saved game
        scene.set(plan=replace(scene.state.plan, confirmed=True))
    scene.queue.extend(rest)
    starting.advance(scene)


def _move_on(scene: Scene, step: str) -> None:
    """The table has taken a step of its own: a break, a lesson and an optional question all give way to it."""
    ask = scene.state.ask
    if ask and ask.query.planning and step in _CALLS_OFF_A_PLAN:
        scene.set(ask=None, plan=None)
    elif step == "undo":  # the turn that the question is about is going anyway
        scene.set(ask=None)
    pass_question(scene)
    if scene.flow.lesson is not None and step not in _KEEPS_A_LESSON:
        teaching.interrupt(scene)
    if step not in _KEEPS_A_BREAK:
        scene.set_flow(on_break=False)


def _unsure(scene: Scene, said: Heard, moment: str) -> None:
    """The ears are not sure of the words."""
    reading_a_pile = moment in ("pile", "mend")
    if reading_a_pile and said.woke and scene.flow.mishearings + 1 >= piles.MOST_MISHEARINGS:
        piles.misheard(scene)
    elif said.woke or scene.state.ask:
        scene.set_flow(mishearings=scene.flow.mishearings + reading_a_pile)
        scene.aside("manners.say_again")


def _not_understood(scene: Scene, text: str, moment: str) -> None:
    words = normalise(text).split()
    partnered = moment == "ready" and scene.connecteam.dealing == "partner"
    if MOMENTS[moment].closed:
        when_paused = understand(text, "paused", woke=True)
        if any(intent.name != "rule" or intent.slots["topics"] for intent in when_paused):
            scene.aside("team3.pause_first")
    elif len(words) == 1 and (scene.flow.counting or partnered):
        answered(scene, Ruling("unsure", tuple(words), doubt="lone"))
    elif moment in ("pile", "mend") and len(words) <= 2:
        scene.aside("refusal.pile_too_small")
    else:
        scene.aside("manners.not_understood")
        if not scene.state.ask:
            manners.say_help(scene)
