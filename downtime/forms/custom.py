"""Forms for custom task and event kinds."""

from itertools import batched, chain
from typing import Any

from django import forms

from campaigns.forms.base import RowForm
from campaigns.models.fields import build_enum_choices
from characters.rules.types import Type
from downtime.events import custom_kind_edits
from downtime.models import CustomEvent, CustomTask
from downtime.rules import custom_effects
from downtime.rules.effects import ModifyStat


class EffectsWidget(forms.MultiWidget):
    template_name = "downtime/widgets/effects.html"

    def decompress(self, value: Any) -> list[Any]:
        """Flatten `[key, amount]` pairs into one value for each subwidget."""
        return list(chain.from_iterable(value or ()))


class EffectsField(forms.MultiValueField):
    """Edits a list of `[key, amount]` effects, as one select and one number input for each."""

    def __init__(self, **kwargs: Any) -> None:
        fields: list[forms.Field] = []
        for number in range(1, custom_effects.MAX_EFFECTS + 1):
            key_field = forms.ChoiceField(choices=[("", "Nothing"), *custom_effects.CHOICES], required=False)
            amount_field = forms.IntegerField(
                min_value=-custom_effects.MAX_AMOUNT, max_value=custom_effects.MAX_AMOUNT, required=False
            )
            key_field.widget.attrs["aria-label"] = f"Effect {number}"
            amount_field.widget.attrs |= {"aria-label": f"Amount {number}", "placeholder": "+1 or -1"}
            fields += [key_field, amount_field]
        widget = EffectsWidget([field.widget for field in fields])
        super().__init__(fields, widget=widget, require_all_fields=False, required=False, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        """Flatten stored `[key, amount]` pairs for display."""
        # Flatten a stored list of pairs: MultiWidget treats any list as already decompressed.
        return list(chain.from_iterable(value)) if value and isinstance(value[0], list) else value

    def compress(self, data_list: Any) -> list[list[Any]]:
        """Group the inputs into `[key, amount]` pairs. Skip blank ones, and reject partial ones."""
        pairs = [[key, amount] for key, amount in batched(data_list, 2, strict=True) if key or amount]
        if not all(key and amount for key, amount in pairs):
            raise forms.ValidationError("Each effect needs both what changes and an amount other than 0.")
        return pairs


class CustomKindForm[R: (CustomTask, CustomEvent)](RowForm[R]):
    def configure_fields(self) -> None:
        """Replace each JSON field with an `EffectsField`."""
        super().configure_fields()
        for name, field in self.fields.items():
            if isinstance(field, forms.JSONField):
                self.fields[name] = EffectsField(label=field.label, help_text=field.help_text)


class CustomTaskForm(CustomKindForm[CustomTask]):
    class Meta:
        model = CustomTask
        fields = ["name", "about", "months", "difficulty", "cap", "pool", "place", "type", "reward"]

    def configure_fields(self) -> None:
        """Add "Any type" to the choices of character type."""
        super().configure_fields()
        self.fields["type"] = forms.ChoiceField(
            label="Only for", choices=[("", "Any type"), *build_enum_choices(Type)], required=False
        )

    def clean(self) -> dict[str, Any]:
        """Reject a `cap` unless the first stat effect in the reward is a gain."""
        cleaned = super().clean()
        stat_effects = [
            effect
            for effect in custom_effects.parse_effects(cleaned.get("reward") or ())
            if isinstance(effect, ModifyStat)
        ]
        if cleaned.get("cap") and "reward" in cleaned and not (stat_effects and stat_effects[0].amount > 0):
            self.add_error("cap", "The limit counts the first stat in the reward, so that must be a gain.")
        return cleaned


class CustomEventForm(CustomKindForm[CustomEvent]):
    sections = {"every": "As time passes", "relief_months": "Resolving it"}

    class Meta:
        model = CustomEvent
        fields = [
            "name",
            "nature",
            "text",
            "effects",
            "every",
            "unit",
            "escalation",
            "relief_months",
            "reward",
        ]

    def configure_fields(self) -> None:
        """Keep the kind and the effects from before the edit, and extend the help text."""
        super().configure_fields()
        self.old_kind, self.old_effects = self.instance.kind, self.instance.effects
        self.fields["effects"].help_text += " An edit applies to open events, but returns no people or goods."

    def clean(self) -> dict[str, Any]:
        """Reject an escalation whose interval, `every`, is 0."""
        cleaned = super().clean()
        if cleaned.get("escalation") and cleaned.get("every") == 0:
            self.add_error(
                "every", "An escalation needs an interval. Enter 1 or more, or clear “It then adds”."
            )
        return cleaned

    def save(self, commit: bool = True) -> CustomEvent:
        """Save the event kind, and apply an edit to the existing events of that kind."""
        if not self.is_new:
            custom_kind_edits.apply_edit(self.game, self.instance, self.old_kind, self.old_effects)
        return super().save()
