"""Presents the plan library for one crafter: which plans can be started, and what blocks the others."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from campaigns.persistence.game import Game
from campaigns.rules.text_normalization import fold_text
from characters.models import Character
from characters.rules.types import CRAFTING
from characters.services import checks
from communities.services.allegiance import get_home_community
from crafting.rules.blueprint import Blueprint
from crafting.rules.difficulty import MAX_DIFFICULTY, DifficultyFactors, assess_difficulty
from crafting.rules.kinds import Kind
from crafting.rules.material_costs import format_materials
from crafting.services import plans, projects
from crafting.services.supplies import Supply


@dataclass(frozen=True)
class LibraryEntry:
    plan: Blueprint
    knowers: list[Character]
    is_known: bool
    # The reason why a known plan cannot be started now, or "".
    obstacle: str

    @property
    def is_ready(self) -> bool:
        """Whether the crafter knows the plan and nothing prevents starting it."""
        return self.is_known and not self.obstacle


def build_library_entries(
    game: Game, crafter: Character | None, listed_plans: list[Blueprint]
) -> list[LibraryEntry]:
    """Return an entry for each plan: who knows it, and why `crafter` cannot start it."""
    knowers = plans.get_knowers_by_key(game)
    if crafter is None:
        return [LibraryEntry(plan, knowers.get(plan.key, []), False, "") for plan in listed_plans]
    home = get_home_community(game, crafter)
    available = Supply(game, crafter, home).get_available_units()
    skill = checks.get_skill_level(game, crafter, CRAFTING)

    def describe_obstacle(plan: Blueprint) -> str:
        if missing := Counter(plan.needs) - available:
            return f"Lacks {format_materials(missing)}"
        if plan.kind.definition.joins_community and not home:
            return "Needs a base to stand in"
        assessed = assess_difficulty(
            DifficultyFactors(plan.kind, plan.level, skill * plan.kind.is_numenera), game.get_rule_value
        )
        return "" if assessed.can_start else f"Difficulty {assessed.difficulty} is above {MAX_DIFFICULTY}"

    def build_entry(plan: Blueprint) -> LibraryEntry:
        plan_knowers = knowers.get(plan.key, [])
        is_known = not plan.secret and (not plan.kind.is_numenera or crafter in plan_knowers)
        return LibraryEntry(plan, plan_knowers, is_known, describe_obstacle(plan) if is_known else "")

    return [build_entry(plan) for plan in listed_plans]


def build_library_context(
    game: Game, crafter: Character | None, query: str, kind_filter: str | None
) -> dict[str, Any]:
    """Group the plans that match `query` and `kind_filter` by whether `crafter` can start them."""
    matches = [
        plan
        for plan in plans.list_visible_plans(game)
        if fold_text(query) in fold_text(f"{plan.name} {plan.about}")
        and (not kind_filter or kind_filter == plan.kind)
    ]
    ready, blocked = [], []
    entries_by_kind: dict[Kind, list[LibraryEntry]] = {kind: [] for kind in Kind}
    for entry in build_library_entries(game, crafter, matches):
        if entry.is_ready:
            ready.append(entry)
        elif entry.is_known and entry.plan.kind.is_numenera:
            blocked.append(entry)
        else:
            entries_by_kind[entry.plan.kind].append(entry)
    sections = [
        (kind, sorted(entries, key=lambda entry: not entry.knowers))
        for kind, entries in entries_by_kind.items()
        if entries
    ]
    return {
        "ready": sorted(ready, key=lambda entry: not entry.plan.kind.is_numenera),
        "blocked": blocked,
        "sections": sections,
        "matches": matches,
        "query": query,
        "kind": kind_filter,
        "kinds": list(Kind),
        "crafter": crafter,
        "at_limit": crafter and projects.is_at_project_limit(game, crafter),
    }
