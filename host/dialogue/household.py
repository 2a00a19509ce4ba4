"""What the host knows of the people: who is a child, what it will tell them it knows, and forgetting them."""

from collections.abc import Collection
from dataclasses import replace

from engine.table import require
from grammars import slots
from grammars.intents import Intent
from grammars.parsing.names import SAME, closest_name
from grammars.speaking.lines import line, title
from host.dialogue.hosting import Names, Scene
from host.dialogue.naming import UnknownName
from host.dialogue.state import GamePlan, QuestionKind
from host.storage.saved import Household, Record, Table

GROWN_UP_AT = 10  # years


def note_age(scene: Scene, intent: Intent[slots.Age]) -> None:
    """As part of a plan. The age itself is not kept."""
    plan = scene.state.plan or GamePlan()
    seated = plan.names or (scene.sitting.table if scene.playing else scene.state.memory.table).people
    ages = [age < GROWN_UP_AT for age in intent.slots.get("ages", ())] or [intent.slots.get("child", True)]
    said = [str(who) for who in intent.slots.get("who", ())] or [name for name in plan.names or () if name][
        -len(ages) :
    ]
    named = [closest_name(who, seated, SAME) or who for who in said]
    young = [name for at, name in enumerate(named) if ages[min(at, len(ages) - 1)]]
    scene.set_household(children=(*(name for name in scene.household.children if name not in named), *young))
    if plan.names is not None:
        plan = replace(plan, names=_including(plan.names, named))
    if any(ages):
        plan = replace(plan, details={"family": True} | plan.details)
    elif plan == GamePlan():
        scene.say("household.noted")
    scene.set(plan=plan)


def _including(names: Names, others: Collection[str]) -> Names:
    """In seats that have no name, from the last, and otherwise in new ones."""
    for other in (other for other in others if other not in names):
        free = max((at for at, name in enumerate(names) if not name), default=len(names))
        names = (*names[:free], other, *names[free + 1 :])
    return names


def describe(scene: Scene, _: Intent) -> None:
    home, said = scene.household, len(scene.outputs)
    if names := [name for name in scene.state.memory.table.names if name]:
        scene.say("household.people", names=names)
    if home.children:
        scene.say("household.children", names=home.children)
    if home.lacks_box:
        scene.say("household.no_box", games=[title(game, scene.language) for game in home.lacks_box])
    for name, role in home.fixed_roles:
        scene.say("household.fixed_role", name=name, role=line(f"role.{role}"))
    for words in home.same_words:
        scene.say("household.same_words", words=words)
    if len(scene.outputs) == said:
        scene.say("household.nothing")


def forget(scene: Scene, intent: Intent[slots.Forgetting]) -> None:
    known = _everyone(scene)
    if intent.slots.get("everyone"):
        scene.ask(_FORGET_EVERYONE, "household.forget_everyone")
        return
    names = []
    for who in map(str, intent.slots["who"]):
        if not (name := closest_name(who, known, SAME)):
            raise UnknownName(who, "never_met")
        names.append(name)
    _forget(scene, names)
    scene.say("household.forgotten", names=names)


def remember_again(scene: Scene) -> None:
    require(scene.state.forgotten, "nothing_to_undo")
    assert scene.state.forgotten
    memory, sitting = scene.state.forgotten
    scene.set(memory=memory, sitting=sitting, forgotten=None)
    scene.say("household.remembered")


def _everyone(scene: Scene) -> set[str]:
    tables = (scene.state.memory.table, *(record.table for record in scene.records))
    names = {name for table in (*tables, *([scene.sitting.table] if scene.game else ())) for name in table.names}
    return {*names, *scene.household.children, *dict(scene.household.fixed_roles)} - {""}


def _forget(scene: Scene, gone: Collection[str]) -> None:
    """Their games stay in the records, with a seat in place of the name."""

    def without(table: Table) -> Table:
        return replace(table, names=tuple("" if name in gone else name for name in table.names))

    def scrubbed(record: Record) -> Record:
        pairs = tuple(pair for pair in record.pairs if not set(pair.names) & set(gone))
        return replace(record, table=without(record.table), pairs=pairs)

    memory, home = scene.state.memory, scene.household
    scene.set(forgotten=(memory, scene.state.sitting), plan=None, last_said=(), last_heard="", weighed=())
    staying = tuple(name for name in memory.table.names if name not in gone)
    was_only_child = set(home.children) & set(gone) and set(home.children).isdisjoint(staying)
    table = replace(memory.table, names=staying, family=memory.table.family and not was_only_child)
    scene.remember(table=table, records=tuple(map(scrubbed, memory.records)))
    scene.set_household(
        children=tuple(name for name in home.children if name not in gone),
        fixed_roles=tuple(one for one in home.fixed_roles if one[0] not in gone),
    )
    if scene.game:
        leaving = (seat for seat, name in enumerate(scene.sitting.table.names, 1) if name in gone)
        table = replace(without(scene.sitting.table), left=(*scene.sitting.table.left, *leaving))
        scene.set(sitting=replace(scene.sitting, table=table, question=None))


def _forget_everyone(scene: Scene, *_: object) -> None:
    _forget(scene, _everyone(scene))
    scene.remember(table=Table(), household=Household())
    scene.say("household.all_forgotten")


_FORGET_EVERYONE: QuestionKind[Scene, None] = QuestionKind(
    "yes_no", {"yes": _forget_everyone, "no": lambda scene, *_: scene.say("manners.fine")}, confirms=("forget",)
)
