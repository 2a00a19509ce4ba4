"""Setting up Connec'Team: which Mission, which theme, and who deals."""

from collections.abc import Collection
from dataclasses import replace

from engine.connecteam import moves
from engine.connecteam.game import Game
from engine.connecteam.variants import MISSION_NAMES, MISSIONS, MOST_PLAYERS, VARIANTS
from engine.table import IllegalMove, require
from grammars import slots
from grammars.deck.themes import theme_cards, themes
from grammars.intents import Intent, without
from grammars.slots import Details
from grammars.speaking.lines import entry
from host.dialogue import planning, starting
from host.dialogue.abilities import Planning, SettingUp
from host.dialogue.hosting import Names, Scene
from host.dialogue.state import GamePlan, QuestionKind
from host.games.connecteam import campaign, no_box
from host.games.connecteam.flow import game_of
from host.storage.saved import Table

_HOST_DEALS = ("dealt", "partner")


class ConnecTeamSetup(Planning[Game], SettingUp[Game]):
    variants: Collection[str] = (
        *VARIANTS,
        "mission",
    )  # "mission" is the one that `details` names, or else the team's next
    restarting = ("dealing",)

    def expanded(self, scene: Scene, intents: list[Intent]) -> list[Intent]:
        """In "sofa and couch, that should count", the words are the last turn's, and no pile."""
        if not (isinstance(scene.game, Game) and scene.game.turns and any(one.name == "overrule" for one in intents)):
            return intents
        said = set(scene.game.turns[-1].words)
        return [one for one in intents if one.name != "cards" or said.isdisjoint(one.slots["cards"])]

    def gathered(self, scene: Scene, plan: GamePlan, intent: Intent[slots.GameChoice]) -> GamePlan:
        details = without(plan.details, "n")
        if "n" in intent.slots:
            details["mission"] = intent.slots["n"]
        if intent.name == "other_theme":
            details["theme"] = _suggested_theme(scene, details.get("dealing", _last_dealing(scene)))
        goes_further = plan.game in ("challenge", "mission") or (plan.game is None and "theme" in details)
        if goes_further and _last_dealing(scene) == "dealt":  # a table with no box has none for these either
            details.setdefault("dealing", "dealt")
        return replace(plan, details=details)

    def adjust(self, scene: Scene, details: Details) -> bool:
        if details.keys() != {"theme"} or not (game_of(scene).theme and scene.fresh) or game_of(scene).dealt:
            return False
        scene.update(replace(game_of(scene), theme=details["theme"]))
        scene.say("connecteam.theme_is", theme=details["theme"])
        return True

    def replanned(self, game: Game, changes: GamePlan) -> GamePlan:
        has_company = game.dealing == "partner" and len(changes.names or ()) > 1
        details: Details = {"dealing": "dealt" if has_company else game.dealing, "stars": 3 if game.hard else 1}
        if game.theme:
            details["theme"] = game.theme
        for number, name in MISSION_NAMES.items():
            if name == game.variant:
                return GamePlan("mission", details=details | {"mission": number})
        return GamePlan(game.variant, details=details)

    def implied(self, plan: GamePlan) -> GamePlan:
        game, theme = plan.game, plan.details.get("theme")
        if theme and game in (None, "connecteam"):
            game = "challenge"
        if not _has_box(plan) and game is None:
            game = "connecteam"
        require(game in self.variants or plan.details.get("dealing") not in ("draft", "partner"), "needs_pieces")
        require(game == "challenge" or not theme, "no_theme")
        return replace(plan, game=game)

    def variant(self, scene: Scene, plan: GamePlan) -> str:
        if plan.game != "mission":
            return super().variant(scene, plan)
        number = plan.details.get("mission")
        if number is None:
            team = planning.team_name(scene, plan, plan.names or scene.state.memory.table.names)
            number = campaign.next_mission(campaign.campaign(scene.records, Table(team=team))) or 1
        require(number in MISSIONS, "no_such_mission", most=len(MISSIONS))
        return MISSION_NAMES[number]

    def seats(self, variant: str) -> range:
        return range(VARIANTS[variant].least_players, MOST_PLAYERS + 1)

    def asks_players(self, plan: GamePlan) -> bool:
        return _has_box(plan)

    def seated(self, scene: Scene, plan: GamePlan, variant: str, names: Names) -> tuple[GamePlan, Names] | None:
        alone, takes_two = len(names) == 1, 2 in self.seats(variant)
        if alone and takes_two and _has_box(plan):
            scene.ask(_PARTNER, "starting.offer_partner")
            return None
        if not alone and plan.details.get("dealing") != "partner":
            return plan, names
        require(takes_two, "partner_no_missions")
        return replace(plan, details=plan.details | {"dealing": "partner"}), (names[0] if alone else "", "")

    def new_game(self, scene: Scene, plan: GamePlan, variant: str, players: int) -> Game:
        drawn = moves.new_game(variant, players, scene.chance("objectives", planning.number_of(scene, plan)))
        if not drawn.rules.theme_bands:
            return drawn
        dealing = plan.details.get("dealing", "box")
        return replace(drawn, theme=plan.details.get("theme") or _suggested_theme(scene, dealing))

    def ask_missing(self, scene: Scene, plan: GamePlan) -> bool:
        theme = plan.details.get("theme")
        if not theme or plan.details.get("dealing") not in _HOST_DEALS or theme_cards(theme):
            return False
        other = _suggested_theme(scene, "dealt")
        scene.ask(_OTHER_THEME, "no_box.other_theme", about=other, theme=theme, other=other)
        return True

    def prepared(self, scene: Scene, plan: GamePlan, game: Game) -> Game:
        if plan.amends and isinstance(scene.game, Game):
            game = _carried_over(scene.game, game)
        dealing, hard = plan.details.get("dealing", "box"), plan.details.get("stars", 1) >= 3
        number, family = planning.number_of(scene, plan), plan.details.get("family", False)
        return no_box.prepared(scene, game, number, dealing, hard, family)

    def host_plays(self, game: Game) -> bool:
        return game.dealing == "partner"

    def suited(self, players: int) -> list[str]:
        like = {"connecteam": "connecteam", "challenge": "challenge", "mission": MISSION_NAMES[1]}
        return ["partner"] if players == 1 else [key for key, variant in like.items() if players in self.seats(variant)]


