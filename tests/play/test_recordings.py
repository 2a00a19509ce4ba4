"""`play --audio`, on recordings made by players who reacted to a first run of the same host."""

from pathlib import Path

import numpy as np
import pytest
import soundfile

from audio.files import read_sound
from audio.samples import RATE, levelled, trimmed
from tests.play.conftest import write_settings
from tests.support.command import events_of, tablehost
from tests.support.speakers import MAN, WOMAN, say

VOICES = Path(__file__).parents[3] / "shared" / "voices"
needs_voices = pytest.mark.skipif(not VOICES.is_dir(), reason="the recordings in ../shared/voices are absent")
with_either_people = pytest.mark.parametrize(
    "people", ["synthetic", pytest.param("real", marks=[needs_voices, pytest.mark.long])]
)
SUPERVISOR = (
    "Take the long blue piece and stand it on its end. No, stop, the other way round.",
    "Is that one done? Then put the small one across the top of it, very gently.",
    "We are not finished yet, there is plenty of time. Wait, it is going to fall.",
)
HOUSE_RULES = {"voice": "pyttsx3", "explanations": "brief"}


def replay(samples, folder, *options, **settings):
    folder.mkdir()
    soundfile.write(folder / "in.wav", samples, RATE, "FLOAT")
    state = write_settings(folder / "state", **HOUSE_RULES | settings)
    return events_of(tablehost("play", "--audio", folder / "in.wav", "--json", "--seed", 1, "--state", state, *options))


def answer(people, word, seat):
    if people == "synthetic":
        return say(word, (MAN, WOMAN)[seat])
    return levelled(trimmed(read_sound(sorted(VOICES.glob(f"answers/{word}__*"))[seat])[:, 0]), 0.1)


def talk(people, seconds):
    if people == "synthetic":
        parts = [np.pad(say(text, voice), (0, RATE // 2)) for voice in (MAN, WOMAN) for text in SUPERVISOR]
    else:
        parts = [levelled(read_sound(path)[:, 0], 0.1) for path in sorted(VOICES.glob("talk/*"))[:6]]
    return np.resize(np.concatenate(parts), seconds * RATE)


@with_either_people
def test_connecteam_with_two_voices_at_once(simulated, tmp_path, people):
    turns = [
        ("pet and fur", ("cat", "cat")),
        ("farm and animal", ("cow", "pig")),
        ("fruit and sweet", ("banana", "banana")),
        ("sky and weather", ("cloud", "snow")),
    ]
    family = simulated(**HOUSE_RULES)
    family.start("play Connect Team with four players")
    family.insist("we have four piles", lambda: family.awaited == "pile")
    for cards, words in turns:
        family.play_turn(cards, words, [answer(people, word, seat) for seat, word in enumerate(words)])
    events = replay(np.concatenate(family.tapes.heard), tmp_path / "replay")
    assert events == family.table.events
    assert 2 <= family.latest("game_over")["score"] <= 3, family.story()
    assert family.overrulings == 0, family.story()


@with_either_people
def test_a_team3_round_with_talk_going_on(simulated, tmp_path, people):
    family = simulated(**HOUSE_RULES, round_seconds=70)
    family.start("play Team Three with three players and one star")
    family.start_round()
    since = len(family.table.events)
    family.table.sound(talk(people, 45))
    assert [event["left"] for event in family.all("time")] == [60, 30]
    assert [event["event"] for event in family.table.events[since:]] == ["time", "say"] * 2, family.story()
    family.insist("finished", lambda: family.all("round_over"))
    events = replay(np.concatenate(family.tapes.heard), tmp_path / "replay", round_seconds=70)
    assert events == family.table.events
    assert [event["success"] for event in family.all("round_over")] == [True]


@pytest.mark.long
def test_what_comes_later_changes_nothing_earlier_and_the_record_keeps_the_timeline(simulated, tmp_path):
    family = simulated(voice="auto", explanations="brief")
    family.start("play mind merge")
    family.table.wait(1)
    family.table.room.play(say("Computer, ready."))
    family.table.wait(0.6)
    fork, common = family.table.host.now, np.concatenate(family.tapes.heard)
    family.table.wait(6)
    other = np.concatenate([common, say("Something else entirely."), np.zeros(RATE + 7, np.float32)])
    events = replay(other, tmp_path / "replay", "--record", tmp_path / "out.wav", voice="auto")
    assert [one for one in events if one["t"] <= fork] == [one for one in family.table.events if one["t"] <= fork]
    assert events != family.table.events
    recorded = read_sound(tmp_path / "out.wav", 600)[:, 0]
    assert len(recorded) == len(other)
    assert np.abs(recorded[: len(common)] - np.concatenate(family.tapes.played)[: len(common)]).max() < 1e-4


def test_a_stereo_file_at_another_rate_is_hosted_to_its_last_word_and_saved(tmp_path, ears):
    request = np.repeat(say("Computer, play mind merge."), 3)
    soundfile.write(tmp_path / "in.flac", np.stack([request, request / 2], axis=1), 3 * RATE)
    state = write_settings(tmp_path / "state", **HOUSE_RULES)
    tablehost("play", "--text", "--state", state)  # its greeting is out of the way
    events = events_of(tablehost("play", "--audio", tmp_path / "in.flac", "--json", "--state", state))
    assert max(event["t"] for event in events) == pytest.approx(len(request) / 3 / RATE, abs=0.001)
    resumed = events_of(tablehost("play", "--text", "--json", "--state", state, typed="resume\nready\nfinished\n"))
    assert [event["result"] for event in resumed if event["event"] == "game_over"] == ["won"]


def test_the_demo_plays_a_game_and_saves_its_sound_where_there_is_no_speaker(new_card, ears, tmp_path, monkeypatch):
    new_card()
    (tmp_path / "no cards.conf").touch()
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "no cards.conf"))
    monkeypatch.chdir(tmp_path)
    done = tablehost("demo", "--json")
    events = events_of(done)
    assert "synthetic" in done.stderr
    assert [event["event"] for event in events].count("game_over") == 1
    assert {event["verdict"] for event in events if event["event"] == "verdict"} == {"match", "miss"}
    assert len(read_sound(tmp_path / "tablehost-demo.wav", 600)) / RATE == pytest.approx(events[-1]["t"], abs=1)
