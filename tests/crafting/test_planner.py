import re

import pytest
from django.core.exceptions import NON_FIELD_ERRORS

from characters.models import Ability, Character, Skill
from communities.models import Structure
from crafting.models import Plan, Project
from crafting.services.project_state import ProjectState
from maps.models import Layout
from maps.services import sites
from tests.crafting.driver import TURRET_COST
from tests.fixtures import parse_form_data, submit_form


def get_difficulty_terms(response):
    return {line.label: line.steps for line in response.context["project_state"].assessment.lines}


def add_fabricator(crafting_driver, **fields):
    with crafting_driver.campaign_fixture.edit_and_commit() as game:
        built = Structure(
            community_id=crafting_driver.thawl.pk, kind="installation", level=6, size=30, **fields
        )
        sites.place_structure(game, game.add(built), 0, 0)


def test_it_starts_from_the_character_sheet(crafting_driver, campaign_fixture, player):
    campaign_fixture.add(Ability(character=crafting_driver.ketta, name="Adept builder"))
    assert get_difficulty_terms(player.get(crafting_driver.get_planner_url())) == {
        "Level": 4,
        "Installation": 2,
        "Trained": -1,
        "Abilities": -1,
    }


def test_a_second_skill_counts_but_skills_stop_at_two_steps(crafting_driver, campaign_fixture):
    skill = campaign_fixture.add(Skill(character=crafting_driver.ketta, name="Gunnery", level=2))
    assert get_difficulty_terms(crafting_driver.request_estimate(skills=[skill.serial]))["Specialized"] == -2


def test_it_gives_dates_odds_and_what_a_step_would_save(crafting_driver):
    # Difficulty 2: two days, one roll a day at 90% and 75%. Clean is 67.5%, and one slip at most is 91.125%.
    page = crafting_driver.request_estimate(assets=2, ability=1, by_year=1, by_month=0, by_day=4)
    forecast = page.context["forecast"]
    assert (forecast.soonest.day, forecast.median.day, forecast.likely.day) == (2, 2, 3)
    assert page.context["by_deadline"] == pytest.approx(0.91125)
    assert forecast.losses["mean"] == pytest.approx(0.01 / 0.99 + 0.0625 / 0.9375)
    assert forecast.losses["enough"] == pytest.approx(0.99 * 0.9375)
    assert "saves 1 day at the median" in page.text


def test_dates_step_over_the_year_end(crafting_driver, campaign_fixture):
    with campaign_fixture.edit_and_commit() as game:
        game.world.today = 309
    assert crafting_driver.request_estimate(assets=2, ability=1).context["forecast"].soonest.day == 314


def test_it_warns_when_bare_rolls_cannot_finish(crafting_driver):
    page = crafting_driver.request_estimate(level=6).text
    assert "no roll can pass subtask 7" in page
    assert "Skill and assets also ease each subtask roll" in page
    assert "lets it finish" in page
    crafting_driver.set_house_rules(craft_ease_rolls=1)
    assert "cannot finish" not in crafting_driver.request_estimate(level=6).text


def test_modifications_take_iotum_and_double_the_parts(crafting_driver):
    page = crafting_driver.request_estimate(
        modifications=2, extra_steps=1, modification_iotum="synthsteel", styled="on"
    )
    assert get_difficulty_terms(page)["Modified effect"] == 3
    assert {need.name: need.missing for need in page.context["estimate"].needs if need.missing} == {
        "Synthsteel": 2,
        "Parts": 30,
    }


@pytest.mark.parametrize(("substitute", "steps"), [("bio_circuitry", None), ("apt_clay", 1)])
def test_only_bio_circuitry_replaces_responsive_synth_for_free(crafting_driver, substitute, steps):
    assert (
        get_difficulty_terms(
            crafting_driver.request_estimate(for_responsive_synth=substitute, only_missing="")
        ).get("Substitution")
        == steps
    )


@pytest.mark.parametrize(("east", "steps"), [(90, 2), (91, 1), (229, 1), (230, None)])
def test_fields_of_50_and_180_feet_need_230(crafting_driver, east, steps):
    add_fabricator(crafting_driver, name="Fabricator")
    page = crafting_driver.request_estimate("rain-caller", x=east, y=0)
    assert get_difficulty_terms(page).get("Reactive fields") == steps
    assert bool(page.context["safe_site"]) == bool(steps)


def test_an_installation_being_built_has_its_field_already(crafting_driver):
    crafting_driver.start_project(x=0, y=0)
    page = crafting_driver.request_estimate(x=60, y=0)
    assert "Lightning turret (being built) is 60 ft away and needs 80 ft: 1 step" in page.text
    assert page.context["safe_site"] == [80, 0]


def test_it_warns_that_an_installation_has_no_site(crafting_driver):
    assert "No site is chosen" in crafting_driver.request_estimate().text
    assert "No site is chosen" not in crafting_driver.request_estimate(x=0, y=0).text


