"""Building the piles by voice: each player holds three cards, and lays one in turn."""

from dataclasses import replace

from engine.connecteam import moves
from engine.connecteam.game import Cards, Game
from engine.table import require, seats
from grammars import slots
from grammars.deck.hands import draw
from grammars.intents import Intent
from grammars.language import load
from grammars.parsing.mentions import asks_for_new_pile, cards_mentioned, cards_refused
from host.dialogue.hosting import Scene
from host.dialogue.naming import player, seat_of
from host.dialogue.state import QuestionKind
from host.games.connecteam import no_box, own_play, piles
from host.games.connecteam.flow import flow_of, game_of, set_flow

HAND = 3
MOST_WORDS_LISTED = 12  # at a stretch
_ABOUT_A_CARD = ("define", "spell", "undo", "take_card_back", "which_cards", "list_piles", "same_words")


def is_on(scene: Scene) -> bool:
    return isinstance(scene.game, Game) and scene.playing and scene.game.dealing == "draft" and scene.game.piles is None


def with_hands(scene: Scene, game: Game, number: int, family: bool) -> Game:
    """Every hand is made up to three, with cards that tend to suit those that lie alone, or that others hold."""
    for seat in seats(game.players):
        while len(hand := game.hand(seat)) < HAND:
            held = [card for other in seats(game.players) if other != seat for card in game.hand(other)]
            chance = scene.chance("hand", number, len(game.placed), seat, len(hand))
            lone = [cards[0] for cards in game.drafted if len(cards) == 1]
            wanting = [*chance.sample(lone, len(lone)), *chance.sample(held, len(held))]
            used = {*hand, *held, *(placement.card for placement in game.placed)}
            game = moves.with_hand(game, seat, (*hand, draw(scene.state.deck, chance, used, wanting, children=family)))
    return game


def possible_moves(scene: Scene) -> tuple[str, ...]:
    """In their plainest words, for the ears. A pile goes by its first card or its last."""
    game, forms = game_of(scene), load("addressing")["moves"]
    hand, targets = game.hand(game.drafter), [card for cards in game.drafted for card in (cards[0], cards[-1])]
    alone = [form.format(card=card) for form in forms["lay"] for card in hand]
    onto = [form.format(card=card, other=other) for form in forms["lay_on"] for card in hand for other in targets]
    return tuple(dict.fromkeys(move.lower() for move in alone + onto))


def as_meant(scene: Scene, intents: list[Intent]) -> list[Intent]:
    """Whatever its other words, a sentence that names a card in the hand lays it."""
    game = game_of(scene)
    if any(intent.name in _ABOUT_A_CARD or intent.slots.get("pile") for intent in intents):
        return intents
    hand, on_table = game.hand(game.drafter), [placement.card for placement in game.placed]
    named = cards_mentioned(scene.words, (*hand, *on_table))
    own, targets = [card for card in named if card in hand], [card for card in named if card not in hand]
    if len(own) != 1:
        return intents
    where = {"onto": targets[-1]} if targets else {"new": True} if asks_for_new_pile(scene.words) else {}
    is_read = any(intent.name == "place" and len(intent.slots) > 1 for intent in intents)
    return intents if is_read and not where else [Intent("place", {"card": own[0], **where})]


def without_refused(scene: Scene, text: str, intents: list[Intent]) -> list[Intent]:
    """ "I don't want to play kitchen" neither lays that card nor ends the game."""
    game = game_of(scene)
    refused = cards_refused(text, game.hand(game.drafter))
    wanted = (one for one in intents if one.name != "place" or one.slots["card"].lower() not in refused)
    return [one for one in wanted if not (refused and one.name == "end_game")]


def place(scene: Scene, intent: Intent[slots.Placing]) -> None:
    game = game_of(scene)
    card = _among(intent.slots["card"], game.hand(game.drafter))
    require(card, "not_on_offer")
    if intent.slots.keys() == {"card"} and game.drafted:
        scene.ask(_WHERE, "draft.where", about=card, card=card)
    else:
        _lay(scene, card, intent.slots.get("pile") or intent.slots.get("onto"))


