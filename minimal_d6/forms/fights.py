"""Forms for enemies, attacks and item use."""

from copy import copy
from dataclasses import replace
from typing import Any
from uuid import uuid4

from django import forms
from django.utils.text import Truncator

from campaigns.forms.base import GameForm, RowField, RowForm
from campaigns.forms.dice import FacesField
from campaigns.models.fields import MAX_LINE_LENGTH, MAX_NAME_LENGTH
from characters.models import Item
from minimal_d6.models import Enemy, Sheet
from minimal_d6.rules.build import ATTRIBUTES, is_starred
from minimal_d6.rules.classes import SKILLED_AT, SKILLED_WITH_NUMENERA
from minimal_d6.rules.house_rules import DAMAGE_CONVERSION, HEALTH_PER_POOL_POINT
from minimal_d6.services import fights, sheets
from minimal_d6.services.attacks import Attack
from minimal_d6.services.health import Fighter

NON_COMBAT_SPECIALS = (SKILLED_AT, SKILLED_WITH_NUMENERA)


def _build_target_field(fighters: list[Fighter], label: str, empty_label: str = "") -> forms.TypedChoiceField:
    by_key = {str(fighter.pk): fighter for fighter in fighters}
    blank = [("", empty_label)] if empty_label else []
    return forms.TypedChoiceField(
        label=label,
        choices=[*blank, *((key, str(fighter)) for key, fighter in by_key.items())],
        required=not empty_label,
        empty_value=None,
        coerce=by_key.get,
        error_messages={"invalid_choice": "They are not there to be chosen any more."},
    )


class EnemyForm(RowForm[Enemy]):
    sections = {"might": "Attributes, in place of its level"}
    field_order = ["name", "level", "count"]

    count = forms.IntegerField(label="How many", min_value=1, max_value=fights.MAX_ENEMIES, initial=1)

    class Meta:
        model = Enemy
        fields = ["name", "level", "armor", "weapon", "secret", *ATTRIBUTES]
        labels = {"secret": "Lying in wait"}
        help_texts = {"secret": "Only GMs see it, and it takes no turn until it is revealed."}

    def configure_fields(self) -> None:
        super().configure_fields()
        if not self.is_new:
            del self.fields["count"]

    def save(self, commit: bool = True) -> Enemy:
        """Add `count` copies of a new enemy to the fight, numbered if there are several."""
        count = self.cleaned_data.get("count", 0)
        for number in range(1, count + 1):
            enemy, suffix = copy(self.instance), f" {number}" if count > 1 else ""
            enemy.pk, enemy.name = uuid4(), enemy.name[: MAX_NAME_LENGTH - len(suffix)] + suffix
            fights.add_enemy(self.game, enemy)
        return self.instance


class AttackForm(GameForm):
    CHOICES = ("target", "attribute", "special", "pay")

    pay = forms.BooleanField(label="Take 1 damage for a starred special", required=False)
    advantage = forms.BooleanField(label="Something else gives an advantage", required=False)
    disadvantage = forms.BooleanField(label="Something gives a disadvantage", required=False)
    weapon_only = forms.BooleanField(
        label="Deal the weapon's damage, even if another die is higher", required=False
    )
    faces = FacesField(label="Attack dice from the table")
    damage_faces = FacesField(label="Damage dice from the table")

    def __init__(self, *args: Any, attacker: Fighter, **kwargs: Any) -> None:
        self.attacker = attacker
        # Live updates keep the values of fields whose ids are unchanged, so each attacker gets distinct ids.
        super().__init__(*args, auto_id=f"%s-{attacker.pk}", **kwargs)

    def configure_fields(self) -> None:
        attacker = self.attacker
        others = [fighter for fighter in fights.list_standing_fighters(self.game) if fighter != attacker]
        opponents = [fighter for fighter in others if type(fighter) is not type(attacker)]
        # With no opponent left, offer no targets, because the default would be an ally.
        self.targets = sorted(others, key=lambda fighter: fighter not in opponents) if opponents else []
        self.fields["target"] = _build_target_field(self.targets, "Target")
        self.attributes = sorted(ATTRIBUTES, key=attacker.get_attribute_score, reverse=True)
        self.fields["attribute"] = forms.ChoiceField(
            label="With",
            choices=[
                (name, f"{name.capitalize()} {attacker.get_attribute_score(name)}")
                for name in self.attributes
            ],
        )
        specials = self.list_combat_specials()
        self.fields["special"] = forms.ChoiceField(
            choices=[("", "None"), *((name, name) for name in specials)], required=False
        )
        unused = {
            "special": not specials,
            "pay": not any(map(is_starred, specials)),
            "weapon_only": not attacker.weapon,
            "damage_faces": bool(attacker.weapon),
        }
        self.fields = {name: field for name, field in self.fields.items() if not unused.get(name)}

    @property
    def choices(self) -> list[forms.BoundField]:
        """The main bound fields: target, attribute, special and whether to pay for it."""
        return [self[name] for name in self.CHOICES if name in self.fields]

    @property
    def extras(self) -> list[forms.BoundField]:
        """The bound fields that are not in `choices`, such as advantage and entered dice."""
        return [field for field in self if field.name not in self.CHOICES]

    def list_combat_specials(self) -> list[str]:
        if not isinstance(self.attacker, Sheet):
            return []
        return [
            name for name in self.attacker.build.usable_specials if not name.startswith(NON_COMBAT_SPECIALS)
        ]

    def build_attack(self) -> Attack:
        """Return the default attack, overridden by each submitted field that is valid."""
        self.full_clean()
        default_attack = Attack(self.attacker, self.targets[0], self.attributes[0])
        return replace(default_attack, **self.cleaned_data) if self.is_bound else default_attack


class ItemForm(GameForm):
    damage = forms.IntegerField(label="Its damage in Numenera", min_value=0, max_value=1000, initial=0)
    healing = forms.IntegerField(label="Pool points that it restores", min_value=0, max_value=1000, initial=0)

    def __init__(self, *args: Any, user: Sheet, **kwargs: Any) -> None:
        self.user = user
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        game = self.game
        devices = sheets.list_devices(game, self.user)
        self.fields["item"] = item_field = RowField(
            game, Item, devices, label="Which one?", widget=forms.RadioSelect
        )
        item_field.choices = [
            (
                str(item.pk),
                Truncator(" · ".join(filter(None, [f"{item}: {item.detail}", item.notes]))).chars(
                    MAX_LINE_LENGTH
                ),
            )
            for item in devices
        ]
        self.order_fields(["item"])
        others = [sheet for sheet in game.all(Sheet) if sheet != self.user]
        self.fields["target"] = _build_target_field(
            [*game.where(Enemy, secret=False), *others], "On whom?", "Nobody else"
        )
        conversion = DAMAGE_CONVERSION.choices[game.get_rule_value(DAMAGE_CONVERSION)]
        self.fields["damage"].help_text = f"{conversion} and rounded up, less the target's defence."
        self.fields["healing"].help_text = f"Each is {game.get_rule_value(HEALTH_PER_POOL_POINT)} health."
