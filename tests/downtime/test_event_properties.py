"""Seeded random play: every reported amount and every countdown equals what then happens."""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from campaigns.registry import reconcile_state
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Character
from characters.services import stock
from communities.models import Community, Modifier
from communities.rules import growth
from communities.services.stats import compute_stat_block
from downtime.catalogue import get_event_kinds, get_event_stage
from downtime.events import lifecycle
from downtime.models import CustomEvent, Event
from downtime.presenters import events
from downtime.rules import custom_effects
from downtime.task_queue import queue_commands
from downtime.time import simulation
from tests.downtime.driver import DowntimeDriver

pytestmark = pytest.mark.slow

PC_NAMES = ("Ketta", "Brack")
DERIVED_STATS = ("health", "infrastructure", "damage inflicted")
AMOUNT_PATTERN = re.compile(
    r"(?P<expiry>bonus of |regains )?(?P<amount>[+−]?\d[\d,]*) (?:maximum )?"
    r"(?P<unit>rank(?! for numenera)|health|infrastructure|damage inflicted|Armor|people|person|shin|XP|io"
    r"|days? of (?:food|water))s?\b(?: for (?P<recipients>each PC|Ketta|Brack))?"
)
COMMON_KINDS = ("water_depletion", "food_depletion", "quake", "banditry", "leak", "flood", "lethal_accident")
MAX_CHECKED_DAYS = 100


def create_random_effects(rng):
    keys = rng.sample([key for key, _ in custom_effects.CHOICES], 3)
    return [
        [key, rng.choice([-400, -9, -2, -1, 1, 3]) if key != "rank" else rng.choice([-2, -1])] for key in keys
    ]


def create_random_campaign(campaign_fixture, rng):
    downtime_driver = DowntimeDriver(campaign_fixture)
    downtime_driver.set_house_rule(growth.GROWTH, 0)
    downtime_driver.update_row(
        downtime_driver.town,
        base_rank=rng.randint(1, 4),
        water_days=rng.randint(0, 9),
        food_days=rng.randint(0, 9),
    )
    for name in PC_NAMES:
        downtime_driver.create_pc(name, xp=rng.randint(0, 3))
    for index in range(2):
        effects = {name: create_random_effects(rng) for name in ("effects", "escalation", "reward")}
        campaign_fixture.add(
            CustomEvent(name=f"Blight {'AB'[index]}", text="Grey.", every=rng.randint(1, 3), **effects)
        )
    return downtime_driver


def apply_random_action(game, rng):
    """Open an event, resolve one, or queue its Relief Work."""
    open_events, kinds = game.where(Event, draft=False), get_event_kinds(game)
    if open_events and rng.random() < 0.35:
        event = rng.choice(open_events)
        stage = get_event_stage(game, event)
        if stage.relief:
            queue_commands.enqueue_task(game, game.first(Character).pk, "relief", {"event": str(event.pk)})
        else:
            lifecycle.apply_resolution(
                game, event, rng.choice([*stage.resolutions, lifecycle.END_RESOLUTION])
            )
    else:
        key = rng.choice(rng.choice([COMMON_KINDS, ("own-1", "own-2"), list(kinds)]))
        lifecycle.accept_draft(game, lifecycle.create_draft(game, game.first(Community), kinds[key]))


def measure_state(game):
    town = game.first(Community)
    block = compute_stat_block(game, town)
    state = {
        "rank": block.rank.value,
        "health": block.health.value,
        "infrastructure": block.infrastructure.value,
        "damage inflicted": block.damage.value,
        "Armor": block.armor.value,
        "people": town.population,
        "food": town.food_days,
        "water": town.water_days,
    }
    for pc in game.all(Character):
        state |= {(pc.name, "shin"): pc.shins, (pc.name, "XP"): pc.xp}
        state[pc.name, "io"] = stock.get_stock(game, pc).get("io", 0)
    return state


def parse_reported_changes(lines):
    changes = Counter()
    for match in AMOUNT_PATTERN.finditer(" ".join(line.text for line in lines)):
        amount = int(match["amount"].replace("−", "-").replace(",", ""))
        unit = re.sub("days? of ", "", match["unit"]).replace("person", "people")
        if recipients := match["recipients"]:
            for name in PC_NAMES if recipients == "each PC" else [recipients]:
                changes[name, unit] += amount
        else:
            changes[unit] += -amount if match["expiry"] == "bonus of " else amount
    return changes


