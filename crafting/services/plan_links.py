"""Links rows to plans by key, and keeps the plan names that those rows display current."""

from collections.abc import Iterable

from campaigns.persistence.game import Game
from campaigns.rules.text_normalization import normalize_name
from characters.models import Item, KnownPlan
from communities.models import Structure
from crafting.models import Plan
from crafting.rules.blueprint import Blueprint
from crafting.rules.starter import STARTER_PLANS


def reconcile_plan_links(game: Game) -> None:
    """Set each row's `plan_key`, and refresh its copy of the plan's name.

    A row is matched by name only if it has no valid key, so renaming either side keeps the link.
    """
    plans: dict[str, Plan | Blueprint] = {**STARTER_PLANS, **{plan.key: plan for plan in game.all(Plan)}}
    known_plans, structures = game.all(KnownPlan), game.all(Structure)
    # Structures from a removed plan stay one kind, which a new structure can join.
    keys_by_name = {
        normalize_name(row.design): row.plan_key for row in structures if row.design and row.plan_key
    }
    keys_by_name |= {normalize_name(plan.name): key for key, plan in plans.items()}
    rows: Iterable[KnownPlan | Item | Structure] = (*known_plans, *game.all(Item), *structures)
    for row in rows:
        if row.plan_key not in plans:
            name = (isinstance(row, Structure) and row.design) or row.name
            row.plan_key = keys_by_name.get(normalize_name(name)) or row.plan_key
    for known in known_plans:
        # A plan that becomes secret stays on its knower's sheet under its last public name.
        if (plan := plans.get(known.plan_key)) and not plan.secret:
            known.name, known.level = plan.name, plan.level
    for structure in structures:
        if plan := plans.get(structure.plan_key):
            structure.design = "" if plan.secret else plan.name
