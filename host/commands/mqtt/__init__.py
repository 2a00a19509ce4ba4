"""The link to an MQTT broker, and through it to Home Assistant. It reaches the host by its socket."""

from host.commands.mqtt.link import linked, run_link

__all__ = ["linked", "run_link"]
