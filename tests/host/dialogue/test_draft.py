"""Building the piles by voice, and the host as a player."""

import pytest

from engine.connecteam.tally import tally
from grammars.deck.answers import fits_all, plain_answer
from grammars.words import fault
from host.messages import Heard
from tests.support.typed_table import Table

DRAFT = "let's build the piles ourselves with Ana, Ben, Cal and Dee"
MOST_WORDS = 22  # at a stretch; ./benchmark pace gives the seconds


def hand(table):
    return table.game.hand(table.game.drafter)


def lay_sensibly(table):
    lone = [cards[0] for cards in table.game.drafted if len(cards) == 1]
    fitting = ((card, other) for card in hand(table) for other in lone if plain_answer((other, card)))
    card, other = next(fitting, (hand(table)[0], None))
    return table.bare(f"{card} on {other}" if other else f"{card}, new pile")


def test_a_draft_takes_the_place_of_another_game_that_is_half_set_up(table):
    table("play team three with four players; let's build the piles ourselves")
    assert table.game.dealing == "draft" and len(hand(table)) == 3


def test_a_hand_lasts_and_is_refilled(table):
    table(DRAFT)
    first, *kept = hand(table)
    table.bare(first)
    assert table.game.hand(1)[:2] == tuple(kept) and len(table.game.hand(1)) == 3 and first not in table.game.hand(1)
    assert all(card.lower() in table("what are Ana's cards").said.lower() for card in kept)


@pytest.mark.parametrize(
    "start", [DRAFT, "play mission six with a draft, with Ana and Ben, and you play too", f"{DRAFT}, family mode"]
)
def test_a_whole_draft_is_brief_and_most_cards_find_a_pile(table, start):
    replies = [table(start)]
    while table.game.piles is None:
        replies += [table("what's on the table"), lay_sensibly(table)]
    assert max(len(reply.said.split()) for reply in replies) <= MOST_WORDS
    assert len(table.game.placed) == 24 and table.game.piles >= 8
    assert table.game.dealt == tuple(cards for cards in table.game.drafted if len(cards) > 1)


@pytest.mark.parametrize(
    "sentence",
    [
        "{card} on {other}",
        "I'll pop my {card} on top of {other}",
        "hmm, I reckon {card} belongs with the {other} one",
        "{other} is where {card} should go",
        "let's stick {card} onto {other} please",
    ],
)
def test_a_card_is_laid_in_any_words(table, sentence):
    table(DRAFT)
    table(other := hand(table)[0])
    card = hand(table)[1]
    table(sentence.format(card=card, other=other))
    assert table.game.drafted == ((other, card),)


def test_a_card_that_is_only_asked_about_or_refused_stays_in_the_hand(table):
    table(DRAFT)
    card = hand(table)[0]
    table(f"what does {card} mean; I don't want to play {card}")
    assert table.game.placed == ()


def test_it_asks_where_takes_back_and_can_be_cut_short(table):
    table("play with a draft, with three players")
    table(first := hand(table)[0])
    before, second = table.game, hand(table)[0]
    assert "Where does" in table(second).said
    table("new pile")
    assert table.game.drafted == ((first,), (second,))
    table.bare("take it back")
    assert (table.game.placed, hand(table)) == (before.placed, before.hand(2))
    table(f"{second} on pile one; deal the rest")
    assert (table.game.dealt[0], table.game.piles) == ((first, second), 12)
    table(f"undo; {second} on {first}; that's enough piles")
    assert table.game.dealt == ((first, second),)


def test_a_draft_survives_a_restart_and_an_undo_at_every_card(tmp_path):
    table = Table(tmp_path)
    table("let's build the piles ourselves with Ana and Ben, and you play too")
    while table.game.piles is None:
        before = table.game
        lay_sensibly(table)
        after = table.game
        table = table.restarted()
        table("resume")
        assert table.game == after
        table("undo")
        assert (table.game.placed, hand(table)) == (before.placed, before.hand(before.drafter))
        table("redo")
        assert table.game == after


def test_the_host_lays_towards_a_word_says_it_and_can_say_why(table):
    table("let's build the piles ourselves with Ana and Ben, and you play too")
    while table.game.piles is None:
        lay_sensibly(table)
    game = table.game
    aimed = [one for one in game.placed if one.seat == 3 and one.aim and fits_all(one.aim, game.drafted[one.pile])]
    laid = next(one for one in aimed if len(game.drafted[one.pile]) > 1)
    table(f"pass; play pile {laid.pile + 1}") if game.dealt[0] != game.drafted[laid.pile] else table("it's Ben's turn")
    assert table.game.host_word == laid.aim
    assert table(laid.aim).verdicts[0][0] == "match"
    assert f"I laid {laid.card}" in table("why").said


@pytest.mark.parametrize("said", ["anchor", "zebra"])
def test_the_hosts_word_is_saved_before_the_count_whatever_is_then_said(table, said):
    reply = table("play with us, Ana and Ben; cat / dog")
    word = table.restarted().game.host_word
    assert word and not fault(word, table.game.dealt[1]) and f" {word}" not in reply.said.lower().split("ben")[-1]
    assert table(said).of("verdict", "words") == [[said, word]]


def test_two_people_and_the_host_play_a_mission_with_help_cards(table):
    assert table("play mission one with Ana and Ben").said.endswith("and deal?")
    table("yes; the objectives are first, three players and streak; will you help")
    word = table.game.host_word
    assert table(f"{word} / {word}").of("verdict", "words") == [[word] * 3]
    table("Ana helps")
    word = table.game.host_word
    table(f"{word} / {word}")
    assert set(tally(table.game).won) == {"first", "three_players"} and tally(table.game).help_cards == (2,)


def test_the_host_steps_in_for_a_pair_that_has_missed_twice(table):
    reply = table("play with us, Ana and Ben; " + "pass; " * 6)
    assert table.game.helper == 3 and "I'll help" in reply.said
    table("undo")
    assert len(table.game.turns) == 5


def test_games_with_the_host_have_records_of_their_own(table):
    table("play with us, Ana and Ben; cat / cat; no more piles")
    assert "best score is" in table("what's our best score").said
    table("play connect team with Ana and Ben")
    assert "no record" in table("what's our best score").said


@pytest.mark.parametrize(
    ("asked", "seats", "host"),
    [
        ("play connect team with us. We are two players", 3, 3),
        ("play mission two with us, there are two of us", 3, 3),
        ("play a short game with us, we're Ana and Ben", 3, 3),
        ("play connect team with me and Sam", 2, None),
    ],
)
def test_the_game_can_be_named_when_the_host_is_asked_to_play(table, asked, seats, host):
    table(asked)
    assert (table.game.players, table.game.host) == (seats, host)


def test_an_unsure_move_is_asked_for_again(table):
    table(DRAFT)
    reply = table.feed(Heard(f"{hand(table)[0]}, new pile", 0.0, woke=False, sure=False))
    assert reply.said.endswith("?") and not table.game.placed
