"""Carries events to the broker and controls to the host. Either may come and go."""

import json
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from host.commands.mqtt.board import Board
from host.commands.mqtt.discovery import BUTTONS, PREFIX, announcements
from host.drivers.control import SocketError, ask, following
from host.storage.settings import Settings, broker_address

# What the host says can repeat what it overheard, and the rest is of no use away from the table.
KEPT_IN_THE_ROOM = ("say", "sound", "listen")
TICK = 1.0  # seconds between two looks at a running clock
log = logging.getLogger(__name__)


class Link:
    def __init__(self, settings: Settings, state: Path) -> None:
        self._name, self._state = settings.mqtt_name, state
        self._board, self._host_is_up = Board(), False
        self._sent: dict[str, str] = {}
        self._lock, self._closed = threading.RLock(), threading.Event()
        self._complaint = ""
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.on_connect, client.on_message = self._connected, self._obey
        client.on_connect_fail = lambda *_: self._complain(f"{settings.mqtt_broker} does not answer")
        client.will_set(f"{self._name}/status", "offline", retain=True)
        client.username_pw_set(settings.mqtt_user or None, settings.mqtt_password or None)
        client.reconnect_delay_set(1, 30)
        address = urlsplit(broker_address(settings.mqtt_broker))
        if address.scheme == "mqtts":
            client.tls_set()
        client.connect_async(address.hostname or "", address.port or (8883 if address.scheme == "mqtts" else 1883))
        client.loop_start()
        for work in (self._follow, self._tick):
            threading.Thread(target=work, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._note_host(is_up=False)
        self._client.disconnect()

    def _follow(self) -> None:
        for entry in following(self._state, "standing", "standing", self._note_host, self._closed):
            with self._lock:
                self._board.follow(entry, time.monotonic())
                if entry["event"] not in KEPT_IN_THE_ROOM:
                    self._client.publish(f"{self._name}/events", json.dumps(entry))
                self._publish()

    def _tick(self) -> None:
        while not self._closed.wait(TICK):
            self._publish()

    def _note_host(self, is_up: bool) -> None:
        with self._lock:
            self._board, self._host_is_up = Board(), is_up and not self._closed.is_set()
            self._publish()

    def _publish(self, *, afresh: bool = False) -> None:
        """Only the status is retained by the broker: names must not outlive `records erase` there."""
        with self._lock:
            now = {"status": "online" if self._host_is_up else "offline"}
            now |= {"state": json.dumps(self._board.state(time.monotonic()))} if self._host_is_up else {}
            for topic, payload in now.items():
                if afresh or self._sent.get(topic) != payload:
                    self._client.publish(f"{self._name}/{topic}", payload, retain=topic == "status")
            self._sent = now

    def _announce(self) -> None:
        for topic, settings in announcements(self._name):
            self._client.publish(topic, json.dumps(settings), retain=True)
        self._publish(afresh=True)
        # Home Assistant subscribes only once it has read those.
        again = threading.Timer(3 * TICK, lambda: self._publish(afresh=True))
        again.daemon = True
        again.start()

    def _connected(self, client: Client, _data: object, _flags: object, reason: Any, _properties: object) -> None:
        if reason.is_failure:
            self._complain(f"the broker refuses ({reason}); check mqtt_user and mqtt_password in the settings")
            return
        self._complaint = ""
        log.info("Linked to the MQTT broker.")
        client.subscribe([(f"{self._name}/set/+", 0), (f"{PREFIX}/status", 0)])
        self._announce()

    def _obey(self, _client: Client, _data: object, message: MQTTMessage) -> None:
        key, payload = message.topic.rpartition("/")[2], message.payload[:20].decode(errors="replace")
        if message.retain:  # an old order would be carried out at every reconnection
            return
        try:
            if message.topic == f"{PREFIX}/status":
                self._announce()
            elif key in BUTTONS:
                list(ask(self._state, {"tell": BUTTONS[key]}))
            elif key == "volume":
                list(ask(self._state, {"volume": payload.removesuffix(".0")}))
        except SocketError as error:
            log.warning("An order by MQTT was not carried out: %s", error)

    def _complain(self, complaint: str) -> None:
        if complaint != self._complaint:
            log.warning("No MQTT link yet: %s. It keeps trying.", complaint)
        self._complaint = complaint


@contextmanager
def linked(settings: Settings, state: Path) -> Iterator[None]:
    link = Link(settings, state)
    try:
        yield
    finally:
        link.close()


def run_link(settings: Settings, state: Path) -> int:
    """Until it is stopped."""
    if not settings.mqtt_broker:
        log.info("There is no mqtt_broker in the settings, so there is nothing to link to.")
        return 0
    with linked(settings, state):
        threading.Event().wait()
    return 0
