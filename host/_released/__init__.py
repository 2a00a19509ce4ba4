"""Keeps released names working at their old paths, with a DeprecationWarning. names.py lists them.

An import hook does it, so the modules in use carry no trace of the old names, and no file stands at an old path.
"""

import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType

from host._released.names import ATTRIBUTES, MODULES, NAMES

_RENAMED_IN = {old.partition(":")[0] for old in (*NAMES, *ATTRIBUTES)}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, _: ModuleType | None = None) -> ModuleSpec | None:
        if name in MODULES:
            is_package = any(other.startswith(f"{name}.") for other in MODULES)
            return ModuleSpec(name, _Gone(name, ""), is_package=is_package)
        spec = PathFinder.find_spec(name, path) if name in _RENAMED_IN else None
        if spec and spec.origin:
            spec.loader = _InUse(name, spec.origin)
        return spec


class _Gone(SourceFileLoader):
    """Makes a module that has no file any more."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_old_name, self.name)


class _InUse(SourceFileLoader):
    """Loads a module as usual, then adds the names that it used to have."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_old_name, self.name)
        for old, new in ATTRIBUTES.items():
            owner, _, attribute = old.rpartition(".")
            if owner.startswith(f"{self.name}:"):
                setattr(getattr(module, owner.partition(":")[2]), attribute, _OldAttribute(old, new))


class _OldAttribute:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new

    def __get__(self, instance: object, owner: type) -> object:
        _warn(self._old, self._new)
        if ":" not in self._new:
            return getattr(owner if instance is None else instance, self._new)
        return self if instance is None else resolve_name(self._new)(instance, self._old.rpartition(".")[2])


def _old_name(module: str, name: str) -> object:
    old = f"{module}:{name}"
    if name == "__all__" and module in MODULES:  # for `import *`
        offered = [*(one for home in MODULES[module] for one in dir(resolve_name(home))), *_renamed_in(module)]
        return [one for one in offered if not one.startswith("_")]
    for_the_importer = name.startswith("__") or f"{module}.{name}" in MODULES
    homes = () if for_the_importer else MODULES.get(module, ())
    new = NAMES.get(old) or next((f"{home}:{name}" for home in homes if name in vars(resolve_name(home))), None)
    if new is None:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    _warn(old, new)
    return resolve_name(new)


def _renamed_in(module: str) -> list[str]:
    return [old.partition(":")[2] for old in NAMES if old.startswith(f"{module}:")]


def _warn(old: str, new: str) -> None:
    advice = "is kept only for older programs" if new.startswith(__name__) else f"is now {new}"
    warnings.warn(f"{old} {advice}".replace(":", "."), DeprecationWarning, stacklevel=3)
