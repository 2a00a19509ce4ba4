"""Questions that change nothing: the rules, what to play, and the records."""

from typing import Any

from grammars import slots
from grammars.intents import Intent
from grammars.speaking.lines import as_sentences, duration, fill, line, title
from grammars.speaking.rules import answer
from host.dialogue import planning
from host.dialogue.abilities import Explaining, Planning
from host.dialogue.hosting import Hosting, Scene, ability
from host.dialogue.state import QuestionKind
from host.messages import Say
from host.storage import records
from host.storage.saved import Record


def answer_rule(scene: Scene, intent: Intent[slots.Rule]) -> None:
    about = intent.slots.get("game") or (scene.hosting.name if scene.game else None)
    text = answer(intent.slots["topics"], about, scene.language)
    if text is None:
        scene.say("manners.unknown_rule")
        return
    settings = scene.state.settings
    fields: dict[str, object] = {"wake": settings.wake_word, "round_length": duration(settings.round_seconds)}
    for game in scene.games:
        fields |= ability(game, Explaining).rule_fields(scene, intent.slots.get("number"))
    scene.outputs.append(Say(as_sentences(fill(text, **fields))))


def what_to_play(scene: Scene, intent: Intent, _: None = None) -> None:
    table = scene.state.plan.names if scene.state.plan else None
    seated = len(table or scene.state.memory.table.names)
    players = intent.slots.get("players", intent.number if "value" in intent.slots else seated)
    if not players:
        scene.ask(_HOW_MANY, "starting.how_many")
        return
    titles = [
        line(f"suggestion.{name}", language=scene.language) for game in scene.games for name in _suited(game, players)
    ]
    scene.say("starting.suggestions" if titles else "starting.too_many", players=players, games=titles)
    if titles and players > 1:
        scene.say("starting.or_teach")
    if titles and not scene.playing and intent.slots:
        planning.gather(scene, Intent("players", {"players": players}))


def _suited(game: Hosting[Any], players: int) -> list[str]:
    own = ability(game, Planning).suited(players)
    return [variant for variant in game.variants if players in game.seats(variant)] if own is None else own


def _holder(record: Record) -> str:
    who = [record.table.team] if record.table.team else [name for name in record.table.names if name]
    return line("records.by", who=who) if who else ""


def say_records(scene: Scene, intent: Intent[slots.RecordKind]) -> None:
    kind, said = intent.slots.get("kind"), len(scene.outputs)
    if len(who := intent.slots.get("who", ())) == 2:
        both = records.pair_over_time(scene.records, map(str, who))
        scene.say("records.pair" if both.turns else "records.none", **vars(both))
        if both.best_run > 1:
            scene.say("records.best_run", run=both.best_run)
        return
    has_played = scene.playing or (scene.game and planning.same_evening(scene) and scene.sitting.table.host)
    kept = records.comparable(scene.records, scene.sitting.table if has_played else scene.state.memory.table)
    if kind in (None, "score") and (best := records.best_score(kept)):
        scene.say("records.best_score", score=best.score, title=title(best.variant, scene.language), by=_holder(best))
    if kind in (None, "build") and (fastest := records.fastest_build(kept)):
        scene.say("records.fastest", time=duration(fastest.fastest_build or 0), by=_holder(fastest))
    if kind in (None, "pair") and (pair := records.best_pair(kept)):
        scene.say("records.best_pair", names=pair.names, matches=pair.matches, turns=pair.turns)
    if len(scene.outputs) == said:
        scene.say("records.none")


_HOW_MANY = QuestionKind("players", dict.fromkeys(("number", "players"), what_to_play), "number")
