"""Settings changed by voice."""

from typing import get_args, get_type_hints

from engine.table import require
from grammars import slots
from grammars.intents import Intent
from grammars.speaking.lines import duration
from grammars.words import normalise, same_word
from host.dialogue.hosting import Scene
from host.dialogue.state import QuestionKind
from host.storage.settings import DEFAULT_WAKE_WORD, RANGES, Settings, is_wake_word

RATE_STEP, COUNT_STEP = 0.1, 0.1
PERCENT_FROM = 20  # "volume fifty" is on a scale of a hundred
THINKING_SECONDS = 15
FAMILY_SECONDS = 120  # added to a timed round in family play
CAUTIONS = get_args(get_type_hints(Settings)["caution"])


def _within(key: str, value: float) -> bool:
    return RANGES[key][0] <= value <= RANGES[key][1]


def volume(scene: Scene, intent: Intent[slots.Volume]) -> None:
    now, (least, most) = scene.state.settings.volume, map(int, RANGES["volume"])
    amount = intent.slots.get("by", intent.slots.get("level", 1))
    if "percent" in intent.slots or amount >= PERCENT_FROM:
        amount = max(1, (intent.slots.get("percent", amount) * most + 50) // 100)
    wanted = now + intent.slots["step"] * amount if "step" in intent.slots else amount
    level = min(max(wanted, least), most)
    require(level == wanted or level != now, "loudest" if level == most else "quietest")
    require(level == wanted or "step" in intent.slots, "volume_range", most=most)
    scene.set_settings(volume=level)
    scene.say("house.volume", level=level)


def speech_rate(scene: Scene, intent: Intent[slots.Step]) -> None:
    rate = round(scene.state.settings.speech_rate + RATE_STEP * intent.slots["step"], 2)
    require(_within("speech_rate", rate), "fastest" if rate > 1 else "slowest")
    scene.set_settings(speech_rate=rate)
    scene.say("house.faster" if intent.slots["step"] > 0 else "house.slower")


def count_pace(scene: Scene, intent: Intent[slots.Step]) -> None:
    seconds = round(scene.state.settings.count_seconds - COUNT_STEP * intent.slots["step"], 2)
    require(_within("count_seconds", seconds), "fastest" if intent.slots["step"] > 0 else "slowest")
    scene.set_settings(count_seconds=seconds)
    scene.say("house.count_faster" if intent.slots["step"] > 0 else "house.count_slower")


def explanations(scene: Scene, intent: Intent[slots.Explanations]) -> None:
    scene.set_settings(explanations=intent.slots["value"])
    if intent.slots["value"] == "full":
        scene.remember(explained=())
    scene.say(f"house.{intent.slots['value']}")


def _seconds(intent: Intent[slots.Length], now: int) -> int:
    named = int(60 * intent.slots.get("minutes", 0) + intent.slots.get("seconds", 0))
    if not intent.slots.keys() & {"minutes", "seconds"}:
        return now
    return now + intent.slots["step"] * named if "step" in intent.slots else named


def round_length(scene: Scene, intent: Intent[slots.Length]) -> None:
    least, most = map(int, RANGES["round_seconds"])
    seconds = _seconds(intent, scene.state.settings.round_seconds)
    require(_within("round_seconds", seconds), "round_length", least=least, most=most // 60)
    scene.set_settings(round_seconds=seconds)
    scene.say("house.round_length", length=duration(seconds))
    if scene.family:
        scene.say("family.extra_time", extra=duration(FAMILY_SECONDS))


def timed_count(scene: Scene, intent: Intent[slots.TimedCount]) -> None:
    now = scene.state.settings.thinking_seconds or THINKING_SECONDS
    seconds = _seconds(intent, now) if intent.slots.get("on", True) else 0
    require(_within("thinking_seconds", seconds), "thinking_time", most=int(RANGES["thinking_seconds"][1]) // 60)
    scene.set_settings(thinking_seconds=seconds)
    scene.say("house.timed_count" if seconds else "house.untimed_count", length=duration(seconds))


def switch(scene: Scene, intent: Intent[slots.Switch]) -> None:
    """A rule that is on or off. "No ticks or time calls" sets two."""
    for key in (intent.name, *(other for other in ("ticks", "time_calls") if other in intent.slots)):
        scene.set_settings(**{key: intent.slots["on"]})
        scene.say(f"house.{key}_{'on' if intent.slots['on'] else 'off'}")


def caution(scene: Scene, intent: Intent[slots.Step]) -> None:
    place = CAUTIONS.index(scene.state.settings.caution) + intent.slots["step"]
    level = CAUTIONS[min(max(place, 0), len(CAUTIONS) - 1)]
    scene.set_settings(caution=level)
    scene.say(f"house.caution_{level}")


def wake_word(scene: Scene, intent: Intent[slots.Word], first: str | None = None) -> None:
    """A new wake word must be heard the same way twice, or the table could lose the host."""
    if "word" not in intent.slots:
        scene.ask(_WAKE_WORD, "house.which_wake_word")
        return
    word = normalise(intent.slots["word"])
    require(is_wake_word(word), "wake_word")
    if first is None:
        scene.ask(_WAKE_WORD, "house.wake_word_again", about=word)
    elif same_word(word, first):
        scene.set_settings(wake_word=first)
        scene.say("house.wake_word_set", default=DEFAULT_WAKE_WORD)
    else:
        scene.say("house.wake_word_differs", first=first, second=word)


def reset_wake_word(scene: Scene, _: Intent) -> None:
    scene.set_settings(wake_word=DEFAULT_WAKE_WORD)
    scene.say("house.wake_word_reset")


_WAKE_WORD = QuestionKind("word", {"word": wake_word, "wake_word": wake_word}, "word", lapses=True)
