"""Connec'Team, as the dialogue sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.connecteam import curve, moves
from engine.connecteam.game import Game
from engine.connecteam.tally import result, tally
from engine.connecteam.variants import HAND_SIZES, MISSION_NAMES, VARIANTS
from engine.table import Circles
from grammars.hearsay import is_plainly_a_card
from grammars.speaking.lines import line
from host.dialogue.abilities import Explaining, Lessons, Seating
from host.dialogue.hosting import Hosting, Records, Scene
from host.dialogue.naming import player
from host.games.connecteam import (
    aids,
    answers,
    campaign,
    handlers,
    history,
    lesson,
    no_box,
    remarks,
    seating,
    standing,
    verdicts,
)
from host.games.connecteam.flow import game_of, set_flow
from host.games.connecteam.reflexes import ConnecTeamReflexes
from host.games.connecteam.setup import ConnecTeamSetup
from host.storage.saved import PairRecord, Record, Sitting


class ConnecTeam(
    ConnecTeamSetup, ConnecTeamReflexes, Lessons, Seating[Game], Explaining[Game], Records[Game], Hosting[Game]
):
    name = "connecteam"
    saved = Game
    routes = handlers.IN_PLAY
    moment_routes = handlers.BY_MOMENT
    any_time = handlers.ANY_TIME
    lasting_questions = {**answers.LASTING_QUESTIONS, **verdicts.LASTING_QUESTIONS, **history.LASTING_QUESTIONS}  # noqa: RUF012

    moment = staticmethod(standing.stage)
    opening = staticmethod(standing.opening)
    cue = staticmethod(standing.cue)
    say_score = staticmethod(standing.say_score)
    outcome = staticmethod(standing.outcome)
    announce = staticmethod(standing.announce)
    explain = staticmethod(aids.explain)
    say_heard = staticmethod(aids.say_heard)
    undo = staticmethod(moves.undo)
    set_present = staticmethod(moves.set_present)
    give_turn = staticmethod(moves.give_turn)
    join = staticmethod(moves.join)
    exchange = staticmethod(moves.exchange)
    welcome = staticmethod(seating.welcome)
    say_who_plays = staticmethod(seating.say_who_plays)
    lesson_fields = staticmethod(lesson.fields)
    lesson = staticmethod(lesson.steps)
    record_lines = staticmethod(campaign.record_lines)

    def untouched(self, game: Game) -> bool:
        return not (game.turns or game.placed)

    def scoreboard(self, game: Game) -> Mapping[str, object]:
        now, begun = tally(game), game.piles is not None
        teams = {"teams": [list(circle) for circle in game.circles], "scores": list(now.scores)}
        return {
            **(teams if game.rules.teams > 1 else {}),
            **({"host_seat": game.host} if game.host else {}),
            "score": max(now.scores),
            "piles_left": game.piles_left if begun else None,
            "pair": list(game.pair) if begun and not game.over else [],
            "helper": game.helper,
            "help_cards": list(now.help_cards),
            "objectives": list(now.open),
            "objectives_won": list(now.won),
            "theme": game.theme,
        }

    def difference(self, scene: Scene, more: Game, less: Game) -> str:
        if len(more.turns) > len(less.turns):
            turn = more.turns[-1]
            on = line("undone.on", cards=turn.pile.cards) if turn.pile.cards else ""
            helped = (
                line("undone.helped", player=player(scene, turn.helper or 0))
                if turn.helper not in (None, more.host)
                else ""
            )
            return line("undone.turn", verdict=line(f"undone.{turn.verdict}"), on=on, helped=helped)
        if more.amendments != less.amendments:
            note = more.amendments[-1]
            return line("undone.mending", number=note.index + 1) if note.turn else line("undone.score")
        if len(more.placed) > len(less.placed):
            return line("undone.card", card=more.placed[len(less.placed)].card)
        if more.recounts != less.recounts:
            return line("undone.pile_count")
        if more.pile or more.helper:
            return line("undone.pile" if more.pile else "undone.help")
        if more.talked_at != less.talked_at:
            return line("undone.owning_up")
        return line("undone.pile_count")

    def away(self, game: Game) -> tuple[int, ...]:
        return game.away

    def circles(self, game: Game) -> Circles:
        return game.circles

    def is_small_step(self, game: Game) -> bool:
        return bool(game.placed) and game.piles is None

    def is_taught_by_playing(self, scene: Scene) -> bool:
        return game_of(scene).dealing == "draft" or game_of(scene).host_seat is not None

    def family_changed(self, scene: Scene) -> None:
        if scene.family:
            scene.say("connecteam.family")
        no_box.deal_afresh(scene)

    def spokesperson(self, game: Game) -> int:
        return game.pair[0]

    def lesson_cut_short(self, scene: Scene) -> None:
        """The table has laid its cards out, so it needs only the objectives that were drawn for it."""
        set_flow(scene, briefed=not scene.fresh)

    def rule_fields(self, scene: Scene, number: int | None) -> Mapping[str, object]:
        game = scene.game if isinstance(scene.game, Game) else None
        players = number if number in HAND_SIZES else game.players - game.joined if game else None
        mission = MISSION_NAMES.get(number or 0) or (game.variant if game else "")
        return {"hands": standing.hands(players) if players else line("rules.hands"), "mission": _mission(mission)}

    def as_saved(self, sitting: Sitting) -> Sitting:
        """The pile in hand is kept, unless it has had no count and may have been talk that was taken for one."""
        game = sitting.game
        assert isinstance(game, Game)
        if game.dealing != "box":
            return sitting
        recounts = tuple(replace(recount, pile=None) for recount in game.recounts)
        is_counted = sitting.question is not None and sitting.question.kind in answers.LASTING_QUESTIONS
        stands = game.pile is not None and (is_counted or all(map(is_plainly_a_card, game.pile.cards)))
        return replace(sitting, game=replace(game, pile=game.pile if stands else None, recounts=recounts))

    def cards_shown(self, game: Game) -> Sequence[str]:
        return [card for turn in game.turns for card in turn.pile.cards] if game.dealing == "box" else ()

    def record(self, sitting: Sitting) -> Record | None:
        game, number, table = sitting.game, sitting.number, sitting.table
        assert isinstance(game, Game)
        if not game.turns:
            return None
        level = curve.level(game) if game.dealing in ("dealt", "partner") else None
        table = replace(table, host=game.host or 0)
        played = Record(number, game.variant, table, pairs=_pairs(game, table.names), level=level)
        if not (game.over and game.sets_record):
            return played
        return replace(played, score=None if game.stopped else max(tally(game).scores), result=result(game))


def _mission(variant: str) -> str:
    bands = VARIANTS[variant].bands if variant else None
    if bands is None:
        return line("rules.missions")
    rule = line(f"variant.{variant}", heard=False)
    return line("rules.mission", rule=rule, excellent=bands.excellent, symbiosis=bands.symbiosis)


def _pairs(game: Game, names: Sequence[str]) -> tuple[PairRecord, ...]:
    verdicts: dict[tuple[str, str], list[bool]] = {}
    for turn in (turn for turn in game.turns if game.host not in turn.pair):
        called = (names[seat - 1] or line("player.one", seat=seat) for seat in sorted(turn.pair))
        first, second = sorted(called) if all(names[seat - 1] for seat in turn.pair) else called
        verdicts.setdefault((first, second), []).append(turn.verdict == "match")
    return tuple(
        PairRecord(pair, sum(matched), len(matched), remarks.best_run(matched)) for pair, matched in verdicts.items()
    )
