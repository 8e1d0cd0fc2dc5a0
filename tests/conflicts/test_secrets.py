"""What players and the shared page learn of a conflict."""

import pytest

from campaigns.models import ChronicleEntry
from communities.models import Modifier
from conflicts.models import CombatantModifier, OwnTrait, Threat


@pytest.fixture
def get_public_text(campaign_fixture, player, conflict_driver, client):
    """Return a function that joins every page and chronicle line that a player or link holder can read."""
    campaign_fixture.create_character()

    def join_pages():
        names = ("campaigns:home", "conflicts:index", "conflicts:bestiary", "conflicts:what_if")
        urls = [
            *map(campaign_fixture.build_url, names),
            conflict_driver.build_url("detail"),
            conflict_driver.build_url("what_if_from"),
        ]
        texts = [player.get(url, follow=True).text for url in urls]
        chronicle_texts = ChronicleEntry.objects.filter(secret=False).values_list("text", flat=True)
        return "".join([*texts, *chronicle_texts, client.get(campaign_fixture.campaign.shared_path).text])

    return join_pages


def test_a_planned_conflict_is_secret_until_it_starts(player, conflict_driver, get_public_text):
    assert player.get(conflict_driver.build_url("detail")).status_code == 404
    assert "siege" not in get_public_text()
    assert "Callerail" not in get_public_text()
    conflict_driver.start()
    assert "Callerail" in get_public_text()


def test_a_conflict_can_be_played_unseen(gm, conflict_driver, get_public_text):
    gm.post(conflict_driver.build_url("start_unseen"))
    conflict_driver.resolve()
    assert "siege" not in get_public_text()
    gm.post(conflict_driver.build_url("close"))
    assert "siege" not in get_public_text()


def test_a_hidden_force_shows_only_in_the_damage_it_does(
    campaign_fixture, gm, conflict_driver, get_public_text
):
    trait = campaign_fixture.add(OwnTrait(name="Hushed ways"))
    conflict_driver.start().join(
        Threat(name="Hushed blades", level=2, traits=[trait.key], secret=True), side=3
    )
    campaign_fixture.add(
        CombatantModifier(
            combatant_id=conflict_driver.get_combatant("Thawl").pk, label="Hushed aid", secret=True
        )
    )
    gm.post(conflict_driver.build_url("show_forecast"))
    conflict_driver.resolve()
    assert "Thawl lost 2 health and 3 infrastructure to Callerail." in get_public_text()
    assert "Hushed" not in get_public_text()
    assert "Side 3</h3>" not in get_public_text()
    gm.post(conflict_driver.build_url("close"))
    assert "Hushed" not in get_public_text()
    assert "Callerail and Hushed blades" in gm.get(conflict_driver.build_url("detail")).text


def test_starting_leaves_reinforcements_secret(gm, conflict_driver, get_public_text):
    conflict_driver.join(Threat(name="Latecomers", secret=True), arrives=2)
    assert "Latecomers" not in (conflict_driver.start() and get_public_text())
    gm.post(conflict_driver.build_combatant_url("Latecomers", "reveal"))
    assert "Arrives in exchange 2" in get_public_text()


def test_the_gm_decides_whether_players_see_the_forecast(
    campaign_fixture, gm, conflict_driver, get_public_text
):
    campaign_fixture.add(
        Modifier(
            community_id=conflict_driver.town.pk, label="Buried dome", stat="armor", amount=3, secret=True
        )
    )
    conflict_driver.start()
    assert "Thawl falls" not in get_public_text()
    gm.post(conflict_driver.build_url("show_forecast"))
    assert "Thawl falls in exchange 4" in get_public_text()
    assert "Thawl holds" in gm.get(conflict_driver.build_url("detail")).text
