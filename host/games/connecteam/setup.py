"""Setting up Connec'Team: which Mission, which theme, and who deals."""

from collections.abc import Collection
from dataclasses import replace

from engine.connecteam import moves
from engine.connecteam.game import Game
from engine.connecteam.variants import MISSION_NAMES, MISSIONS, MOST_IN_TEAMS, MOST_PILES, MOST_PLAYERS, VARIANTS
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
from host.games.connecteam import campaign, draft, history, no_box
from host.games.connecteam.flow import game_of
from host.storage.saved import Table

_HOST_DEALS = ("dealt", "partner")


class ConnecTeamSetup(Planning[Game], SettingUp[Game]):
    variants: Collection[str] = (
        *VARIANTS,
        "mission",
    )  # "mission" is the one that `details` names, or else the team's next
    restarting = ("dealing", "host_plays", "short")

    def expanded(self, scene: Scene, intents: list[Intent]) -> list[Intent]:
        if not isinstance(scene.game, Game):
            return intents
        if draft.is_on(scene):
            return draft.as_meant(scene, intents)
        if any(one.name == "overrule" for one in intents):  # in "sofa and couch, that should count" there is no pile
            said = {word for turn in scene.game.turns for word in turn.words}
            intents = [one for one in intents if one.name != "cards" or not said.issuperset(one.slots["cards"])]
        if any(one.name in ("cards", "scored") for one in intents):  # it is all about a new turn
            return [part for one in intents for part in history.with_helper_apart(one)]
        return [history.with_turn_found(scene, part) for one in intents for part in history.with_helper_apart(one)]

    def gathered(self, scene: Scene, plan: GamePlan, intent: Intent[slots.GameChoice]) -> GamePlan:
        if intent.slots.get("dealing") == "draft" and plan.game not in (None, *self.variants):
            plan = replace(plan, game=None)  # they have changed their minds
        details = without(plan.details, "n")
        if "n" in intent.slots:
            details["mission"] = intent.slots["n"]
        if intent.name == "other_theme":
            details["theme"] = _suggested_theme(scene, details.get("dealing", _last_dealing(scene)))
        goes_further = plan.game in ("challenge", "mission") or (plan.game is None and "theme" in details)
        if goes_further and _last_dealing(scene) != "box":  # a table with no box has none for these either
            details.setdefault("dealing", "draft" if _last_dealing(scene) == "draft" else "dealt")
            if game_of(scene).host and plan.names is None:
                details.setdefault("host_plays", True)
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
        if game.host_seat and changes.details.get("dealing") != "box":
            details["host_plays"] = True
        if game.ladder and len(game.ladder) < MOST_PILES:
            details["short"] = True
        if game.rules.teams > 1:
            return GamePlan("connecteam", details=details | ({"teams": 2} if changes.names is None else {}))
        for number, name in MISSION_NAMES.items():
            if name == game.variant:
                return GamePlan("mission", details=details | {"mission": number})
        return GamePlan(game.variant, details=details)

    def next_time(self, game: Game) -> GamePlan:
        """The campaign goes on from where it has got to."""
        again = self.replanned(game, GamePlan())
        return replace(again, details=without(again.details, "mission"))

    def implied(self, plan: GamePlan) -> GamePlan:
        game, theme = plan.game, plan.details.get("theme")
        if theme and game in (None, "connecteam"):
            game = "challenge"
        if game is None and (not _has_box(plan) or plan.details.get("host_plays")):
            game = "connecteam"
        if game in self.variants and plan.details.get("host_plays") and plan.details.get("dealing") != "draft":
            plan = replace(plan, details=plan.details | {"dealing": "dealt"})
        require(game in self.variants or plan.details.get("dealing") != "draft", "needs_pieces")
        require(game == "challenge" or not theme, "no_theme")
        return replace(plan, game=game)

    def variant(self, scene: Scene, plan: GamePlan) -> str:
        if plan.game != "mission":
            return super().variant(scene, plan)
        number = plan.details.get("mission")
        if number is None:
            team = planning.team_name(scene, plan, plan.names or scene.state.memory.table.names)
            number = (
                campaign.next_mission(
                    campaign.campaign(scene.records, Table(team=team, host=int("host_plays" in plan.details)))
                )
                or 1
            )
        require(number in MISSIONS, "no_such_mission", most=len(MISSIONS))
        return MISSION_NAMES[number]

    def seats(self, variant: str) -> range:
        most = MOST_IN_TEAMS if variant == "connecteam" else VARIANTS[variant].most_players
        return range(VARIANTS[variant].least_players, most + 1)

    def head_counts(self, plan: GamePlan, possible: range) -> range:
        return range(1, MOST_PLAYERS) if plan.details.get("host_plays") else possible

    def asks_players(self, plan: GamePlan) -> bool:
        return _has_box(plan) or plan.details.get("host_plays", False)

    def seated(self, scene: Scene, plan: GamePlan, variant: str, names: Names) -> tuple[GamePlan, Names] | None:
        details = plan.details
        if details.get("dealing") == "partner":
            return plan, (names[0] if len(names) == 1 else "", "")
        if details.get("host_plays"):
            require(len(names) < MOST_PLAYERS, "table_full")
            return plan, (*names, "")
        if len(names) == 1 and not _has_box(plan):
            joining: Details = {"host_plays": True} if details.get("dealing") == "draft" else {"dealing": "partner"}
            return replace(plan, details=details | joining), (*names, "")
        if 0 < len(names) < self.seats(variant)[0]:
            scene.ask(_PARTNER, "starting.offer_partner" if len(names) == 1 else "starting.offer_third")
            return None
        return plan, names

    def new_game(self, scene: Scene, plan: GamePlan, variant: str, players: int) -> Game:
        dealing, chance = (
            plan.details.get("dealing", "box"),
            scene.chance("objectives", planning.number_of(scene, plan)),
        )
        host_seat = players if plan.details.get("host_plays") or dealing == "partner" else None
        if variant == "connecteam" and not host_seat and (players > MOST_PLAYERS or plan.details.get("teams") == 2):
            variant = "two_teams"
        drawn = moves.new_game(variant, players, chance, host_seat)
        drawn = replace(drawn, dealing=dealing, host_seat=None if dealing == "partner" else host_seat)
        if not drawn.rules.theme_bands:
            return drawn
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
        number, family = planning.number_of(scene, plan), plan.details.get("family", False)
        game = replace(game, hard=plan.details.get("stars", 1) >= 3 and not family)
        if game.dealing == "draft":
            return draft.with_hands(scene, game, number, family)
        short = plan.details.get("short", False) and not game.rules.score_needed
        return game if game.dealing == "box" else no_box.with_piles(scene, game, number, family=family, short=short)

    def host_seat(self, game: Game) -> int:
        return game.host or 0

    def suited(self, players: int) -> list[str]:
        like = {"connecteam": "connecteam", "challenge": "challenge", "mission": MISSION_NAMES[1]}
        if MOST_PLAYERS < players <= MOST_IN_TEAMS:
            return ["two_teams"]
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
    game = replace(game, piles=before.piles if before.dealing == game.dealing == "box" else None)
    try:
        return replace(game, objectives=before.objectives)
    except IllegalMove:
        return game


def _partner_accepted(scene: Scene, _: Intent, __: None) -> None:
    plan = scene.state.plan
    starting.amend(scene, {"host_plays": True} if plan and len(plan.names or ()) > 1 else {"dealing": "partner"})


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
    "yes_no",
    {"yes": _partner_accepted, "okay": _partner_accepted, "no": starting.declined},
    passed=starting.drop_plan,
    planning=True,
)
