"""Where tablehost keeps things, following the XDG base directory convention."""

import os
from pathlib import Path


def _folder(variable: str, fallback: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / fallback) / "tablehost"


def state_dir() -> Path:
    """Saved games, records and the lock."""
    return _folder("XDG_STATE_HOME", ".local/state")


def settings_file(state: Path | None = None) -> Path:
    """The settings. A state folder chosen with `--state` has its own, so that nothing is written outside it."""
    return (state or _folder("XDG_CONFIG_HOME", ".config")) / "settings.toml"


def models_dir() -> Path:
    """Downloaded recognisers and voices."""
    return Path(os.environ.get("TABLEHOST_MODELS") or _folder("XDG_DATA_HOME", ".local/share") / "models")
