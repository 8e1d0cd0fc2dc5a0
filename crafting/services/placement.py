"""A project's position on its community's map, and the interference from reactive fields there."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from campaigns.persistence.game import Game
from communities.models import Community, Structure
from crafting.models import Project
from maps.rules import reactive_fields
from maps.rules.reactive_fields import FieldSource, Position
from maps.services import layouts, sites


def has_map(game: Game, community: Community) -> bool:
    """Return whether `community` has a scale map that the viewer may see."""
    layout = layouts.get_layout(game, community)
    return layout.is_mapped and game.can_see(layout)


def may_edit_site(game: Game, project: Project) -> bool:
    """Return whether the viewer may edit the site.

    With no map, only a GM may, and only for an installation.
    """
    definition = project.crafting_kind.definition
    if project.repaired_condition or not definition.is_placeable or project.community is None:
        return False
    return has_map(game, project.community) or (game.is_gm and definition.emits_field)


def compute_project_field_radius(game: Game, project: Project) -> float:
    """Return the radius in feet of the product's reactive field, or 0 if it emits none."""
    if not project.crafting_kind.definition.emits_field:
        return 0
    return reactive_fields.compute_field_radius(
        project.level, project.size, rod=project.rod, get_rule_value=game.get_rule_value
    )


def list_exempt_structures(game: Game, project: Project) -> list[Structure]:
    """Return the structures whose reactive fields the GM has exempted `project` from."""
    structures = [project.exempt] if project.exempt else []
    if project.ignores_kin and project.plan_key:
        structures += game.where(Structure, community=project.community, plan_key=project.plan_key)
    return structures


def _get_exempt_ids(game: Game, project: Project) -> frozenset[UUID]:
    """Return the IDs of the projects and structures whose fields do not hinder `project`."""
    same_plan_projects = game.where(Project, plan_key=project.plan_key) if project.ignores_kin else []
    return frozenset(row.pk for row in (project, *same_plan_projects, *list_exempt_structures(game, project)))


def _build_site_arguments(game: Game, project: Project) -> dict[str, Any] | None:
    """Return the keyword arguments for the map's interference functions, or None if they do not apply."""
    definition = project.crafting_kind.definition
    if project.position is None or project.community is None or not definition.is_reactive:
        return None
    shape = {"level": project.level, "size": project.size, "rod": project.rod}
    return {
        "community": project.community,
        "vehicle": definition.can_park,
        "exempt": _get_exempt_ids(game, project),
        **project.position._asdict(),
        **shape,
    }


def is_on_map(game: Game, project: Project) -> bool:
    """Return whether the project's interference follows from a map, and not from the GM's judgement."""
    community = project.community
    return bool(project.position and community and layouts.get_layout(game, community).is_mapped)


def get_hindrances(game: Game, project: Project, *, secrets: bool = False) -> tuple[sites.Hindrance, ...]:
    """Return the reactive fields that hinder `project`. With `secrets`, include secret ones."""
    site = _build_site_arguments(game, project)
    return sites.compute_interference(game, **site, secrets=secrets).hindrances if site else ()


def split_hindrance_steps(hindrances: tuple[sites.Hindrance, ...]) -> tuple[int, int]:
    """Return public and secret steps separately, so that no page names the cause of the secret ones."""
    hidden = sum(hindrance.steps for hindrance in hindrances if hindrance.cause.is_secret)
    return sum(hindrance.steps for hindrance in hindrances) - hidden, hidden


def update_interference(
    game: Game, project: Project, *, secrets: bool = False
) -> tuple[sites.Hindrance, ...]:
    """Store the public and secret steps of interference on `project`, and return the hindrances."""
    hindrances = get_hindrances(game, project, secrets=secrets)
    if project.position:
        project.interference, project.hidden = split_hindrance_steps(hindrances)
    return hindrances


def find_safe_project_site(game: Game, project: Project) -> Position | None:
    """Return the nearest position that is free of reactive field interference, or None."""
    return (
        sites.find_nearest_safe_site(game, **site) if (site := _build_site_arguments(game, project)) else None
    )


def iter_construction_sites(game: Game, community: Community) -> Iterator[sites.ConstructionSite]:
    """Yield a map site for each project in `community` that has a position."""
    for project in game.where(Project, community=community):
        if project.position:
            definition = project.crafting_kind.definition
            source = FieldSource(
                project.position,
                compute_project_field_radius(game, project),
                vehicle=definition.can_park,
            )
            yield sites.ConstructionSite(
                project.pk,
                project.name,
                project.position,
                source if definition.is_reactive else None,
                _get_exempt_ids(game, project),
            )
