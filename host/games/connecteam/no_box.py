"""Connec'Team without the box: the host deals the piles, runs a spoken draft, or plays as a partner."""

from dataclasses import replace

from engine.connecteam import moves
from engine.connecteam.game import Cards, Dealing, Game
from engine.connecteam.variants import MOST_PILES
from engine.table import IllegalMove, require
from grammars import slots
from grammars.deck import deal, obvious_answers, suggest
from grammars.deck.cards import children_answers
from grammars.deck.themes import theme_cards
from grammars.intents import Intent
from host.dialogue.hosting import Scene
from host.dialogue.state import QuestionKind
from host.games.connecteam import dealt, piles
from host.games.connecteam.flow import flow_of, game_of

# Every deal has the piles that any Mission and objective needs, with some to spare.
EASY_SIZES = (2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4)
HARD_SIZES = (2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4)
FAMILY_SIZES = (2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3)
REMEMBERED_PILES = 20 * MOST_PILES
OFFERED = 3
CANDIDATES = 40  # cards looked through for one that suits a pile


def prepared(scene: Scene, game: Game, number: int, dealing: Dealing, hard: bool, family: bool = False) -> Game:
    """The new game with its piles dealt, or its first cards on offer."""
    game = replace(game, dealing=dealing, hard=hard and not family)
    if dealing == "box":
        return game
    if dealing == "draft":
        return _with_offer(scene, game, number, family)
    sizes = scene.chance("deal", number).sample(_sizes(game, family), MOST_PILES)
    dealt = _deal(scene, game, sizes, number, family)
    return replace(game, dealt=dealt, piles=len(dealt))


def _sizes(game: Game, family: bool) -> list[int]:
    return list(FAMILY_SIZES if family else HARD_SIZES if game.hard else EASY_SIZES)


def _deal(scene: Scene, game: Game, sizes: list[int], number: int, family: bool) -> tuple[Cards, ...]:
    recent, chance = scene.state.memory.dealt, scene.chance("piles", number)
    avoid, theme = set(map(frozenset, recent)), theme_cards(game.theme) if game.theme else ()
    dealt = tuple(deal(scene.state.deck, chance, sizes, hard=game.hard, avoid=avoid, children=family, theme=theme))
    scene.remember(dealt=(*recent, *dealt)[-REMEMBERED_PILES:])
    return dealt


def deal_afresh(scene: Scene) -> None:
    """The piles still to come, now that children have joined or left."""
    game = game_of(scene)
    if game.dealing not in ("dealt", "partner"):
        return
    game, kept = replace(game, hard=game.hard and not scene.family), game.dealt[: len(game.turns) + bool(game.pile)]
    sizes = [min(len(cards), max(_sizes(game, scene.family))) for cards in game.dealt[len(kept) :]]
    scene.update(replace(game, dealt=kept + _deal(scene, game, sizes, scene.sitting.number, scene.family)))
    scene.cue = True


def deal_next(scene: Scene) -> None:
    game = game_of(scene)
    require(not game.over, "game_over")
    if dealt.comes_by_itself(scene):
        dealt.turn_to(scene)
    elif not game.pile:
        piles.choose(scene, dealt.next_pile(scene))
    elif flow_of(scene).counted or not scene.state.settings.auto_deal:
        scene.say("no_box.still_open")
    scene.cue = True


