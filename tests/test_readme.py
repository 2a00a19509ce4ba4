"""The README's typed games are real: in a console block, "> " lines are typed and the rest is what comes back."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from host.cli import parse
from tests.support.command import tablehost

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
GAME = re.compile(r"^```console\n\$ tablehost (play --text.*)\n((?:.*\n)*?)```", re.MULTILINE)
COMMAND = re.compile(
    r"^(?:\$ | {4})?tablehost ((?:setup|play|judge|hear|doctor|demo|print|records|service|watch|tell)\b[^#|<>\n]*)",
    re.MULTILINE,
)


def test_the_typed_games_give_what_is_shown(tmp_path):
    games = [game for page in PAGES for game in GAME.findall(page.read_text())]
    assert GAME.search((ROOT / "README.md").read_text()), "the README shows no typed game"
    for number, (options, shown) in enumerate(games):
        lines = [line for line in shown.splitlines() if line.strip()]
        typed = "".join(f"{line[2:]}\n" for line in lines if line.startswith("> "))
        done = tablehost(*shlex.split(options), "--state", tmp_path / str(number), typed=typed)
        assert (done.returncode, done.stderr) == (0, "")
        expected = [line.strip() for line in lines if not line.startswith("> ")]
        assert [line.strip() for line in done.stdout.splitlines() if line.strip()] == expected


def test_the_example_of_a_session_runs(tmp_path):
    example = re.search(r"^```python\n(.*?)^```", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE | re.DOTALL)
    done = subprocess.run([sys.executable, "-c", example[1]], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("TEAM3, for Mia, Sam and Tom.")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_shown_is_accepted_and_every_link_leads_somewhere(page):
    text = page.read_text()
    for command in COMMAND.findall(text):
        assert parse(shlex.split(command)).run
    for path, heading in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", text):
        target = page.parent / path if path else page
        assert target.exists() and (not heading or heading in anchors(target)), (path, heading)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
