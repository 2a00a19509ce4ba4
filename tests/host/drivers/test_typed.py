import io
import json
from pathlib import Path

import pytest

from host.drivers.transcript import Transcript
from host.drivers.typed import play_typed
from host.session import Session
from tests.support.typed_table import TEAM3, Table

SHARED_GAMES = sorted((Path(__file__).parents[4] / "shared/games").glob("*.txt"))
WORDS_A_SECOND = 2.6


def transcript(folder, lines, **options):
    stream = io.StringIO()
    play_typed(Session(folder, folder / "settings.toml", 1), Transcript(stream, as_json=False), lines, **options)
    return stream.getvalue()


@pytest.mark.parametrize("real_time", [False, True])
def test_lines_as_windows_saves_them(tmp_path, real_time):
    lines = [
        "\ufeffComputer, play Connec\u2019Team with two players\r\n",
        "\r\n",
        "1 pile\r\n",
        "computer and office\r\n",
        "desk/desk",
    ]
    text = transcript(tmp_path, lines, real_time=real_time)
    assert "Host: Computer, office.\n" in text and "Host: Final score" in text


@pytest.mark.parametrize("line", [":wait", ":wait soon", ":wait -5", ":wait 1e99", ":wait nan", ":sleep 3"])
def test_a_bad_instruction_is_named_and_lets_no_time_pass(tmp_path, caplog, line):
    table = Table(tmp_path)
    assert table(line) == [] and table.driver.now == 0 and ":wait 30" in caplog.text


def test_the_end_of_input_saves_the_clock(tmp_path):
    transcript(tmp_path, [TEAM3, "ready", ":wait 12.5"])
    assert Table(tmp_path).game.attempt.left == 167.5


def test_the_seed_decides_the_draw(tmp_path):
    def drawn(folder, seed):
        table = Table(tmp_path / folder, seed)
        table("play connect team without cards with four players")
        return table.game

    assert drawn("a", 1) == drawn("b", 1) != drawn("c", 2)


def test_what_players_call_themselves_stays_text(tmp_path):
    table = Table(tmp_path)
    assert "{wake}" in table("play a challenge with four players, the theme is red {wake} things").said


@pytest.mark.parametrize(
    "start",
    [
        "play connect team with two players; 9 piles",
        "play a challenge with four players; 9 piles",
        *(f"play mission {number} with four players; 9 piles" for number in range(1, 8)),
        TEAM3,
        "play mind merge",
        "play three versus three with six players",
    ],
)
def test_even_a_new_table_is_soon_playing(tmp_path, start):
    assert len(Table(tmp_path)(start).said.split()) / WORDS_A_SECOND < 45


@pytest.mark.skipif(not SHARED_GAMES, reason="there is no shared/games folder beside the checkout")
@pytest.mark.parametrize("path", SHARED_GAMES, ids=lambda path: path.stem)
def test_scripted_games(tmp_path, path):
    table, lines = Table(tmp_path), [line for line in path.read_text().splitlines() if not line.startswith("#")]
    events = iter([event for line in lines if not line.startswith("= ") for event in table(line)])
    for wanted in (json.loads(line[2:]) for line in lines if line.startswith("= ")):
        assert any(wanted.items() <= event.items() for event in events), wanted
