import numpy as np
import pytest

from audio.samples import RATE
from host.commands.doctor import judge_clipping, judge_echo, judge_level
from tests.support.command import tablehost
from tests.support.speakers import installed_models


def noise(level, seconds=1):
    return np.clip(np.random.default_rng(0).normal(0, level, (seconds * RATE, 1)), -1, 1).astype(np.float32)


def checks_of(done):
    return {line.split()[1]: (line.split()[0], line) for line in done.stdout.splitlines()[:-1]}


@pytest.mark.parametrize(
    ("speech", "room", "status", "advice"),
    [
        (0.05, 0.001, "ok", "speech at -26 dB"),
        (0, 0, "FAULT", "Unmute"),
        (0.003, 0.0002, "FAULT", "raise the capture level"),
        (0.001, 0.001, "note", "Nobody was heard"),
        (0.2, 0.1, "note", "noisy"),
    ],
)
def test_levels(speech, room, status, advice):
    check = judge_level(noise(speech), noise(room))
    assert (check.status, advice in check.finding) == (status, True)


def test_clipping_says_which_knob_to_turn():
    assert judge_clipping(noise(0.1), noise(0.1)).status == "ok"
    assert "Lower the volume" in judge_clipping(noise(0.6), noise(0.1)).finding
    assert "Lower the capture level" in judge_clipping(noise(0.1), noise(0.6)).finding


def test_a_speaker_that_is_not_heard_is_only_noted():
    assert judge_echo(noise(0.001), noise(0.1)[:, 0], noise(0.001)).status == "note"


@pytest.mark.xdist_group("real_time")
@pytest.mark.parametrize(
    ("echo", "topic", "finding"),
    [(True, "echo", "dB of the host's own voice"), pytest.param(False, "level", "Unmute", marks=pytest.mark.long)],
    ids=["a room that echoes", "a perfectly silent one"],
)
def test_every_part_of_a_working_machine_is_checked(new_card, tmp_path, echo, topic, finding):
    installed_models()
    new_card(echo=echo).plug_in()
    checks = checks_of(tablehost("doctor", "--state", tmp_path))
    assert list(checks)[:5] == ["settings", "saves", "voice", "models", "speed"]
    assert [checks[part][0] for part in ("models", "devices", "clipping")] == ["ok"] * 3
    assert finding in checks[topic][1]
    assert 'microphone = "default"  # in use: the system\'s default' in tablehost("doctor", "--devices").stdout


def test_every_fault_is_listed_with_its_mend(new_card, tmp_path, monkeypatch):
    new_card()
    monkeypatch.setenv("TABLEHOST_MODELS", str(tmp_path))
    (tmp_path / "settings.toml").write_text('microphone = "table"\ndeck = "gone.txt"')
    done = tablehost("doctor", "--state", tmp_path)
    faults = {topic: line for topic, (status, line) in checks_of(done).items() if status == "FAULT"}
    assert (done.returncode, list(faults)) == (1, ["settings", "models", "devices"])
    assert "tablehost setup" in faults["models"]
