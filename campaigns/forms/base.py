"""Base classes for forms that take a `Game` and merge concurrent edits."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple, cast
from uuid import UUID
from zlib import crc32

from django import forms
from django.db.models import Model
from django.http import Http404

from campaigns.models import GameRow, Row
from campaigns.persistence.game import Game


class RowField[R: GameRow](forms.ChoiceField):
    """A choice among `rows`. Its cleaned value is the row, or None."""

    def __init__(
        self, game: Game, model: type[R], rows: Iterable[R], *, empty: str = "", **kwargs: Any
    ) -> None:
        self.game, self.model = game, model
        self.rows = {str(row.pk): row for row in rows}
        choices = [(key, str(row)) for key, row in self.rows.items()]
        super().__init__(choices=[("", empty), *choices] if empty else choices, required=not empty, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        """Return a row's primary key for the widget, and any other `value` unchanged."""
        return value.pk if isinstance(value, Model) else value

    def clean(self, value: Any) -> R | None:
        """Return the chosen row or None. Raise Http404 for the key of another campaign's row."""
        if value and value not in self.rows and self._is_foreign(value):
            raise Http404
        return self.rows.get(super().clean(value))

    def _is_foreign(self, value: str) -> bool:
        """Return whether `value` is the key of a row in another campaign."""
        try:
            key = UUID(value)
        except ValueError:
            return False
        return self.model._default_manager.filter(pk=key).exclude(campaign=self.game.campaign).exists()


def _compute_digest(value: Any) -> str:
    """Return a CRC-32 of a field's `value` that ignores list order and outer whitespace."""
    if isinstance(value, Model):
        value = value.pk
    text = str(sorted(value) if isinstance(value, list) else "" if value is None else value)
    return f"{crc32(text.replace('\r\n', '\n').strip().encode()):x}"


class CollapsedSection(NamedTuple):
    """The fields from `at` onwards are rendered in a <details> element with this `summary`."""

    at: str
    summary: str


class GameForm(forms.Form):
    """A form that takes a `game`. `sections` maps a field name to the title of the section that it starts."""

    sections: ClassVar[dict[str, str]] = {}
    fold: CollapsedSection | None = None

    def __init__(self, *args: Any, game: Game, **kwargs: Any) -> None:
        self.game = game
        super().__init__(*args, **kwargs)
        self.configure_fields()

    def configure_fields(self) -> None:
        """Add or adjust the fields that depend on the game."""


class EditForm(GameForm):
    """Edits stored values, passed as initial values, and merges concurrent changes.

    The hidden field `seen` holds a digest of each value as rendered. An unchanged field takes the newer
    stored value. A conflict is reported once, and resubmitting then keeps the submitted value.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored_digests = {name: _compute_digest(self[name].initial) for name in self.fields}
        self.fields["seen"] = forms.CharField(
            required=False, widget=forms.HiddenInput, initial=self._serialize_digests(self._stored_digests)
        )

    def get_stored_value(self, name: str) -> Any:
        """Return the value that is currently stored for the field `name`, not the submitted one."""
        return self[name].initial

    def clean(self) -> dict[str, Any]:
        """Merge the submitted values with those that were stored since the form was opened."""
        super().clean()
        cleaned = self.cleaned_data
        initial_digests = dict(pair.partition(":")[::2] for pair in cleaned.pop("seen", "").split())
        for name, stored_digest in self._stored_digests.items():
            if name not in cleaned or initial_digests.get(name, stored_digest) == stored_digest:
                continue
            submitted_digest = _compute_digest(cleaned[name])
            if submitted_digest == initial_digests[name]:
                cleaned[name] = self.get_stored_value(name)
            elif submitted_digest != stored_digest:
                initial_digests[name] = stored_digest
                self.data = cast(Any, self.data).copy()
                cast(Any, self.data)["seen"] = self._serialize_digests(initial_digests)
                stored_value = self.get_stored_value(name)
                message = f"Someone changed this to “{stored_value}” meanwhile. Save again to keep yours."
                self.add_error(name, forms.ValidationError(message, code="edit_conflict"))
        return cleaned

    @staticmethod
    def _serialize_digests(digests: dict[str, str]) -> str:
        return " ".join(f"{name}:{digest}" for name, digest in digests.items())


class RowForm[R: Row](EditForm, forms.ModelForm[R]):
    """Creates or edits one game row. The fields in `gm_only` are removed for players."""

    gm_only: ClassVar[tuple[str, ...]] = ("secret", "gm_notes")

    def configure_fields(self) -> None:
        """Remove `gm_only` fields for players, and make each foreign key field a `RowField`."""
        for name, field in list(self.fields.items()):
            if name in self.gm_only and not self.game.is_gm:
                del self.fields[name]
            elif isinstance(field, forms.ModelChoiceField):
                model = cast(Any, field.queryset).model
                self.fields[name] = RowField(
                    self.game,
                    model,
                    self.list_related_choices(name, model),
                    empty="" if field.required else "None",
                    label=field.label,
                    help_text=field.help_text,
                )
            elif isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 3

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return the rows of `model` that the foreign key `name` may refer to."""
        return self.game.list_visible(model)

    def get_stored_value(self, name: str) -> Any:
        return getattr(self.instance, name) if isinstance(self.fields[name], RowField) else self[name].initial

    @property
    def is_new(self) -> bool:
        """Whether the instance has not been added to the game yet."""
        return not self.instance.serial

    def save(self, commit: bool = True) -> R:
        """Add the instance to the game if it is new. It is stored when the game is committed."""
        return self.game.add(self.instance) if self.is_new else self.instance


def build_row_form_class(model: type[Row], *fields: str) -> type[RowForm[Any]]:
    """Return a `RowForm` subclass for `fields` of `model`."""
    return cast(type[RowForm[Any]], forms.modelform_factory(model, form=RowForm, fields=fields))
