"""The messages by which Home Assistant finds the host."""

from collections.abc import Iterator
from importlib import metadata

from host.storage.settings import RANGES

PREFIX = "homeassistant"
SENSORS: dict[str, dict[str, object]] = {
    "game": {"name": "Game", "icon": "mdi:cards"},
    "score": {"name": "Score", "icon": "mdi:counter"},
    "turn": {"name": "Whose turn", "icon": "mdi:account-multiple"},
    "time_left": {"name": "Time left", "device_class": "duration", "unit_of_measurement": "s"},
}
BUTTONS = {"pause": "pause the game", "resume": "resume"}  # and the words that each stands for


def announcements(name: str) -> Iterator[tuple[str, dict[str, object]]]:
    """Each entity's topic and settings."""
    device = {"identifiers": [name], "name": name, "model": "tablehost", "sw_version": metadata.version("tablehost")}

    def entity(component: str, key: str, **own: object) -> tuple[str, dict[str, object]]:
        shared = {"unique_id": f"{name}_{key}", "availability_topic": f"{name}/status", "device": device}
        if component != "button":
            shared |= {"state_topic": f"{name}/state", "value_template": f"{{{{ value_json.{key} }}}}"}
        if component != "sensor":
            shared["command_topic"] = f"{name}/set/{key}"
        return f"{PREFIX}/{component}/{name}/{key}/config", shared | own

    yield from (entity("sensor", key, **own) for key, own in SENSORS.items())
    yield from (entity("button", key, name=key.capitalize()) for key in BUTTONS)
    least, most = RANGES["volume"]
    yield entity("number", "volume", name="Volume", icon="mdi:volume-high", min=least, max=most, step=1)
