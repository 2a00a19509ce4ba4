"""Before the count: objectives, the number of piles, learning a pile, and Help cards."""

from dataclasses import replace

from engine.connecteam import moves
from engine.connecteam.game import Pile
from engine.connecteam.tally import helpers, tally
from engine.connecteam.variants import has_help_cards
from engine.table import IllegalMove, require
from grammars import slots
from grammars.intents import Intent
from grammars.language import load
from grammars.parsing.names import closest_name
from grammars.speaking.lines import line
from grammars.words import closest_card, fault, same_word, zipf
from host.dialogue.hosting import Scene
from host.dialogue.naming import find, say_about, seat_of
from host.dialogue.state import QuestionKind
from host.games.connecteam import dealt, own_play, standing
from host.games.connecteam.flow import flow_of, game_of, set_flow

MOST_MISHEARINGS = 2
JOINER = f" {load('addressing')['joiner']} "


def set_objectives(scene: Scene, intent: Intent) -> None:
    scene.update(moves.set_objectives(game_of(scene), intent.slots["objectives"]))
    scene.say("connecteam.objectives_set", objectives=standing.objective_names(intent.slots["objectives"]))
    if flow_of(scene).briefed and "three_cards" in intent.slots["objectives"] and game_of(scene).piles is None:
        scene.say("connecteam.want", piles=[line("connecteam.want_large", n=1)])
    set_flow(scene, briefed=True)


def ask_pile_count(scene: Scene, then: Intent | None = None) -> None:
    require(game_of(scene).dealing == "box", "drafting")
    scene.ask(_HOW_MANY_PILES, "connecteam.how_many_piles", about=then)


def set_pile_count(scene: Scene, intent: Intent[slots.PileCount], then: Intent | None = None) -> None:
    game = game_of(scene)
    require(standing.stage(scene) != "draft", "drafting")
    count = intent.slots.get("count", intent.number)
    _recount(scene, count + len(game.turns) if intent.slots.get("left") else count)
    scene.queue.extendleft([then] if then else [])


def one_more_pile(scene: Scene, intent: Intent[slots.MorePiles]) -> None:
    game = game_of(scene)
    require(game.piles is not None, "phase_one")
    _recount(scene, (game.piles or 0) + intent.slots.get("extra", 1) * (-1 if intent.slots.get("fewer") else 1))


def no_more_piles(scene: Scene, _: Intent) -> None:
    require(game_of(scene).turns, "no_turn_yet")
    require(not game_of(scene).over, "game_over")
    _recount(scene, len(game_of(scene).turns))


def _recount(scene: Scene, count: int) -> None:
    before = game_of(scene)
    scene.update(moves.set_piles(before, count))
    if before.over and before.host:
        scene.update(own_play.with_word(scene, game_of(scene), family=scene.family))
    if before.piles is None:
        scene.say("connecteam.phase_two", piles=count)
    elif not game_of(scene).over:
        scene.say("connecteam.recounted", piles=count)
    if tally(game_of(scene)).score != tally(before).score:
        scene.say("connecteam.last_moved", score=tally(game_of(scene)).score)
    scene.cue = True


def read_pile(scene: Scene, intent: Intent[slots.Cards], _: None = None) -> None:
    game = game_of(scene)
    require(not game.over, "game_over")
    require(not game.dealt, "host_deals")
    if game.piles is None and _are_the_players(intent.slots["cards"], game.players):
        scene.queue.appendleft(Intent("names", {"names": tuple(card.title() for card in intent.slots["cards"])}))
        return
    if game.piles is None:
        ask_pile_count(scene, then=intent)
        return
    cards = tuple(_known(scene, card) for card in intent.slots["cards"])
    choose(scene, _resized(Pile(cards, len(cards)), intent.slots.get("size", len(cards))))


def _are_the_players(cards: tuple[str, ...], players: int) -> bool:
    return len(cards) == players and any((found := fault(card, ())) and found.reason == "name" for card in cards)


def choose(scene: Scene, pile: Pile) -> None:
    scene.update(moves.choose_pile(game_of(scene), pile))
    set_flow(scene, counted=False, held=False, hints=0, rejected=None)
    scene.emit("pile", cards=list(pile.cards), size=pile.size)
    scene.cue = True


def _known(scene: Scene, card: str) -> str:
    """The table's own deck is trusted over the ear. Otherwise only what is no word at all is mended."""
    if scene.state.settings.deck or not all(map(zipf, card.split())):
        return closest_card(card, scene.state.deck.cards) or card
    return card


def _open_pile(scene: Scene) -> Pile:
    game = game_of(scene)
    require(not game.dealt, "host_deals")
    if game.pile is None:
        raise IllegalMove("no_pile")
    return flow_of(scene).rejected or game.pile


def place_of(card: str, cards: tuple[str, ...]) -> int | None:
    alike = (place for place, one in enumerate(cards, 1) if same_word(one, card))
    return next(alike, None) or find(card, cards)


def replace_card(scene: Scene, intent: Intent[slots.Replacement], _: None = None) -> None:
    pile, new = _open_pile(scene), str(intent.slots["new"]).lower()
    if "old" in intent.slots:
        old, new = _old_and_new(intent.slots["old"].lower(), new, pile.cards)
        place = place_of(old, pile.cards)
    elif "place" in intent.slots:
        place = intent.slots["place"] or len(pile.cards)
    else:  # "I said light": the card that sounds most like it
        alike = closest_name(new, pile.cards)
        place = pile.cards.index(alike) + 1 if alike else None
    require(place and place <= len(pile.cards), "no_such_card")
    choose(scene, replace(pile, cards=tuple(new if at == place else card for at, card in enumerate(pile.cards, 1))))


