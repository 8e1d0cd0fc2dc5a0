"""Abstract base models for game data.

Rows are written through `Game` and the ledger, never saved directly.
"""

import uuid
from typing import TYPE_CHECKING, Any, NoReturn

from django.db import models

from campaigns.models.campaign import Campaign


def _reject_direct_write(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError(
        "Change game rows through a Game, so that the ledger records it and caches are refreshed."
    )


class RowQuerySet(models.QuerySet[Any]):
    """Read-only. The persistence layer writes through `_base_manager`."""

    update = delete = bulk_create = bulk_update = _reject_direct_write


class Row(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", editable=False)
    # Order of creation. Unlike the primary key, it is the same in a preview and in an imported copy.
    serial = models.PositiveIntegerField(default=0, editable=False)

    objects = models.Manager.from_queryset(RowQuerySet)()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Raise `TypeError`, because rows are written only through a `Game`."""
        _reject_direct_write()

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Raise `TypeError`, because rows are removed only through a `Game`."""
        _reject_direct_write()

    @property
    def is_secret(self) -> bool:
        """Whether the row is hidden from players. A child of a secret row is secret too."""
        return False


class GameRow(Row):
    """Current game state. There are few enough rows that a `Game` loads a whole table at once."""

    class Meta:
        abstract = True

    if not TYPE_CHECKING:  # or mypy would accept any misspelt attribute

        def __setattr__(self, name: str, value: Any) -> None:
            """Assign `value`, and update the identity map's indexes on `name`."""
            if (indexes := self.__dict__.get("_indexes")) and name in indexes.by_column:
                indexes.set_column(self, name, value)
            else:
                object.__setattr__(self, name, value)


class SecretRow(GameRow):
    """A game row that a GM can hide from players."""

    secret = models.BooleanField(default=False, help_text="Only GMs see it.")

    class Meta:
        abstract = True

    @property
    def is_secret(self) -> bool:
        return self.secret


class HistoryRow(Row):
    """A record of a past event.

    It is queried and never loaded whole, so a campaign does not slow with age.
    """

    entry = models.PositiveIntegerField(default=0, editable=False)
    day = models.PositiveIntegerField(default=0, editable=False)
    secret = models.BooleanField(default=False, help_text="Only GMs see it.")
    # The keys of the game rows that it is about. They stay when those rows are removed.
    subjects = models.JSONField(default=list, blank=True, editable=False)
    # The keys of the rows that were made secret after it had named them.
    concealed_by = models.TextField(blank=True, editable=False)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["campaign", "entry", "serial"])]

    @property
    def is_secret(self) -> bool:
        """Whether the row is marked secret, or names a row that was made secret later."""
        return self.secret or bool(self.concealed_by)

    def is_about(self, row: Row) -> bool:
        """Return whether `row` is one of this row's `subjects`."""
        return str(row.pk) in self.subjects
