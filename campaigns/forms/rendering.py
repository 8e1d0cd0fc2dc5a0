"""The form renderer of the FORM_RENDERER setting, which applies to every form in the project."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from campaigns.rules.text_normalization import is_blank


class BlankAwareBoundField(forms.BoundField):
    """Treats text with no visible character as empty, wherever the field strips whitespace."""

    @property
    def data(self) -> Any:
        """The submitted value, or "" if it is invisible text in a field that strips whitespace."""
        value = super().data
        is_stripped = isinstance(self.field, forms.CharField) and self.field.strip
        return "" if is_stripped and isinstance(value, str) and is_blank(value) else value


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
    bound_field_class = BlankAwareBoundField
