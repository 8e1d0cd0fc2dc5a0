"""The form with which a GM creates or edits a plan."""

from typing import Any

from django import forms

from campaigns.forms.base import RowForm
from campaigns.rules.exceptions import RuleViolationError
from crafting.forms.fields import CountField, build_iotum_choices
from crafting.models import Plan
from crafting.models.plan import MAX_UNITS
from crafting.rules.kinds import Kind
from crafting.services import plans

MIN_IOTUM_SLOTS = 5
SPARE_IOTUM_SLOTS = 3


class PlanForm(RowForm[Plan]):
    sections = {"iotum_0": "What it takes", "size": "In a community"}

    class Meta:
        model = Plan
        fields = (
            "name", "kind", "level", "about", "secret", "parts", "materials",
            "size", "health", "infrastructure", "damage", "armor", "note", "defensive", "one_only",
        )  # fmt: skip
        labels = {"level": "Minimum crafting level"}

    def configure_fields(self) -> None:
        """Add an iotum field and a units field for each slot."""
        super().configure_fields()
        self.stored_plan = self.instance.blueprint
        stored = list(self.stored_plan.iotum.items())
        # Always some empty slots, so that a plan can list any number of iotum.
        self.slots = range(max(MIN_IOTUM_SLOTS, len(stored) + SPARE_IOTUM_SLOTS))
        choices, names = [("", "None"), *build_iotum_choices(self.game)], []
        for slot in self.slots:
            key, units = stored[slot] if slot < len(stored) else ("", 1)
            self.fields[f"iotum_{slot}"] = forms.ChoiceField(
                label=f"Iotum {slot + 1}", choices=choices, required=False, initial=key
            )
            self.fields[f"units_{slot}"] = CountField(MAX_UNITS, minimum=1, label="Units", initial=units)
            names += [f"iotum_{slot}", f"units_{slot}"]
        self.order_fields([*self.Meta.fields[:5], *names])

    def clean_name(self) -> str:
        """Reject a name that another plan has."""
        name: str = self.cleaned_data["name"]
        try:
            plans.check_name_is_free(self.game, name, self.instance.key)
        except RuleViolationError as error:
            raise forms.ValidationError(str(error)) from None
        return name

    def clean(self) -> dict[str, Any]:
        """Collect the slots into `self.iotum`, validate them, and enforce `MAX_PLANS`."""
        cleaned = super().clean()
        self.iotum: dict[str, int] = {}
        for slot in self.slots:
            if (key := cleaned.get(f"iotum_{slot}")) in self.iotum:
                self.add_error(f"iotum_{slot}", "This iotum is in the plan already.")
            elif key:
                self.iotum[key] = cleaned.get(f"units_{slot}", 1)
        if self.iotum and "kind" in cleaned and not Kind(cleaned["kind"]).is_numenera:
            self.add_error("kind", "Commonplace work takes no iotum.")
        if self.is_new and len(self.game.all(Plan)) >= plans.MAX_PLANS:
            raise forms.ValidationError(f"A campaign holds at most {plans.MAX_PLANS:,} plans of its own.")
        return cleaned

    def save(self, commit: bool = True) -> Plan:
        """Save the plan. If it becomes secret, keep a snapshot of its public values for repairs."""
        self.instance.iotum = self.iotum
        if self.instance.secret and (self.instance.replaces or not self.is_new):
            plans.save_snapshot(self.game, self.stored_plan)
        return super().save()
