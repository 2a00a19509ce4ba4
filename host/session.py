"""The shell around the dialogue step: it loads, saves, and keeps the state between inputs."""

import logging
import secrets
from dataclasses import asdict, replace
from pathlib import Path

from grammars.deck import builtin_deck, load_deck
from host.dialogue import moments, step
from host.dialogue.hosting import Games
from host.dialogue.state import State
from host.games import GAMES
from host.messages import Input, Output, Started, TimerFired, Trouble
from host.storage.journal import Journal
from host.storage.settings import Settings, SettingsError, load_settings, save_changes

RETRY_SECONDS = 30.0
log = logging.getLogger(__name__)


class Session:
    """Times are the driver's. Nothing here reads the wall clock, so it may jump."""

    def __init__(self, state_dir: Path, settings_path: Path, seed: int | None = None, games: Games = GAMES) -> None:
        self._games = games
        settings = load_settings(settings_path)
        deck = load_deck(Path(settings.deck)) if settings.deck else builtin_deck()
        self._journal = Journal(state_dir, games)
        memory, sitting = self._journal.peek()
        self._state = State(secrets.randbits(64) if seed is None else seed, settings, deck, memory, sitting)
        self._settings_path = settings_path
        self._saved_settings = settings
        self._retry_at: float | None = None  # set while saving fails
        self._complained = False

    @property
    def state(self) -> State:
        return self._state

    @property
    def settings(self) -> Settings:
        return self._state.settings

    def feed(self, given: Input, now: float) -> list[Output]:
        """The outputs for one input. Whatever they announce is already on disk, unless they say that it is not."""
        outputs = []
        if isinstance(given, Started) and self._journal.found_damage:
            outputs += self._step(Trouble("damaged_save"), now)
        before, stepped = self._state, self._step(given, now)
        retrying = isinstance(given, TimerFired) and given.name == "save"
        if self._retry_at is not None and not (outputs or stepped or retrying):
            return []
        self._retry_at = None if self._save() else now + RETRY_SECONDS
        failing = self._retry_at is not None
        if failing != before.unsaved:  # what was to be said may no longer be true
            self._state = replace(before, unsaved=failing)
            stepped = self._step(given, now)
        outputs += stepped
        if failing != self._complained and step.may_speak_up(self._state, self._games):  # or else at a later step
            self._complained = failing
            outputs += self._step(Trouble("cannot_save" if failing else "saving_again"), now)
        return outputs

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

    def _save(self) -> bool:
        try:
            self._journal.save(self._state.memory, self._state.sitting)
            if self.settings != self._saved_settings:
                old = asdict(self._saved_settings)
                save_changes(self._settings_path, {k: v for k, v in asdict(self.settings).items() if v != old[k]})
                self._saved_settings = self.settings
        except (OSError, SettingsError) as error:
            if self._retry_at is None:
                log.warning("Cannot save, so playing on from memory: %s", error)
            return False
        return True
