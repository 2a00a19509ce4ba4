"""Which part may import which, and where the games may be named."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {"engine": set(), "grammars": set(), "audio": set(), "host": {"engine", "grammars", "audio"}}
OURS = {*MAY_IMPORT, "tests", "tools"}
# The parts of each package, from the top. Each imports only rows below its own.
ROWS = {
    "host": "__main__; cli; commands; drivers; session; games; dialogue ears; referee; storage messages",
    "audio": "speaking; recognition; detection; cleaning; devices; files child memory; samples",
    "grammars": "understand hearsay; meaning; parsing; speaking; deck; words; slots language; intents decoding",
}


@cache
def modules():
    paths = (path for package in MAY_IMPORT for path in (ROOT / package).rglob("*.py"))
    return {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path for path in paths}


@cache
def imported_by(module):
    """Wherever the import stands: in a function, or only for the type checker."""
    found = set()
    for node in ast.walk(ast.parse(modules()[module].read_text())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in modules() else node.module for name in names}
    return found


def within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def crossings(package, banned):
    own = [module for module in modules() if within(module, package)]
    assert own, f"there is no {package}"
    return [(module, name) for module in own for name in imported_by(module) if within(name, *banned)]


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_it_may(package):
    assert crossings(package, OURS - MAY_IMPORT[package] - {package} | {"torch", "transformers"}) == []


def test_the_engine_has_no_clock_file_or_sound():
    assert (
        crossings("engine", ("time", "datetime", "os", "io", "pathlib", "socket", "subprocess", "threading", "numpy"))
        == []
    )


@pytest.mark.parametrize("package", ROWS)
def test_every_part_has_a_row_and_imports_only_rows_below_it(package):
    rows = [set(row.split()) for row in ROWS[package].split(";")]
    assert {name.split(".")[1] for name in modules() if name.startswith(f"{package}.")} == set().union(*rows)
    for number, parts in enumerate(rows):
        for part in parts:
            banned = set().union(*rows[: number + 1]) - {part}
            assert crossings(f"{package}.{part}", [f"{package}.{other}" for other in banned]) == []


def test_no_file_has_a_private_name():
    assert [path for path in modules().values() if re.search(r"/_[a-z]", str(path.relative_to(ROOT)))] == []


def test_a_folder_is_used_only_through_the_modules_that_it_offers():
    for folder, path in modules().items():
        if offered := re.search(r"__all__ = (\[[^]]*\])  # the modules", path.read_text()):
            outsiders = [module for module in modules() if not within(module, folder)]
            used = {name for module in outsiders for name in imported_by(module) if within(name, folder)}
            assert used <= {f"{folder}.{name}" for name in ast.literal_eval(offered[1])}


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imported_by(module) & modules().keys() for module in modules()}
    assert set(TopologicalSorter(graph).static_order()) == graph.keys()


def test_no_game_imports_another():
    games = {path.parent.name for path in ROOT.glob("host/games/*/hosting.py")}
    assert len(games) >= 2
    for game in games:
        others = [f"{package}.{other}" for other in games - {game} for package in ("host.games", "engine")]
        assert crossings(f"host.games.{game}", others) == []


@pytest.mark.parametrize("part", ["dialogue", "ears", "drivers", "storage"])
def test_the_shared_parts_name_no_game(part):
    game = re.compile(r"connec.?.?team|team.?(3|three)|mind.?merge|\bmissions?\b", re.IGNORECASE)
    assert [path.name for path in (ROOT / "host" / part).rglob("*.py") if game.search(path.read_text())] == []
