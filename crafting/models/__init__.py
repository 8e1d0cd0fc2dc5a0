"""Re-exports the models of plans, projects, damaged items, automatons and vehicles."""

from crafting.models.damage import DamagedItem, Repairable
from crafting.models.plan import Design, Plan, PlanSnapshot
from crafting.models.project import Automaton, Project, ProjectNote, Vehicle

__all__ = [
    "Automaton",
    "DamagedItem",
    "Design",
    "Plan",
    "PlanSnapshot",
    "Project",
    "ProjectNote",
    "Repairable",
    "Vehicle",
]
