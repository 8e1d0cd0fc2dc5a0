import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.models import ChronicleEntry, LedgerEntry
from campaigns.persistence import ledger, undo
from campaigns.persistence.game import Game
from communities.models import Community, Resident, Structure
from tests.site.crawl import rollback_changes


def get_newest_entry_number(campaign_fixture):
    return undo.get_undoable_entries(campaign_fixture.load_game()).first().number


def list_community_names(campaign_fixture):
    return [community.name for community in campaign_fixture.load_game().all(Community)]


def test_rows_cannot_be_written_round_the_ledger(campaign_fixture):
    with pytest.raises(TypeError):
        campaign_fixture.create_community().save()
    with pytest.raises(RuntimeError):
        ledger.commit_changes(Game(campaign_fixture.campaign, campaign_fixture.gm), "Unlocked")


def test_nothing_is_stored_before_the_commit(campaign_fixture, game):
    before = campaign_fixture.read_rows()
    game.add(Community(name="Thawl"))
    game.world.today += 5
    assert campaign_fixture.read_rows() == before


def test_a_commit_that_changes_nothing_leaves_no_entry(campaign_fixture, game):
    game.world.today = game.world.today
    assert ledger.commit_changes(game, "Nothing") is None
    assert campaign_fixture.campaign.revision == 0


def test_an_entry_holds_only_what_differs(campaign_fixture):
    thawl = campaign_fixture.create_community(population=40)
    game = campaign_fixture.load_game()
    game.get(Community, thawl.pk).population = 41
    entry = ledger.commit_changes(game, "A birth")
    [change] = entry.changes
    assert (change["before"], change["after"], entry.actor) == ({"population": 40}, {"population": 41}, "gm")


def apply_mutation(game, kind, n):
    """Apply the mutation `kind` to `game`. `n` selects the community and the amount."""
    communities = game.all(Community)
    chosen = communities[n % len(communities)] if communities else None
    if kind == "found" or chosen is None:
        game.add(Community(name=f'K\'thal & "Sons" {n} 🐙', parent=chosen))
    elif kind == "build":
        hall = game.add(Structure(community=chosen, name="Hall"))
        game.add(Resident(community=chosen, structure=hall, name="Keeper"))
    elif kind == "edit":
        chosen.population += n + 1
    elif kind == "raze":
        game.remove(chosen)
    elif kind == "tell":
        game.add_chronicle_entry(f"Rolled {game.get_next_attempt_dice('Luck', 'luck').roll(20)}")
    else:
        game.world.house_rules["few"] = game.world.house_rules.get("few", 3) + 1


STEPS = st.tuples(st.sampled_from(["found", "build", "edit", "raze", "tell", "rule"]), st.integers(0, 5))


@pytest.mark.slow
@given(
    writes=st.lists(st.lists(STEPS, min_size=1, max_size=3), min_size=1, max_size=5),
    rewind_index=st.integers(0, 4),
)
def test_a_rewind_restores_every_row_and_redo_restores_them_again(campaign_fixture, writes, rewind_index):
    with rollback_changes():
        states, numbers = [campaign_fixture.read_rows()], []
        for steps in writes:
            game = campaign_fixture.load_game()
            for kind, n in steps:
                apply_mutation(game, kind, n)
            if entry := ledger.commit_changes(game, "Step"):
                numbers.append(entry.number)
                states.append(campaign_fixture.read_rows())
        if numbers:
            rewind_index %= len(numbers)
            undo.rewind_to_entry(campaign_fixture.load_game(), numbers[rewind_index])
            assert campaign_fixture.read_rows() == states[rewind_index]
            undo.redo_entry(campaign_fixture.load_game(), numbers[rewind_index])
            assert campaign_fixture.read_rows() == states[-1]


def test_the_ledger_only_grows(campaign_fixture):
    campaign_fixture.create_community()
    number = get_newest_entry_number(campaign_fixture)
    undo.undo_entry(campaign_fixture.load_game(), number)
    undo.redo_entry(campaign_fixture.load_game(), number)
    summaries = campaign_fixture.campaign.ledger.order_by("number").values_list("summary", flat=True)
    assert list(summaries) == ["Test", "Undid “Test”", "Redid “Test”"]


def test_a_double_tap_undoes_one_entry(campaign_fixture, gm):
    campaign_fixture.create_community("First")
    campaign_fixture.create_community("Second")
    url = campaign_fixture.build_url("campaigns:undo", get_newest_entry_number(campaign_fixture))
    gm.post(url)
    assert "undone already" in gm.post(url, follow=True).text
    assert list_community_names(campaign_fixture) == ["First"]


@pytest.mark.parametrize("overrides", [{"model": "communities.gone"}, {"after": {"gone": 1}}])
def test_an_entry_that_names_an_unknown_field_is_readable_and_refuses_to_be_undone(
    campaign_fixture, gm, overrides
):
    campaign_fixture.create_community()
    entry = LedgerEntry.objects.get()
    entry.changes[0] |= overrides
    entry.save()
    assert "Test" in gm.get(campaign_fixture.build_url("campaigns:ledger")).text
    assert (
        "does not have"
        in gm.post(campaign_fixture.build_url("campaigns:undo", entry.number), follow=True).text
    )
    assert list_community_names(campaign_fixture) == ["Thawl"]


def test_history_is_undone_with_its_entry_and_players_read_no_secret_line(campaign_fixture):
    with campaign_fixture.edit_and_commit() as game:
        game.add_chronicle_entry("Open")
        game.add_chronicle_entry("Hidden", secret=True)
    assert [
        line.text
        for line in campaign_fixture.load_game(campaign_fixture.player).query_history(ChronicleEntry)
    ] == ["Open"]
    undo.undo_entry(campaign_fixture.load_game(), get_newest_entry_number(campaign_fixture))
    assert not ChronicleEntry.objects.exists()
