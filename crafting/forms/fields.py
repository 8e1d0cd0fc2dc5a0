"""Form fields and choice lists that the crafting forms share."""

from typing import Any

from django import forms

from campaigns.persistence.game import Game
from characters.models import Character, Item
from characters.rules import iotum
from characters.services import roster
from crafting.models import Vehicle


class CountField(forms.IntegerField):
    """An optional bounded integer. An empty value is cleaned to `minimum`."""

    def __init__(self, maximum: int, *, minimum: int = 0, **kwargs: Any) -> None:
        self.minimum = minimum
        super().__init__(
            min_value=minimum, max_value=maximum, required=False, **{"initial": minimum, **kwargs}
        )

    def clean(self, value: Any) -> int:
        return super().clean(value) or self.minimum


class D20FaceField(forms.IntegerField):
    def __init__(self) -> None:
        super().__init__(label="Your own d20", min_value=1, max_value=20, required=False)


def build_iotum_choices(game: Game) -> list[tuple[str, str]]:
    rows = [row for row in iotum.list_iotum(game.get_rule_value) if row.key != iotum.PLAN_SEED]
    return [(row.key, f"{row.name}, level {row.level}") for row in rows]


def list_playable_characters(game: Game) -> list[Character]:
    return [pc for pc in game.all(Character) if roster.can_play_character(game, pc)]


def list_damageable_belongings(game: Game) -> list[Item | Vehicle]:
    """Return the items and parked vehicles of the characters that the viewer may play."""
    rows: list[Item | Vehicle] = []
    for pc in list_playable_characters(game):
        rows += [*game.where(Item, character=pc), *game.list_visible(Vehicle, character=pc)]
    return rows


class IotumField(forms.ChoiceField):
    """Lists the iotum in stock but accepts any iotum key, so that the rules can report the shortage."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, **kwargs)

    def valid_value(self, value: str) -> bool:
        """Accept any iotum key except the plan seed, even one that is not among the choices."""
        return value in iotum.IOTUM_NAMES and value != iotum.PLAN_SEED
