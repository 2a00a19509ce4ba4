"""Connec'Team without the box: dealing the piles, choosing among them, and swapping one."""

from collections import deque
from dataclasses import replace

from engine.connecteam import curve, moves
from engine.connecteam.game import Cards, Game
from engine.connecteam.variants import MOST_PILES, SHORT_GAME
from engine.table import IllegalMove, require
from grammars.deck import Dealer, suggest
from grammars.deck.themes import theme_cards
from grammars.intents import Intent
from host.dialogue.hosting import Scene
from host.games.connecteam import dealt, own_play, piles
from host.games.connecteam.flow import flow_of, game_of, set_flow

# Every deal has the piles that any Mission and objective needs, with some to spare.
SIZES = (2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3)
FAMILY_SIZES = (2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3)
REMEMBERED_PILES = 20 * MOST_PILES


def with_piles(scene: Scene, game: Game, number: int, *, family: bool, short: bool = False) -> Game:
    """The new game, dealt at the level that this household's last one reached."""
    levels = [one.level for one in scene.records if one.level is not None and one.table.family == family]
    level = max(levels[-1] if levels else 0.0, curve.HARD_LEVEL * game.hard)
    order = scene.chance("deal", number).sample(sizes(family), MOST_PILES)
    if short:
        order = scene.chance("deal", number).sample(sizes(family)[::2], SHORT_GAME)
    ladder = tuple(dealer(scene, game, number, family).ladder(order, range(curve.RUNGS), _large_piles(game)))
    game = replace(game, ladder=ladder, level=level, dealt=tuple(rungs[0] for rungs in ladder), piles=len(ladder))
    return own_play.with_word(scene, moves.from_ladder(game), family=family)


def _large_piles(game: Game) -> int:
    """How many must stay large, however well the table does."""
    return MOST_PILES if game.rules.successes else 2


def sizes(family: bool) -> list[int]:
    return list(FAMILY_SIZES if family else SIZES)


def dealer(scene: Scene, game: Game, number: int, family: bool) -> Dealer:
    """It avoids the piles of the last twenty games, the one in hand among them."""
    last = scene.game
    shown = last.dealt[: len(last.turns) + 1] if isinstance(last, Game) else ()
    scene.remember(dealt=tuple(dict.fromkeys((*scene.state.memory.dealt, *shown)))[-REMEMBERED_PILES:])
    chance, theme = scene.chance("piles", number, len(game.turns)), theme_cards(game.theme) if game.theme else ()
    avoid = (*scene.state.memory.dealt, *game.dealt)
    return Dealer(scene.state.deck, chance, avoid=avoid, children=family, theme=theme)


def deal_afresh(scene: Scene) -> None:
    """The piles still to come, now that children have joined or left."""
    game = game_of(scene)
    if game.dealing not in ("dealt", "partner"):
        return
    kept = len(game.turns) + bool(game.pile)
    order = [min(len(cards), max(SIZES)) for cards in game.dealt[kept:]]
    later = dealer(scene, game, scene.sitting.number, scene.family).ladder(
        order, range(curve.RUNGS), _large_piles(game)
    )
    ladder = (*((cards,) for cards in game.dealt[:kept]), *later)
    game = replace(game, hard=game.hard and not scene.family, ladder=ladder, dealt=tuple(one[0] for one in ladder))
    scene.update(game if game.pile else own_play.with_word(scene, moves.from_ladder(game), family=scene.family))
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


def swap_pile(scene: Scene, _: Intent) -> None:
    """The host deals the easiest that it has. With the box, the table picks another."""
    game = game_of(scene)
    require(not game.over, "game_over")
    require(game.piles is not None, "drafting" if game.dealing == "draft" else "phase_one")
    require(not (game.pile and flow_of(scene).counted), "pile_counted")
    scene.queue = deque(one for one in scene.queue if one.name not in ("swap_pile", "next"))  # they say the same
    if not game.dealt:
        scene.update(replace(game, pile=None))
        scene.say("no_box.pick_another")
        return
    size = min(len(game.dealt[len(game.turns)]), max(SIZES))
    [cards] = dealer(scene, replace(game, theme=""), scene.sitting.number, scene.family).piles([size], 0)
    scene.update(own_play.with_word(scene, moves.swap_pile(game, cards), family=scene.family))
    set_flow(scene, shown=None)
    scene.say("no_box.swapped")
    deal_next(scene)


def say_suggestion(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    require(game.turns and not game.pile, "no_hints")
    pile = game.turns[-1].pile
    word = pile.partner_word or (suggest(pile.cards) if pile.cards else None)
    scene.say("no_box.suggestion" if word else "no_box.no_suggestion", word=word)
    scene.cue |= dealt.on_show(scene)


def list_piles(scene: Scene) -> None:
    """Once the table has heard them, they no longer change with how it is doing."""
    scene.update(replace(game_of(scene), ladder=()))
    for number, cards in _to_play(game_of(scene)).items():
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
        chosen = next((cards for cards in to_come if all(piles.place_of(card, cards) for card in said)), None)
    if chosen is None:
        raise IllegalMove("not_left")
    if chosen != game.dealt[len(game.turns)]:
        scene.update(own_play.with_word(scene, moves.bring_forward(game, chosen), family=scene.family))
    deal_next(scene)
