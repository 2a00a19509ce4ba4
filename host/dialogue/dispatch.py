"""From an utterance to the handlers of its intents, minding the open question."""

from collections.abc import Callable
from dataclasses import replace

from engine.table import IllegalMove
from grammars.hearsay import chance_not_for_host
from grammars.intents import Intent
from grammars.language import is_costly
from host.dialogue import (
    explaining,
    household,
    lasting,
    manners,
    moments,
    planning,
    players,
    routes,
    starting,
    teaching,
)
from host.dialogue.abilities import Clock, Listening, Planning, Refereeing, Seating
from host.dialogue.hosting import Scene, ability
from host.dialogue.naming import UnknownName, player, say_about
from host.dialogue.state import OpenQuestion
from host.messages import Heard, Hush, Ruling

NOT_FOR_HOST = 0.8  # how sure the host must be to say so, and not what would work
_SHORT_REPLIES = ("yes", "no", "okay", "thanks", "hello")
_PLANNING = ("plan", "reseat")
_CALLS_OFF_A_PLAN = ("undo", "cancel", "goodnight", "end_game", "resume")
_KEEPS_A_LESSON = (*routes.LESSON, "practice", "take_break", "end_game", "perhaps")
_KEEPS_A_QUESTION = ("goodnight", "take_break", "resume", "wake_up")  # for later, if it is a lasting one
_KEEPS_A_BREAK = ("resume", "cancel", "pause", "goodnight", "wake_up", "end_game", "take_break")


def heard(scene: Scene, said: Heard) -> None:
    moment, closed_at = moments.moment(scene), scene.state.window_closed_at
    in_window = scene.state.listen and not scene.state.listen.wake_word_needed
    if not (said.woke or in_window or (closed_at is not None and said.began < closed_at)):
        return
    if not said.text.strip():
        if said.woke and not scene.state.asleep:
            manners.wake_word_alone(scene)
        return
    scene.began, scene.words = min(said.began, scene.now), said.text
    if said.parsed and said.parsed.moment == moment:
        intents = list(said.parsed.intents)
    else:
        intents = list(moments.listen(scene).understand(said.text, woke=said.woke))
    ask, intents = scene.state.ask, scene.able(Listening).sifted(scene, said, intents)
    if ask and ask.kind is not manners.RESUME:  # a guess must not push a real question aside
        intents = [intent for intent in intents if intent.name != "perhaps"]
    if scene.state.asleep and not (intents and said.sure):
        return
    if not said.woke and scene.able(Listening).too_late(scene, intents):
        return
    said = replace(said, sure=said.sure or _is_heard_twice(scene, said, intents))
    scene.set(doubted=() if said.sure else tuple(intents))
    explaining.note_heard(scene, said, intents)
    if not said.sure:
        if not scene.able(Listening).unsure(scene, intents) and (said.woke or ask):
            scene.aside("manners.say_again")
    elif not intents:
        if said.woke:
            _not_understood(scene, said.text)
    elif not (scene.able(Refereeing).awaits_words(scene) and [intent.name for intent in intents] == ["ready"]):
        act(scene, intents, woke=said.woke)


def _is_heard_twice(scene: Scene, said: Heard, intents: list[Intent]) -> bool:
    """Two unsure hearings that agree are enough for what can be put right at no cost."""
    is_cheap = not any(is_costly(one, scene.language) or scene.language.commands[one.name].weighty for one in intents)
    is_pile = any(one.names_cards for one in intents)  # one voice in one room gets the same wrong word each time
    return said.woke and is_cheap and not is_pile and bool(intents) and tuple(intents) == scene.state.doubted


def answered(scene: Scene, ruling: Ruling) -> None:
    if scene.state.asleep or (scene.able(Clock).busy(scene) and not scene.able(Refereeing).awaits_words(scene)):
        return

    def rule() -> None:
        _move_on(scene, "practice" if teaching.practising(scene) else "answer")
        scene.able(Refereeing).answered(scene, ruling)

    scene.set(just_ruled=False, reminded=False, misheard=False, forgotten=None)
    scene.able(Refereeing).stop_awaiting_words(scene)
    _attempt(scene, rule)


