"""The shell around the dialogue step: it loads, saves, and keeps the state between inputs."""

import secrets
from dataclasses import replace
from pathlib import Path

from grammars.deck import builtin_deck, load_deck
from host.dialogue import moments, step
from host.dialogue.hosting import Games
from host.dialogue.state import State
from host.games import GAMES
from host.messages import Input, Output, Started, TimerFired, Trouble
from host.storage.journal import Journal
from host.storage.keeper import Failure, Keeper
from host.storage.settings import Settings, load_settings

RETRY_SECONDS = 30.0


class Session:
    """Times are the driver's. Nothing here reads the wall clock, so it may jump."""

    def __init__(self, state_dir: Path, settings_path: Path, seed: int | None = None, games: Games = GAMES) -> None:
        self._games = games
        settings = load_settings(settings_path)
        deck = load_deck(Path(settings.deck)) if settings.deck else builtin_deck()
        self._journal = journal = Journal(state_dir, games)
        self._keeper = Keeper(journal, settings_path, settings)
        seed = secrets.randbits(64) if seed is None else seed
        self._state = State(seed, settings, deck, journal.memory, journal.sitting)
        self._retry_at: float | None = None  # set while saving fails
        self._told: set[Failure] = set()

    @property
    def state(self) -> State:
        return self._state

    @property
    def settings(self) -> Settings:
        return self._state.settings

    def feed(self, given: Input, now: float) -> list[Output]:
        """The outputs for one input. Whatever they announce is already on disk, unless they say that it is not."""
        outputs = []
        if isinstance(given, Started) and "damaged" in self._journal.conditions:
            outputs += self._step(Trouble("damaged_save"), now)
        self._state = replace(self._state, memory=self._journal.recovered(self._state.memory))
        before, stepped = self._state, self._step(given, now)
        retrying = isinstance(given, TimerFired) and given.name == "save"
        if self._retry_at is not None and not (outputs or stepped or retrying):
            return []
        self._save()
        self._retry_at = now + RETRY_SECONDS if self._keeper.failures - {"newer_save"} else None
        if self._keeper.game_is_saved == before.unsaved:  # what was to be said may no longer be true
            self._state = replace(before, unsaved=not before.unsaved)
            stepped = self._step(given, now)
        return outputs + stepped + self._news_of_saving(now)

    def next_timer(self) -> tuple[float, str] | None:
        """When to feed TimerFired, and with which name."""
        retry = None if self._retry_at is None else (self._retry_at, "save")
        return min(filter(None, (moments.next_timer(self._state, self._games), retry)), default=None)

    def upcoming(self) -> list[str]:
        return step.upcoming(self._state, self._games)

    def close(self, now: float) -> None:
        self._state = step.closing(self._state, now, self._games)
        self._save()

    def _step(self, given: Input, now: float) -> list[Output]:
        self._state, outputs = step.step(self._state, given, now, self._games)
        return outputs

    def _save(self) -> None:
        self._keeper.save(self._state.memory, self._state.sitting, self.settings)

    def _news_of_saving(self, now: float) -> list[Output]:
        """Each failure is told once, when there is a moment for it."""
        failures = self._keeper.failures
        if failures == self._told or not step.may_speak_up(self._state, self._games):
            return []
        new, self._told = sorted(failures - self._told), failures
        troubles = [*map(Trouble, new)] if failures else [Trouble("saving_again")]
        return [output for trouble in troubles for output in self._step(trouble, now)]
