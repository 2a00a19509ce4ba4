"""`tablehost judge`: the referee of a live game, on one answer or a file of them."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from audio.files import SoundFileError, read_sound
from audio.recognition.decoder import Decoder
from audio.recognition.models import ModelError, decoder_path
from grammars.words import zipf
from host.messages import RefereeQuestion, Ruling
from host.referee.limits import LONGEST_REQUEST, bounded_lines, too_long
from host.referee.spoken import Referee
from host.referee.typed import rule_on_words
from host.storage.paths import models_dir
from host.storage.settings import Settings

EXAMPLE = '{"id": 1, "cards": ["pet", "fur"], "words": ["cat", "cat"]}'
MOST_PLAYERS = 3
_KEYS = ("cards", "words", "audio", "seats", "players", "names_allowed")
_MOST_TEXTS = 100  # in a list
_EVERYDAY_ZIPF = 3.5


class RequestError(Exception):
    """A request that cannot be judged."""


class Judge:
    """Loads the recogniser only if a request has sound in it."""

    def __init__(self, settings: Settings) -> None:
        self._caution = settings.caution
        self._referee: Referee | None = None

    def reply(self, request: dict[str, Any]) -> dict[str, object]:
        ruling = self._rule(request)
        reply: dict[str, object] = {"verdict": ruling.verdict, "words": list(ruling.words)}
        if ruling.verdict == "foul" and ruling.foul:
            reply["foul"] = asdict(ruling.foul)
        if ruling.doubt:
            reply["doubt"] = ruling.doubt
        return reply

    def _rule(self, request: dict[str, Any]) -> Ruling:
        _refuse_misspelt_keys(request)
        cards, words, audio, seats = (_texts(request, key) for key in ("cards", "words", "audio", "seats"))
        if bool(words) == bool(audio):
            raise RequestError('give either "words" or "audio"')
        players = request.get("players", 2)
        if players not in (2, MOST_PLAYERS) or max(len(words), len(audio)) > MOST_PLAYERS:
            raise RequestError("2 players answer at once, or 3 with a Help card")
        question = RefereeQuestion(tuple(cards), int(players), request.get("names_allowed") is True)
        if words:
            return rule_on_words(words, question)
        clips, alone = [read_sound(path) for path in audio], [read_sound(path) for path in seats]
        self._referee = self._referee or Referee(self._caution, _installed_decoder())
        return self._referee.rule(clips, question, seats=alone)


def _installed_decoder() -> Decoder | None:
    """The referee can do without, so `judge` needs no download."""
    try:
        return Decoder(decoder_path(models_dir()))
    except ModelError:
        return None


def _refuse_misspelt_keys(request: dict[str, Any]) -> None:
    """Other keys are the caller's own: one beside the key that it resembles, and an everyday word such as "stats"."""
    answered = request.keys() & {"words", "audio"}
    missing = [own for own in _KEYS if own not in request and not (answered and own in ("words", "audio"))]
    for key in request.keys() - set(_KEYS):
        plain = re.sub("[- ]", "_", key.strip().lower())
        for own in missing:
            is_slip = OSA.distance(plain, own, score_cutoff=2) <= 1 + (len(own) > 6) and zipf(plain) < _EVERYDAY_ZIPF
            if own in (plain, f"{plain}s") or is_slip:
                raise RequestError(f'there is no key "{key}"; did you mean "{own}"?')


def _texts(request: dict[str, Any], key: str) -> list[str]:
    given = request.get(key)
    if key == "audio" and isinstance(given, str):
        return [given]
    if given is None:
        return []
    if not isinstance(given, list) or any(type(item) not in (str, int) for item in given):
        raise RequestError(f'"{key}" must be a list of texts, such as ["one", "two"]')
    if len(given) > _MOST_TEXTS:
        raise RequestError(f'"{key}" is too long; keep to {_MOST_TEXTS} texts')
    texts = [str(item) for item in given]
    if key in ("cards", "words") and (problem := next(filter(None, map(too_long, texts)), None)):
        raise RequestError(f'in "{key}", {problem}')
    return texts


def _parsed(line: bytes) -> dict[str, Any]:
    if len(line) > LONGEST_REQUEST:
        raise RequestError(f"the request is too long; keep to {LONGEST_REQUEST // 1000} kB")
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise RequestError(f"not JSON in UTF-8 ({error}); a request looks like {EXAMPLE}") from None
    if not isinstance(request, dict):
        raise RequestError(f"not a JSON object; a request looks like {EXAMPLE}")
    return request


def _judge_lines(lines: Iterable[bytes], name: str, judge: Judge) -> int:
    status = 0
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        request: dict[str, Any] = {}
        try:
            request = _parsed(line)
            reply = judge.reply(request)
        except (RequestError, SoundFileError) as error:
            print(f"tablehost: {name}, line {number}: {error}", file=sys.stderr)
            reply, status = {"verdict": "unsure", "words": [], "error": str(error)}, 1
        print(json.dumps({"id": request.get("id")} | reply), flush=True)
    return status


def judge_batch(path: Path, settings: Settings) -> int:
    """One reply a request, in order. A bad request gets a reply with `error`, and makes the exit status 1."""
    try:
        source = nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise RequestError(f"{path}: {error.strerror}; name a file with one JSON request a line") from None
    with source as lines:
        return _judge_lines(bounded_lines(lines), str(path), Judge(settings))


def judge_one(
    words: Sequence[str], audio: Sequence[Path], cards: Sequence[str], players: int, settings: Settings
) -> int:
    request = {"words": list(words), "audio": list(map(str, audio)), "cards": list(cards), "players": players}
    print(json.dumps(Judge(settings).reply(request)), flush=True)
    return 0
