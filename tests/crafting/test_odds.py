"""The exact odds against the real project services, played many times."""

import math
import random
from collections import Counter

import pytest

from characters.services import pools, stock
from crafting.models import Project
from crafting.presenters import forecast
from crafting.services import progress
from crafting.services.project_state import ProjectState

pytestmark = pytest.mark.slow

RUN_COUNT = 600


class SeededDice:
    def __init__(self):
        self.random = random.Random(9)

    def roll(self, sides):
        return self.random.randint(1, sides)


def simulate_project(game, model):
    """Run a copy of the project `model` to completion, and return the days taken and units lost."""
    fields = {f.attname: getattr(model, f.attname) for f in Project._meta.concrete_fields if f.editable}
    project = game.add(Project(**fields | {"held": dict(model.held)}))
    before, days = sum(stock.get_stock(game, project.crafter).values()), 0
    while progress.is_in_progress(game, project):
        progress.advance_project_one_day(game, project)
        pools.restore_all_pools(game)
        days += 1
    return days, before - sum(stock.get_stock(game, project.crafter).values())


@pytest.mark.parametrize(
    ("key", "choices"),
    [
        ("lightning-turret", {}),
        # Difficulty 4 in nine hours: a Pool of 10 runs out within the day.
        ("rejuvenator", {"level": 4, "effort": 2, "effort_from": 2}),
        # Difficulty 7, which only Effort can finish.
        ("rejuvenator", {"level": 7, "effort": 2}),
    ],
)
def test_exact_odds_agree_with_brute_force(crafting_driver, campaign_fixture, monkeypatch, key, choices):
    crafting_driver.give_stock(crafting_driver.ketta, pliable_metal=50_000, responsive_synth=50_000)
    started = crafting_driver.start_project(key, **choices)
    game, dice = campaign_fixture.load_game(), SeededDice()
    monkeypatch.setattr(game, "get_dice", lambda *subject: dice)
    project = game.get(Project, started.pk)
    odds = forecast.build_project_forecast(ProjectState(game, project)).odds
    days, lost = zip(*(simulate_project(game, project) for _ in range(RUN_COUNT)), strict=True)
    # The Kolmogorov-Smirnov bound at 99.9%.
    bound = 1.95 / math.sqrt(RUN_COUNT)
    for distribution, samples in ((odds.days, days), (odds.mishaps, lost)):
        assert (
            max(
                abs(distribution.get_cumulative_chance(n) - sum(value <= n for value in samples) / RUN_COUNT)
                for n in set(samples)
            )
            < bound
        )
        assert Counter(samples).keys() <= dict(distribution.chances).keys()
        assert distribution.mean == pytest.approx(sum(samples) / RUN_COUNT, rel=0.1, abs=0.05)
