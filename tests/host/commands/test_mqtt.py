"""The link to a real Mosquitto, which each test starts on the loopback interface."""

import json
import shutil
import socket
import subprocess
from contextlib import ExitStack

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from host.storage.settings import SettingsError, load_settings, without_secrets
from tests.support.command import COMMAND, tablehost
from tests.support.virtual_card import wait_until

MOSQUITTO = shutil.which("mosquitto", path="/usr/sbin:/usr/bin:/usr/local/sbin")
pytestmark = pytest.mark.skipif(not MOSQUITTO, reason="mosquitto is not installed")


class Home:
    """A broker with a password, and a client that stands for Home Assistant."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.messages = folder, stack, []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        subprocess.run(["mosquitto_passwd", "-c", "-b", folder / "users", "table", "s3cret"], check=True)
        (folder / "broker.conf").write_text(
            f"user root\nlistener {self.port} 127.0.0.1\npassword_file {folder}/users\n"
        )
        account = 'mqtt_user = "table"\nmqtt_password = "s3cret"\n'
        (folder / "settings.toml").write_text(f'mqtt_broker = "127.0.0.1:{self.port}"\n{account}')
        self.client = Client(CallbackAPIVersion.VERSION2)
        self.client.username_pw_set("table", "s3cret")
        self.client.on_connect = lambda *_: self.client.subscribe("#")
        self.client.on_message = lambda _, __, message: self.messages.append((message.topic, message.payload.decode()))
        self.client.reconnect_delay_set(1, 1)
        self.client.connect_async("127.0.0.1", self.port)
        self.client.loop_start()
        stack.callback(self.client.disconnect)

    def start(self, *command, **options):
        process = self.stack.enter_context(subprocess.Popen(list(map(str, command)), text=True, **options))
        self.stack.callback(process.kill)
        return process

    def broker(self):
        return self.start(MOSQUITTO, "-c", self.folder / "broker.conf", stderr=subprocess.DEVNULL)

    def host(self, *lines):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        host = self.start(*COMMAND, "play", "--text", "--state", self.folder, **pipes)
        print(*lines, sep="\n", file=host.stdin, flush=True)
        return host

    def latest(self, topic):
        return dict(self.messages).get(topic)

    def shows(self, **wanted):
        def is_so():
            return wanted.items() <= json.loads(self.latest("tablehost/state") or "{}").items()

        wait_until(is_so, f"the state never had {wanted}")

    def events(self, name):
        events = (json.loads(payload) for topic, payload in self.messages if topic == "tablehost/events")
        return [event for event in events if event["event"] == name]


@pytest.fixture
def home(tmp_path):
    with ExitStack() as stack:
        yield Home(tmp_path, stack)


def test_home_assistant_finds_the_sensors_and_works_the_controls(home):
    home.broker()
    home.host("play team three with Mia, Sam and Tom and one star", "is grandma coming", "what did you hear", "ready")
    home.shows(game="TEAM3", score=0, turn="Tom", volume=7)
    found = {topic: json.loads(text) for topic, text in home.messages if topic.startswith("homeassistant/")}
    assert sorted(topic.split("/")[1] + " " + topic.split("/")[3] for topic in found) == [
        *("button pause", "button resume", "number volume"),
        *("sensor game", "sensor score", "sensor time_left", "sensor turn"),
    ]

    def press(entity, payload="PRESS"):
        home.client.publish(
            found["homeassistant/{}/tablehost/{}/config".format(*entity.split())]["command_topic"], payload
        )

    press("number volume", "99"), press("number volume", "4.0")  # in mid-round, when a spoken one must wait
    home.shows(volume=4)
    press("button pause")
    wait_until(lambda: any(not clock["running"] for clock in home.events("clock")), "it did not pause")
    home.shows(time_left=180)
    press("button resume")
    wait_until(lambda: home.events("clock")[-1]["running"], "it did not resume")
    assert "grandma" not in str(home.messages) and load_settings(home.folder / "settings.toml").volume == 4


def test_the_link_outlives_a_late_broker_its_restart_and_the_hosts(home, monkeypatch):
    monkeypatch.setenv("TABLEHOST_MQTT_APART", "1")  # as the service runs them
    home.start(*COMMAND, "mqtt", "--state", home.folder)
    host, broker = home.host("play connect team with Mia and Sam", "5 piles", "next, miss"), home.broker()
    home.shows(game="Connec'Team", turn="Sam and Mia")
    host.kill()
    wait_until(lambda: home.latest("tablehost/status") == "offline", "the host was not missed")
    broker.kill(), broker.wait(), home.messages.clear()
    home.broker(), home.host("resume", "next, miss")
    home.shows(turn="Mia and Sam")
    assert home.latest("tablehost/status") == "online" and home.latest("homeassistant/sensor/tablehost/score/config")


def test_watch_follows_one_host_after_another(home):
    (home.folder / "settings.toml").unlink()
    watcher = home.start(*COMMAND, "watch", "--follow", "--catch-up", "--state", home.folder, stdout=subprocess.PIPE)
    for lines, game in ((["play mind merge"], "mind_merge"), (["play a race with six players", "yes"], "race")):
        host = home.host(*lines)
        assert any(json.loads(line).get("variant") == game for line in watcher.stdout)
        host.kill(), host.wait()


def test_it_is_off_by_default_and_the_password_goes_nowhere(home, tmp_path_factory):
    assert "nothing to link to" in tablehost("mqtt", "--state", tmp_path_factory.mktemp("empty")).stderr
    settings = home.folder / "settings.toml"
    assert b"s3cret" not in without_secrets(settings) and "s3cret" not in repr(load_settings(settings))
    settings.write_text('mqtt_broker = "mqtt://table:s3cret@127.0.0.1"')
    with pytest.raises(SettingsError, match="no user name") as refusal:
        load_settings(settings)
    assert "s3cret" not in str(refusal.value)