def assert_reports_match(game, before, line_index, ignored_keys=()):
    """Return the number of non-zero amounts that were compared."""
    reconcile_state(game)
    lines, after = game.new_chronicle_entries[line_index:], measure_state(game)
    reported = parse_reported_changes(lines)
    # A change of rank moves these too, and withering lifts every event's modifiers.
    ignored = {*ignored_keys, *(DERIVED_STATS if "rank" in reported else ())}
    if not after["rank"]:
        ignored.add("Armor")
    compared_keys = (after.keys() | reported.keys()) - ignored
    actual = {key: after[key] - before[key] for key in compared_keys}
    assert {key: reported[key] for key in compared_keys} == actual, [line.text for line in lines]
    return sum(map(bool, actual.values()))


@pytest.mark.parametrize("seed", range(12))
def test_each_reported_amount_equals_the_change(campaign_fixture, seed):
    rng, compared_count = random.Random(seed), 0
    create_random_campaign(campaign_fixture, rng)
    game = campaign_fixture.load_game()
    town, days = game.first(Community), simulation.iter_days(game)
    for _ in range(40):
        if town.fate:
            game.reset()
            town, days = game.first(Community), simulation.iter_days(game)
        before, line_index = measure_state(game), len(game.new_chronicle_entries)
        with suppress(RuleViolationError):
            apply_random_action(game, rng)
        compared_count += assert_reports_match(game, before, line_index)
        for _ in range(rng.randint(0, 14)):
            before, line_index = measure_state(game), len(game.new_chronicle_entries)
            # A shortage uses up stores without a line.
            supplies = [get_event_stage(game, event).supply for event in game.all(Event)]
            next(days)
            compared_count += assert_reports_match(game, before, line_index, supplies)
    assert compared_count > 10


def record_days(game):
    """Run the real days, and return the rank, the fate and the lines of each, from today."""
    town, days = game.first(Community), simulation.iter_days(game)
    history = [(measure_state(game), town.fate, [])]
    for _ in range(MAX_CHECKED_DAYS):
        line_index = len(game.new_chronicle_entries)
        next(days)
        history.append((measure_state(game), town.fate, game.new_chronicle_entries[line_index:]))
    return history


def assert_countdown_holds(history, event, text):
    days_left = int(re.search(r"in ([\d,]+) day", text)[1].replace(",", ""))
    if ending := re.match("Thawl (withers|is razed)", text):
        fate = "withered" if ending[1] == "withers" else "razed"
        actual_days = [day for day, (_, actual_fate, _) in enumerate(history) if actual_fate == fate]
    elif unchanged := re.findall(r"(rank|health|infrastructure|damage inflicted|Armor) stays at (\d+)", text):
        for state, *_ in history[days_left - 1 : days_left + 1] if days_left <= MAX_CHECKED_DAYS else ():
            assert [(name, str(state[name])) for name, _ in unchanged] == unchanged
        return
    else:
        actual_days = [
            day
            for day, (*_, lines) in enumerate(history)
            if any(line.is_about(event) and line.topic == "event" for line in lines)
        ]
        if (stat := re.match(r"(\w+) falls", text)) and days_left <= MAX_CHECKED_DAYS:
            name = stat[1].lower()
            assert history[days_left][0][name] != history[days_left - 1][0][name]
    assert actual_days[:1] == ([days_left] if days_left <= MAX_CHECKED_DAYS else []), text


@pytest.mark.parametrize("seed", range(10))
def test_each_countdown_equals_the_day_on_which_it_happens(campaign_fixture, seed):
    rng, checked_count = random.Random(seed), 0
    downtime_driver = create_random_campaign(campaign_fixture, rng)
    campaign_fixture.add(
        Modifier(community_id=downtime_driver.town.pk, label="Aid", stat="rank", expires=rng.randint(5, 60))
    )
    downtime_driver.open_event("water_depletion")
    for _ in range(6):
        for _ in range(2):
            with suppress(RuleViolationError):
                downtime_driver.run_service(apply_random_action, rng)
        downtime_driver.advance_time(rng.randint(1, 6), "day")
        history, viewer = (
            record_days(campaign_fixture.load_game()),
            campaign_fixture.load_game(rng.choice([campaign_fixture.gm, campaign_fixture.player])),
        )
        for card in events.build_cards_by_urgency(viewer, viewer.list_visible(Event, draft=False)):
            for text in filter(None, (card.countdown, card.ending)):
                assert_countdown_holds(history, card.event, text)
                checked_count += 1
    assert checked_count
