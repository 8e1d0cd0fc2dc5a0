"""Re-exports the models of morale groups and named people."""

from morale.models.groups import Check, Circumstance, Departure, Group
from morale.models.people import Impression, Person

__all__ = ["Check", "Circumstance", "Departure", "Group", "Impression", "Person"]
