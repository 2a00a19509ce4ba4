"""The import directions between the four packages."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {"engine": set(), "grammars": set(), "audio": set(), "host": {"engine", "grammars", "audio"}}
OURS = {*MAY_IMPORT, "tests", "tools"}


def imported_by(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name.partition(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield path, node.module.partition(".")[0]


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_it_may(package):
    banned = OURS - MAY_IMPORT[package] - {package} | {"torch", "transformers"}
    imports = list(imported_by(package))
    assert imports
    assert [(path, name) for path, name in imports if name in banned] == []


def test_the_engine_has_no_clock_file_or_sound():
    impure = {"time", "datetime", "os", "io", "pathlib", "socket", "subprocess", "threading", "numpy"}
    assert [(path, name) for path, name in imported_by("engine") if name in impure] == []