def _has_box(plan: GamePlan) -> bool:
    return plan.details.get("dealing", "box") == "box"


def _last_dealing(scene: Scene) -> str:
    return scene.game.dealing if isinstance(scene.game, Game) else "box"


def _suggested_theme(scene: Scene, dealing: str) -> str:
    choices = [*entry("themes.family"), *(entry("themes.adult") if scene.state.settings.adult_themes else ())]
    if dealing in _HOST_DEALS or scene.state.memory.table.family:
        choices = list(themes())
    last = scene.game.theme if isinstance(scene.game, Game) else ""
    if last in choices:
        return str(choices[(choices.index(last) + 1) % len(choices)])
    return str(scene.chance("theme", planning.number_of(scene, GamePlan())).choice(choices))


def _carried_over(before: Game, game: Game) -> Game:
    """The objectives and piles on the table stay, where the new set-up allows them."""
    game = replace(game, piles=before.piles if before.dealing == "box" else None)
    try:
        return replace(game, objectives=before.objectives)
    except IllegalMove:
        return game


def _partner_accepted(scene: Scene, _: Intent, __: None) -> None:
    starting.amend(scene, {"dealing": "partner"})


def _theme_accepted(scene: Scene, _: Intent, theme: str) -> None:
    starting.amend(scene, {"theme": theme})


def _theme_declined(scene: Scene, _: Intent, __: str) -> None:
    scene.say("no_box.themes", themes=themes())
    if scene.playing:
        starting.drop_plan(scene, None)


_OTHER_THEME = QuestionKind(
    "yes_no",
    {**dict.fromkeys(("yes", "okay", "ready"), _theme_accepted), "no": _theme_declined},
    passed=lambda scene, _: starting.drop_plan(scene, None),
    planning=True,
)
_PARTNER = QuestionKind(
    "yes_no", {"yes": _partner_accepted, "okay": _partner_accepted, "no": starting.declined}, passed=starting.drop_plan
)
