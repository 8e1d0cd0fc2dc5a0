"""The quick comparison and the what-if page."""

from urllib.parse import urlencode

import pytest
from pytest_django.asserts import assertHTMLEqual

from campaigns.models import ChronicleEntry
from communities.models import Modifier
from conflicts.models import OwnTrait, Threat
from conflicts.templatetags.cached_fields import render_field_groups
from tests.fixtures import parse_form_data, submit_form


def build_comparison_url(campaign_fixture, contest, actor, opponent, **extra_params):
    parties = {"actor": getattr(actor, "pk", actor), "opponent": getattr(opponent, "pk", opponent)}
    query = urlencode({"contest": contest, **parties, **extra_params})
    return f"{campaign_fixture.build_url('conflicts:compare')}?{query}"


@pytest.mark.parametrize(
    ("contest", "verdict"),
    [("attack", "Blood barms overruns Thawl"), ("diplomacy", "Thawl turns Blood barms down")],
)
def test_a_scoped_rank_counts_only_in_its_scope(campaign_fixture, gm, contest, verdict):
    town = campaign_fixture.create_community(base_rank=2)
    horde = campaign_fixture.add(Threat(name="Blood barms", level=3))
    campaign_fixture.add(
        Modifier(community_id=town.pk, label="Envoys", stat="rank", scope="diplomacy", amount=2)
    )
    page = gm.get(build_comparison_url(campaign_fixture, contest, horde, town)).text
    assert verdict in page
    assert ("Envoys" in page) == (contest == "diplomacy")


def test_a_tie_goes_to_the_gm(campaign_fixture, gm):
    url = build_comparison_url(
        campaign_fixture,
        "takeover",
        "rank-2",
        campaign_fixture.create_community(base_rank=3),
        actor_situation=1,
    )
    assert "A tie at rank 3" in gm.get(url).text
    gm.post(url)
    assert not ChronicleEntry.objects.exists()
    gm.post(url, {"winner": "opponent"})
    assert ChronicleEntry.objects.get().text == "Thawl resists a takeover by The stranger."


def test_a_verdict_about_a_secret_is_secret(campaign_fixture, gm):
    gm.post(
        build_comparison_url(
            campaign_fixture,
            "espionage",
            campaign_fixture.add(Threat(name="Spies", secret=True)),
            campaign_fixture.create_community(),
        )
    )
    assert ChronicleEntry.objects.get().secret


def submit_what_if(client, campaign_fixture, **form_data):
    url = campaign_fixture.build_url("conflicts:what_if")
    return client.get(url, {**parse_form_data(client.get(url)), **form_data})


def test_a_what_if_starts_from_home_and_changes_nothing(campaign_fixture, player):
    campaign_fixture.create_community(base_rank=2)
    rows = campaign_fixture.read_rows()
    assert "Thawl falls in exchange 4" in submit_what_if(player, campaign_fixture).text
    assert "<strong>+1 damage</strong>" in submit_what_if(player, campaign_fixture, hands=1).text
    assert "Thawl holds" in submit_what_if(player, campaign_fixture, **{"0-damage": 3}).text
    assert campaign_fixture.read_rows() == rows


def test_a_what_if_adds_and_removes_forces(campaign_fixture, gm):
    riders = campaign_fixture.add(Threat(name="Riders", level=5, allied=True))
    assert "The town holds" in submit_what_if(gm, campaign_fixture, add="", known=riders.pk).text
    assert "at least two sides" in submit_what_if(gm, campaign_fixture, remove="1").text


@pytest.mark.parametrize(
    ("form_data", "reason"),
    [
        ({"1-name": "The town"}, "Two forces are named The town"),
        ({"1-traits": "sapping", "1-retreat_after": 1}, "cannot retreat from a community"),
        ({"1-target": "Nobody"}, "must aim at an enemy: The town"),
        ({"1-rank": "9" * 30}, "less than or equal to 30"),
    ],
)
def test_a_what_if_marks_what_is_wrong(campaign_fixture, gm, form_data, reason):
    assert reason in submit_what_if(gm, campaign_fixture, **form_data).text


def test_a_what_if_takes_up_a_conflict_where_it_stands(gm, conflict_driver):
    assert (
        "Thawl falls in exchange 2"
        in gm.get(conflict_driver.start().resolve(2).build_url("what_if_from"), follow=True).text
    )


def test_a_what_if_keeps_a_forces_target_and_its_choice_to_split(campaign_fixture, gm, conflict_driver):
    conflict_driver.join(Threat(name="Sappers", level=2, traits=["sapping"]))
    submit_form(
        gm,
        conflict_driver.build_combatant_url("Thawl", "orders"),
        target=conflict_driver.get_combatant("Sappers").pk,
    )
    submit_form(gm, conflict_driver.build_combatant_url("Sappers", "orders"), splits="on")
    pools = (
        gm.get(conflict_driver.build_url("what_if_from"), follow=True)
        .context["forecast_view"]
        .forecast.steps[0]
        .pools
    )
    assert pools == {"Thawl": (6 - 1 - 1, 6 - 2 - 1), "Callerail": (9, 0), "Sappers": (6 - 2, 0)}


def test_a_what_ifs_fields_are_drawn_as_django_would_draw_them(campaign_fixture, gm):
    form_data = {
        "1-name": 'K\'thal & "Sons" <3',
        "1-armor": "0",
        "1-spread": "on",
        "1-traits": ["fast", "raster"],
    }
    page = submit_what_if(gm, campaign_fixture, **form_data)
    assert parse_form_data(page)["1-traits"] == ["fast", "raster"]
    for field in page.context["what_if"].forms[1]:
        assertHTMLEqual(render_field_groups([field]), field.as_field_group())


def test_cached_what_if_fields_do_not_show_a_player_the_gms_choices_or_values(campaign_fixture, gm, player):
    campaign_fixture.add(OwnTrait(name="Venomous"))
    gm_page = submit_what_if(gm, campaign_fixture, **{"1-name": "Ambushers"}).text
    player_page = submit_what_if(player, campaign_fixture).text
    for text in ("Venomous", "Ambushers"):
        assert text in gm_page
        assert text not in player_page
