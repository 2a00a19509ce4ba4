"""The settings file: one flat TOML table, edited by hand or changed by voice."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from grammars.decoding import decoded
from grammars.language import load
from host.storage.files import replace_file

DEFAULT_WAKE_WORD: str = load("addressing")["wake_word"]
LARGEST_FILE = 100_000  # bytes


class SettingsError(ValueError):
    """The settings file cannot be used. The message names the line and what would work."""


@dataclass(frozen=True)
class Settings:
    wake_word: str = DEFAULT_WAKE_WORD
    microphone: str = ""
    speaker: str = ""
    voice: Literal["auto", "piper", "pyttsx3"] = "auto"
    volume: int = 7
    speech_rate: float = 1.0
    caution: Literal["bold", "normal", "careful"] = "normal"
    one_at_a_time: bool = False
    seat_channels: tuple[int, ...] = ()
    deck: str = ""
    vosk_model: str = ""
    explanations: Literal["full", "brief"] = "full"
    round_seconds: int = 180
    time_calls: bool = True
    ticks: bool = True
    thinking_seconds: int = 0  # 0: the count waits for "ready"
    count_seconds: float = 0.7  # from one word of the host's count to the next
    adult_themes: bool = False
    auto_deal: bool = True
    remarks: bool = True
    button_pin: int = 0  # by its GPIO number; 0: there is none
    led_pin: int = 0
    waiting_sound: bool = True
    mqtt_broker: str = ""
    mqtt_user: str = ""
    mqtt_password: str = field(default="", repr=False)
    mqtt_name: str = "tablehost"

    @property
    def gain(self) -> float:
        """What samples are multiplied by: 3 dB a step, and full scale at the top."""
        return float(10 ** ((self.volume - RANGES["volume"][1]) * 3 / 20))


RANGES: Mapping[str, tuple[float, float]] = {
    "volume": (1, 10),
    "speech_rate": (0.6, 1.6),
    "round_seconds": (30, 900),
    "thinking_seconds": (0, 120),
    "count_seconds": (0.5, 1.2),
    "button_pin": (0, 27),
    "led_pin": (0, 27),
}
_KINDS: Mapping[str, Any] = {one.name: one.type for one in fields(Settings)}
_PATHS = ("deck", "vosk_model")
_ASSIGNMENT = re.compile(r"""\s*["']?(?P<key>[\w -]+?)["']?\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^#\s]*)""")


def is_wake_word(text: str) -> bool:
    """One or two words, long enough not to be heard in every sentence."""
    return re.fullmatch(r"[a-z']+( [a-z']+)?", text) is not None and 4 <= len(text) <= 24


def broker_address(text: str) -> str:
    return text if "://" in text else f"mqtt://{text}"


def _is_broker(text: str) -> bool:
    machine = r"\w[\w-]{0,62}(\.[\w-]{1,63})*\.?|\[[\da-fA-F:]+\]"
    found = re.fullmatch(rf"mqtts?://({machine})(:(?P<port>\d{{1,5}}))?/?", broker_address(text))
    return not text or (found is not None and 0 < int(found["port"] or 1) < 2**16)


_TEXTS: Mapping[str, tuple[Callable[[str], object], str]] = {
    "wake_word": (is_wake_word, "one or two words in quotes, 4 to 24 letters in all"),
    "mqtt_broker": (_is_broker, 'an address in quotes with no user name, such as "homeassistant.local:1883"'),
    "mqtt_name": (re.compile("[A-Za-z0-9_-]{1,40}").fullmatch, "one word in quotes, of letters, digits, - and _"),
}


def without_secrets(path: Path) -> bytes:
    """The file, for others to see."""
    lines = _as_toml(_read(path), path).split("\n")
    return "\n".join(line for line in lines if not re.match(r"(?i)\W*mqtt", line)).encode()


def load_settings(path: Path) -> Settings:
    """A missing file means the defaults."""
    lines = _as_toml(_read(path), path).split("\n")
    try:
        table = tomllib.loads("\n".join(lines) + "\n")
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(_syntax_message(path, lines, error)) from None
    except (ValueError, RecursionError):
        raise SettingsError(f"{path} has a value that is far too long; write one short setting a line") from None
    values: dict[str, Any] = {}
    for written, value in table.items():
        key = _key(written)
        try:
            if key not in _KINDS:
                raise ValueError(_unknown(written))
            if key in values:
                raise ValueError(f"{key} is set twice; remove one")
            values[key] = _checked(key, value)
        except ValueError as error:
            raise SettingsError(f"{path}, line {_line_of(written, lines)}: {error}") from None
    for key in _PATHS:
        if values.get(key):
            values[key] = str(path.parent / os.path.expanduser(values[key]))
    return Settings(**values)


def save_changes(path: Path, changes: Mapping[str, object]) -> None:
    """Write values changed by voice, keeping the rest of the file, comments included."""
    import tomlkit  # only here: most evenings change nothing

    content = _read(path)
    try:
        document = tomlkit.parse(_as_toml(content, path))
    except tomlkit.exceptions.TOMLKitError as error:
        raise SettingsError(f"{path} has a mistake, so it is left as it is: {error}") from None
    written = {_key(key): key for key in document}
    for key, value in changes.items():
        document[written.get(key, key)] = value
    replace_file(path, document.as_string().replace("\n", "\r\n" if b"\r" in content else "\n").encode())


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}") from None
    if len(content) > LARGEST_FILE:
        raise SettingsError(f"{path} is over {LARGEST_FILE // 1000} kB, too large to be a settings file")
    return content


