"""Programs written for the first release keep working. names.txt lists its functions and classes, with parameters."""

import inspect
import json
import shutil
import subprocess
import sys
import warnings
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from grammars.deck import builtin_deck
from grammars.intents import Intent
from host._released.names import MODULES
from host.messages import Count, Heard, Quiet, Say
from host.storage.settings import Settings
from tests.host.typed_table import CONNECTEAM, TEAM3, Table

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
ROOT = Path(__file__).parents[2]


def old(name):
    return resolve_name(f"host.{name}")


def state_after(*sentences):
    state = old("dialogue.state:State")(1, Settings(), builtin_deck())
    for sentence in ";".join(sentences).split(";"):
        for given in (Heard(sentence, 0.0), Quiet()):
            state, _ = old("dialogue.core:step")(state, given, 0.0)
    return state


def test_every_released_name_takes_its_old_arguments():
    rows = [row.split() for row in Path(__file__).with_name("names.txt").read_text().splitlines()]
    assert len(rows) == 728
    for name, *parameters in rows:
        thing = resolve_name(name)
        assert callable(thing), name
        if parameters == ["?"]:  # an exception or the like, with no signature of its own
            continue
        for given in (parameters, [one for one in parameters if not one.endswith("=")]):
            by_place = [one.strip("=") for one in given if not one.startswith("*")]
            by_name = {one.strip("*="): one.strip("*=") for one in given if one.startswith("*")}
            bound = inspect.signature(thing).bind(*by_place, **by_name).arguments
            assert all(now == before for now, before in bound.items() if isinstance(before, str)), name


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("host.settings:Settings", "is now host.storage.settings.Settings"),
        ("host.service:notify", "is now host.drivers.watchdog.notify"),
        ("host.messages:Question", "is now host.messages.RefereeQuestion"),
        ("host.ears.sense:Sense.reading", "is now interpret"),
        ("host.journal:Journal", "is kept only for older programs"),
        ("grammars.words.lexicon:Reading", "is now grammars.words.lexicon.WordClass"),
    ],
)
def test_an_old_name_warns_and_says_where_it_went(name, advice):
    with pytest.warns(DeprecationWarning, match=advice):
        resolve_name(name)


def test_a_name_that_never_was_is_still_an_error():
    with warnings.catch_warnings(action="error"):
        assert not any(hasattr(import_module(module), "nonsense") for module in (*MODULES, "host.messages"))
    with pytest.raises(ModuleNotFoundError):
        import_module("host.demo.nonsense")


def test_no_file_is_left_at_an_old_path():
    paths = [ROOT / module.replace(".", "/") for module in MODULES]
    assert [path for path in paths if path.with_suffix(".py").exists() or (path / "__init__.py").exists()] == []


def test_an_old_program_plays_a_game_and_is_warned_at_its_own_lines(tmp_path):
    (tmp_path / "program.py").write_text(
        "import sys, pathlib\n"
        "from host import typed\n"
        "from host.dialogue.connecteam import verdicts\n"
        "from host.session import Session\n"
        "from host.transcript import *\n"
        "folder = pathlib.Path(sys.argv[1])\n"
        "lines = ['play mind merge', 'ready', 'finished']\n"
        "typed.play_typed(Session(folder, folder / 'settings.toml'), Transcript(sys.stdout, as_json=False), lines)\n"
        "print(verdicts.Call('match').verdict)\n"
    )
    done = subprocess.run([sys.executable, tmp_path / "program.py", tmp_path], capture_output=True, text=True)
    assert "You win!" in done.stdout and done.stdout.endswith("match\n"), done.stderr
    assert "program.py:8: DeprecationWarning: host.typed.play_typed is now" in done.stderr


def test_the_old_step_runs_a_clock_and_saves_it():
    state = state_after(TEAM3, "ready")
    assert state.flow.clock == old("dialogue.state:Clock")(180.0, 180.0)
    assert old("dialogue.listening:next_timer")(state) == (5.0, "clock")
    assert "Two minutes." in old("dialogue.core:upcoming")(state)
    assert old("dialogue.core:closing")(state, 30.0).sitting.game.attempt.left == 150


def test_old_handlers_work_on_an_old_scene():
    scene = old("dialogue.scene:Scene")(state_after(CONNECTEAM, "pet and fur"), 0.0)
    scene.set_flow(counting=True, mishearings=1, on_break=True)
    assert scene.flow == old("dialogue.state:Flow")(counting=True, mishearings=1, on_break=True)
    old("dialogue.connecteam.verdicts:give")(scene, call=old("dialogue.connecteam.verdicts:Call")("match"))
    assert (len(scene.connecteam.turns), scene.flow.counting) == (1, False)
    query = old("dialogue.state:Query")("yes_no", {})
    scene.ask(query, "manners.end_game")
    assert scene.state.ask == old("dialogue.state:Ask")(query=query, prompt="End this game?")
    assert scene.state.ask.query is query

    games = import_module("host.dialogue.games")
    assert (games.family(scene.game), games.standing(scene.game).stage(scene)) == ("connecteam", "pile")
    assert games.undo(scene.game).turns == ()
    assert games.give_turn(games.set_present(scene.game, 4, False), 3).pair == (3, 1)


@pytest.mark.parametrize(("intent", "output"), [("ready", Count), ("next", Say)])
def test_the_old_lesson_step_counts_in_practice(intent, output):
    scene = old("dialogue.scene:Scene")(state_after("teach us connect team with four players", "next"), 0.0)
    old("dialogue.teaching:next_step")(scene, Intent(intent))
    assert isinstance(scene.outputs[0], output)


def test_old_plans_keep_their_fields():
    plans, plan = import_module("host.dialogue.plans"), old("dialogue.state:Plan")
    scene = old("dialogue.scene:Scene")(state_after("be my partner"), 0.0)
    again = plans.merged(plans.plan_of(scene.sitting, scene.sitting.table), plan(names=("A", "B", "C"), stars=3))
    assert (again.game, again.dealing, again.stars, again.theme) == ("connecteam", "dealt", 3, None)
    assert plans.implied(plan(teams=3)) == plan("race", teams=3)
    assert plans.variant_of(scene, plan("mission", 4)) == "mission_4"
    assert plans.new_game(scene, plan("team3", stars=2), "team3", 4).wins_at == 6
    assert (plans.fits("mind_merge", 5), plans.fits("mission_1", 2)) == (True, False)


@pytest.mark.parametrize("game", ["connecteam", "team3"])
def test_the_old_storage_reads_saves_of_format_1_whole(tmp_path, game):
    shutil.copytree(ROOT / "tests/host/storage/format-1" / game, tmp_path, dirs_exist_ok=True)
    memory, sitting = old("journal:Journal")(tmp_path).peek()
    line = json.loads((tmp_path / "game.jsonl").read_text().splitlines()[-1])
    del line["format"]
    assert old("codec:decode")(old("saved:Sitting"), line) == sitting == Table(tmp_path).session.state.sitting
    assert (
        old("records:describe_records")(tmp_path)[0]
        == f"Games played: {len(old('records:all_records')(memory, sitting))}"
    )
