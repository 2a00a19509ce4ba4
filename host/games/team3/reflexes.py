"""Around a running round: its clock, and what breaks into it."""

from collections.abc import Sequence
from dataclasses import replace

from grammars.intents import Intent
from grammars.speaking.lines import entry
from grammars.understand import understand
from host.dialogue import dispatch, moments
from host.dialogue.abilities import Clock, Listening
from host.dialogue.hosting import Scene
from host.games.team3 import clock, describing, rounds
from host.games.team3.flow import flow_of, game_of, set_flow
from host.messages import Listen, TimerFired

SHORT_OUTAGE = 60.0  # after a longer one, the table says when the clock goes on


class Team3Reflexes(Clock, Listening):
    def busy(self, scene: Scene) -> bool:
        return flow_of(scene).clock is not None

    def listen(self, scene: Scene, usual: Listen) -> Listen:
        return replace(usual, moves=describing.likely_guesses()) if usual.moment == "guess" else usual

    def upcoming(self, scene: Scene) -> list[str]:
        return [*entry("count.down"), *map(scene.preview, entry("upcoming.team3"))]

    def before_intents(self, scene: Scene) -> None:
        running = flow_of(scene).clock
        if running and running.deadline is not None and scene.began >= running.deadline:
            rounds.time_up(scene)

    def unsure(self, scene: Scene, intents: Sequence[Intent]) -> bool:
        """Nothing hangs on a guess, so one that was not made out is not asked for again."""
        if is_guess := moments.moment(scene) == "guess":
            dispatch.act(scene, [Intent("pass")])
        return is_guess

    def not_understood(self, scene: Scene, text: str) -> bool:
        if not moments.row(scene).closed:
            return False
        when_paused = understand(text, "paused", woke=True, language=scene.language)
        if any(intent.name != "perhaps" and intent.slots.get("topics", True) for intent in when_paused):
            scene.aside("team3.pause_first")
        return True

    def set_aside(self, scene: Scene) -> None:
        if game_of(scene).attempt and not scene.flow.on_break:
            scene.say("team3.eyes_open")

    def after_undo(self, scene: Scene) -> None:
        set_flow(scene, timed_out_at=None)

    def next_timer(self, scene: Scene) -> tuple[float, str] | None:
        due = clock.next_timer(scene.state)
        return None if due is None else (due, "clock")

    def timer_fired(self, scene: Scene, fired: TimerFired) -> None:
        rounds.timer(scene, fired.hearing)

    def quiet(self, scene: Scene) -> None:
        clock.go(scene)

    def sound_lost(self, scene: Scene) -> None:
        if flow_of(scene).clock:
            clock.stop(scene)
            set_flow(scene, sound_lost_at=scene.now)

    def sound_back(self, scene: Scene) -> None:
        lost_at = flow_of(scene).sound_lost_at
        set_flow(scene, sound_lost_at=None)
        if lost_at is not None and scene.now - lost_at <= SHORT_OUTAGE and game_of(scene).attempt:
            clock.start(scene)
        else:
            scene.cue = True

    def closing(self, scene: Scene) -> None:
        clock.stop(scene)
