"""The form field for the results of physical dice."""

import re
from typing import Any

from django import forms

from campaigns.rules.dice_input import Faces


class FacesField(forms.CharField):
    """Results of physical dice, such as "3 5 1". If it is empty, the app rolls."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=60, required=False, **kwargs)
        self.widget.attrs["autocomplete"] = "off"

    def clean(self, value: Any) -> Faces:
        """Parse integers that are separated by spaces or commas into a tuple."""
        faces = super().clean(value).replace(",", " ").split()
        if not all(re.fullmatch(r"[0-9]+", face) for face in faces):
            raise forms.ValidationError(
                "Type the number on each die, with spaces between them.", code="invalid"
            )
        return tuple(map(int, faces))
