"""Completes a project by creating its structure, item or automaton, or by applying its repair."""

from campaigns.models import Tone
from campaigns.models.fields import MAX_LINE_LENGTH
from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_list
from characters.models import Item
from communities.models import Community, Structure
from communities.rules import structures
from communities.rules.stats import Stat, StatBlock, format_effect
from communities.services.stats import compute_stat_block
from crafting.models import Automaton, Project, Vehicle
from crafting.services import placement
from crafting.services.project_log import announce_project_event
from maps.models import Placement
from maps.services import sites

STRUCTURE_STATS = (Stat.HEALTH, Stat.INFRASTRUCTURE, Stat.DAMAGE, Stat.ARMOR)
COPIED_FIELDS = ("name", "level", "size", "health", "infrastructure", "damage", "armor", "one_only")


def complete_project(game: Game, project: Project) -> str:
    """Create or repair the product, remove `project` and return the chronicle text."""
    text = f"{project.worker} {_deliver_product(game, project)}"
    announce_project_event(game, project, text, project.icon, Tone.GOOD)
    game.remove(project)
    return text


def _deliver_product(game: Game, project: Project) -> str:
    """Create or repair the product, and return a phrase that follows the worker's name."""
    if project.repairs:
        project.repairs.condition = structures.Condition.SOUND
        return f"repairs {project.repairs}"
    summary = f"finishes {project} (level {project.level})"
    definition = project.crafting_kind.definition
    is_parked = definition.can_park and project.position is not None
    if project.community and (definition.joins_community or is_parked):
        before = compute_stat_block(game, project.community)
        structure = _create_structure(game, project, project.community)
        if is_parked:
            game.add(Vehicle(character=project.crafter, structure=structure))
        effects = _describe_changes(before, compute_stat_block(game, project.community))
        return f"{summary} in {project.community}" + (f": {format_list(effects)}" if effects else "")
    notes = " ".join(filter(None, [project.changes, project.about]))
    values = {"character": project.crafter, "name": project.name, "level": project.level}
    if definition.is_automaton:
        game.add(Automaton(**values, thinks=definition.has_mind, notes=notes))
    else:
        game.add(Item(**values, kind=definition.item_kind, notes=notes, plan_key=project.plan_key))
    return summary


def _describe_changes(before: StatBlock, after: StatBlock) -> list[str]:
    """Return a phrase for each community stat that differs between `before` and `after`."""
    changes = {stat: getattr(after, stat).value - getattr(before, stat).value for stat in STRUCTURE_STATS}
    return [format_effect(stat, amount) for stat, amount in changes.items() if amount]


def _create_structure(game: Game, project: Project, community: Community) -> Structure:
    structure = Structure(
        id=project.product_id,
        community=community,
        kind=project.crafting_kind.definition.get_structure_kind(defensive=project.defensive),
        plan_key=project.plan_key,
        note="; ".join(filter(None, [project.note, project.changes]))[:MAX_LINE_LENGTH],
        **{name: getattr(project, name) for name in COPIED_FIELDS},
    )
    exempt_structures = placement.list_exempt_structures(game, project)
    game.add(structure)
    if project.position:
        sites.place_structure(game, structure, *project.position, rod=project.rod)
    elif project.rod:  # Record the rod, which applies once the structure is put on a map.
        game.add(Placement(structure=structure, rod=True))
    for other in exempt_structures:
        sites.set_exempt(game, structure, other, exempt=True)
    return structure
