"""Setting up TEAM3: the stars, and the teams of a race."""

from collections.abc import Collection
from dataclasses import replace

from engine.table import require
from engine.team3 import moves
from engine.team3.blueprints import card_numbers, shuffled_cards
from engine.team3.game import Game
from engine.team3.things import FIRST_THING, thing_numbers
from engine.team3.variants import MOST_TEAMS, VARIANTS
from grammars.intents import Intent, without
from grammars.slots import Details
from host.dialogue import planning, starting
from host.dialogue.abilities import Planning, SettingUp
from host.dialogue.hosting import Names, Scene
from host.dialogue.naming import find
from host.dialogue.state import GamePlan, QuestionKind
from host.games.team3 import easing, history, lineups


class Team3Setup(Planning[Game], SettingUp[Game]):
    variants: Collection[str] = tuple(VARIANTS)
    restarting = ("teams", "walls")
    refusable = ("stars", "teams")

    def replanned(self, game: Game, changes: GamePlan) -> GamePlan:
        details: Details = {"stars": game.stars, "separate": game.separate_blueprints}
        if game.rules.race:
            details["teams"] = len(game.teams)
        if game.cards and not game.rules.described:
            details["dealing"] = "dealt"
        return GamePlan(game.variant, details=details)

    def gathered(self, scene: Scene, plan: GamePlan, intent: Intent) -> GamePlan:
        chooses_it = intent.name == "bricks" and not (plan.game or (scene.playing and isinstance(scene.game, Game)))
        if intent.slots.get("game") == "described":
            return replace(plan, wanted=True, confirmed=plan.confirmed or scene.fresh)
        return replace(plan, game="team3", wanted=True) if chooses_it else plan

    def expanded(self, scene: Scene, intents: list[Intent]) -> list[Intent]:
        """Teams that are named for a new game also say who plays, and that it is a race."""
        if scene.playing and isinstance(scene.game, Game):  # "practice" is then a round, not a game with the host
            intents = [Intent("pace", {"pace": one.slots["pace"]}) if "pace" in one.slots else one for one in intents]
        if isinstance(scene.game, Game):
            intents = [history.with_round_found(scene, one) for one in intents]
        intents = lineups.as_one(scene, intents)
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
        if plan.game in ("team3", "described") and plan.details.get("dealing") == "partner":  # "it's just me"
            return replace(plan, game="described", names=plan.names or ("",), details=without(plan.details, "dealing"))
        require(plan.game not in VARIANTS or plan.details.get("dealing") != "partner", "needs_pieces")
        if plan.game == "team3" and plan.details.get("host_plays"):
            return replace(plan, game="described")
        return replace(plan, game="race") if is_race and plan.game in (None, "team3") else plan

    def seats(self, variant: str) -> range:
        return range(VARIANTS[variant].least_players, VARIANTS[variant].most_players + 1)

    def asks_players(self, plan: GamePlan) -> bool:
        return plan.game != "described"

    def seated(self, scene: Scene, plan: GamePlan, variant: str, names: Names) -> tuple[GamePlan, Names] | None:
        if variant == "team3" and 0 < len(names) < VARIANTS[variant].least_players:
            scene.ask(_ARCHITECT, "starting.offer_architect")
            return None
        return plan, names

    def suited(self, players: int) -> list[str]:
        fitting = [variant for variant in VARIANTS if players in self.seats(variant)]
        return fitting if len(fitting) == 1 else [variant for variant in fitting if variant != "described"]

    def prepared(self, scene: Scene, plan: GamePlan, game: Game) -> Game:
        if "walls" in plan.details:
            scene.set_household(walls=plan.details["walls"])
        return easing.with_fixed_roles(scene, game, plan.names or ())

    def new_game(self, scene: Scene, plan: GamePlan, variant: str, players: int) -> Game:
        rules, teams, boxes = VARIANTS[variant], plan.details.get("teams"), plan.details.get("boxes")
        stars = plan.details.get("stars", 1) if rules.has_stars else 1
        if rules.race and teams is None and boxes == 2 and stars == 1:  # so that everybody builds
            teams = min(MOST_TEAMS, players // len(rules.roles))
        game = moves.new_game(variant, players, stars, teams)
        if rules.described or plan.details.get("dealing") == "dealt":
            require(rules.has_stars, "needs_pieces")
            numbers = card_numbers(stars) if _has_walls(scene, plan) and not rules.described else thing_numbers(stars)
            chance = scene.chance("blueprints", planning.number_of(scene, plan))
            game = replace(game, cards=shuffled_cards(numbers, chance, scene.state.memory.blueprints))
        require(boxes != 1 or not game.needs_both_boxes, "needs_both_boxes")
        return replace(game, separate_blueprints=plan.details.get("separate", False))

    def ask_missing(self, scene: Scene, plan: GamePlan) -> bool:
        missing = plan.game == "team3" and "stars" not in plan.details and not plan.teach
        if missing:
            scene.ask(_HOW_MANY_STARS, "starting.how_many_stars")
        return missing


def _has_walls(scene: Scene, plan: GamePlan) -> bool:
    """A household that has played with the walls has printed those, until it says otherwise."""
    said = plan.details.get("walls", scene.household.walls)
    return any(card < FIRST_THING for card in scene.state.memory.blueprints) if said is None else said


def _architect_accepted(scene: Scene, _: Intent, __: None) -> None:
    starting.amend(scene, game="described")


def _stars_given(scene: Scene, intent: Intent, _: None) -> None:
    starting.amend(scene, {"stars": intent.number})


def _one_star(scene: Scene, _: None) -> None:
    starting.amend(scene, {"stars": 1})


_HOW_MANY_STARS = QuestionKind("stars", {"number": _stars_given}, "number", _one_star, planning=True)
_ARCHITECT = QuestionKind(
    "yes_no",
    {"yes": _architect_accepted, "okay": _architect_accepted, "no": starting.declined},
    passed=starting.drop_plan,
    planning=True,
)
