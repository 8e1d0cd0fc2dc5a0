"""Forms for planning a conflict and for its combatants' orders and modifiers."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from typing import Any

from django import forms

from campaigns.forms.base import CollapsedSection, GameForm, RowField, RowForm
from campaigns.models import GameRow
from campaigns.models.fields import MAX_NAME_LENGTH
from campaigns.persistence.game import Game
from communities.models import Community
from communities.services.allegiance import list_fostered_communities
from conflicts.forms.bestiary import set_choices
from conflicts.models import ENEMIES, Combatant, CombatantModifier, Conflict, Threat
from conflicts.presenters.conflict import format_side_name
from conflicts.rules.battle import MAX_EXCHANGES, MAX_FORCES, MAX_RANK, MAX_STAT_VALUE, Effect, ForceKind
from conflicts.services import battles, catalogue, commands
from conflicts.services.commands import Subject


class SubjectChoices:
    """Communities and forces as the choices of one field."""

    def __init__(self, game: Game, subjects: Iterable[Subject]) -> None:
        self.game, self.by_key = game, {str(subject.pk): subject for subject in subjects}

    @property
    def choices(self) -> list[tuple[str, str]]:
        return [
            (key, f"{subject} (secret)" if subject.secret else subject.name)
            for key, subject in self.by_key.items()
        ]

    def reject_foreign_keys(self, keys: Iterable[str]) -> None:
        """Raise a 404 if one of `keys` belongs to another campaign. The field reports other invalid keys."""
        fields: list[forms.Field] = [RowField(self.game, Community, []), RowField(self.game, Threat, [])]
        for key, field in product(list(set(keys) - self.by_key.keys())[:MAX_FORCES], fields):
            with suppress(forms.ValidationError):
                field.clean(key)


def build_side_field(game: Game, conflict: Conflict) -> forms.TypedChoiceField:
    """Build a choice field of the sides of `conflict`, plus one new side."""
    max_side = max([ENEMIES, *(combatant.side for combatant in battles.list_combatants(game, conflict))])
    sides = range(1, min(max_side + 1, MAX_FORCES) + 1)
    return forms.TypedChoiceField(
        choices=[(side, format_side_name(side)) for side in sides], coerce=int, initial=ENEMIES
    )


def validate_effect_amount(form: forms.BaseForm) -> None:
    """Add a form error if `amount` is below 1 and `effect` cannot be negative."""
    effect, amount = form.cleaned_data.get("effect"), form.cleaned_data.get("amount")
    if effect and amount is not None and amount < 1 and not Effect(effect).can_be_negative:
        form.add_error("amount", f"That effect needs an amount of 1 or more, not {amount}.")


class ConflictForm(RowForm[Conflict]):
    class Meta:
        model = Conflict
        fields = ["name", "length", "unit", "forecast_shown", "secret", "gm_notes"]


class NewConflictForm(ConflictForm):
    field_order = ["name", "allies", "enemies", "horde", "rank", "traits"]
    fold = CollapsedSection("traits", "The horde's traits, timing and notes")
    allies = forms.MultipleChoiceField(
        label="Allies: the PCs' side", required=False, widget=forms.CheckboxSelectMultiple
    )
    enemies = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    horde = forms.CharField(
        label="Against a new horde, called",
        max_length=MAX_NAME_LENGTH,
        required=False,
        help_text="Armies, beasts, disasters and more sides can be added on the next page.",
    )
    rank = forms.IntegerField(label="Its rank", min_value=1, max_value=MAX_RANK, required=False)
    traits = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple({"class": "traits brief"})
    )

    def configure_fields(self) -> None:
        super().configure_fields()
        self.subjects = SubjectChoices(self.game, commands.list_eligible_subjects(self.game))
        for name in ("allies", "enemies"):
            set_choices(self, name, self.subjects.choices)
        set_choices(
            self, "traits", [(key, trait.name) for key, trait in catalogue.get_traits(self.game).items()]
        )
        self.initial["allies"] = [str(community.pk) for community in list_fostered_communities(self.game)[:1]]
        if not self.subjects.by_key.keys() - self.initial["allies"]:
            del self.fields["enemies"]

    def clean(self) -> dict[str, Any]:
        """Reject a force that is on both sides, and a new horde without a name or a rank."""
        self.subjects.reject_foreign_keys(
            key for side in ("allies", "enemies") if side in self.fields for key in self[side].data
        )
        cleaned = super().clean()
        for key in set(cleaned.get("allies", ())) & set(cleaned.get("enemies", ())):
            self.add_error("enemies", f"{self.subjects.by_key[key]} cannot be on both sides.")
        if any(cleaned.get(name) for name in ("horde", "rank", "traits")):
            for name, missing in (("horde", "a name"), ("rank", "a rank")):
                if not cleaned.get(name) and name not in self.errors:
                    self.add_error(name, f"The new horde needs {missing}.")
        return cleaned

    def save(self, commit: bool = True) -> Conflict:
        """Create the conflict with its combatants, including the new horde if one is named."""
        data = self.cleaned_data
        allies, enemies = (
            [self.subjects.by_key[key] for key in data.get(side, ())] for side in ("allies", "enemies")
        )
        if data["horde"]:
            horde = Threat(name=data["horde"], level=data["rank"], traits=data["traits"])
            horde.secret = self.instance.secret
            enemies.append(self.game.add(horde))
        return commands.create_conflict(self.game, self.instance, allies, enemies)


class AddCombatantForm(GameForm):
    def __init__(self, *args: Any, conflict: Conflict, **kwargs: Any) -> None:
        self.conflict = conflict
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        game, next_exchange = self.game, self.conflict.next_exchange
        current_subjects = [
            combatant.subject for combatant in battles.get_attached_combatants(game, self.conflict)
        ]
        self.subjects = SubjectChoices(
            game,
            (subject for subject in commands.list_eligible_subjects(game) if subject not in current_subjects),
        )
        self.fields["subject"] = forms.ChoiceField(label="Who", choices=self.subjects.choices)
        self.fields["side"] = build_side_field(game, self.conflict)
        self.fields["arrives"] = forms.IntegerField(
            label="Arrives in exchange",
            min_value=next_exchange,
            max_value=MAX_EXCHANGES,
            initial=next_exchange,
        )
        self.fields["secret"] = forms.BooleanField(label="Keep its part in this secret", required=False)

    def clean(self) -> None:
        """Raise a 404 if the submitted subject belongs to another campaign."""
        self.subjects.reject_foreign_keys([self["subject"].data or ""])

    def save(self) -> Combatant:
        """Add the chosen community or force to the conflict, and return its combatant."""
        subject = self.subjects.by_key[self.cleaned_data.pop("subject")]
        return commands.add_combatant(self.game, self.conflict, subject, **self.cleaned_data)


class OrdersForm(RowForm[Combatant]):
    """A combatant's orders. Fields that do not apply to its force are removed."""

    class Meta:
        model = Combatant
        fields = [
            *["side", "arrives", "target", "spread", "splits", "guards", "reports_to", "retreat_after"],
            *["may_retreat", "underwater", "has_fliers", "secret"],
        ]

    def configure_fields(self) -> None:
        super().configure_fields()
        row, conflict = self.instance, self.instance.conflict
        fighter = battles.build_fight(self.game, conflict).fighters[row.key]
        trait_effects = fighter.force.trait_effects
        self.fields["side"] = build_side_field(self.game, conflict)
        self.fields[
            "target"
        ].help_text = "With none, or once it is out of reach, the first enemy in the list."
        self.fields["secret"].label = "Keep its part in this secret"
        applies = {
            "arrives": not row.has_fought,
            "splits": trait_effects.hits_health or trait_effects.hits_infrastructure or trait_effects.flies,
            "guards": trait_effects.patrols,
            "reports_to": trait_effects.reports,
            "retreat_after": not (fighter.is_disaster or row.parting),
            "may_retreat": trait_effects.holds_ground,
            "underwater": fighter.is_community,
            "has_fliers": fighter.is_community,
        }
        for name in (name for name, needed in applies.items() if not needed):
            del self.fields[name]

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return the enemies if `name` is "target", and otherwise the allies. Omit disasters."""
        row = self.instance
        return [
            other
            for other in battles.get_attached_combatants(self.game, row.conflict)
            if other is not row
            and (other.side == row.side) != (name == "target")
            and not (other.threat and other.threat.kind is ForceKind.DISASTER)
        ]

    def clean(self) -> dict[str, Any]:
        """Reject changing the arrival or the retreat to an exchange that has been played."""
        cleaned, next_exchange = super().clean(), self.instance.conflict.next_exchange
        for name in {"arrives", "retreat_after"} & set(self.changed_data):
            if cleaned.get(name) is not None and cleaned[name] < next_exchange:
                self.add_error(
                    name, f"The next exchange is {next_exchange}, so this must be {next_exchange} or later."
                )
        return cleaned

    def save(self, commit: bool = True) -> Combatant:
        """Validate the conflict's forces with the new orders, and return the combatant."""
        commands.validate_conflict_forces(self.game, self.instance.conflict)
        return self.instance


class DamageSharesForm(GameForm):
    def __init__(self, *args: Any, combatant: Combatant, **kwargs: Any) -> None:
        self.combatant = combatant
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        fight = battles.build_fight(self.game, self.combatant.conflict)
        fighter = fight.fighters[self.combatant.key]
        self.damage, shares = fighter.compute_damage(fight.next_exchange), fight.allocate_damage(fighter)
        for target in fight.list_targets(fighter):
            self.fields[target.key] = forms.IntegerField(
                label=target.force.name, min_value=0, max_value=MAX_STAT_VALUE, initial=shares.get(target, 0)
            )


class CombatantModifierForm(RowForm[CombatantModifier]):
    class Meta:
        model = CombatantModifier
        fields = ["label", "effect", "amount", "first", "last", "secret"]

    def clean(self) -> dict[str, Any]:
        """Validate the effect's amount, and reject a `last` exchange that is before `first`."""
        cleaned = super().clean()
        validate_effect_amount(self)
        first, last = cleaned.get("first"), cleaned.get("last")
        if first and last and last < first:
            self.add_error("last", f"It starts in exchange {first}, so it cannot end in exchange {last}.")
        return cleaned
