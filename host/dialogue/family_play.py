"""Family play: which tables have it, and turning it on and off."""

from dataclasses import replace

from host.dialogue import planning
from host.dialogue.abilities import Seating
from host.dialogue.hosting import Names, Scene
from host.dialogue.state import GamePlan


def wanted(scene: Scene, plan: GamePlan, names: Names, *, is_solo: bool = False) -> bool:
    """It stays with the people who asked for it, as far as the host can tell who they are."""
    last, children = scene.state.memory.table, set(scene.household.children)
    if "family" in plan.details:
        return plan.details["family"]
    earlier = (*(record.table for record in scene.records), last)
    if all(names) and (same := [table for table in earlier if sorted(table.people) == sorted(names)]):
        return same[-1].family
    if children.intersection(names):
        return True
    if all(names) and children.intersection(last.names):  # the children have gone to bed
        return False
    if is_solo or plan.amends or not last.names:
        return last.family
    if not (any(names) and any(last.names)):
        return last.family and (len(names) == len(last.names) or planning.same_evening(scene))
    return last.family and any(name in last.names for name in names if name)


def notice_children(scene: Scene, newcomers: Names) -> None:
    if scene.playing and not scene.family and set(scene.household.children).intersection(newcomers):
        switch(scene, True)


def switch(scene: Scene, on: bool) -> None:
    """A game that has had family rulings stays one, or they would count in the other records."""
    scene.remember(table=replace(scene.state.memory.table, family=on))
    if scene.playing and scene.family and not (on or scene.fresh):
        scene.say("family.off_later")
        return
    scene.say("family.on" if on else "family.off")
    if scene.playing and scene.family != on:
        scene.set(sitting=replace(scene.sitting, table=replace(scene.sitting.table, family=on)))
        scene.set_flow(undone=())
        scene.able(Seating).family_changed(scene)
