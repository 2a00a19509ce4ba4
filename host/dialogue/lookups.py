"""Questions that change nothing: the rules, what to play, and the records."""

from engine.connecteam import variants as connecteam
from engine.connecteam.game import Game as ConnecTeam
from engine.team3 import variants as team3
from engine.team3.game import Game as Team3
from grammars.commands import Intent
from grammars.lines import as_sentences, duration, fill, line
from grammars.questions import answer
from host.dialogue import games, plans
from host.dialogue.connecteam import standing as connecteam_standing
from host.dialogue.scene import Scene
from host.dialogue.state import Query
from host.dialogue.team3 import standing as team3_standing
from host.messages import Say
from host.storage import records
from host.storage.saved import Record, Table


def answer_rule(scene: Scene, intent: Intent) -> None:
    game, number = scene.game, intent.slots.get("number")
    text = answer(intent.slots["topics"], intent.slots.get("game") or (games.family(game) if game else None))
    if text is None:
        scene.say("manners.unknown_rule")
        return
    players = number if number in connecteam.HAND_SIZES else game.players if isinstance(game, ConnecTeam) else None
    mission = connecteam.MISSION_NAMES.get(number or 0) or (game.variant if isinstance(game, ConnecTeam) else "")
    spoken = fill(
        text,
        wake=scene.state.settings.wake_word,
        round_length=duration(scene.state.settings.round_seconds),
        hands=connecteam_standing.hands(players) if players else line("rules.hands"),
        target=team3_standing.target(game) if isinstance(game, Team3) else line("rules.target"),
        mission=_mission(mission),
    )
    scene.outputs.append(Say(as_sentences(spoken)))


def _mission(variant: str) -> str:
    bands = connecteam.VARIANTS[variant].bands if variant else None
    if bands is None:
        return line("rules.missions")
    rule = line(f"variant.{variant}", heard=False)
    return line("rules.mission", rule=rule, excellent=bands.excellent, symbiosis=bands.symbiosis)


def what_to_play(scene: Scene, intent: Intent, _: None = None) -> None:
    table = scene.state.plan.names if scene.state.plan else None
    seated = len(table or scene.state.memory.table.names)
    players = intent.slots.get("players", intent.number if "value" in intent.slots else seated)
    if not players:
        scene.ask(_HOW_MANY, "starting.how_many")
        return
    suits = {
        "partner": players == 1,
        "connecteam": 2 <= players <= connecteam.MOST_PLAYERS,
        "challenge": 2 <= players <= connecteam.MOST_PLAYERS,
        "mission": connecteam.MISSIONS[1].least_players <= players <= connecteam.MOST_PLAYERS,
        **{name: rules.least_players <= players <= rules.most_players for name, rules in team3.VARIANTS.items()},
    }
    titles = [line(f"suggestion.{name}") for name, suited in suits.items() if suited]
    scene.say("starting.suggestions" if titles else "starting.too_many", players=players, games=titles)
    if titles and players > 1:
        scene.say("starting.or_teach")
    if titles and not scene.playing and intent.slots:
        plans.gather(scene, Intent("players", {"players": players}))


def _all(scene: Scene) -> tuple[Record, ...]:
    return records.all_records(scene.state.memory, scene.state.sitting)


def _holder(record: Record) -> str:
    who = [record.table.team] if record.table.team else [name for name in record.table.names if name]
    return line("records.by", who=who) if who else ""


def say_records(scene: Scene, intent: Intent) -> None:
    kind, said = intent.slots.get("kind"), len(scene.outputs)
    if kind in (None, "score") and (best := records.best_score(_all(scene))):
        scene.say("records.best_score", score=best.score, title=line(f"title.{best.variant}"), by=_holder(best))
    if kind in (None, "build") and (fastest := records.fastest_build(_all(scene))):
        scene.say("records.fastest", time=duration(fastest.fastest_build or 0), by=_holder(fastest))
    if kind in (None, "pair") and (pair := records.best_pair(_all(scene))):
        scene.say("records.best_pair", names=pair.names, matches=pair.matches, turns=pair.turns)
    if len(scene.outputs) == said:
        scene.say("records.none")


def say_campaign(scene: Scene, _: Intent) -> None:
    won = records.campaign(_all(scene), Table(team=scene.state.memory.table.team))
    levels = [line("records.mission_level", number=n, level=line(f"grade.{level}")) for n, level in won.items()]
    scene.say("records.campaign" if won else "records.no_campaign", missions=levels)
    number = records.next_mission(won)
    scene.say("records.next_mission" if number else "records.campaign_done", number=number)


_HOW_MANY = Query("players", dict.fromkeys(("number", "players"), what_to_play), "number")
