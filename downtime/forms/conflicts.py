"""The form that selects or creates the enemy for an event's conflict."""

from typing import Any

from django import forms

from campaigns.forms.base import GameForm, RowField
from campaigns.models.fields import MAX_AMOUNT, MAX_NAME_LENGTH
from communities.models import Community
from conflicts.models import Conflict, Threat
from conflicts.rules.battle import MAX_RANK, ForceKind
from conflicts.services import commands, hordes
from downtime.events import event_conflicts
from downtime.models import Event


class EventConflictForm(GameForm):
    """Selects or creates the enemy for an event's conflict, with defaults from the event."""

    def __init__(self, *args: Any, event: Event, **kwargs: Any) -> None:
        self.event = event
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        """Add a choice of rival community, or the fields of a new or existing threat."""
        game, event = self.game, self.event
        self.force = force = event_conflicts.build_suggested_threat(game, event)
        candidates = commands.list_eligible_subjects(game)
        if force is None:
            rivals = [
                candidate
                for candidate in candidates
                if isinstance(candidate, Community) and candidate is not event.community
            ]
            self.fields["known"] = RowField(game, Community, rivals, label="Against", initial=event.neighbour)
            self.fields["known"].help_text = "A neighbour that is not listed can be added under Community."
            return
        is_horde = force.kind is ForceKind.HORDE
        self.fields["name"] = forms.CharField(max_length=MAX_NAME_LENGTH, initial=force.name)
        self.fields["level"] = forms.IntegerField(
            label="Their level" if is_horde else "Rank",
            min_value=1,
            max_value=MAX_RANK,
            initial=force.level,
        )
        if is_horde:
            self.fields["count"] = forms.IntegerField(
                label="How many", min_value=1, max_value=MAX_AMOUNT, initial=force.count
            )
        if existing_threats := [
            candidate
            for candidate in candidates
            if isinstance(candidate, Threat) and candidate.kind is force.kind and not candidate.allied
        ]:
            self.fields["known"] = RowField(
                game,
                Threat,
                existing_threats,
                empty="No, the new one above",
                label="Or one from the bestiary",
            )

    def save(self) -> Conflict:
        """Create the enemy unless an existing one is selected, and return the new conflict."""
        enemy = self.cleaned_data.pop("known", None)
        if enemy is None and self.force:
            for name, value in self.cleaned_data.items():
                setattr(self.force, name, value)
            hordes.validate_threat(self.game, self.force)
            enemy = self.game.add(self.force)
        return event_conflicts.plan_conflict(self.game, self.event, enemy)