def pass_question(scene: Scene) -> None:
    """Close the open question, and any that follow from it, with what is assumed when there is no reply."""
    while ask := scene.state.ask:
        scene.set(ask=None)
        if ask.kind.passed:
            ask.kind.passed(scene, ask.about)


def act(scene: Scene, intents: list[Intent], *, woke: bool = True) -> None:
    before = scene.state
    was_busy = scene.able(Clock).busy(scene)
    scene.outputs.append(Hush())
    scene.set(just_ruled=False, reminded=False)
    if [intent.name for intent in intents] != ["undo"]:
        scene.set(forgotten=None)
    scene.able(Listening).before_intents(scene)
    # House rules come first, so that a game set up in the same breath is explained with them.
    wanted = _without_lead_ins(intents, scene.state.ask)
    for game in scene.games:
        wanted = ability(game, Planning).expanded(scene, wanted)
    scene.queue.extend(sorted(wanted, key=lambda intent: _role(scene, intent) != "house_rule"))
    while scene.queue:
        refusal = _attempt(scene, lambda: _take_next(scene))
        if refusal and not woke and (isinstance(refusal, UnknownName) or refusal.reason == "not_on_offer"):
            scene.state, scene.outputs = before, []  # table talk that only had the shape of a reply
            return
    scene.able(Listening).after_intents(scene, was_busy)


def _role(scene: Scene, intent: Intent) -> str:
    return scene.language.commands[intent.name].role


def _without_lead_ins(intents: list[Intent], ask: OpenQuestion | None) -> list[Intent]:
    """In "no, that was a match", the "no" answers nothing unless a question is open."""
    replies = ask.kind.replies if ask else {}
    if any(one.name == "play" and one.slots for one in intents):  # the "go" that ends a set-up starts nothing
        intents = [one for one in intents if one.name != "ready"]
    if any(one.name == "end_game" for one in intents):  # it would sleep through the reply, and the finale
        intents = [one for one in intents if one.name != "goodnight"]
    return [one for one in intents if one.name not in _SHORT_REPLIES or one.name in replies] or intents[-1:]


def _attempt(scene: Scene, action: Callable[[], None]) -> IllegalMove | None:
    """What the rules refuse changes nothing, and the rest of the sentence is dropped."""
    state, outputs, cue = scene.state, list(scene.outputs), scene.cue
    try:
        action()
    except IllegalMove as refusal:
        scene.state, scene.outputs, scene.cue = state, outputs, cue
        scene.queue.clear()
        facts = {**refusal.facts, "name": getattr(refusal, "name", "")}
        if "seat" in facts:
            say_about(scene, f"refusal.{refusal.reason}", refusal.facts["seat"], **facts)
        else:
            scene.say(f"refusal.{refusal.reason}", **facts)
        return refusal
    return None


def _take_next(scene: Scene) -> None:
    ask = scene.state.ask
    if ask and ask.times and scene.queue[0].name in ask.kind.replies:
        _reply(scene, ask)
        return
    intent = scene.queue.popleft()
    if ask and intent.name == "pause":  # "hold on" keeps the question open
        scene.play("blip")
        return
    if ask and (intent.name in (*ask.kind.blocks, "yes", "no", "okay") or _repeats_request(scene, ask, intent)):
        scene.queue.clear()
        scene.say("manners.first")
        return
    if _is_planning(scene, intent):
        _plan(scene, intent)
        return
    if _role(scene, intent) not in ("aside", "house_rule"):
        _move_on(scene, intent.name)
    routes.handler(scene, intent)(scene, intent)


