"""Connec'Team without the box: the host deals the piles, runs a spoken draft, or plays as a partner."""

from dataclasses import replace

from engine.connecteam import moves
from engine.connecteam.game import Cards, Dealing, Game, Pile
from engine.connecteam.variants import MOST_PILES
from engine.table import IllegalMove, require
from grammars.deck import deal, obvious_answers, suggest
from grammars.intents import Intent
from host.dialogue.hosting import Scene
from host.dialogue.state import QuestionKind
from host.games.connecteam import piles
from host.games.connecteam.flow import game_of

# Either deal has the piles that any Mission and objective needs, with some to spare.
EASY_SIZES = (2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4)
HARD_SIZES = (2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4)
REMEMBERED_PILES = 20 * MOST_PILES
OFFERED = 3
CANDIDATES = 40  # cards looked through for one that suits a pile


def prepared(scene: Scene, game: Game, number: int, dealing: Dealing, hard: bool) -> Game:
    """The new game with its piles dealt, or its first cards on offer."""
    game = replace(game, dealing=dealing, hard=hard)
    if dealing == "box":
        return game
    if dealing == "draft":
        return _with_offer(scene, game, number)
    chance = scene.chance("deal", number)
    sizes = chance.sample(HARD_SIZES if hard else EASY_SIZES, MOST_PILES)
    dealt = _dealt(scene, sizes, hard, number)
    return replace(game, dealt=dealt, piles=len(dealt))


def _dealt(scene: Scene, sizes: list[int], hard: bool, number: int) -> tuple[Cards, ...]:
    recent = scene.state.memory.dealt
    dealt = tuple(
        deal(scene.state.deck, scene.chance("piles", number), sizes, hard=hard, avoid=set(map(frozenset, recent)))
    )
    scene.remember(dealt=(*recent, *dealt)[-REMEMBERED_PILES:])
    return dealt


def deal_next(scene: Scene) -> None:
    game = game_of(scene)
    require(not game.over, "game_over")
    if game.pile:
        scene.say("no_box.still_open")
        scene.cue = True
        return
    cards = game.dealt[len(game.turns)]
    own = _own_word(scene, cards) if game.dealing == "partner" else ""
    piles.choose(scene, Pile(cards, len(cards), own))


def _own_word(scene: Scene, cards: Cards) -> str:
    """Chosen when the pile is dealt, before the player has said anything."""
    for known in (cards, *((card,) for card in cards)):
        if word := suggest(known, scene.chance("word", scene.sitting.number, cards)):
            return word
    raise IllegalMove("no_word")


def say_suggestion(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    require(game.turns and not game.pile, "no_hints")
    pile = game.turns[-1].pile
    word = pile.partner_word or (suggest(pile.cards) if pile.cards else None)
    scene.say("no_box.suggestion" if word else "no_box.no_suggestion", word=word)


def _with_offer(scene: Scene, game: Game, number: int) -> Game:
    """A few cards, one of which suits a pile on the table, a lone card for choice."""
    chance = scene.chance("offer", number, len(game.placed))
    used = {placement.card for placement in game.placed}
    unused = [card for card in scene.state.deck.cards if card not in used] or list(scene.state.deck.cards)
    cards = chance.sample(unused, min(CANDIDATES, len(unused)))
    if game.drafted:
        wanted = set.intersection(*(set(obvious_answers(card)) for card in min(game.drafted, key=len)))
        cards.insert(0, next((card for card in cards if not wanted.isdisjoint(obvious_answers(card))), cards[0]))
    offer = list(dict.fromkeys(cards))[:OFFERED]
    return replace(game, offer=tuple(chance.sample(offer, len(offer))))


def place(scene: Scene, intent: Intent) -> None:
    game = game_of(scene)
    card = _among(intent.slots["card"], game.offer)
    require(card, "not_on_offer")
    if intent.slots.keys() == {"card"} and game.drafted:
        scene.ask(_WHERE, "no_box.where", about=card, card=card)
    else:
        _place(scene, card, intent.slots.get("pile") or intent.slots.get("onto"))


def _where_given(scene: Scene, intent: Intent, card: str) -> None:
    if intent.slots["card"] and len(intent.slots) > 1:  # they have said the whole move again, perhaps another
        place(scene, intent)
        return
    target = intent.slots.get("pile") or intent.slots.get("onto") or intent.slots.get("card")
    _place(scene, card, None if intent.slots.get("new") else target)


def _among(said: str, cards: Cards) -> str:
    at = piles.place_of(said, cards)
    return cards[at - 1] if at else ""


def _place(scene: Scene, card: str, target: int | str | None) -> None:
    game = game_of(scene)
    if isinstance(target, str):
        known = _among(target, tuple(placement.card for placement in game.placed))
        known = known or _among(target.split(piles.JOINER)[0], tuple(placement.card for placement in game.placed))
        index = next((at for at, cards in enumerate(game.drafted) if known in cards), -1)
    else:
        index = len(game.drafted) if target is None else target - 1
    game = moves.place_card(game, card, index)
    scene.say("no_box.placed" if len(game.drafted[index]) > 1 else "no_box.started", cards=game.drafted[index])
    if game.cards_to_place:
        scene.update(_with_offer(scene, game, scene.sitting.number))
        scene.cue = True
    else:
        _end_draft(scene, game, [])


def deal_rest(scene: Scene, _: Intent) -> None:
    """The host makes up the twelve piles, with enough of each size for any Mission."""
    game = game_of(scene)
    require(game.dealing == "draft" and game.piles is None, "not_drafting")
    sizes = list(HARD_SIZES if game.hard else EASY_SIZES)
    for cards in game.drafted:
        if len(cards) > 1:
            sizes.remove(len(cards) if len(cards) in sizes else sizes[0])
    _end_draft(scene, game, scene.chance("deal", scene.sitting.number).sample(sizes, len(sizes)))


def _end_draft(scene: Scene, game: Game, more: list[int]) -> None:
    made = tuple(cards for cards in game.drafted if len(cards) > 1)
    more = more if made or more else list(EASY_SIZES)
    dealt = made + (_dealt(scene, more, game.hard, scene.sitting.number) if more else ())
    scene.update(replace(game, dealt=dealt, piles=len(dealt), offer=()))
    scene.say("no_box.draft_over", piles=len(dealt))
    scene.cue = True


def list_piles(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    require(game.dealing == "draft" and game.piles is None, "not_drafting")
    if not game.drafted:
        scene.say("no_box.empty_table")
    for number, cards in enumerate(game.drafted, 1):
        scene.say("no_box.listed", number=number, cards=cards)
    scene.cue = True


_WHERE = QuestionKind("draft", {"place": _where_given}, "place")
