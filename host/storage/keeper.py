"""Puts whatever a step has changed on disk, and says what it could not."""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from host.storage.journal import HeldError, Journal
from host.storage.saved import Memory, Sitting
from host.storage.settings import Settings, SettingsError, save_changes

Failure = Literal["cannot_save", "newer_save", "unreadable_save", "settings_unsaved"]
log = logging.getLogger(__name__)


class Keeper:
    def __init__(self, journal: Journal, settings_path: Path, settings: Settings) -> None:
        self.failures: set[Failure] = set()
        self.game_is_saved = True
        self._journal, self._settings_path, self._settings = journal, settings_path, settings
        self._logged: set[str] = set()

    def save(self, memory: Memory, sitting: Sitting | None, settings: Settings) -> None:
        self.failures, self.game_is_saved = set(), False
        try:
            self._journal.save_memory(memory)
        except (OSError, HeldError) as error:
            self._note(error)
        try:
            self.game_is_saved = self._journal.save_game(sitting, may_replace=not self.failures)
            if not self.failures:
                self._journal.tidy()
        except (OSError, HeldError) as error:
            self._note(error)
        try:
            if settings != self._settings:
                old = asdict(self._settings)
                save_changes(
                    self._settings_path, {key: new for key, new in asdict(settings).items() if new != old[key]}
                )
                self._settings = settings
        except (OSError, SettingsError) as error:
            self._note(error, "cannot_save" if "cannot_save" in self.failures else "settings_unsaved")
        if not self.failures:
            self._logged.clear()

    def _note(self, error: Exception, failure: Failure = "cannot_save") -> None:
        if isinstance(error, HeldError):
            failure = "newer_save" if error.condition == "newer" else "unreadable_save"
        self.failures.add(failure)
        if str(error) not in self._logged:
            self._logged.add(str(error))
            log.warning("Cannot save, so playing on from memory: %s", error)