@pytest.mark.parametrize(("plan", "is_shown"), [("water-purifier", True), ("lightning-turret", False)])
def test_an_installation_that_changes_no_stat_says_so(crafting_driver, player, plan, is_shown):
    assert ("It changes no stat" in player.get(crafting_driver.get_planner_url(plan)).text) == is_shown


def test_a_refused_start_does_not_send_the_crafter_to_their_own_stock(crafting_driver, player):
    crafting_driver.give_stock(crafting_driver.ketta, io=-1)
    page = submit_form(player, crafting_driver.get_planner_url())
    assert "Nothing was started" in page.text
    assert page.context["estimate"].donors == []


def test_it_says_who_holds_what_is_short(crafting_driver, campaign_fixture, gm):
    crafting_driver.give_stock(crafting_driver.ketta, io=-3, parts=-10)
    brack, oda = (campaign_fixture.add(Character(name=name)) for name in ("Brack", "Oda"))
    crafting_driver.give_stock(brack, io=1, quantium=5)
    crafting_driver.give_stock(oda, io=9, parts=10)
    crafting_driver.give_stock(campaign_fixture.create_community("Vexmarrow", secret=True), io=9)
    page = crafting_driver.request_estimate()
    assert [(str(gift.giver), str(gift)) for gift, _ in page.context["estimate"].donors] == [
        ("Oda", "3 io and 10 parts"),
        ("Brack", "1 io"),
    ]
    assert "Oda has all that is missing" in page.text
    assert "Brack has some of what is missing" in page.text
    give = campaign_fixture.build_url("crafting:transfer", oda)
    assert give not in page.text
    assert (
        f"{give}?receiver={crafting_driver.ketta.pk}&amp;io=3&amp;parts=10"
        in gm.get(crafting_driver.get_planner_url()).text
    )


def test_start_work_stands_out_only_when_the_work_can_start_and_finish(crafting_driver):
    def get_start_button(**choices):
        matches = re.findall(
            r'<button(?: class="(\w+)")?>.*?(Start \w+)</button>',
            crafting_driver.request_estimate(**choices).text,
        )
        return matches[-1]

    assert get_start_button() == ("primary", "Start work")
    assert get_start_button(level=6) == ("", "Start anyway")  # Difficulty 7 needs 21 on a d20.
    crafting_driver.give_stock(crafting_driver.ketta, io=-1)
    assert get_start_button() == ("blocked", "Start work")


def test_a_secret_field_is_left_out_of_the_planner_and_unnamed_in_the_project(
    crafting_driver, campaign_fixture, player
):
    add_fabricator(crafting_driver, name="Vexmarrow engine", secret=True)
    assert get_difficulty_terms(crafting_driver.request_estimate(x=200, y=0)) == {
        "Level": 4,
        "Installation": 2,
        "Trained": -1,
    }
    page = player.get(
        campaign_fixture.build_url("crafting:project", crafting_driver.start_project(x=200, y=0))
    )
    assert get_difficulty_terms(page)["Other"] == 1
    assert "Vexmarrow" not in page.text


@pytest.mark.parametrize(
    ("choices", "field", "message"),
    [
        ({"level": 3}, "level", "minimum crafting level is 4, so it cannot be level 3"),
        ({"level": 10}, "__all__", "The difficulty is 11, and work cannot be done above 10"),
        (
            {"for_io": "apt_clay", "for_responsive_synth": "apt_clay", "only_missing": ""},
            "for_responsive_synth",
            "1 substitution, not 2",
        ),
        (
            {"for_pliable_metal": "apt_clay", "only_missing": ""},
            "for_pliable_metal",
            "level 3, and a substitute for pliable metal must be level 4",
        ),
        (
            {"modifications": 1, "modification_iotum": "io"},
            "modification_iotum",
            "level 4 or more, and io is level 1",
        ),
        ({"modifications": 1}, "modification_iotum", "Choose which"),
        ({"styled": "on"}, "__all__", "Ketta and Thawl have 30 of 60 parts"),
        ({"x": 5}, "y", "both east and south"),
        ({"x": "nan", "y": 0}, "x", "Enter a number"),
        ({"effort": 3}, "effort", "less than or equal to 2"),
        ({"assets": 10**30}, "assets", "less than or equal to 2"),
    ],
)
def test_a_refusal_gives_the_numbers_and_takes_nothing(
    crafting_driver, campaign_fixture, player, choices, field, message
):
    before = campaign_fixture.read_rows()
    response = submit_form(player, crafting_driver.get_planner_url(), name="Old Sparky", **choices)
    assert message in response.context["form"].errors[field][0]
    assert 'value="Old Sparky"' in response.text
    assert campaign_fixture.read_rows() == before
    assert message in crafting_driver.request_estimate(**choices).text


def test_numenera_needs_a_known_plan_and_commonplace_work_does_not(crafting_driver, campaign_fixture, player):
    crafting_driver.give_stock(crafting_driver.ketta, materials=8)
    response = submit_form(player, crafting_driver.get_planner_url("glow-mast"))
    assert response.context["form"].has_error(NON_FIELD_ERRORS, "unknown_plan")
    assert crafting_driver.start_project("hut").skill == 0


