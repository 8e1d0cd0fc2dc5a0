"""The test driver for tasks, events and advances."""

from html import unescape

import pytest
from django.utils.html import strip_tags

from campaigns.models import ChronicleEntry
from campaigns.rules.calendar import Unit
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Character
from characters.services import pools, stock
from communities.services.stats import compute_stat_block
from downtime.catalogue import get_event_kinds, get_event_stage
from downtime.events import lifecycle
from downtime.models import Event, Task
from downtime.rules import house_rules
from downtime.task_queue import queue_commands
from downtime.time import simulation
from tests.fixtures import parse_form_data


class DowntimeDriver:
    """Calls the services on a test campaign, and commits after each call as a view does."""

    def __init__(self, table, *, random_events=False):
        self.table, self.faces = table, []
        self.town = table.create_community(base_rank=2, population=300)
        if not random_events:
            self.set_house_rule(house_rules.CADENCE, int(house_rules.Cadence.OFF))

    def set_house_rule(self, rule, value):
        with self.table.edit_and_commit() as game:
            game.world.house_rules[rule.key] = value

    def create_pc(self, name="Ketta", type="delve", **fields):  # noqa: A002
        """Create a PC. The default type is Delve, which adds to no community stat."""
        return self.table.create_character(name, type=type, **fields)

    def update_row(self, row, **fields):
        with self.table.edit_and_commit() as game:
            for name, value in fields.items():
                setattr(game.get(type(row), row.pk), name, value)

    def run_service(self, service, *arguments, **options):
        with self.table.edit_and_commit() as game:
            return service(game, *arguments, **options)

    def enqueue_task(self, pc, kind, *, repeat=False, **choices):
        choices = {name: str(value.pk) if hasattr(value, "pk") else value for name, value in choices.items()}
        self.run_service(queue_commands.enqueue_task, pc.pk, kind, choices, repeat=repeat)
        return self.list_rows(Task)[-1]

    def advance_time(self, amount=1, unit=Unit.MONTH):
        with self.table.edit_and_commit() as game:
            return simulation.advance_time(game, game.calendar.add_duration(game.today, amount, Unit(unit)))

    def open_event(self, kind, cause=0, **fields):
        with self.table.edit_and_commit() as game:
            event = lifecycle.create_draft(
                game, game.get(type(self.town), self.town.pk), get_event_kinds(game)[kind]
            )
            for name, value in {"cause": cause, **fields}.items():
                setattr(event, name, value)
            lifecycle.accept_draft(game, event)
            return event

    def resolve_event(self, event, label):
        with self.table.edit_and_commit() as game:
            event = game.get(Event, event.pk)
            [resolution] = [
                resolution
                for resolution in get_event_stage(game, event).resolutions
                if resolution.label == label
            ]
            lifecycle.apply_resolution(game, event, resolution)

    def list_rows(self, model, **filters):
        return self.table.load_game().where(model, **filters)

    def get_stat_block(self, community=None):
        game = self.table.load_game()
        return compute_stat_block(game, game.get(type(self.town), (community or self.town).pk))

    def get_stat_values(self, community=None):
        """Return rank, health, infrastructure and damage inflicted."""
        block = self.get_stat_block(community)
        return block.rank.value, block.health_left, block.infrastructure_left, block.damage.value

    def get_stock(self, holder):
        return stock.get_stock(self.table.load_game(), holder)

    def get_pool_maximum(self, pc, pool="might"):
        game = self.table.load_game()
        return pools.get_pool_state(game, game.get(Character, pc.pk), pool).maximum

    def get_chronicle_text(self):
        return " ".join(line.text for line in self.table.load_game().query_history(ChronicleEntry))


def confirm_removal(client, url):
    """Ask for a removal and confirm it. Return the text of the confirmation page."""
    preview = client.post(url, {"remove": ""})
    assert client.post(url, parse_form_data(preview) | {"remove": ""}).status_code == 302
    return get_page_text(preview)


def get_page_text(response):
    """Return the text of `response` without tags, and with whitespace collapsed."""
    return " ".join(unescape(strip_tags(response.text)).split())


def expect_violation(code, match=None):
    """Return a context manager that expects a RuleViolationError with `code`."""
    return pytest.raises(RuleViolationError, match=match, check=lambda error: error.code == code)