def _old_and_new(old: str, new: str, cards: tuple[str, ...]) -> tuple[str, str]:
    """The pile shows which is which, and where to cut "not at night light" when there was no pause."""
    words = f"{old} {new}".split()
    cuts = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words))]
    return next((cut for cut in (*cuts, (new, old)) if cut[0] in cards), (old, new))


def add_card(scene: Scene, intent: Intent[slots.Card], _: None = None) -> None:
    pile = _open_pile(scene)
    cards = (*pile.cards, *(_known(scene, card) for card in intent.slots["card"].lower().split(JOINER)))
    choose(scene, Pile(cards, max(len(cards), pile.size or 2)))


def remove_card(scene: Scene, intent: Intent[slots.Card], _: None = None) -> None:
    pile = _open_pile(scene)
    place = place_of(intent.slots.get("card", "").lower(), pile.cards)
    require(place, "no_such_card")
    cards = tuple(card for at, card in enumerate(pile.cards, 1) if at != place)
    choose(scene, Pile(cards, len(cards)))


def set_size(scene: Scene, intent: Intent[slots.Size], _: None = None) -> None:
    game = game_of(scene)
    require(not game.dealt, "host_deals")
    require(game.piles is not None, "phase_one")
    choose(scene, _resized(flow_of(scene).rejected or game.pile or Pile(), intent.slots.get("size", intent.number)))


def _resized(pile: Pile, size: int) -> Pile:
    """Too many cards means that one had an "and" in it; too few, perhaps, that a pause went unheard."""
    require(size >= 2, "pile_too_small")
    words = tuple(word for card in pile.cards for word in card.split())
    if len(pile.cards) > size:
        return Pile((*pile.cards[: size - 1], JOINER.join(pile.cards[size - 1 :])), size)
    return Pile(words if len(words) == size else pile.cards, size)


def misheard(scene: Scene, _: Intent | None = None, __: None = None) -> None:
    """The table says that the read-back was wrong. Unless they are mended, its cards count for nothing."""
    rejected = flow_of(scene).rejected or game_of(scene).pile
    set_flow(scene, mishearings=flow_of(scene).mishearings + 1, held=True, rejected=rejected)
    if flow_of(scene).mishearings < MOST_MISHEARINGS:
        scene.update(moves.choose_pile(game_of(scene), Pile()))
        scene.ask(_READ_AGAIN, "connecteam.read_again")
    else:
        go_on_without_cards(scene)


def go_on_without_cards(scene: Scene) -> None:
    """The size is asked for after the words, if anything depends on it."""
    scene.set(ask=None)
    scene.say("connecteam.without_cards")
    choose(scene, Pile())


def withdrawn(scene: Scene, _: Intent, __: None) -> None:
    """Whoever queried a verdict or a read-back has thought again."""
    if rejected := flow_of(scene).rejected:
        scene.update(moves.choose_pile(game_of(scene), rejected))
    set_flow(scene, mishearings=0, rejected=None)
    scene.say("verdict.stands")
    scene.cue = True


def say_pile(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    dealt.show(scene)
    require(dealt.in_view(scene), "no_dealt_pile" if game.dealt else "no_pile")
    require(game.dealt or (game.pile and game.pile.cards), "cards_unknown")
    standing.read_back(scene)


def offer_help(scene: Scene, intent: Intent, _: None = None) -> None:
    game = game_of(scene)
    require(game.piles is not None, "phase_one")
    require(has_help_cards(game.rules, game.players), "no_help_cards")
    if intent.slots.get("host") and not game.host:
        scene.queue.appendleft(Intent("hint" if scene.family else "help"))
        return
    if named := (game.host if intent.slots.get("host") else named_seat(scene, intent)):
        seat = named
    elif game.helper:
        seat = game.helper
    else:
        people = [seat for seat in helpers(game) if seat != game.host] or helpers(game)
        require(people, "nobody_can_help")
        if len(people) > 1:
            scene.ask(_WHO_HELPS, "connecteam.who_helps")
            return
        seat = people[0]
    scene.update(moves.offer_help(game, seat))
    say_about(scene, "connecteam.helps", seat)


def named_seat(scene: Scene, intent: Intent) -> int | None:
    who = intent.slots["who"][0] if "who" in intent.slots else intent.slots.get("value")
    return None if who is None else seat_of(scene, who)


def withdraw_help(scene: Scene, _: Intent, __: None = None) -> None:
    scene.update(replace(game_of(scene), helper=None))
    scene.say("connecteam.no_helper")


def keep_score(scene: Scene, intent: Intent[slots.Switch]) -> None:
    scene.set(score_only=intent.slots["on"])
    if scene.state.sitting:
        scene.set(sitting=replace(scene.sitting, score_only=intent.slots["on"]))
    scene.say("connecteam.score_only" if intent.slots["on"] else "connecteam.referee_again")


def own_up(scene: Scene, _: Intent) -> None:
    scene.update(moves.own_up(game_of(scene)))
    scene.say("connecteam.owned_up")


_HOW_MANY_PILES = QuestionKind("number", {"number": set_pile_count, "piles": set_pile_count}, "number")
_WHO_HELPS: QuestionKind[Scene, None] = QuestionKind(
    "player", {**dict.fromkeys(("player", "number", "offer_help"), offer_help), "no": withdraw_help}, "player"
)
_READ_AGAIN: QuestionKind[Scene, None] = QuestionKind(
    "mend",
    {
        **dict.fromkeys(("no", "wrong"), misheard),
        "withdraw": withdrawn,
        "cards": read_pile,
        "replace_card": replace_card,
        "add_card": add_card,
        "remove_card": remove_card,
        "size": set_size,
    },
    "pile",
    lapses=True,
)
