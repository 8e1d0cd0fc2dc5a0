"""Mistakes in using the persistence layer are impossible, or raise at once."""

import pytest
from django.core.exceptions import FieldError

from campaigns.models import ChronicleEntry
from campaigns.persistence.consistent_reads import read_with_retry
from campaigns.persistence.game import Game
from campaigns.persistence.identity_map import InconsistentReadError
from communities.models import Community, Resident
from settlements.models import Settlement


@pytest.mark.parametrize(
    "write",
    [
        lambda town: town.save(),
        lambda town: town.delete(),
        lambda town: Community.objects.update(population=1),
        lambda town: Community.objects.filter(pk=town.pk).delete(),
        lambda town: Community.objects.create(campaign=town.campaign),
        lambda town: Community.objects.bulk_create([Community(campaign=town.campaign)]),
        lambda town: Community.objects.bulk_update([town], ["population"]),
        lambda town: ChronicleEntry.objects.all().delete(),
        lambda town: town.holdings.update(units=1),
    ],
)
def test_a_write_that_bypasses_the_ledger_raises(campaign_fixture, write):
    with pytest.raises(TypeError, match="through a Game"):
        write(campaign_fixture.create_community())


@pytest.mark.parametrize("row_count", [0, 1])
def test_a_misspelt_filter_raises(campaign_fixture, row_count):
    for _ in range(row_count):
        campaign_fixture.create_community()
    with pytest.raises(FieldError, match="nmae"):
        campaign_fixture.load_game().where(Community, nmae="Thawl")


@pytest.mark.parametrize("name", ["community", "community_id"])
def test_a_key_is_found_as_a_string_too(campaign_fixture, name):
    town = campaign_fixture.create_community()
    resident = campaign_fixture.add(Resident(community_id=town.pk, name="Mara"))
    assert campaign_fixture.load_game().where(Resident, **{name: str(town.pk)}) == [resident]
    assert campaign_fixture.load_game().where(Resident, pk=str(resident.pk)) == [resident]
    with pytest.raises(ValueError, match="UUID"):
        campaign_fixture.load_game().where(Resident, **{name: "Thawl"})


def test_a_one_to_one_row_is_replaced_or_moved_in_one_commit(campaign_fixture):
    town = campaign_fixture.create_community()
    spare, old = (
        campaign_fixture.add(Settlement(name="Spare")),
        campaign_fixture.add(Settlement(name="Old", community_id=town.pk)),
    )
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.get(Settlement, old.pk))
        new = game.add(Settlement(name="New", community_id=town.pk))
    with campaign_fixture.edit_and_commit() as game:
        game.get(Settlement, spare.pk).community_id = town.pk
        game.get(Settlement, new.pk).community_id = None
    assert [row.community_id for row in campaign_fixture.load_game().all(Settlement)] == [town.pk, None]


def test_a_reader_cannot_load_a_table_from_a_later_revision_nor_cache_it(campaign_fixture):
    town = campaign_fixture.create_community()
    stale_campaign = campaign_fixture.campaign
    campaign_fixture.load_game().all(Resident)
    campaign_fixture.add(Resident(community_id=town.pk, name="Mara"))
    assert len(Game(campaign_fixture.campaign).all(Resident)) == 1
    for _ in range(2):
        with pytest.raises(InconsistentReadError):
            Game(stale_campaign).all(Resident)


@pytest.mark.parametrize("write_count", [1, 3])
def test_a_read_sees_rows_and_history_of_one_revision(campaign_fixture, write_count):
    remaining_writes = list(range(write_count))

    def read_during_a_write(game):
        today = game.today
        if remaining_writes:
            remaining_writes.pop()
            with campaign_fixture.edit_and_commit() as writer:
                writer.world.today += 1
                writer.add_chronicle_entry("A day passes.")
        return today, game.query_history(ChronicleEntry).count()

    assert read_with_retry(campaign_fixture.campaign, campaign_fixture.gm, read_during_a_write) == (
        write_count,
        write_count,
    )
