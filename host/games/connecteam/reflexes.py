"""Around the count: what stops it, what starts it by itself, and what the ears should expect."""

from collections.abc import Sequence
from dataclasses import replace

from grammars.hearsay import is_plainly_a_card
from grammars.intents import Intent
from grammars.speaking.lines import entry
from grammars.words import normalise
from host.dialogue import dispatch, lasting, moments, teaching
from host.dialogue.abilities import Clock, Listening, Refereeing
from host.dialogue.hosting import Scene
from host.games.connecteam import answers, dealt, draft, lesson, piles, standing
from host.games.connecteam.flow import flow_of, game_of, set_flow
from host.messages import Heard, Listen, Ruling, TimerFired

_READING_A_PILE = ("pile", "mend")
_THINKING = ("ready", "dealt", "first_dealt")
_BEFORE_A_COUNT = ("pile", *_THINKING, "count_again", "practice")


class ConnecTeamReflexes(Clock, Refereeing, Listening):
    def busy(self, scene: Scene) -> bool:
        return flow_of(scene).counting

    def awaits_words(self, scene: Scene) -> bool:
        return flow_of(scene).counting

    def turn_due(self, scene: Scene) -> bool:
        if scene.flow.on_break or (scene.sitting.score_only and not flow_of(scene).counted):
            return self.awaits_words(scene)
        return moments.moment(scene) in _BEFORE_A_COUNT

    def stop_awaiting_words(self, scene: Scene) -> None:
        set_flow(scene, counting=False)

    def answered(self, scene: Scene, ruling: Ruling) -> None:
        (lesson.practised if teaching.practising(scene) else answers.answered)(scene, ruling)

    def listen(self, scene: Scene, usual: Listen) -> Listen:
        game, pile = game_of(scene), dealt.in_view(scene)
        if usual.moment == "practice":
            return replace(usual, question=lesson.practice_question(), seats=game.pair[:1])
        drafting = (*game.hand(game.drafter), *(one.card for one in game.placed)) if draft.is_on(scene) else ()
        in_view = (flow_of(scene).rejected or pile).cards if pile else drafting
        speakers = {"pile": game.pair[:1], "draft": (game.drafter,)}
        seats = answers.speakers(scene) if usual.moment in _THINKING else speakers.get(usual.moment, ())
        question = answers.question(scene) if pile or self.turn_due(scene) else None
        moves = draft.possible_moves(scene) if usual.moment == "draft" else ()
        hints, read_back = (*usual.hints, *in_view), in_view if pile and not game.dealt else ()
        return replace(usual, hints=hints, moves=moves, question=question, seats=seats, read_back=read_back)

    def upcoming(self, scene: Scene) -> list[str]:
        return [*entry("count.up"), *map(scene.preview, entry("upcoming.connecteam"))]

    def before_intents(self, scene: Scene) -> None:
        if flow_of(scene).counting:
            set_flow(scene, counting=False, held=True)

    def after_intents(self, scene: Scene, was_busy: bool) -> None:
        stopped = was_busy and not (flow_of(scene).counting or scene.flow.on_break)
        if stopped and moments.moment(scene) in ("ready", "practice"):
            scene.say("connecteam.say_ready")
        if moments.moment(scene) == "next_pile" and dealt.comes_by_itself(scene) and not scene.flow.on_break:
            scene.cue = True

    def sifted(self, scene: Scene, said: Heard, intents: list[Intent]) -> list[Intent]:
        if intents and _may_be_an_answer(scene, said.text):  # unless it is exactly a command
            return list(moments.listen(scene).understand(said.text, woke=said.woke, guess=False))
        return draft.without_refused(scene, said.text, intents) if draft.is_on(scene) else intents

    def too_late(self, scene: Scene, intents: Sequence[Intent]) -> bool:
        if moments.moment(scene) != "dealt" or not any(intent.name in ("wrong", "overrule") for intent in intents):
            return False
        quiet_since = scene.now if scene.state.quiet_since is None else scene.state.quiet_since
        return not scene.state.just_ruled or scene.began - quiet_since > moments.OVERRULE_WINDOW

    def unsure(self, scene: Scene, intents: Sequence[Intent]) -> bool:
        """Neither a pile nor the players' word is asked for twice: play goes on, and doubt favours them."""
        moment, is_pile = moments.moment(scene), any(intent.name == "cards" for intent in intents)
        if moment == "word" and lasting.name_of(scene, scene.state.ask):
            dispatch.pass_question(scene)
            return True
        if moment in _READING_A_PILE and not is_pile:  # it may have been a command, but hardly twice
            set_flow(scene, mishearings=flow_of(scene).mishearings + 1)
            is_pile = flow_of(scene).mishearings >= piles.MOST_MISHEARINGS
        if is_pile and moment in (*_READING_A_PILE, "ready") and not game_of(scene).dealt:
            set_flow(scene, counting=False)
            piles.go_on_without_cards(scene)
            return True
        if draft.is_on(scene) and any(intent.name == "place" for intent in intents):
            scene.aside("manners.say_again")
            return True
        return False

    def not_understood(self, scene: Scene, text: str) -> bool:
        words, moment = normalise(text).split(), moments.moment(scene)
        if draft.is_on(scene) and (laid := draft.as_meant(scene, [])):
            dispatch.act(scene, laid)
            return True
        if _may_be_an_answer(scene, text):
            dispatch.answered(scene, Ruling("unsure", tuple(words), doubt="lone"))
            return True
        if moment not in _READING_A_PILE or len(words) > 2:
            return False
        if is_plainly_a_card(text):
            scene.aside("refusal.pile_too_small")
        elif not self.unsure(scene, ()):  # a scrap is what the ears made of a pile, and no fault of the reader's
            scene.aside("manners.say_again")
        return True

    def remark(self, scene: Scene) -> None:
        standing.warn_if_lost(scene)

    def hold(self, scene: Scene) -> None:
        set_flow(scene, held=True)

    def after_undo(self, scene: Scene) -> None:
        set_flow(scene, counted=False, mishearings=0, rejected=None, shown=None, grounds=None)

    def next_timer(self, scene: Scene) -> tuple[float, str] | None:
        """The timed count."""
        state, flow = scene.state, flow_of(scene)
        if state.quiet_since is None or not state.settings.thinking_seconds:
            return None
        if flow.counting or flow.held or state.flow.on_break or moments.moment(scene) not in _THINKING:
            return None
        return state.quiet_since + state.settings.thinking_seconds, "count"

    def timer_fired(self, scene: Scene, fired: TimerFired) -> None:
        answers.count(scene)

    def sound_lost(self, scene: Scene) -> None:
        set_flow(scene, counting=False, held=True)

    def sound_back(self, scene: Scene) -> None:
        scene.cue = moments.moment(scene) != "phase_one"


def _may_be_an_answer(scene: Scene, text: str) -> bool:
    """One word, after a count or from the one person who is playing with the host."""
    moment = moments.moment(scene)
    partnered = moment == "practice" or (moment in _THINKING and len(answers.speakers(scene)) == 1)
    return len(normalise(text).split()) == 1 and (flow_of(scene).counting or partnered)
