"""A plausible row for each game model that the demo has none of."""

from django.apps import apps
from django.db import models

from campaigns.models import GameRow
from characters.models import Character
from conflicts.models import Conflict
from conflicts.services import commands
from downtime.rules import house_rules
from downtime.rules.events import build_event_kinds
from morale.models import Departure, Group


def get_sample_value(game, field):
    if field.is_relation:
        return game.all(field.related_model)[-1 if field.name == "second" else 0]
    if field.choices:
        return field.flatchoices[0][0]
    if isinstance(field, models.UUIDField):
        return game.first(Character).pk
    if isinstance(field, models.IntegerField):
        return 1
    if isinstance(field, models.JSONField):
        return {}
    if field.model._meta.label == "downtime.EventRange":
        return next(iter(build_event_kinds(house_rules.get_event_amounts(game.get_rule_value))))
    return "Sample"


def add_missing_rows(game):
    siege = game.all(Conflict)[-1]
    commands.start_conflict(game, siege, openly=True)
    commands.resolve_exchange(game, siege, 1)
    # A conflict that is under way would block advancing time.
    siege.under_way = False
    game.add(Departure(group=game.first(Group), founder=1, reason="morale", day=game.today))
    for model in apps.get_models():
        if issubclass(model, GameRow) and not game.all(model):
            fields = [field for field in model._meta.concrete_fields if field.editable]
            required_fields = [field for field in fields if not (field.has_default() or field.blank)]
            game.add(model(**{field.name: get_sample_value(game, field) for field in required_fields}))
