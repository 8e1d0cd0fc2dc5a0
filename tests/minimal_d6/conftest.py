import pytest

from characters.models import Character
from minimal_d6.models import MINIMAL_D6, Sheet
from minimal_d6.rules.build import Build
from minimal_d6.rules.classes import ClassName
from minimal_d6.services import sheets
from tests.fixtures import CampaignFixture


@pytest.fixture
def campaign_fixture(db):
    return CampaignFixture(rule_sets=[MINIMAL_D6])


@pytest.fixture
def create_sheet(campaign_fixture):
    """Return a factory for the player's character, with Might 5, Speed 3, Intellect 1 and `fields`."""

    def create_player_sheet(noun="glaive", name="Wren", **fields):
        sheet = Sheet(might=5, speed=3, intellect=1, armor="clothing" if noun == "nano" else "light")
        sheet.build = Build.create_initial(ClassName(noun))
        with campaign_fixture.edit_and_commit() as game:
            character = Character(
                name=name, descriptor="Calm", focus="Waits", player_id=campaign_fixture.player.pk
            )
            sheets.create_character(game, character, sheet)
            for field, value in fields.items():
                setattr(sheet, field, value)
        return sheet

    return create_player_sheet


@pytest.fixture
def wren(create_sheet):
    return create_sheet(specials="bash\nspin attack*")
