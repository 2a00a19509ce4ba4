"""Whatever is said, in whatever order, the host neither crashes nor gets stuck."""

import random
import tomllib
from pathlib import Path

import pytest

from host.games import GAMES
from host.messages import Answered, Foul, Heard, Ruling, Trouble
from host.storage.journal import Journal
from tests.support.typed_table import Table

SENTENCES = [
    one.rpartition("@ ")[2].partition(" => ")[0]
    for listed in tomllib.loads((Path(__file__).parents[2] / "grammars/sentences.toml").read_text()).values()
    for one in listed
]
STARTS = [
    "play connect team with Mia, Sam and Tom",
    "play connect team with two players",
    "play a challenge with four players",
    *(f"play mission {number} with four players" for number in range(1, 8)),
    "play mission two without cards",
    "play with a draft",
    "be my partner",
    "play mission five with Mia and Sam, and you play too",
    "build the piles ourselves with Mia and Sam, and you play too",
    "play connect team with eight players",
    "you be the architect",
    "play team three with bricks, with Mia, Sam, Tom and Ann, two stars",
    "teach us connect team with five players",
    "teach us team three with Mia, Sam, Tom and Ann",
    "play team three with three players and two stars",
    "play dimension tension with three players",
    "play mind merge",
    "play three versus three with seven players",
    "play three versus three with nine players and three teams",
]
TYPED = [
    "cat / cat",
    "cat / dog",
    "cat / cat / cat",
    "eat / eat",
    "/",
    "a / b / c / d",
    "computer",
    ":wait 7",
    ":wait 200",
]
OTHER_INPUTS = [
    Answered(Ruling("unsure", doubt="words")),
    Answered(Ruling("unsure", doubt="lone")),
    Answered(Ruling("unsure", doubt="words", foul=Foul("verb", "eat"))),
    Answered(Ruling("match")),
    Heard("pet and fur", 0.0, sure=False),
    Trouble("device_lost"),
    Trouble("device_back"),
]
# For each thing that the host waits for, replies that it has taught the table.
WAY_ON = {
    "asleep": ["wake up"],
    "yes_no": ["yes", "no"],
    "number": ["two", "three", "five", "nine"],
    "player": [f"player {seat}" for seat in range(1, 7)],
    "team": ["red", "blue", "green"],
    "word": ["kitten"],
    "game": ["connect team"],
    "lesson": ["next"],
    "next": ["next"],
    "piles": ["we have four piles"],
    "draft": ["deal the rest"],
    "place": ["new pile"],
    "pile": ["pet and fur"],
    "next_pile": ["next pile", "next, miss"],
    "ready": ["ready"],
    "answer": ["cat / cat", "cat / dog"],
    "building": ["finished", "blue finished", "foul"],
    "paused": ["resume"],
    "command": ["play again", "play connect team with three players"],
}


def disturb(table, rng):
    match rng.randrange(7):
        case 0:
            table(rng.choice(TYPED))
        case 1:
            table.feed(rng.choice(OTHER_INPUTS))
        case 2:
            table.bare(rng.choice(SENTENCES))
        case 3:
            table(", ".join(rng.sample(SENTENCES, 2)))
        case 4:
            table(rng.choice(["undo", "redo", "yes", "no", "help", "wrong", "skip", "resume"]))
        case _:
            table(rng.choice(SENTENCES))


def play_at_random(folder, seed):
    rng = random.Random(seed)
    table = Table(folder, seed)
    table(STARTS[seed % len(STARTS)])
    for _ in range(60):
        if rng.random() < 0.5:
            disturb(table, rng)
        else:
            table(rng.choice(WAY_ON[table.listen.waits_for]))
    sitting = table.session.state.sitting
    saved = sitting and next(one for one in GAMES if sitting.game.variant in one.variants).as_saved(sitting)
    assert Journal(folder, GAMES).sitting == saved
    for _ in range(400):
        if table(rng.choice(WAY_ON[table.listen.waits_for])).of("game_over", "game"):
            return
    pytest.fail(f"stuck, waiting for {table.listen}")


@pytest.mark.parametrize("seed", range(2 * len(STARTS)))
def test_random_talk_never_leads_to_a_dead_end(tmp_path, seed):
    play_at_random(tmp_path, seed)
