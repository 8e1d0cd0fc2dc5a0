"""Demo crafting data: projects in progress, damaged items, and enough stock to plan a turret."""

from typing import Any

from characters.models import Ability, Character, Follower, Item, Skill
from characters.rules.iotum import MATERIALS, PARTS, PLAN_SEED
from characters.rules.types import CRAFTING, TRAINED
from characters.services import stock
from communities.models import Community, Structure
from communities.rules.structures import Condition
from crafting.models import Automaton, Plan, Project, Vehicle
from crafting.rules.kinds import Kind
from crafting.rules.material_costs import CostOptions
from crafting.services import placement, plans, progress, projects, repairs
from destiny_site.demo.builder import DemoBuilder
from destiny_site.demo.founding import HOME_COMMUNITY_NAME

KNOWN_PLAN_KEYS = {
    "Ketta": (
        "lightning-turret",
        "rain-caller",
        "water-purifier",
        "rejuvenator",
        "porter-crab",
        "force-shield",
    ),
    "Oshune": ("ray-emitter", "alarm-mech"),
}
COMMUNITY_STOCK = {
    "io": 14, "responsive_synth": 9, "apt_clay": 5, "bio_circuitry": 3, "pliable_metal": 9, "quantium": 7,
    PLAN_SEED: 1, PARTS: 90, MATERIALS: 70,
}  # fmt: skip


def add_crafting_data(builder: DemoBuilder) -> None:
    _add_plans_and_stock(builder)
    _start_project(builder, "Ketta", "rain-caller", days=8, skill=1, ability=1, x=-150, y=290)
    _start_project(builder, "Dorrun", "watchtower", days=9, skill=1, x=240, y=-150)
    _start_project(builder, "Oshune", "ray-emitter", skill=1)
    progress.roll_next_subtask(builder.game, builder.get_row_by_name(Project, "Ray emitter"), face=14)
    builder.commit("Oshune began on a ray emitter")


def _add_plans_and_stock(builder: DemoBuilder) -> None:
    game, home, ketta = (
        builder.game,
        builder.get_row_by_name(Community, HOME_COMMUNITY_NAME),
        builder.get_row_by_name(Character, "Ketta"),
    )
    for name, keys in KNOWN_PLAN_KEYS.items():
        for key in keys:
            if not plans.can_use_plan(
                game, pc := builder.get_row_by_name(Character, name), plan := plans.get_plan_or_404(game, key)
            ):
                plans.learn_plan(game, pc, plan)
    for material, units in COMMUNITY_STOCK.items():
        stock.add_stock(game, home, material, units, "Hauled out of the fallen tower")
    stock.add_stock(
        game, builder.get_row_by_name(Community, "Vexmarrow Deep"), "monopole", 2, "Hoarded for Vexmarrow"
    )
    [crafting] = game.where(Skill, character=builder.get_row_by_name(Character, "Oshune"), name=CRAFTING)
    crafting.level = TRAINED
    game.add(Skill(character=builder.get_row_by_name(Character, "Dorrun"), name="Carpentry"))
    game.add(Ability(character=ketta, name="Adept Builder"))
    game.add(Follower(character=ketta, name="Odo", level=2, modifications="Crafting numenera"))
    game.add(Automaton(character=ketta, name="Clatter", level=3, health_lost=2, notes="A porter crab."))
    game.add(
        Plan(name="Vexmarrow resonator", kind=Kind.INSTALLATION, level=7, iotum={"monopole": 2}, secret=True)
    )
    builder.get_row_by_name(Structure, "Glass kiln").condition = Condition.MINOR
    skiff = builder.get_row_by_name(Structure, "Sand skiff")
    skiff.condition = Condition.DISABLED
    game.add(Vehicle(character=ketta, structure=skiff))
    lens = game.add(Item(character=ketta, name="Salvager’s lens", kind=Item.Kind.ARTIFACT, level=3))
    repairs.set_condition(game, lens, Condition.MINOR, "")
    builder.commit("Fitted out the workshop")


def _start_project(
    builder: DemoBuilder, crafter_name: str, plan_key: str, days: int = 0, **project_fields: Any
) -> None:
    """Start a crafting project at a safe site, apply `days` of work to it, and commit."""
    game, plan = builder.game, plans.get_plan_or_404(builder.game, plan_key)
    owners = {
        "crafter": builder.get_row_by_name(Character, crafter_name),
        "community": builder.get_row_by_name(Community, HOME_COMMUNITY_NAME),
    }
    project = Project(**Project.get_design_values(plan), **owners, plan_key=plan.key, **project_fields)
    if safe_site := placement.find_safe_project_site(game, project):
        project.x, project.y, _ = safe_site
    summary = projects.start_project(game, projects.ProjectDraft(plan, project, CostOptions(plan.level)))
    for _ in range(days):
        progress.advance_project_one_day(game, project)
    builder.commit(summary)
