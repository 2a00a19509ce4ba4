"""What the two released versions stored. Each folder is named after the commit that wrote it."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.typed_table import Table

SAMPLES = Path(__file__).parent / "format-1"


@pytest.fixture
def opened(tmp_path):
    return lambda name: Table(shutil.copytree(SAMPLES / name, tmp_path / "state"))


def within(old, new):
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items() if key not in ("format", "offer"))
    return len(old) <= len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new


def stored(folder):
    return json.loads((folder / "game.jsonl").read_text().splitlines()[-1])


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_it_opens_whole_and_is_written_as_format_2(opened, name):
    table = opened(name)
    assert "resume" in table.greeting.said
    table("resume; take a break; our team is called the Foxes")
    old, new = stored(SAMPLES / name), stored(table.folder)
    old["game"].pop("pile", None)  # one that is in hand is saved again only once it has been played
    assert new["format"] == 2 and within(old["game"], new["game"]) and old["table"]["names"] == new["table"]["names"]
    records = [
        json.loads((folder / "records.json").read_text())["records"] for folder in (SAMPLES / name, table.folder)
    ]
    assert within(*records) and not list(table.folder.glob("*damaged*"))


def test_a_game_with_the_box_goes_on(opened):
    table = opened("648d895-box")
    assert "Three points, with three piles left. Tom and Mia. Red, round." in table("resume").said
    assert table("apple / apple").verdicts == [("match", 4)]
    assert "Mission three, good" in table("how is our campaign").said


def test_a_round_goes_on_with_its_time(opened):
    resumed = opened("648d895-team3")("resume")
    assert "One of five successes, and one of three failures" in resumed.said and "two minutes twenty" in resumed.said
    assert resumed.of("round", "architect") == [3]


@pytest.mark.parametrize(("name", "card"), [("648d895-draft", "crunchy"), ("965f6d0-draft", "buttons")])
def test_the_cards_on_offer_become_a_hand(opened, name, card):
    table = opened(name)
    assert card in table("resume").said
    table(f"{card}, new pile")
    assert table.game.placed[-1].card == card and all(len(hand) == 3 for hand in table.game.hands)


def test_the_host_is_still_the_partner(opened):
    table = opened("965f6d0-partner")
    assert table("resume; badminton").verdicts == [("match", 2)]
    assert table("iceberg").verdicts == [("match", 4)]


def test_dealt_piles_come_as_they_were_saved(opened):
    table = opened("965f6d0-dealt")
    assert table("resume; pass").of("pile", "cards")[-1] == ["space", "dark", "sky"]


def test_a_cards_number_still_means_its_wall(opened):
    table = opened("965f6d0-walls")
    assert "Card thirty six" in table("resume").said
    assert table("ready; finished").of("round", "cards") == [[8]]
    assert "wall cards" in table("end the game; yes; play again").said
    assert "forty seconds" in table("what's our fastest build").said
