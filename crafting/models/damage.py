"""The condition of damaged items."""

from django.db import models

from campaigns.models import GameRow
from campaigns.models.fields import build_enum_choices
from characters.models import Character, Item
from communities.models import Structure
from communities.rules.structures import Condition, compute_working_level
from crafting.rules.difficulty import MAX_DIFFICULTY


class DamagedItem(GameRow):
    """The condition of an item that is not sound.

    It has the attributes that repairs read on a `Structure`.
    """

    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    condition = models.CharField(
        max_length=10, choices=build_enum_choices(Condition), default=Condition.MINOR
    )

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.item.name

    @property
    def plan_key(self) -> str:
        return self.item.plan_key

    @property
    def owner(self) -> Character:
        return self.item.character

    @property
    def level(self) -> int:
        """The item's level, clamped to 1 through `MAX_DIFFICULTY`."""
        return min(max(self.item.level, 1), MAX_DIFFICULTY)

    @property
    def working_level(self) -> int:
        """The level at which the item functions in its current condition."""
        return compute_working_level(self.level, Condition(self.condition))


type Repairable = Structure | DamagedItem