def test_the_last_units_go_to_one_project_only(crafting_driver, campaign_fixture, player):
    crafting_driver.start_project()
    assert "have 0 of 4 io" in submit_form(player, crafting_driver.get_planner_url()).text
    assert len(campaign_fixture.load_game().all(Project)) == 1


def test_projects_are_limited_to_tier(crafting_driver, player):
    crafting_driver.give_stock(crafting_driver.ketta, io=10, responsive_synth=10)
    crafting_driver.start_project("rejuvenator")
    crafting_driver.start_project("rejuvenator")
    assert (
        "2 projects under way, the limit at tier 2"
        in submit_form(player, crafting_driver.get_planner_url("rejuvenator")).text
    )


def test_another_players_character_cannot_be_set_to_work(crafting_driver, campaign_fixture, player):
    other = campaign_fixture.create_character("Dorrun", player_id=None)
    assert player.post(campaign_fixture.build_url("crafting:planner", "hut", other)).status_code == 403


def test_the_common_stock_is_left_alone_when_asked(crafting_driver, player):
    crafting_driver.give_stock(crafting_driver.thawl, **TURRET_COST)
    assert (
        "Ketta has 30"
        in submit_form(player, crafting_driver.get_planner_url(), styled="on", uses_common="").text
    )


def test_a_campaign_with_no_characters_can_still_read_a_plan(campaign_fixture, gm):
    assert "Make a character" in gm.get(campaign_fixture.build_url("crafting:planner", "windrider")).text


def test_the_gm_may_exempt_a_pair_which_then_stays_exempt(crafting_driver, campaign_fixture, gm):
    add_fabricator(crafting_driver, name="Fabricator")
    [standing] = campaign_fixture.load_game().all(Structure)
    assert (
        get_difficulty_terms(crafting_driver.request_estimate(x=0, y=0, exempt=standing.pk))[
            "Reactive fields"
        ]
        == 2
    )
    submit_form(gm, crafting_driver.get_planner_url(), x=0, y=0, exempt=standing.pk, assets=2, ability=3)
    crafting_driver.work_days(1)
    game = campaign_fixture.load_game()
    assert [row.pair for row in sites.list_exemptions(game, standing)] == [
        {s.pk for s in game.all(Structure)}
    ]


def test_without_a_map_the_steps_from_fields_are_typed_in(crafting_driver, campaign_fixture):
    campaign_fixture.add(Layout(community=crafting_driver.thawl, style="abstract"))
    assert crafting_driver.start_project(interference=2).interference == 2


@pytest.mark.parametrize("invalid_value", ["", "-1", "9" * 40, "inf", "\0", "<b>🔥"])
def test_no_odd_value_breaks_the_live_estimate(crafting_driver, player, invalid_value):
    form_data = parse_form_data(player.get(crafting_driver.get_planner_url()))
    for name in form_data:
        response = player.get(
            crafting_driver.get_planner_url(),
            {**form_data, name: invalid_value},
            headers={"HX-Request": "true"},
        )
        assert (name, response.status_code, "<b>" in response.text) == (name, 200, False)


@pytest.mark.parametrize(
    ("have", "choices", "held", "difficulty"),
    [
        (1, {}, {"responsive_synth": 1, "apt_clay": 2}, 6),
        (1, {"only_missing": ""}, {"apt_clay": 3}, 6),
        (3, {}, {"responsive_synth": 3}, 5),
        (3, {"for_responsive_synth": "responsive_synth"}, {"responsive_synth": 3}, 5),
    ],
)
def test_a_substitute_can_stand_in_for_the_missing_units_alone(
    crafting_driver, campaign_fixture, have, choices, held, difficulty
):
    crafting_driver.give_stock(crafting_driver.ketta, responsive_synth=have - 3, apt_clay=3)
    project = crafting_driver.start_project(**{"for_responsive_synth": "apt_clay"} | choices)
    assert project.held == {"io": 4, "pliable_metal": 2, "parts": 30} | held
    assert ProjectState(campaign_fixture.load_game(), project).assessment.difficulty == difficulty


def test_an_inability_in_a_craft_hinders_by_one_step_at_most(crafting_driver, campaign_fixture):
    clumsy = [
        campaign_fixture.add(Skill(character=crafting_driver.ketta, name=name, level=-1))
        for name in ("Knots", "Carpentry")
    ]
    estimate = crafting_driver.request_estimate("rope-ladder", skills=[skill.serial for skill in clumsy])
    assert estimate.context["project_state"].assessment.difficulty == 1 + 1


def test_commonplace_work_with_parts_can_have_a_fine_appearance(crafting_driver, campaign_fixture):
    clock = campaign_fixture.add(Plan(name="Water clock", kind="commonplace_object", parts=4))
    assert crafting_driver.start_project(clock.key, styled="on", changes="Brass herons").held == {"parts": 8}
