"""Frozen dataclasses to JSON and back, checking every value against its annotation."""

import dataclasses
import math
from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")


def decode(kind: type[T], data: object, concrete: Mapping[object, object] | None = None) -> T:
    """Raises ValueError for data that does not fit. A field that is absent takes its default.

    `concrete` gives the type to read where a field is annotated with a protocol. A dataclass may have a method
    `_is_possible`, for values that fit their types and that no play could have led to.
    """
    return cast(T, _decode(kind, data, concrete or {}))


@cache
def _fields(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind)


def _decode(kind: Any, data: Any, concrete: Mapping[object, object]) -> Any:
    kind = concrete.get(kind, kind)
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for part in parts:
            try:
                return _decode(part, data, concrete)
            except ValueError:
                continue
    elif origin is Literal:
        if data in parts:
            return data
    elif origin is tuple:
        if isinstance(data, list):
            kinds = [parts[0]] * len(data) if parts[-1] is ... else parts
            return tuple(_decode(part, item, concrete) for part, item in zip(kinds, data, strict=True))
    elif isinstance(kind, type) and dataclasses.is_dataclass(kind):
        if isinstance(data, dict) and data.keys() <= _fields(kind).keys():
            try:
                made = kind(**{name: _decode(_fields(kind)[name], value, concrete) for name, value in data.items()})
            except TypeError as error:
                raise ValueError(f"{kind.__name__} lacks a field") from error
            if not hasattr(made, "_is_possible") or made._is_possible():
                return made
    elif kind is float:
        if type(data) in (int, float) and math.isfinite(data):
            return float(data)
    elif type(data) is kind or (kind is NoneType and data is None):
        return data
    raise ValueError(f"expected {kind}")