def say_suggestion(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    require(game.turns and not game.pile, "no_hints")
    pile = game.turns[-1].pile
    word = pile.partner_word or (suggest(pile.cards) if pile.cards else None)
    scene.say("no_box.suggestion" if word else "no_box.no_suggestion", word=word)
    scene.cue |= dealt.on_show(scene)


def _with_offer(scene: Scene, game: Game, number: int, family: bool) -> Game:
    """A few cards, one of which suits a pile on the table, a lone card for choice."""
    chance = scene.chance("offer", number, len(game.placed))
    used = {placement.card for placement in game.placed}
    simple = family and not scene.state.settings.deck
    deck = sorted(set[str]().union(*children_answers().values())) if simple else list(scene.state.deck.cards)
    unused = [card for card in deck if card not in used] or deck
    cards = chance.sample(unused, min(CANDIDATES, len(unused)))
    if game.drafted:
        wanted = set.intersection(*(set(obvious_answers(card)) for card in min(game.drafted, key=len)))
        cards.insert(0, next((card for card in cards if not wanted.isdisjoint(obvious_answers(card))), cards[0]))
    offer = list(dict.fromkeys(cards))[:OFFERED]
    return replace(game, offer=tuple(chance.sample(offer, len(offer))))


def place(scene: Scene, intent: Intent[slots.Placing]) -> None:
    game = game_of(scene)
    card = _among(intent.slots["card"], game.offer)
    require(card, "not_on_offer")
    if intent.slots.keys() == {"card"} and game.drafted:
        scene.ask(_WHERE, "no_box.where", about=card, card=card)
    else:
        _place(scene, card, intent.slots.get("pile") or intent.slots.get("onto"))


def _where_given(scene: Scene, intent: Intent[slots.Placing], card: str) -> None:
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
        scene.update(_with_offer(scene, game, scene.sitting.number, scene.family))
        scene.cue = True
    else:
        _end_draft(scene, game, [])


def deal_rest(scene: Scene, _: Intent) -> None:
    """The host makes up the twelve piles, with enough of each size for any Mission."""
    game = game_of(scene)
    require(game.dealing == "draft" and game.piles is None, "not_drafting")
    sizes = _sizes(game, scene.family)
    for cards in game.drafted:
        if len(cards) > 1:
            sizes.remove(len(cards) if len(cards) in sizes else sizes[0])
    _end_draft(scene, game, scene.chance("deal", scene.sitting.number).sample(sizes, len(sizes)))


def _end_draft(scene: Scene, game: Game, more: list[int]) -> None:
    made = tuple(cards for cards in game.drafted if len(cards) > 1)
    more = more if made or more else _sizes(game, scene.family)
    dealt = made + (_deal(scene, game, more, scene.sitting.number, scene.family) if more else ())
    scene.update(replace(game, dealt=dealt, piles=len(dealt), offer=()))
    scene.say("no_box.draft_over", piles=len(dealt))
    scene.say("no_box.can_choose")
    scene.cue = True


def list_piles(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    require(game.dealing != "box", "own_piles")
    listed = _to_play(game) if game.dealt else dict(enumerate(game.drafted, 1))
    if not listed:
        scene.say("no_box.empty_table")
    for number, cards in listed.items():
        scene.say("no_box.listed", number=number, cards=cards)
    scene.cue = True


def _to_play(game: Game) -> dict[int, Cards]:
    """By numbers that stay the same all game. A drafted pile keeps the one that it had in the draft."""
    numbered = enumerate((*game.drafted, *sorted(set(game.dealt) - set(game.drafted))), 1)
    return {number: cards for number, cards in numbered if cards in game.dealt[len(game.turns) :]}


def choose_next(scene: Scene, intent: Intent) -> None:
    """By its number, or by some of its cards."""
    game = game_of(scene)
    require(not game.over, "game_over")
    require(game.dealt, "drafting")
    require(not (game.pile and flow_of(scene).counted), "pile_counted")
    said, left = intent.slots.get("cards") or (intent.slots.get("card", ""),), _to_play(game)
    if "pile" in intent.slots:
        chosen = left.get(intent.slots["pile"])
    else:
        to_come = game.dealt[len(game.turns) :]
        chosen = next((cards for cards in to_come if all(_among(card, cards) for card in said)), None)
    if chosen is None:
        raise IllegalMove("not_left")
    scene.update(moves.bring_forward(game, chosen))
    deal_next(scene)


_WHERE = QuestionKind("draft", {"place": _where_given}, "place")
