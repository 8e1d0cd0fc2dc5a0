"""A GM and three players act at random, between undos and redos of any entry."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from django.db import connection

from campaigns.models import ChronicleEntry, LedgerEntry, Role
from campaigns.persistence import ledger, undo
from campaigns.rules.calendar import Unit
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Character, Holding, Item
from characters.rules.checks import Pool
from characters.services import pools, stock
from communities.models import Community, Resident
from downtime.events import lifecycle
from downtime.models import Event, Recap, Task
from downtime.task_queue import queue_commands
from downtime.time import simulation
from tests.downtime.driver import DowntimeDriver
from tests.fixtures import get_or_create_user

pytestmark = pytest.mark.slow

STEP_COUNT = 60
INITIAL_SHINS = 20
# None of these pays shins, plan seeds or items, which the model of the test counts.
TASK_KINDS = ("happiness", "maintenance", "relax")


class Simulation:
    """Performs random actions, and keeps an oracle: the facts that each entry adds while it is done."""

    def __init__(self, campaign_fixture, seed):
        self.table, self.random = campaign_fixture, Random(seed)
        downtime_driver = DowntimeDriver(campaign_fixture, random_events=True)
        self.town, self.pc_keys = downtime_driver.town, {}
        for index in range(3):
            member = campaign_fixture.campaign.memberships.create(
                user=get_or_create_user(f"player-{index}"), role=Role.PLAYER
            )
            self.pc_keys[member] = downtime_driver.create_pc(
                f"PC {index}", player_id=member.pk, shins=INITIAL_SHINS
            ).pk
        self.facts_by_number, self.step_index = {}, 0

    def act(self):
        self.step_index += 1
        member = self.random.choice([self.table.gm, *self.pc_keys])
        game = self.table.load_game(member)
        pc = game.get(Character, self.pc_keys.get(member) or self.random.choice(list(self.pc_keys.values())))
        gm_actions = [self.advance_month, self.advance_month, self.write_line, self.add_resident, self.trade]
        player_actions = [self.add_item, self.remove_item, self.trade, self.move_stock, self.spend_might]
        player_actions += [self.queue_task, self.cancel_task, self.write_notes]
        action = self.random.choice(gm_actions if member.is_gm else player_actions)
        with suppress(RuleViolationError):
            facts = action(game, pc) or {}
            if entry := ledger.commit_changes(game, action.__name__):
                self.facts_by_number[entry.number] = facts

    def advance_month(self, game, pc):
        since = game.today
        simulation.advance_time(game, game.calendar.add_duration(since, 1, Unit.MONTH))
        for draft in game.where(Event, draft=True):
            lifecycle.close_event(game, draft)
        return {"today": game.today - since, "advances": int(game.today > since)}

    def write_line(self, game, pc):
        return {("line", game.add_chronicle_entry(f"Line {self.step_index}", topic="entry").text): 1}

    def add_resident(self, game, pc):
        resident = Resident(community=game.get(Community, self.town.pk), name=f"NPC {self.step_index}")
        return {("resident", game.add(resident).name): 1}

    def trade(self, game, pc):
        amount = self.random.randint(-pc.shins, 10)
        pc.shins += amount
        return {("shins", pc.pk): amount}

    def move_stock(self, game, pc):
        units = self.random.randint(-stock.get_stock(game, pc).get("plan_seed", 0), 3)
        stock.add_stock(game, pc, "plan_seed", units, "Test")
        return {("seeds", pc.pk): units}

    def add_item(self, game, pc):
        return {("item", game.add(Item(character=pc, name=f"Item {self.step_index}")).name): 1}

    def remove_item(self, game, pc):
        for item in game.where(Item, character=pc)[:1]:
            game.remove(item)
            return {("item", item.name): -1}
        return {}

    def write_notes(self, game, pc):
        facts = {("notes", pc.pk, pc.notes): -1} if pc.notes else {}
        pc.notes = f"Notes {self.step_index}"
        return facts | {("notes", pc.pk, pc.notes): 1}

    def spend_might(self, game, pc):
        pools.adjust_pool(game, pc, Pool.MIGHT, -self.random.randint(1, 4))

    def queue_task(self, game, pc):
        queue_commands.enqueue_task(
            game, pc.pk, self.random.choice(TASK_KINDS), repeat=self.random.random() < 0.5
        )

    def cancel_task(self, game, pc):
        for task in game.where(Task, character=pc)[:1]:
            queue_commands.cancel_task(game, task.pk)

    def get_expected_facts(self):
        facts = Counter({("shins", key): INITIAL_SHINS for key in self.pc_keys.values()})
        for number in self.list_numbers(LedgerEntry.State.DONE):
            facts.update(self.facts_by_number[number])
        return facts

    def get_stored_facts(self):
        game = self.table.load_game()
        facts = Counter({"today": game.today, "advances": game.query_history(Recap).count()})
        facts.update(("line", line.text) for line in game.query_history(ChronicleEntry).filter(topic="entry"))
        facts.update(("resident", resident.name) for resident in game.all(Resident))
        facts.update(("item", item.name) for item in game.all(Item))
        facts.update(("notes", pc.pk, pc.notes) for pc in game.all(Character) if pc.notes)
        facts.update({("shins", pc.pk): pc.shins for pc in game.all(Character)})
        for holding in game.where(Holding, material="plan_seed"):
            facts["seeds", holding.holder_id] += holding.units
        return facts

    def list_numbers(self, state):
        entries = self.table.campaign.ledger.filter(state=state, number__in=self.facts_by_number)
        return list(entries.order_by("number").values_list("number", flat=True))


def check_undo(simulation, number):
    campaign_fixture, rows_before = simulation.table, simulation.table.read_rows()
    revert = undo.undo_entry(campaign_fixture.load_game(), number)
    dependents = {entry.summary for entry in revert.dependents}
    # Nothing that these write can depend on another entry of the simulation.
    assert dependents.isdisjoint({"write_line", "add_resident", "add_item"})
    assert simulation.get_stored_facts() == simulation.get_expected_facts()
    undo.redo_entry(campaign_fixture.load_game(), number)
    assert campaign_fixture.read_rows() == rows_before
    undo.undo_entry(campaign_fixture.load_game(), number)


@pytest.mark.parametrize("seed", range(6))
def test_no_independent_change_is_lost_and_redo_restores_every_row(campaign_fixture, seed):
    simulation = Simulation(campaign_fixture, seed)
    for _ in range(STEP_COUNT):
        draw = simulation.random.random()
        if draw < 0.2 and (numbers := simulation.list_numbers(LedgerEntry.State.DONE)):
            check_undo(simulation, simulation.random.choice(numbers))
        elif draw < 0.3 and (numbers := simulation.list_numbers(LedgerEntry.State.UNDONE)):
            undo.redo_entry(campaign_fixture.load_game(), simulation.random.choice(numbers))
        else:
            simulation.act()
        assert simulation.get_stored_facts() == simulation.get_expected_facts()
    connection.check_constraints()
