"""Setting up TEAM3: the stars, and the teams of a race."""

from collections.abc import Collection
from dataclasses import replace

from engine.table import require
from engine.team3 import moves
from engine.team3.blueprints import shuffled_cards
from engine.team3.game import Game
from engine.team3.variants import MOST_TEAMS, VARIANTS
from grammars.intents import Intent
from grammars.slots import Details
from host.dialogue import planning, starting
from host.dialogue.abilities import Planning, SettingUp
from host.dialogue.hosting import Scene
from host.dialogue.naming import find
from host.dialogue.state import GamePlan, QuestionKind


class Team3Setup(Planning[Game], SettingUp[Game]):
    variants: Collection[str] = tuple(VARIANTS)
    restarting = ("teams",)
    refusable = ("stars", "teams")

    def replanned(self, game: Game, changes: GamePlan) -> GamePlan:
        details: Details = {"stars": game.stars, "separate": game.separate_blueprints}
        if game.rules.race:
            details["teams"] = len(game.teams)
        if game.cards:
            details["dealing"] = "dealt"
        return GamePlan(game.variant, details=details)

    def gathered(self, scene: Scene, plan: GamePlan, intent: Intent) -> GamePlan:
        chooses_it = intent.name == "bricks" and not (plan.game or (scene.playing and isinstance(scene.game, Game)))
        return replace(plan, game="team3", wanted=True) if chooses_it else plan

    def expanded(self, scene: Scene, intents: list[Intent]) -> list[Intent]:
        """Teams that are named for a new game also say who plays, and that it is a race."""
        if scene.playing and isinstance(scene.game, Game):  # "practice" is then a round, not a game with the host
            intents = [Intent("pace", {"pace": one.slots["pace"]}) if "pace" in one.slots else one for one in intents]
        lineup = next((one.slots["lineup"] for one in intents if one.name == "lineup"), ())
        names = tuple(who for who in lineup if isinstance(who, str) and who != "/")
        seated = scene.playing and all(find(name, scene.sitting.table.names) for name in names)
        is_new = not seated or scene.state.plan is not None or any(one.name == "play" for one in intents)
        if "/" not in lineup or len(names) + lineup.count("/") < len(lineup) or not is_new:
            return intents
        if scene.playing and not scene.fresh and not any(one.name == "play" for one in intents):
            return intents
        return [Intent("names", {"names": names}), Intent("teams", {"teams": lineup.count("/") + 1}), *intents]

    def implied(self, plan: GamePlan) -> GamePlan:
        many = len(plan.names or ()) >= VARIANTS["race"].least_players
        is_race = "teams" in plan.details or (plan.details.get("boxes") == 2 and many)
        return replace(plan, game="race") if is_race and plan.game in (None, "team3") else plan

    def seats(self, variant: str) -> range:
        return range(VARIANTS[variant].least_players, VARIANTS[variant].most_players + 1)

    def new_game(self, scene: Scene, plan: GamePlan, variant: str, players: int) -> Game:
        rules, teams, boxes = VARIANTS[variant], plan.details.get("teams"), plan.details.get("boxes")
        stars = plan.details.get("stars", 1) if rules.has_stars else 1
        if rules.race and teams is None and boxes == 2 and stars == 1:  # so that everybody builds
            teams = min(MOST_TEAMS, players // len(rules.roles))
        game = moves.new_game(variant, players, stars, teams)
        if plan.details.get("dealing") == "dealt":
            require(rules.has_stars, "needs_pieces")
            chance = scene.chance("blueprints", planning.number_of(scene, plan))
            game = replace(game, cards=shuffled_cards(stars, chance, scene.state.memory.blueprints))
        require(boxes != 1 or not game.needs_both_boxes, "needs_both_boxes")
        return replace(game, separate_blueprints=plan.details.get("separate", False))

    def ask_missing(self, scene: Scene, plan: GamePlan) -> bool:
        missing = plan.game == "team3" and "stars" not in plan.details and not plan.teach
        if missing:
            scene.ask(_HOW_MANY_STARS, "starting.how_many_stars")
        return missing


def _stars_given(scene: Scene, intent: Intent, _: None) -> None:
    starting.amend(scene, {"stars": intent.number})


def _one_star(scene: Scene, _: None) -> None:
    starting.amend(scene, {"stars": 1})


_HOW_MANY_STARS = QuestionKind("stars", {"number": _stars_given}, "number", _one_star, planning=True)
