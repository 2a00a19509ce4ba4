from dataclasses import replace

import pytest

from host.ears.candidates import Sense
from host.ears.fitted import fitted, score
from host.ears.names import with_hints
from host.ears.vocabulary import Vocabulary
from host.messages import Listen

VOCABULARY = Vocabulary(("sky", "weather", "at night", "bird"))


@pytest.mark.parametrize(
    ("moment", "likelier", "than"),
    [
        ("idle", "play connect team with four players", "play connecting, win for players"),
        ("pile", "night and bird", "might and bird"),
        ("pile", "might and bird", "enemil and bird"),
        ("pile", "what's the score", "what's the store"),
        ("building", "stop", "stomp"),
    ],
)
def test_what_makes_more_sense_is_likelier(moment, likelier, than):
    sense = Sense(Listen(moment, moment), VOCABULARY, woke=True)
    assert score(sense.clues_of(likelier), fitted().text) > score(sense.clues_of(than), fitted().text)


def test_a_contraction_is_no_strange_word():
    sense = Sense(Listen("idle", "idle"), VOCABULARY, woke=True)
    sense.written = {text := "we haven't a clue who's winning by now"}
    assert sense.means(text) and sense.clues_of(text)["strange"] == 0


def test_names_are_familiar_only_while_they_are_hinted():
    assert VOCABULARY.including(["Zelda"]).strange("skip Zelda") == 0
    assert VOCABULARY.strange("skip Zelda") == 1


@pytest.mark.parametrize(
    ("cheap", "dear"),
    [("what's the score", "louder"), ("louder", "night and bird"), ("night and bird", "that was a miss")],
)
def test_the_dearer_a_mistake_the_surer_the_host_must_be(cheap, dear):
    sense = Sense(Listen("pile", "pile"), VOCABULARY, woke=True)
    taken = [sum(replace(sense.interpret(text), chance=n / 100).sure for n in range(100)) for text in (cheap, dear)]
    assert taken[0] > taken[1] > 0


@pytest.mark.parametrize(("text", "taken"), [("done", False), ("finished", True), ("stop", True)])
def test_one_syllable_must_be_plainer_to_end_a_round(text, taken):
    meaning = replace(Sense(Listen("building", "building"), VOCABULARY, woke=True).interpret(text), chance=0.85)
    assert meaning.likely and meaning.sure == taken


def test_a_player_is_tried_in_the_place_of_words_that_sound_like_the_name():
    assert set(with_hints("it's catherine's turn", ["Kathryn", "Bo"])) == {"it's Kathryn's turn"}
    assert "skip Marianne" in with_hints("skip mary and", ["Marianne"])


def sense_of(text, listen, *, woke):
    return score(Sense(listen, VOCABULARY, woke=woke).clues_of(text), fitted().text)


@pytest.mark.parametrize("unusual", ["one", "eight", "ten", "twelve"])
def test_a_pile_is_far_likelier_to_have_two_cards(unusual):
    listen = Listen("number", "pile_size")
    assert sense_of("two", listen, woke=False) > sense_of(unusual, listen, woke=False) + 1.5
    assert Sense(listen, VOCABULARY, woke=False).means(unusual)


def test_a_pile_that_is_read_again_is_seldom_what_was_read_back():
    first = Listen("ready", "ready")
    again = replace(first, read_back=("knight", "bird"))
    assert sense_of("night and bird", again, woke=True) < sense_of("night and bird", first, woke=True) - 3
    assert sense_of("light and bird", again, woke=True) == sense_of("light and bird", first, woke=True)


@pytest.mark.parametrize(("text", "taken"), [("we did that", False), ("we did", False), ("we did it", True)])
def test_a_guess_at_the_meaning_must_be_plainer_to_end_a_round(text, taken):
    sense = Sense(Listen("building", "building"), VOCABULARY, woke=True)
    sense.written = {text}
    meaning = replace(sense.interpret(text), chance=0.95)
    assert meaning.likely and meaning.sure == taken


@pytest.mark.parametrize("part", ["text", "in_talk", "wake"])
def test_no_shipped_weight_takes_a_worse_fit_for_a_better(part):
    weights = getattr(fitted(), part)
    assert all(weights[name] > 0 for name in ("sounded", "written", "judge") if name in weights)


def test_a_house_rule_may_be_about_any_real_words():
    sense = Sense(Listen("pile", "pile"), VOCABULARY, woke=True)
    assert sense.clues_of("count lorry and truck as the same")["strange"] == 0
    assert sense.clues_of("count blurvel and truck as the same")["strange"] == 1
