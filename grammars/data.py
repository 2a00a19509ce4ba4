"""Reads the language's data files."""

import tomllib
from functools import cache
from importlib import resources
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files("grammars") / "english" / f"{name}.toml").read_text(encoding="utf-8"))