def _where_given(scene: Scene, intent: Intent[slots.Placing], card: str) -> None:
    game = game_of(scene)
    if _among(intent.slots["card"], game.hand(game.drafter)):  # they have said the whole move again, perhaps another
        place(scene, intent)
        return
    target = intent.slots.get("pile") or intent.slots.get("onto") or intent.slots.get("card")
    _lay(scene, card, None if intent.slots.get("new") else target)


def _among(said: str, cards: Cards) -> str:
    at = piles.place_of(said, cards)
    return cards[at - 1] if at else ""


def _lay(scene: Scene, card: str, target: int | str | None) -> None:
    game = game_of(scene)
    if isinstance(target, str):
        on_table = tuple(placement.card for placement in game.placed)
        known = _among(target, on_table) or _among(target.split(piles.JOINER)[0], on_table)
        index = next((at for at, cards in enumerate(game.drafted) if known in cards), -1)
    else:
        index = len(game.drafted) if target is None else target - 1
    game = moves.place_card(game, card, index)
    scene.say("draft.placed" if len(game.drafted[index]) > 1 else "draft.started", cards=game.drafted[index])
    _go_on(scene, game)


def _go_on(scene: Scene, game: Game) -> None:
    set_flow(scene, listed=0)
    game = with_hands(scene, game, scene.sitting.number, scene.family)
    if not game.cards_to_place:
        _end(scene, game, [])
    elif game.drafter == game.host:
        game = own_play.lay_card(game)
        laid = game.placed[-1]
        under = game.drafted[laid.pile][:-1]
        if under or game.cards_to_place:  # a last card that lies alone is dropped anyway
            scene.say("own.placed" if under else "own.started", card=laid.card, cards=under)
        _go_on(scene, game)
    else:
        scene.update(game)
        scene.cue = True


def settle(scene: Scene) -> None:
    """After a change of seats: a newcomer needs a hand, and it may now be the host's turn."""
    if is_on(scene):
        _go_on(scene, game_of(scene))


def stop(scene: Scene, intent: Intent) -> None:
    """The table plays what it has, or the host makes up the twelve piles with enough of each size for any Mission."""
    game = game_of(scene)
    require(is_on(scene), "not_drafting")
    sizes = no_box.sizes(scene.family)
    made = [cards for cards in game.drafted if len(cards) > 1]
    for cards in made:
        sizes.remove(len(cards) if len(cards) in sizes else sizes[0])
    as_it_is = made and (intent.name != "deal_rest" or intent.slots.get("as_it_is"))
    _end(scene, game, [] if as_it_is else scene.chance("deal", scene.sitting.number).sample(sizes, len(sizes)))


def _end(scene: Scene, game: Game, more: list[int]) -> None:
    made = tuple(cards for cards in game.drafted if len(cards) > 1)
    more = more if made or more else no_box.sizes(scene.family)
    dealt = (*made, *(no_box.dealer(scene, game, scene.sitting.number, scene.family).piles(more, 1) if more else ()))
    scene.update(own_play.with_word(scene, replace(game, dealt=dealt, piles=len(dealt)), family=scene.family))
    scene.say("draft.over", piles=len(dealt))
    scene.cue = True


def say_hand(scene: Scene, intent: Intent[slots.Who]) -> None:
    game = game_of(scene)
    seat = seat_of(scene, intent.slots["who"][0]) if "who" in intent.slots else game.drafter
    require(game.hand(seat), "not_on_offer")
    scene.say("draft.hand", player=player(scene, seat), cards=game.hand(seat))


def list_piles(scene: Scene) -> None:
    """A few at a stretch, and the next few when asked again."""
    drafted = game_of(scene).drafted
    if not drafted:
        scene.say("draft.empty_table")
        return
    end = start = flow_of(scene).listed % len(drafted)
    while end < len(drafted) and (end == start or _words(drafted[start : end + 1]) <= MOST_WORDS_LISTED):
        scene.say("draft.placed" if len(drafted[end]) > 1 else "draft.lone", cards=drafted[end])
        end += 1
    set_flow(scene, listed=end)
    if end < len(drafted):
        scene.say("draft.more")


def _words(listed: tuple[Cards, ...]) -> int:
    """The pause after a pile takes as long as a word."""
    return sum(len(" ".join(cards).split()) + 1 for cards in listed)


_WHERE = QuestionKind("draft", {"place": _where_given}, "place")
