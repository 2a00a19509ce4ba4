"""Help that changes nothing: hints, spellings, and the reasons for a verdict."""

from engine.connecteam.game import Cards, Game
from engine.table import require
from grammars import slots
from grammars.deck import suggest
from grammars.deck.glossary import meaning_of
from grammars.deck.hints import further_cards
from grammars.intents import Intent
from grammars.words import fault, zipf
from host.dialogue.hosting import Scene
from host.games.connecteam import answers, dealt, no_box, own_play, piles
from host.games.connecteam.flow import Grounds, flow_of, game_of, set_flow
from host.messages import Foul, Ruling

MOST_CLUES = 2  # before the first letter
MOST_DEFINED = 3


def hint(scene: Scene, intent: Intent) -> None:
    """Another card that is true of the plainest answer, then another, then its first letter."""
    pile = dealt.in_view(scene)
    if pile is None and game_of(scene).turns:
        no_box.say_suggestion(scene, intent)
        return
    require(scene.family, "no_hints_for_adults")
    require(pile and pile.cards, "no_dealt_pile" if game_of(scene).dealt else "no_pile")
    assert pile
    word, given = suggest(pile.cards), flow_of(scene).hints
    clues = [card for card in further_cards(pile.cards) if word and not fault(word, [card])][:MOST_CLUES]
    set_flow(scene, hints=given + 1, held=True)
    if not word:
        scene.say("hint.none")
    elif given < len(clues):
        scene.say("hint.card", card=clues[given], cards=pile.cards)
    else:
        scene.say("hint.letter" if given == len(clues) else "hint.no_more", letter=word[0].upper())


def spell(scene: Scene, intent: Intent[slots.Card]) -> None:
    """The card itself is spelt, whichever word of the same sound was heard."""
    game = game_of(scene)
    cards = _cards_in_mind(scene)
    if said := intent.slots.get("card"):
        others = (*game.drafted, *game.dealt, *(turn.pile.cards for turn in game.turns))
        known = (*cards, *(card for other in others for card in other))
        known += tuple(word for card in known for word in card.split())
        place = piles.place_of(said, known)
        require(place, "not_a_card")
        cards = (known[(place or 0) - 1],)
    require(cards, "not_a_card")
    for card in cards:
        for word in card.split():
            scene.say("connecteam.spelt", word=word, letters=[letter for letter in word.upper() if letter.isalnum()])


def _cards_in_mind(scene: Scene) -> Cards:
    game, pile = game_of(scene), dealt.in_view(scene)
    if game.piles is None:
        return game.hand(game.drafter)
    return pile.cards if pile else game.turns[-1].pile.cards if game.turns else ()


def define(scene: Scene, intent: Intent[slots.Card]) -> None:
    """With no card named, those of the pile, the rarest first."""
    in_mind = _cards_in_mind(scene) if isinstance(scene.game, Game) else ()
    said = intent.slots.get("card", "").lower()
    place = piles.place_of(said, in_mind) if said else None
    cards = [in_mind[place - 1]] if place else [said] if said else sorted(in_mind, key=zipf)[:MOST_DEFINED]
    require(cards, "no_pile" if isinstance(scene.game, Game) else "no_game")
    for card in cards:
        found = meaning_of(card)
        scene.say(
            "hint.meaning" if found else "hint.no_meaning", card=found[0] if found else card, meaning=found and found[1]
        )
    if isinstance(scene.game, Game):
        set_flow(scene, held=True)


def _grounds(scene: Scene) -> Grounds:
    """After an undo or a restart, they are worked out from the turn."""
    game, kept = game_of(scene), flow_of(scene).grounds
    if kept and kept.turns == len(game.turns):
        return kept
    turn = game.turns[-1]
    agreed = answers.agreed_word(scene, turn.words)
    found = fault(agreed, turn.pile.cards, names_allowed=bool(game.theme)) if agreed else None
    foul = Foul(found.reason, found.word, found.card) if found else None
    by_words = "miss" if not agreed else "foul" if foul and not scene.family else "match"
    as_heard = bool(turn.words) and by_words == turn.verdict
    return Grounds(len(game.turns), "heard" if as_heard else "table", "", foul if as_heard else None)


def explain(scene: Scene) -> bool:
    game = game_of(scene)
    if not game.turns:
        return False
    turn, grounds = game.turns[-1], _grounds(scene)
    if own_play.speaks_in(game, turn) and turn.pile.partner_word and not grounds.foul:
        own_play.explain(scene, game)
    elif foul := grounds.foul:
        scene.say(f"why_foul.{foul.reason}", word=foul.word, card=foul.card)
        if scene.family:
            scene.say("why.family")
    elif grounds.line in ("passed", "objection", "close_enough"):
        scene.say(f"why.{grounds.line}")
    elif grounds.source != "heard":
        scene.say(f"why.{grounds.source}_{'match' if turn.verdict == 'match' else 'miss'}")
    else:
        scene.say(f"why.{turn.verdict}{'_named' if turn.words else ''}", words=turn.words)
    _back_to_play(scene)
    return True


def say_heard(scene: Scene) -> bool:
    game, ask = game_of(scene), scene.state.ask
    if ask and isinstance(ask.about, Ruling):
        key = "lone" if ask.about.doubt == "lone" else "perhaps" if ask.about.words else "unclear"
        scene.say(f"heard.{key}", words=ask.about.words)
    elif ask and ask.kind.moment == "count_again":
        scene.say("heard.silence")
    elif game.pile and game.pile.cards and not game.dealt:
        scene.say("heard.cards", cards=game.pile.cards)
    elif game.turns and (game.turns[-1].words or _grounds(scene).line != "passed"):
        turn = game.turns[-1]
        words = turn.words[:-1] if own_play.speaks_in(game, turn) else turn.words
        scene.say("heard.words" if words else "heard.no_words", words=words)
        _back_to_play(scene)
    else:
        return False
    return True


def _back_to_play(scene: Scene) -> None:
    """A bare "wrong" may well follow."""
    scene.set(just_ruled=not game_of(scene).pile)
    scene.cue |= dealt.on_show(scene)
