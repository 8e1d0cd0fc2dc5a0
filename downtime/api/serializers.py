"""Converts events, task queues and advances to API schemas, omitting what the viewer may not see."""

from django import forms

from campaigns.api.serializers import serialize_chronicle_entry
from campaigns.persistence.game import Game
from characters.models import Character
from communities.api.serializers import serialize_community
from communities.models import Community
from downtime.api import schemas
from downtime.api.task_forms import build_choice_fields
from downtime.models import Event
from downtime.presenters import events, queues
from downtime.time import simulation


def serialize_community_with_events(game: Game, row: Community) -> schemas.Community:
    return schemas.Community(**dict(serialize_community(game, row)), events=_serialize_events(game, row))


def _serialize_events(game: Game, row: Community) -> list[schemas.Event]:
    return [
        schemas.Event(
            id=card.event.pk,
            name=card.event.name,
            text=card.stage.text,
            effects=card.stat_changes,
            days_left=card.days_left,
            countdown=card.countdown,
            ending=card.ending,
        )
        for card in events.build_cards_by_urgency(game, game.list_visible(Event, community=row, draft=False))
    ]


def serialize_queue(game: Game, pc: Character) -> schemas.Queue:
    queue_summary = queues.build_queue_summary(game, pc)
    return schemas.Queue(
        character_id=pc.pk,
        character=pc.name,
        free_slots=queue_summary.free,
        running=list(map(serialize_task, queue_summary.running)),
        waiting=list(map(serialize_task, queue_summary.waiting)),
    )


def serialize_task(summary: queues.TaskSummary) -> schemas.Task:
    return schemas.Task(
        id=summary.task.pk,
        kind=summary.kind.key,
        name=summary.kind.name,
        detail=summary.detail,
        state=summary.task.state,
        repeat=summary.task.repeat,
        days_done=summary.done,
        days_needed=summary.needed,
        waits_for=summary.task.blocked_message,
    )


def serialize_offer(game: Game, pc: Character, task_offer: queues.TaskOffer) -> schemas.Offer:
    fields = build_choice_fields(game, pc, task_offer.kind)
    return schemas.Offer(
        kind=task_offer.kind.key,
        name=task_offer.kind.name,
        gives=task_offer.kind.gives,
        time=task_offer.time,
        chance=task_offer.chance,
        refusal=task_offer.refusal,
        choices=serialize_choices(fields),
    )


def serialize_choices(fields: dict[str, forms.Field]) -> list[schemas.Choice]:
    """Describe each form field as an API choice: name, label, default and options."""
    return [_serialize_choice(name, field) for name, field in fields.items()]


def _serialize_choice(name: str, field: forms.Field) -> schemas.Choice:
    options = getattr(field, "choices", None)
    return schemas.Choice(
        name=name,
        label=str(field.label),
        required=field.required,
        default=bool(field.initial) if isinstance(field, forms.BooleanField) else field.initial,
        options=None if options is None else {key: label for key, label in options if key},
    )


def serialize_advance_result(game: Game, result: simulation.AdvanceResult) -> schemas.AdvanceResult:
    return schemas.AdvanceResult(
        summary=result.summary,
        date=game.calendar.format_date(result.until),
        halt=result.halt,
        happenings=[serialize_chronicle_entry(game, row) for row in result.chronicle_entries],
        shifts=[
            schemas.Shift(community=shift.community, stat=stat.lower(), before=before, after=after)
            for shift in result.shifts
            for stat, before, after in shift.numbers
            if before != after
        ],
        rolls=[schemas.Roll(label=roll.label, sides=roll.sides, face=roll.face) for roll in result.rolls],
    )