def _repeats_request(scene: Scene, ask: OpenQuestion, intent: Intent) -> bool:
    """Whether it only asks again for what the question is to confirm. Naming another game does more."""
    plan = scene.state.plan
    planned = {"game": plan.game, **plan.details} if plan else {}
    return intent.name in ask.kind.confirms and all(planned.get(slot) == value for slot, value in intent.slots.items())


def _reply(scene: Scene, ask: OpenQuestion) -> None:
    replies = [intent for intent in scene.queue if intent.name in ask.kind.replies]
    others = [intent for intent in scene.queue if intent not in replies and not _repeats_request(scene, ask, intent)]
    scene.queue.clear()
    told = [intent for intent in replies if intent.name not in _SHORT_REPLIES]
    names = {intent.name for intent in replies}
    if {"yes", "no"} <= names or len({intent.name for intent in told}) < len(told):
        seat = scene.able(Seating).spokesperson(scene.game) if scene.game else 1
        scene.say("manners.conflict", player=player(scene, seat) if scene.game else scene.preview("player.one", seat=1))
        return
    scene.queue.extend(others)
    if ask.kind.planning and not told and any(_role(scene, intent) in _PLANNING for intent in others):
        if "no" not in names and ask.kind.confirms and scene.state.plan:  # "yes, but with five players"
            scene.set(plan=replace(scene.state.plan, confirmed=True))
        if "no" in names or ask.kind.confirms:  # "no, we are five"
            return
    scene.set(ask=None)
    reply = (told or replies)[-1]
    ask.kind.replies[reply.name](scene, reply, ask.about)


def _is_planning(scene: Scene, intent: Intent) -> bool:
    if _role(scene, intent) == "reseat":
        others = any(_role(scene, one) == "plan" for one in scene.queue)
        starts_afresh = scene.fresh and players.can_start_afresh(scene, intent)
        return others or starts_afresh or not scene.playing or scene.state.plan is not None
    return _role(scene, intent) == "plan"


def _plan(scene: Scene, first: Intent) -> None:
    intents = [first, *(intent for intent in scene.queue if _role(scene, intent) in _PLANNING)]
    rest = [intent for intent in scene.queue if intent not in intents]
    scene.queue.clear()
    ask = scene.state.ask
    if ask and ask.kind.planning:
        scene.set(ask=None)
    pass_question(scene)
    planning.reopen(scene, intents)
    for intent in sorted(intents, key=lambda intent: (intent.name == "age", _role(scene, intent) == "reseat")):
        if intent.name == "age":
            household.note_age(scene, intent)
        else:
            (players.reseat if _role(scene, intent) == "reseat" else planning.gather)(scene, intent)
    scene.queue.extend(rest)
    starting.advance(scene)


def _move_on(scene: Scene, step: str) -> None:
    """The table has taken a step of its own: a break, a lesson and an optional question all give way to it."""
    ask = scene.state.ask
    if ask and ask.kind.planning and step in _CALLS_OFF_A_PLAN:
        scene.set(ask=None, plan=None)
    elif step == "undo":  # the turn that the question is about is going anyway
        scene.set(ask=None)
    elif step in _KEEPS_A_QUESTION and lasting.name_of(scene, ask):
        lasting.note(scene)
        scene.set(ask=None)
    pass_question(scene)
    if scene.flow.on_break and step not in (*_KEEPS_A_BREAK, "undo") and lasting.reopen(scene):
        pass_question(scene)
    if scene.flow.lesson is not None and step not in _KEEPS_A_LESSON:
        teaching.interrupt(scene)
    if step not in _KEEPS_A_BREAK:
        scene.set_flow(on_break=False)


def _not_understood(scene: Scene, text: str) -> None:
    if scene.able(Listening).not_understood(scene, text) or moments.row(scene).closed:
        return
    if chance_not_for_host(text, moments.moment(scene)) >= NOT_FOR_HOST:
        scene.aside("manners.only_games")
        return
    scene.aside("manners.not_understood")
    if not scene.state.ask:
        manners.say_help(scene)
