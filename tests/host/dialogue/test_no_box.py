import pytest

from engine.connecteam.tally import can_be_won
from grammars.deck import suggest
from grammars.deck.themes import theme_cards, themes
from grammars.words import fault
from tests.support.typed_table import Table

DEALT = "play connect team without cards with four players"


def piles_of(table, start):
    """By a script that still asks for each pile."""
    return [tuple(cards) for cards in table(f"{start}; " + "next pile; pass; " * 12).of("pile", "cards")]


@pytest.mark.parametrize(
    "start", ["play connect team without cards", "play mission six with no cards", "be my partner"]
)
def test_it_starts_with_no_questions(table, start):
    reply = table(start)
    assert "?" not in reply.said and 2 <= len(*reply.of("pile", "cards")) <= 4


def test_asking_for_a_pile_that_came_by_itself_loses_none(table):
    assert piles_of(table, DEALT) == list(table.game.dealt) == [turn.pile.cards for turn in table.game.turns]


def test_until_its_count_the_last_turn_is_still_meant(table):
    table(f"{DEALT}; zebra / anchor")
    assert table.bare("that was a match").of("verdict", "verdict") == ["match"]
    assert len(table.game.turns) == 1
    assert table("undo").of("pile", "cards") == [list(table.game.dealt[0])] and table.game.turns == ()


def test_the_table_can_have_the_host_wait_for_each_pile(table):
    assert table(f"{DEALT}; wait for next pile; pass").of("pile", "cards") == [list(table.game.dealt[0])]
    assert table.bare("next pile").of("pile", "cards") == [list(table.game.dealt[1])]
    assert table.restarted().session.settings.auto_deal is False
    assert table("deal by yourself; pass").of("pile", "cards") == [list(table.game.dealt[2])]


@pytest.mark.parametrize("theme", themes())
def test_a_dealt_challenge_has_piles_enough_in_its_theme(table, theme):
    table(f"play a challenge without cards with three players, the theme is {theme}")
    assert sum(not set(theme_cards(theme)).isdisjoint(cards) for cards in table.game.dealt) >= 5


def test_a_theme_that_the_deck_lacks_brings_an_offer(table):
    assert "too little about tax law. Shall we take" in table("play a challenge about tax law without cards").said
    table("yes")
    assert table.game.theme in themes()


def test_piles_do_not_repeat_from_game_to_game_even_with_one_seed(table):
    first = piles_of(table, DEALT)
    later = table.restarted()
    second = piles_of(later, "play again, hard")
    assert later.game.hard and len({frozenset(cards) for cards in first + second}) == 24


@pytest.mark.parametrize("mission", range(1, 8))
def test_a_dealt_mission_can_be_won(tmp_path, mission):
    table = Table(tmp_path, seed=mission)
    table(f"play mission {mission} without cards with four players")
    assert can_be_won(table.game)
    for turn in range(12):
        word = suggest(table.game.dealt[turn])
        reply = table(
            f"player one helps; {word} / {word} / {word}" if turn == 1 and mission != 7 else f"{word} / {word}"
        )
    assert reply.of("game_over", "result") == ["symbiosis"]


def test_the_hosts_own_answer_is_legal_and_only_given_afterwards(table):
    assert "No hints" in table(f"{DEALT}; next pile; what would you have said").said
    cards = table.game.dealt[0]
    word = table("zebra / anchor; what would you have said").said.split("would have said ")[-1].split(".")[0]
    assert word == suggest(cards) and fault(word, cards) is None


def test_the_partner_commits_before_the_count_and_speaks_after(table):
    reply = table("be my partner; next pile; ready")
    word = table.restarted().game.pile.partner_word
    assert word and word not in reply.said.lower() and table.listen.question.players == 1
    assert table(word).of("verdict", "verdict", "words") == [("match", [word, word])]
    assert table("next pile; ready; anchor").of("verdict", "verdict") == ["miss"]


def test_a_partner_who_did_not_hear_says_its_word_and_asks(table):
    table("be my partner; next pile; ready")
    assert table.game.pile.partner_word in table.unsure().said
    assert table.bare("yes").of("verdict", "verdict") == ["match"]


def test_one_player_is_offered_a_partner(table):
    assert table("play connect team with one player").said.endswith("partner?")
    table("yes")
    assert table.game.dealing == "partner"


def rung_of(game):
    return game.ladder[len(game.turns)].index(game.dealt[len(game.turns)])


def test_piles_get_harder_with_matches_and_gentler_after_two_misses(table):
    table(DEALT)
    rungs = [rung_of(table.game)]
    for words in ["cat / cat"] * 7 + ["cat / dog"] * 2:
        table(words)
        rungs.append(rung_of(table.game))
    assert rungs[0] == 0 and rungs[:8] == sorted(rungs[:8]) and rungs[7] >= 3 and rungs[9] < rungs[7]


def test_the_level_carries_over_after_an_easy_first_pile(table):
    table(f"{DEALT}; " + "cat / cat; " * 12)
    later = table.restarted()
    later("play again")
    assert rung_of(later.game) == 0
    later("cat / cat; cat / cat; cat / cat")
    assert rung_of(later.game) == 4


def test_a_pile_is_swapped_once_a_turn_at_no_cost(table):
    first = table("play without cards with Ana, Ben and Noah").of("pile", "cards")
    reply = table("that's too hard for Noah, give him a different one")
    assert reply.of("pile", "cards") not in ([], first) and table.game.turns == () and table.game.piles_left == 12
    assert "One swap" not in reply.said and "One swap" in table("swap this pile").said
    assert table("pass; can we have an easier one").of("pile", "cards")[1] == list(table.game.dealt[1])


def test_a_short_game_has_six_piles_and_is_graded_on_its_length(table):
    reply = table("play a short game without cards; " + "cat / cat; " * 6)
    assert reply.of("game_over", "game") and "From six piles" in reply.said
