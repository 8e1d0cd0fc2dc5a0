"""Text inputs with suggestions, and the skill name field that the morale forms share."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from campaigns.models.fields import MAX_NAME_LENGTH
from campaigns.persistence.game import Game
from campaigns.rules.text_normalization import get_sort_key
from morale.models import Person
from morale.rules.talents import SUGGESTED_SKILLS


class DatalistInput(forms.TextInput):
    """A text input with a `<datalist>` of suggestions."""

    def __init__(self, suggestions: Iterable[str]) -> None:
        super().__init__({"autocomplete": "off", "maxlength": MAX_NAME_LENGTH})
        self.suggestions = list(suggestions)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return format_html(
            '{}<datalist id="{}-ideas">{}</datalist>',
            super().render(name, value, {**(attrs or {}), "list": f"{name}-ideas"}, renderer),
            name,
            format_html_join("", '<option value="{}"></option>', zip(self.suggestions)),
        )


def build_skill_widget(game: Game) -> DatalistInput:
    """Return a text input that suggests the default skills and those of visible people."""
    known_skills = {skill for person in game.list_visible(Person) for skill in person.skills}
    return DatalistInput(sorted(known_skills | set(SUGGESTED_SKILLS), key=get_sort_key))


def build_skill_field(game: Game, **options: Any) -> forms.CharField:
    return forms.CharField(max_length=MAX_NAME_LENGTH, widget=build_skill_widget(game), **options)
