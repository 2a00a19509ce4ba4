import json

import pytest
import soundfile

from audio.samples import RATE, resample
from host.commands.judge import Judge
from host.storage.settings import Settings
from tests.support.answers import at_once
from tests.support.command import events_of, tablehost

GOOD = {"id": "good", "cards": ["pet"], "words": ["cat", "the cats"]}


def lines(*requests):
    return "".join(f"{request if isinstance(request, str) else json.dumps(request)}\n" for request in requests)


def test_a_batch_gets_one_reply_a_request_in_order(tmp_path):
    batch = tmp_path / "batch.jsonl"
    foul = {"id": 2, "cards": ["baking"], "words": ["baker", "Baker"]}
    batch.write_text(lines(GOOD, "", foul, {"id": 3, "cards": [], "words": [7, "eight"]}), "utf-8-sig", newline="\r\n")
    reason = {"reason": "same_root", "word": "baker", "card": "baking"}
    assert events_of(tablehost("judge", "--batch", batch)) == [
        {"id": "good", "verdict": "match", "words": ["cat", "cats"]},
        {"id": 2, "verdict": "foul", "words": ["baker", "baker"], "foul": reason},
        {"id": 3, "verdict": "miss", "words": ["seven", "eight"]},
    ]


def test_bad_requests_are_named_and_the_others_finished(tmp_path):
    bad = {
        "{nonsense": "not JSON",
        "[1]": "not a JSON object",
        '{"id": 1, "cards": ["pet"]}': 'either "words" or "audio"',
        '{"id": 1, "cards": "pet", "words": ["a", "b"]}': '"cards" must be a list',
        '{"id": 1, "words": ["a", "b"], "players": 9}': "2 players answer at once",
        '{"card": ["pet"], "words": ["pet", "pet"]}': 'did you mean "cards"',
        '{"crads": ["pet"], "words": ["pet", "pet"]}': 'did you mean "cards"',
        '{"Players": 3, "words": ["a", "b"]}': 'did you mean "players"',
        '{"names-alowed": true, "words": ["a", "b"]}': 'did you mean "names_allowed"',
        '{"wrods": ["a", "b"]}': 'did you mean "words"',
        json.dumps({"words": ["ab" * 5000] * 2}): "too long",
        json.dumps({"words": ["a", "b"], "cards": ["red"] * 5000}): "too long",
        json.dumps({"words": ["ab" * 500_000] * 2}): "too long",
        json.dumps({"id": 1, "audio": [str(tmp_path / "gone.wav")]}): "gone.wav",
    }
    done = tablehost("judge", "--batch", "-", typed=lines(*bad, GOOD))
    *refused, last = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, last["verdict"]) == (1, "match")
    for number, (reply, complaint, cause) in enumerate(
        zip(refused, done.stderr.splitlines(), bad.values(), strict=True)
    ):
        assert (reply["verdict"], reply["words"]) == ("unsure", [])
        assert cause in reply["error"]
        assert f"line {number + 1}: {reply['error']}" in complaint


def test_keys_of_the_callers_own_are_ignored():
    own = {"note": 1, "stats": 2, "card": "beside cards", "word": "cat", "expected": "match", "plays": 3}
    assert Judge(Settings()).reply(GOOD | own)["verdict"] == "match"


def test_a_missing_batch_is_one_line(tmp_path):
    done = tablehost("judge", "--batch", tmp_path / "none.jsonl")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "none.jsonl" in done.stderr


@pytest.mark.parametrize(
    ("name", "rate", "channels"), [("a.wav", 16_000, 1), ("a.flac", 44_100, 2), ("a.ogg", 48_000, 1)]
)
def test_any_ordinary_sound_file_gives_the_same_verdict(tmp_path, name, rate, channels):
    soundfile.write(tmp_path / name, resample(at_once("rocket", "astronaut"), RATE, rate).repeat(channels, 1), rate)
    (reply,) = events_of(tablehost("judge", tmp_path / name, "--cards", "space", "travel"))
    assert reply["verdict"] == "miss"
