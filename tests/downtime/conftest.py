import pytest

from tests.downtime.driver import DowntimeDriver


@pytest.fixture
def downtime_driver(campaign_fixture, monkeypatch):
    """A rank 2 town of 300 with no PCs and no random events.

    Dice show the driver's `faces`, then their highest.
    """
    driver = DowntimeDriver(campaign_fixture)
    monkeypatch.setattr(
        "campaigns.persistence.recorded_dice.compute_keyed_roll",
        lambda secret, key, sides: driver.faces.pop(0) if driver.faces else sides,
    )
    return driver
