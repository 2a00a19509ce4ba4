import re
import tomllib
from pathlib import Path
from typing import get_type_hints

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammars.intents import Intent
from grammars.language import COMMANDS, ENGLISH, MOMENTS
from grammars.parsing.grammar import grammar, parser
from grammars.parsing.templates import Parser, TemplateError
from grammars.parsing.tokens import tokenise, words_of
from grammars.parsing.utterance import Utterance
from grammars.slots import OF_INTENT
from grammars.speaking.guide import as_markdown
from grammars.speaking.rules import best_topic
from grammars.understand import phrases, understand
from tools.meaning.corpus import read_meanings

HERE = Path(__file__).parent
SENTENCES = tomllib.loads((HERE / "sentences.toml").read_text())
SEATED = ("Mia", "Sam")


def parts(entry):
    moment, _, rest = entry.rpartition("@ ")
    text, _, slot = rest.partition(" => ")
    return moment or "paused", text, slot


def names(text, moment="paused", woke=True):
    return [intent.name for intent in understand(text, moment, woke=woke)]


@pytest.mark.parametrize("name", SENTENCES)
def test_sentences_give_their_intent(name):
    for moment, text, slot in map(parts, SENTENCES[name]):
        intents = understand(
            text, moment, woke=True, names=SEATED if name in ("spell_name", "records", "fix_role") else ()
        )
        assert [intent.name for intent in intents] == [name], text
        assert not slot or slot in [f"{key}={value}" for key, value in intents[0].slots.items()], text


def slots_in(template):
    parts = (slots_in(ENGLISH.part("parts")["rules"][name]) for name in re.findall(r"<(\w+)>", template))
    return set(re.findall(r"\{\+?(\w+)[:=]", template)).union(*parts)


@pytest.mark.parametrize("name", COMMANDS)
def test_an_intent_fills_only_its_own_slots_with_their_types(name):
    types = get_type_hints(OF_INTENT[name]) if name in OF_INTENT else {}
    assert slots_in(" ".join(COMMANDS[name].phrases)) <= types.keys()
    for moment, text, _ in map(parts, SENTENCES.get(name, ())):
        for slot, value in understand(text, moment, woke=True, names=SEATED)[0].slots.items():
            assert msgspec.convert(value, types[slot]) == value, text


def test_every_phrase_has_a_sentence():
    def occurs(node, text):
        heard = Utterance(text, tokenise(text), SEATED, ())
        return any(end == len(heard.words) for at in range(len(heard.words)) for end, _, _ in node.match(heard, at))

    untested = [
        (name, template)
        for name, command in COMMANDS.items()
        for template in command.phrases
        if not any(occurs(parser(ENGLISH).parse(template), parts(entry)[1]) for entry in SENTENCES.get(name, ()))
    ]
    assert untested == []


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("woke", [True, False])
def test_the_lists_for_recognisers_are_understood(moment, woke):
    listed = phrases(moment, woke=woke)
    assert len(listed) < 300
    assert [phrase for phrase in listed if not understand(phrase, moment, woke=woke)] == []


@pytest.mark.parametrize(
    ("text", "moment", "wanted"),
    [
        ("Computer, play Team 3 with for players and 2 stars, please.", "idle", ["play", "players", "stars"]),
        ("play a challenge with three players, the theme is asia", "idle", ["play", "players", "theme"]),
        ("play connect team without cards with four players", "idle", ["play", "dealing", "players"]),
        ("same as last time, without Tom", "idle", ["same_table", "leave"]),
        ("player two helps, fruit, red and small", "pile", ["offer_help", "cards"]),
        ("yes, pet and fur, ready", "offer", ["yes", "cards", "ready"]),
        ("um, the objectvies are first, last and streak", "phase_one", ["objectives"]),
    ],
)
def test_one_sentence_settles_several_things(text, moment, wanted):
    assert names(text, moment) == wanted


@pytest.mark.parametrize("moment", ["building", "racing", "phase_one", "idle", "paused", "asleep"])
@pytest.mark.parametrize("text", ["stop", "done", "finished?", "stop, done", "yes", "kitchen and job", "undo"])
def test_talk_without_the_wake_word_is_nothing(text, moment):
    assert names(text, moment, woke=False) == []


