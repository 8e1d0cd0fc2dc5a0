"""What happens to projects, plans and vehicles when a row that they depend on is removed."""

from collections.abc import Iterator

from campaigns.models import Row
from campaigns.persistence.game import Game
from campaigns.persistence.removal import UNLISTED_MODELS, register_removal_handler
from characters.models import Character, Follower, Item, KnownPlan
from communities.models import Community, Structure
from communities.rules.structures import Condition
from crafting.models import DamagedItem, Plan, PlanSnapshot, Project, Vehicle
from crafting.rules.starter import STARTER_PLANS
from crafting.services import plans, projects, staffing
from crafting.services.project_log import announce_project_event
from crafting.services.project_state import ProjectState, rescale_progress

UNLISTED_MODELS.update((DamagedItem, PlanSnapshot, Project, Vehicle))


def _end_projects(game: Game, ended_projects: list[Project], removed: Row) -> Iterator[str]:
    """Cancel and refund `ended_projects`, and yield a message for each visible one."""
    for project in ended_projects:
        text = projects.return_stock(game, project, removed=removed)
        if game.can_see(project):
            yield f"{text}."
        game.remove(project)


def _return_to_crafter(game: Game, delegated_projects: list[Project]) -> Iterator[str]:
    """Clear the delegate of each project, and yield a message for each visible one."""
    for project in delegated_projects:
        staffing.clear_delegate(game, project)
        text = announce_project_event(
            game, project, f"{project.crafter} takes {project} back", "hand-helping"
        )
        if game.can_see(project):
            yield f"{text}."


@register_removal_handler(Project)
def handle_project_removal(game: Game, project: Project) -> Iterator[str]:
    """Refund the unused stock of `project`, and yield the message."""
    yield f"{projects.return_stock(game, project)}."


@register_removal_handler(Character)
def handle_character_removal(game: Game, character: Character) -> Iterator[str]:
    """Cancel the projects of `character`, and clear them as helper or ally on others."""
    yield from _end_projects(game, game.where(Project, crafter=character), character)
    for project in game.where(Project, helper=character):
        text = staffing.replace_helper(game, project, None)
        if game.can_see(project):
            yield f"{text}."
    yield from _return_to_crafter(game, game.where(Project, ally_character=character))
    for vehicle in game.list_visible(Vehicle, character=character):
        yield f"{vehicle} stays parked in {vehicle.structure.community}."


@register_removal_handler(Follower)
def handle_follower_removal(game: Game, follower: Follower) -> Iterator[str]:
    """Return the projects delegated to `follower` to their crafters."""
    yield from _return_to_crafter(game, game.where(Project, follower=follower))


@register_removal_handler(DamagedItem)
def end_item_repairs(game: Game, item: DamagedItem) -> Iterator[str]:
    """Cancel and refund the repair projects of `item`."""
    yield from _end_projects(game, game.where(Project, item=item), item)


@register_removal_handler(Structure)
def end_structure_repairs(game: Game, structure: Structure) -> Iterator[str]:
    """Cancel the repairs of `structure`, and clear exemptions from its reactive field."""
    yield from _end_projects(game, game.where(Project, structure=structure), structure)
    for project in game.where(Project, exempt=structure):
        project.exempt = None
    for vehicle in game.list_visible(Vehicle, structure=structure):
        yield f"{vehicle.character} loses the vehicle {vehicle}."


@register_removal_handler(Community)
def handle_community_removal(game: Game, community: Community) -> Iterator[str]:
    """Cancel the projects that need `community`.

    Other projects and parked vehicles stay with their crafters.
    """
    local_projects = game.where(Project, community=community)
    yield from _end_projects(game, [row for row in local_projects if row.needs_community], community)
    for project in game.where(Project, community=community):
        old_job = ProjectState(game, project).job
        project.community = project.x = project.y = None
        project.borrowed, project.interference, project.hidden = {}, 0, 0
        rescale_progress(game, project, old_job)
        yield f"{project.crafter} goes on with {project}, without {community}’s stock."
    for vehicle in game.all(Vehicle):
        if vehicle.structure.community is community and not vehicle.structure.secret:
            _convert_to_item(game, vehicle)
            yield f"{vehicle.character} keeps {vehicle} as gear."


def _convert_to_item(game: Game, vehicle: Vehicle) -> None:
    """Replace the structure of the parked `vehicle` with an item on its owner's sheet."""
    structure = vehicle.structure
    values = {name: getattr(structure, name) for name in ("name", "level", "plan_key")}
    item = game.add(Item(character=vehicle.character, notes=structure.note, **values))
    if structure.condition != Condition.SOUND:
        game.add(DamagedItem(item=item, condition=structure.condition))
    game.remove(structure)


@register_removal_handler(Plan)
def handle_plan_removal(game: Game, plan: Plan) -> Iterator[str]:
    """Keep a snapshot of a custom `plan`. Removing an edited starter plan restores the starter instead."""
    if starter := STARTER_PLANS.get(plan.replaces):
        plans.check_name_is_free(game, starter.name, starter.key)
        return
    plans.save_snapshot(game, plan.blueprint)
    for known in game.where(KnownPlan, plan_key=plan.key):
        yield f"{known.character} keeps {known} on their sheet, but can no longer build from it."
