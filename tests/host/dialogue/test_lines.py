"""The dialogue and the language's data files name each other by key, which no type checker follows."""

import re
from pathlib import Path

import pytest

from grammars.language import COMMANDS, ENGLISH, MOMENTS, load
from grammars.speaking.lines import duration, entry, fill
from host.dialogue import routes
from host.games import GAMES
from tests.support.typed_table import CONNECTEAM, TEAM3
from tools.meaning.corpus import read_meanings

ROOT = Path(__file__).parents[3]
SOURCE = "".join(
    path.read_text() for folder in ("engine", "host/dialogue", "host/games") for path in (ROOT / folder).rglob("*.py")
)


def test_every_line_that_the_dialogue_names_exists():
    keys = set(re.findall(rf'"((?:{"|".join(ENGLISH.part("lines"))})\.[a-z_0-9.]+)"', SOURCE))
    assert len(keys) > 100 and all(entry(key) is not None for key in keys)


def test_every_refusal_has_its_words():
    reasons = set(re.findall(r'(?:require\(.*, |IllegalMove\()"([a-z_]+)"[,)]', SOURCE))
    assert len(reasons) > 40 and reasons <= entry("refusal").keys()


def test_every_intent_has_a_handler_or_answers_a_question():
    planned = [name for name, command in COMMANDS.items() if command.role == "plan"]
    handled = {*routes.SHARED, *routes.LESSON, *planned}.union(
        *({*game.routes, *game.any_time}.union(*game.moment_routes.values()) for game in GAMES)
    )
    assert COMMANDS.keys() - handled == {"player", "team", "withdraw"}
    assert handled <= COMMANDS.keys()
    assert all({*moment.bare, *moment.expected, *moment.possible} <= COMMANDS.keys() for moment in MOMENTS.values())


def test_every_moment_names_tables_and_a_reminder_that_exist():
    tables = {"lesson"}.union(*(game.moment_routes for game in GAMES))
    assert {name for moment in MOMENTS.values() for name in moment.routes} == tables
    assert {moment.reminder for moment in MOMENTS.values()} == {"", *(f"reminder.{key}" for key in entry("reminder"))}


@pytest.mark.parametrize(("game", "start"), [("connecteam", CONNECTEAM), ("team3", TEAM3)])
def test_every_rule_can_be_asked_about(table, game, start):
    table(start)
    before = table.game
    unanswered = []
    questions = {meaning.name: meaning.say for meaning in read_meanings()}
    for topic, rule in load("rules")[game].items():
        opening = rule["answer"].split("{")[0]
        replies = (table(f"{one}?").said for one in questions[f"rule:{game}.{topic}"] if "{" not in one)
        if not any(reply.startswith(opening) and "don't know" not in reply for reply in replies):
            unanswered.append(topic)
    assert unanswered == [] and table.game == before


def test_fields_are_spoken_as_words():
    assert fill("{n:match/matches}, {m:point}: {cards:or}", n=21, m=1, cards=("a", "b", "c")) == (
        "twenty one matches, one point: a, b or c"
    )
    assert [duration(seconds) for seconds in (0.2, 60, 61.4)] == ["one second", "one minute", "one minute one"]