def _as_toml(content: bytes, path: Path) -> str:
    try:
        text = decoded(content) if content else ""
    except ValueError as error:
        raise SettingsError(f"{path}, {error}; save the file as text in UTF-8") from None
    return "\n".join(map(_lower_switch, text.replace("\N{NO-BREAK SPACE}", " ").split("\n")))


def _key(written: str) -> str:
    return re.sub(r"[- ]", "_", written.strip().lower())


def _lower_switch(line: str) -> str:
    """TOML knows only `true` and `false`; people also write `True`."""
    return re.sub(r"(?i)^([^=#]++=\s*+)(true|false)\b", lambda found: found[1] + found[2].lower(), line)


def _line_of(written: str, lines: list[str]) -> int:
    start = re.compile(rf"""[\s\["']*{re.escape(written)}["'\s]*[=.\]]""")
    return next((number for number, line in enumerate(lines, 1) if start.match(line)), 1)


def _unknown(written: str) -> str:
    close = difflib.get_close_matches(_key(written), _KINDS, n=1)
    guess = f" (did you mean {close[0]}?)" if close else ""
    return f'there is no setting "{written}"{guess}. The settings, with no [sections], are: {", ".join(_KINDS)}'


def _choices(key: str) -> str:
    kind = _KINDS[key]
    if get_origin(kind) is Literal:
        return "one of " + ", ".join(f'"{choice}"' for choice in get_args(kind))
    if key in RANGES:
        return f"a {'whole ' if kind is int else ''}number from {RANGES[key][0]} to {RANGES[key][1]} without quotes"
    if key in _TEXTS:
        return _TEXTS[key][1]
    if key == "seat_channels":
        return "a list of different channel numbers from 1, such as [1, 2, 3, 4]"
    return "true or false" if kind is bool else "text in quotes"


def _checked(key: str, given: object) -> object:
    kind = _KINDS[key]
    value: Any = given
    if isinstance(given, str) and (key == "wake_word" or kind is not str):
        value = given.strip().lower()
    if get_origin(kind) is Literal:
        fits = value in get_args(kind)
    elif key in RANGES:
        fits = type(value) in (int, float) and RANGES[key][0] <= value <= RANGES[key][1] and kind(value) == value
    elif key == "seat_channels":
        fits = isinstance(value, list) and all(type(one) is int and one > 0 for one in value)
        fits = fits and len(set(value)) == len(value)
    else:
        fits = isinstance(value, kind) and (key not in _TEXTS or bool(_TEXTS[key][0](value)))
        if fits and kind is str and re.search(r"[\0-\x1f]", value.strip()):
            raise ValueError(f"{key} has a control character; put it in single quotes, where it has a backslash")
    if not fits and key.startswith("mqtt"):  # the value may hold a password, and messages are logged
        raise ValueError(f"{key} must be {_choices(key)}")
    if not fits:
        raise ValueError(f"{key} must be {_choices(key)}, not {json.dumps(given, default=str, ensure_ascii=False):.60}")
    return value if get_origin(kind) is Literal else kind(value)


def _syntax_message(path: Path, lines: list[str], error: tomllib.TOMLDecodeError) -> str:
    place = re.search(r"at line (\d+)", str(error))
    number = min(int(place[1]), len(lines)) if place else len("\n".join(lines).rstrip().split("\n"))
    found = _ASSIGNMENT.match(lines[number - 1][:200])
    if found is None:
        mend = "write one setting a line, such as volume = 7"
    elif _key(found["key"]) not in _KINDS:
        mend = _unknown(found["key"])
    elif "overwrite" in str(error):
        mend = f"{_key(found['key'])} is set twice; remove one"
    else:
        key = _key(found["key"])
        mend = f"write {key} = followed by {_choices(key)}"
        if "\\" in found["value"]:
            mend += " (single quotes, where it has a backslash)"
    return f"{path}, line {number}: {mend}"
