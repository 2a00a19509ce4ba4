import pytest

from engine.connecteam.tally import can_be_won
from grammars.deck import suggest
from grammars.words import fault
from tests.host.typed_table import Table

DEALT = "play connect team without cards with four players"


def piles_of(table):
    return [tuple(cards) for cards in table("next pile; pass; " * 12).of("pile", "cards")]


@pytest.mark.parametrize(
    "start", ["play connect team without cards", "play mission six with no cards", "be my partner"]
)
def test_it_starts_with_no_questions(table, start):
    assert "?" not in table(start).said
    assert 2 <= len(table.bare("next pile").of("pile", "cards")[0]) <= 4


def test_piles_do_not_repeat_from_game_to_game_even_with_one_seed(table):
    table(DEALT)
    first = piles_of(table)
    later = table.restarted()
    later("play again, hard")
    second = piles_of(later)
    assert later.game.hard and len({frozenset(cards) for cards in first + second}) == 24


@pytest.mark.parametrize("mission", range(1, 8))
def test_a_dealt_mission_can_be_won(tmp_path, mission):
    table = Table(tmp_path, seed=mission)
    table(f"play mission {mission} without cards with four players")
    assert can_be_won(table.game)
    for turn in range(12):
        word = suggest(table("next pile").of("pile", "cards")[0])
        reply = table(
            f"player one helps; {word} / {word} / {word}" if turn == 1 and mission != 7 else f"{word} / {word}"
        )
    assert reply.of("game_over", "result") == ["symbiosis"]


def test_the_hosts_own_answer_is_legal_and_only_given_afterwards(table):
    assert "No hints" in table(f"{DEALT}; next pile; what would you have said").said
    cards = table.game.pile.cards
    word = table("zebra / anchor; what would you have said").said.removesuffix(".").split("said ")[-1]
    assert word == suggest(cards) and fault(word, cards) is None


def test_the_partner_commits_before_the_count_and_speaks_after(table):
    reply = table("be my partner; next pile; ready")
    word = table.restarted().game.pile.partner_word
    assert word and word not in reply.said.split("cards:")[1] and table.listen.question.players == 1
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


def test_a_whole_draft(table):
    table("play connect team with a draft, with three players")
    for _ in range(12):
        first = table.game.offer[0]
        table.bare(f"{first}, new pile")
        table.bare(f"{table.game.offer[1]} on {first}")
    assert (table.game.piles, table.game.dealt) == (12, table.game.drafted)
    assert table("next pile").of("pile", "cards") == [list(table.game.drafted[0])]


def test_a_draft_asks_where_undoes_and_can_be_cut_short(table):
    table("play with a draft")
    first = table.game.offer[0]
    table(first)
    second = table.game.offer[0]
    assert "Where does" in table(second).said
    table("new pile")
    assert table.game.drafted == ((first,), (second,))
    table(f"undo; {second} on pile one; deal the rest")
    assert (table.game.dealt[0], table.game.piles) == ((first, second), 12)
