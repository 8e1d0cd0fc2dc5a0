import pytest

from morale.models import Group, Person
from tests.fixtures import CampaignFixture


@pytest.fixture
def campaign_fixture(db):
    """A campaign with only the morale rule set."""
    return CampaignFixture(rule_sets=["morale"])


@pytest.fixture
def group(campaign_fixture):
    """A group of 20, counting the PC.

    Its roles are filled, with one guard, so the only modifier is Enough Hands, +1.
    """
    return campaign_fixture.add(
        Group(name="Embers", founder=10, cohort=9, gatherers=6, maintainers=4, safety=1)
    )


@pytest.fixture
def pc(campaign_fixture, group):
    """The player's PC, who leads with no modifiers."""
    character = campaign_fixture.create_character()
    with campaign_fixture.edit_and_commit() as game:
        person = game.first(Person, character=character)
        person.group, person.leads = game.get(Group, group.pk), True
    return person


@pytest.fixture
def npc(campaign_fixture):
    return campaign_fixture.add(Person(name="Oss"))