@pytest.mark.parametrize("text", ["are you ready", "Ready?", "go left", "no idea what he means", "kitchen and job"])
def test_only_a_whole_reply_counts_before_the_count(text):
    assert names(text, "ready", woke=False) == []


@pytest.mark.parametrize(
    "text", ["is slow", "we're not finished", "are we finished?", "don't stop", "nearly done", "score"]
)
def test_near_misses_do_nothing_while_the_clock_runs(text):
    assert names(text, "building") == []


@pytest.mark.parametrize(
    "text",
    [
        "can we pass?",
        "what happens if we give up",
        "don't undo that",
        "was that a match?",
        "don't end the game",
        "is that a foul",
        "no foul",
        "we did not finish",
    ],
)
def test_asking_or_forbidding_is_not_doing(text):
    assert set(names(text)) <= {"rule", "no"}


def described(intents, game):
    found = []
    for intent in intents:
        if intent.name == "rule":
            found.append(f"rule:{best_topic(intent.slots['topics'], intent.slots.get('game') or game)}")
        else:
            found.append(" ".join([intent.name, *(f"{slot}={value}" for slot, value in intent.slots.items())]))
    return sorted(found)


def wordings():
    return [row.split("\t") for row in (HERE / "phrasings.tsv").read_text().splitlines() if not row.startswith("#")]


def test_the_model_was_not_trained_on_the_wordings_that_test_it():
    taught = {words_of(sentence) for meaning in read_meanings() for sentence in meaning.say}
    assert [text for _, _, text, _ in wordings() if words_of(text) in taught] == []


def test_everyday_wordings():
    """Training again moves a few sentences either way, so the share is held. "Did you mean" counts as wrong."""
    rows = wordings()
    got = [" + ".join(described(understand(text, moment, woke=True), game or None)) for moment, game, text, _ in rows]
    wrong = [(text, one) for (_, _, text, wanted), one in zip(rows, got, strict=True) if one != wanted]
    assert len(wrong) <= 0.04 * len(rows), wrong


@pytest.mark.parametrize(
    "text", ["pass me the crisps, Sam", "play some music", "this is so much fun", "go and wash your hands"]
)
@pytest.mark.parametrize("moment", ["idle", "pile", "ready", "roles"])
def test_small_talk_changes_nothing(text, moment):
    assert all(COMMANDS[name].harmless or name in ("rule", "perhaps") for name in names(text, moment))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.text(max_size=60) | st.lists(st.sampled_from(sorted(grammar(ENGLISH).vocabulary)), max_size=12).map(" ".join),
    st.sampled_from(sorted(MOMENTS)),
)
def test_any_text_gives_only_intents_that_count(text, moment):
    assert all(isinstance(intent, Intent) and intent.name in COMMANDS for intent in understand(text, moment, woke=True))
    assert set(names(text, moment, woke=False)) <= set(MOMENTS[moment].bare)


@pytest.mark.parametrize("template", ["(a|b", "[left", "left)", "<missing>", "([left])+"])
def test_a_bad_template_is_refused(template):
    with pytest.raises(TemplateError):
        Parser({}).parse(template)


def test_the_manual_page_is_current():
    assert (HERE.parent.parent / "docs/things-to-say.md").read_text() == as_markdown()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("twenty five players", "25 player"),
        ("a hundred players", "100 player"),
        ("two hundred players", "200 player"),
        ("two hundred and four players", "204 player"),
        ("a hundred and twenty five seconds", "125 second"),
        ("two thousand four", "2004"),
        ("twenty, five", "20 5"),
        ("twenty and five", "20 and 5"),
        ("ten four", "10 4"),
        ("one two three", "1 2 3"),
    ],
)
def test_a_number_of_several_words_is_read_whole(text, words):
    assert [token.word for token in tokenise(text)] == words.split()


@pytest.mark.parametrize("sentence", ["never try that again", "please don't do it again", "let's not do that again"])
def test_what_is_forbidden_is_not_done_again(sentence):
    assert understand(sentence, "game_over", woke=True) == []


@pytest.mark.parametrize("sentence", ["let's build the piles, folks", "can we build our own piles tonight"])
def test_to_build_piles_is_not_to_build_with_bricks(sentence):
    assert [intent.slots for intent in understand(sentence, "idle", woke=True)] == [{"dealing": "draft"}]
