"""Test helpers that drive and inspect the morale rule set."""

from campaigns.models import ChronicleEntry
from downtime.time import simulation
from morale.models import Departure
from morale.services.membership import get_roster
from tests.fixtures import submit_form


def update_row(campaign_fixture, row, **fields):
    with campaign_fixture.edit_and_commit() as game:
        loaded_row = game.get(type(row), row.pk)
        for name, value in fields.items():
            setattr(loaded_row, name, value)


def set_house_rules(campaign_fixture, **values):
    with campaign_fixture.edit_and_commit() as game:
        game.world.house_rules.update(values)


def roll_morale_check(campaign_fixture, gm, group, faces):
    """Roll Successes for Fed and Clothed, then a Morale Check with the dice `faces`."""
    for need, dice in (("fed", "5 5"), ("clothed", "5 5"), ("morale", faces)):
        assert (
            submit_form(gm, campaign_fixture.build_url("morale:check", group, need), faces=dice).status_code
            == 302
        )


def submit_offer(campaign_fixture, client, npc, **form_data):
    return submit_form(client, campaign_fixture.build_url("morale:recruit", npc), **form_data)


def advance_days(campaign_fixture, days):
    with campaign_fixture.edit_and_commit() as game:
        return simulation.advance_time(game, game.today + days)


def get_group_size(campaign_fixture, group):
    game = campaign_fixture.load_game()
    return get_roster(game, game.get(type(group), group.pk)).size


def list_departures(campaign_fixture):
    return campaign_fixture.load_game().all(Departure)


def get_chronicle_text(campaign_fixture, member=None):
    return "\n".join(line.text for line in campaign_fixture.load_game(member).query_history(ChronicleEntry))


def follow_redirect(client, response):
    """Return the HTML of the page that `response` redirects to, including its flash message."""
    return client.get(response.url, follow=True).text
