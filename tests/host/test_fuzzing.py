"""Whatever a file holds, it is read, or refused in words, and nothing is lost. Decks are in tests/grammars/deck."""

import json
import tempfile
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from host.commands.judge import judge_batch
from host.storage.settings import Settings, SettingsError, load_settings, save_changes
from tests.support.typed_table import CONNECTEAM, TEAM3, Table

seeded = settings(derandomize=True, max_examples=80, deadline=None, suppress_health_check=list(HealthCheck))
scalars = st.none() | st.booleans() | st.integers(-2, 12) | st.integers() | st.floats() | st.text(max_size=8)
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner))
toml_values = st.sampled_from(['"full"', "'''x'''", "True", "7", "1e999", "nan", "[1, 2]", "{a = 1}", '"\\"', '"~x/y"'])
setting_lines = st.builds(
    "{} = {}{}".format,
    st.sampled_from([field.name for field in fields(Settings)]),
    toml_values | st.text(max_size=6),
    st.sampled_from(["", " # ours", "\r"]),
)


@seeded
@given(st.lists(setting_lines, max_size=3).map("\n".join).map(str.encode) | st.binary(max_size=40))
def test_settings_are_read_and_can_be_changed_or_are_refused(tmp_path, content):
    path = tmp_path / "settings.toml"
    path.write_bytes(content)
    try:
        before = load_settings(path)
    except SettingsError as error:
        assert "settings.toml" in str(error)
    else:
        save_changes(path, {"volume": 3})
        assert vars(load_settings(path)) == vars(before) | {"volume": 3}


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        yield from places(value) if isinstance(value, dict | list) else ()


@pytest.fixture(scope="module")
def saves(tmp_path_factory):
    scripts = (
        f"{CONNECTEAM}; pet and fur; player three helps; cat / cat / dog; red and round",
        f"{CONNECTEAM}; pass; no more piles; {TEAM3}; ready; finished; ready; :wait 20; pause",
        "play without cards; pass",
    )
    folders = [tmp_path_factory.mktemp("saved") for _ in scripts]
    for folder, script in zip(folders, scripts, strict=True):
        Table(folder)(script)
    return [{path.name: path.read_text().splitlines()[-1] for path in folder.glob("*.json*")} for folder in folders]


@settings(seeded, max_examples=250)
@given(st.data())
def test_a_save_with_any_one_value_changed_plays_on_or_is_kept_aside(saves, data):
    files = dict(data.draw(st.sampled_from(saves)))
    name = data.draw(st.sampled_from(sorted(files)))
    saved = json.loads(files[name])
    holder, key = data.draw(st.sampled_from(list(places(saved))))
    holder[key] = data.draw(scalars | st.lists(scalars, max_size=2))
    files[name] = json.dumps(saved)
    with tempfile.TemporaryDirectory() as folder:
        for one, text in files.items():
            Path(folder, one).write_text(text + "\n")
        table = Table(Path(folder))
        if "set it aside" in table.greeting.said:
            assert Path(folder, f"{name}.damaged-1").read_text() == files[name] + "\n"
        assert table("resume; score; ready; pass; finished; undo; what are the records; play again").said


@seeded
@given(
    st.lists(st.dictionaries(st.sampled_from(["id", "cards", "words", "audio", "players", "x"]), values), max_size=3)
)
def test_every_request_of_a_batch_gets_its_reply(tmp_path, capsys, requests):
    (tmp_path / "batch").write_text("".join(f"{json.dumps(request)}\n" for request in requests))
    status = judge_batch(tmp_path / "batch", Settings())
    replies = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len(replies) == len(requests) and status == any("error" in reply for reply in replies)
