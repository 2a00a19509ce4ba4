"""Saved values to JSON and back. Fields that this version does not know are carried along."""

import dataclasses
import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import msgspec

from host.storage.saved import Game, Memory, Sitting

FORMAT = 2
Saved = TypeVar("Saved", Memory, Sitting)
Document = dict[str, Any]


class ForeignError(Exception):
    """It is not damaged, but only another tablehost can read it. The message says which."""


def documents(content: bytes) -> Iterator[object]:
    """Each JSON value, however it is laid out, and `None` for each stretch that is not JSON."""
    text, decoder, at = content.decode(json.detect_encoding(content), "replace").strip(), json.JSONDecoder(), 0
    while at < len(text):
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError):
            value, at = None, text.find("\n{", at) % (len(text) + 1)
        yield value
        while text[at : at + 1].isspace():
            at += 1


def decode(kind: type[Saved], document: object, games: Mapping[str, type[Game]]) -> Saved | None:
    """Nothing for damage. A field that is absent takes its default, which is all that format 1 needs."""
    if not isinstance(document, dict) or type(version := document.get("format")) is not int or version < 1:
        return None
    if version > FORMAT:
        raise ForeignError("is in a newer format")
    match document:
        case {"game": {"variant": str(variant)}} if variant not in games:
            raise ForeignError(f'is of a game that this tablehost lacks, or a newer one has ("{variant:.40}")')
    try:
        value = msgspec.convert(document, kind, dec_hook=lambda _, game: msgspec.convert(game, games[game["variant"]]))
        return value if _is_possible(value) else None
    except (msgspec.ValidationError, KeyError, OverflowError, RecursionError):
        return None


def encode(value: Memory | Sitting, unknown: object = None) -> Document:
    document: Document = _with(msgspec.json.decode(msgspec.json.encode(value)), unknown)
    return {"format": FORMAT, **{key: part for key, part in document.items() if key != "format"}}


def unknown_fields(stored: Any, known: Any) -> Any:
    """What `stored` has beyond `known`, in the same shape."""
    if isinstance(stored, dict) and isinstance(known, dict):
        return {key: unknown_fields(part, known[key]) if key in known else (part,) for key, part in stored.items()}
    if isinstance(stored, list) and isinstance(known, list):
        return list(map(unknown_fields, stored, known))
    return None


def texts_in(document: object) -> set[str]:
    if isinstance(document, dict | list):
        parts = document.values() if isinstance(document, dict) else document
        return {text for part in parts for text in texts_in(part)}
    return {document} if isinstance(document, str) and document else set()


def _with(known: Any, unknown: Any) -> Any:
    if isinstance(known, dict) and isinstance(unknown, dict):
        extra = {key: part[0] for key, part in unknown.items() if isinstance(part, tuple)}
        return extra | {key: _with(part, unknown.get(key)) for key, part in known.items()}
    if isinstance(known, list) and isinstance(unknown, list):
        return [*map(_with, known, unknown), *known[len(unknown) :]]
    return known


def _is_possible(value: object) -> bool:
    """A dataclass may have a method `is_possible`, for values that fit their types and that no play leads to."""
    if isinstance(value, tuple):
        return all(map(_is_possible, value))
    if dataclasses.is_dataclass(value):
        parts = tuple(getattr(value, field.name) for field in dataclasses.fields(value))
        return _is_possible(parts) and getattr(value, "is_possible", lambda: True)()
    return not isinstance(value, float) or abs(value) < float("inf")
