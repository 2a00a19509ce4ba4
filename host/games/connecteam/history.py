"""The turns so far: reading them back, finding the one that a correction is about, and setting the score."""

from collections.abc import Sequence
from dataclasses import replace

from engine.connecteam import moves
from engine.connecteam.game import Turn
from engine.connecteam.tally import tally
from engine.table import require
from grammars import slots
from grammars.intents import Intent, without
from grammars.parsing.mentions import TurnMention, turn_mentioned
from grammars.speaking.lines import line
from grammars.words import normalise, same_word
from grammars.words.text import content_words
from host.dialogue import moments
from host.dialogue.hosting import Scene
from host.dialogue.naming import find, player
from host.dialogue.state import QuestionKind
from host.games.connecteam import dealt, standing, verdicts
from host.games.connecteam.flow import game_of

MOST_OFFERED = 3  # turns, in one question
_CORRECTIONS = ("overrule", "outcome", "object", "foul", "no_foul", "had_it", "fits_theme", "undo")


def with_turn_found(scene: Scene, intent: Intent) -> Intent:
    """A correction that names a turn becomes one for that turn, or a question if it fits several or none."""
    game = game_of(scene)
    mends = intent.name in _CORRECTIONS or (intent.name in ("size", "offer_help") and intent.slots.get("past"))
    if not (mends and game.turns):
        return intent
    mention = _mention(scene)
    if intent.name == "offer_help":  # the name is the helper's
        mention = replace(mention, players=())
    found = _fitting(
        scene, mention, is_named="about" in intent.slots or bool(mention.players and "who" in intent.slots)
    )
    if found is None or (intent.name == "undo" and found in ([], [len(game.turns) - 1])):
        return intent
    return Intent("mend_turn", {"turns": tuple(found), "intent": intent})


def _mention(scene: Scene) -> TurnMention:
    return turn_mentioned(scene.words, moments.names(scene))


def _fitting(scene: Scene, mention: TurnMention, *, is_named: bool) -> list[int] | None:
    """None where the sentence names no turn, or names the one in hand."""
    game, in_hand = game_of(scene), dealt.in_view(scene)
    among = [at for at, turn in enumerate(game.turns) if mention.verdict in ("", turn.verdict)]
    if mention.place:
        return [among[mention.place - (mention.place > 0)]] if abs(mention.place) <= len(among) else []
    seats = {who if isinstance(who, int) else find(who, scene.sitting.table.names) or 0 for who in mention.players}
    seats = seats if is_named or len(seats) == 2 else set()

    def fit(pair: Sequence[int], known: Sequence[str]) -> int:
        words = [word for text in known for word in content_words(normalise(text))]
        shared = sum(any(same_word(said, word) for word in words) for said in mention.words)
        return 2 * shared + bool(seats and seats <= set(pair))

    fits = [fit(turn.pair, (*turn.words, *turn.pile.cards)) for turn in game.turns]
    best, last = max(fits), len(fits) - 1
    is_due = in_hand or (scene.sitting.score_only and not game.over)
    if is_due and fit(game.pair, in_hand.cards if in_hand else ()) >= max(best, 1):
        return None
    if not best:
        return [] if is_named or mention.is_earlier else None
    found = [at for at, one in enumerate(fits) if one == best]
    if last in found and (best == 1 or not is_named) and not mention.is_earlier:
        return [last] if is_named else None
    return [*found, last] if mention.points and not is_named else found  # "that" is usually the last


def mend(scene: Scene, intent: Intent[slots.Mending]) -> None:
    turns, correction = intent.slots["turns"], intent.slots["intent"]
    require(correction.name != "undo", "only_last_undone")
    if len(turns) == 1:
        verdicts.correct(scene, correction, turns[0])
    elif 1 < len(turns) <= MOST_OFFERED:
        each = [line("history.choice", number=at + 1, which=_name(scene, game_of(scene).turns[at])) for at in turns]
        scene.ask(_WHICH_TURN, "history.which_of", about=intent, turns=each)
    else:
        scene.ask(_WHICH_TURN, "history.which" if turns else "history.none_fits", about=intent)


def _turn_given(scene: Scene, reply: Intent, asked: Intent[slots.Mending]) -> None:
    offered, mention = (
        asked.slots["turns"],
        turn_mentioned(line("history.reply", words=scene.words), moments.names(scene)),
    )
    found = _fitting(scene, mention if mention.place else _mention(scene), is_named=True) or []
    if offered and 0 < abs(mention.place) <= len(offered) and not set(found) & set(offered):  # of those offered
        found = [offered[mention.place - (mention.place > 0)]]
    found = [at for at in found if at in offered] or found
    if len(found) == 1:
        verdicts.correct(scene, asked.slots["intent"], found[0])
    else:
        scene.say("history.unchanged")


def _name(scene: Scene, turn: Turn) -> str:
    return line("history.cards", cards=turn.pile.cards) if turn.pile.cards else player(scene, *turn.pair)


def read_back(scene: Scene, intent: Intent) -> None:
    game = game_of(scene)
    require(game.turns, "no_turn_yet")
    asked = _fitting(scene, _mention(scene), is_named=False) if intent.slots else None
    for at in asked or range(len(game.turns)):
        turn = game.turns[at]
        words = turn.words[:1] if len(set(turn.words)) == 1 else turn.words
        key = f"history.{turn.verdict}{'_named' if words else ''}"
        scene.say(key, number=at + 1, which=_name(scene, turn), words=words)
    standing.say_score(scene)
    scene.cue |= dealt.on_show(scene)


def set_score(scene: Scene, intent: Intent[slots.Score]) -> None:
    game, points, team = game_of(scene), intent.slots["points"], intent.slots.get("team")
    require(team or game.rules.teams == 1, "which_team")
    number = team if isinstance(team, int) else 1
    moves.set_score(game, points, number)  # refuse now, not after the question
    if (now := tally(game).scores[number - 1]) == points:
        scene.say("history.agreed", score=points)
    else:
        scene.ask(_SET_SCORE, "history.set_score", about=(points, number), now=now, score=points)


def _score_confirmed(scene: Scene, reply: Intent, about: tuple[int, int]) -> None:
    if reply.name != "no":
        scene.update(moves.set_score(game_of(scene), *about))
    standing.say_score(scene)
    scene.cue = True


def with_helper_apart(intent: Intent) -> list[Intent]:
    """ "A match, with help from Rita" is two things."""
    if "helper" not in intent.slots:
        return [intent]
    helped = Intent("offer_help", {"who": (intent.slots["helper"],), "past": True})
    return [Intent(intent.name, without(intent.slots, "helper")), helped]


_WHICH_TURN = QuestionKind("which_turn", {"word": _turn_given}, "word")
_SET_SCORE = QuestionKind("yes_no", dict.fromkeys(("yes", "okay", "no"), _score_confirmed), confirms=("set_score",))
LASTING_QUESTIONS = {"set_score": (_SET_SCORE, tuple[int, int])}
