"""Every form treats text that has no visible character as empty."""

import pytest
from django import forms

from campaigns.forms.settings import NewCampaignForm
from tests.fixtures import submit_form

ZERO_WIDTH_SPACE = "\N{ZERO WIDTH SPACE}"


@pytest.mark.parametrize(
    "name",
    [
        ZERO_WIDTH_SPACE,
        f" {ZERO_WIDTH_SPACE} \N{WORD JOINER}",
        "\N{SOFT HYPHEN}\N{RIGHT-TO-LEFT MARK}",
        "\N{VARIATION SELECTOR-16}",
        "\N{HANGUL FILLER}",
        "\N{BRAILLE PATTERN BLANK}",
    ],
)
def test_an_invisible_name_is_missing(name):
    assert NewCampaignForm({"name": name, "rule_sets": ["destiny"]}).has_error("name", "required")


@pytest.mark.parametrize("name", ["🐙", "👩\N{ZERO WIDTH JOINER}🔧", "e\N{COMBINING ACUTE ACCENT}", "?"])
def test_a_visible_name_is_unchanged(name):
    form = NewCampaignForm({"name": name, "rule_sets": ["destiny"]})
    assert form.is_valid()
    assert form.cleaned_data["name"] == name


def test_a_row_form_requires_a_visible_name_and_empties_optional_text(campaign_fixture, gm):
    community = campaign_fixture.create_community(government="Elders")
    url = campaign_fixture.build_url("communities:edit", community)
    assert submit_form(gm, url, name=ZERO_WIDTH_SPACE).context["form"].has_error("name", "required")
    submit_form(gm, url, government=ZERO_WIDTH_SPACE)
    assert campaign_fixture.reload_row(community).government == ""


def test_a_field_that_keeps_whitespace_keeps_invisible_characters():
    class PasswordForm(forms.Form):
        password = forms.CharField(strip=False)

    form = PasswordForm({"password": ZERO_WIDTH_SPACE})
    assert form.is_valid()
    assert form.cleaned_data["password"] == ZERO_WIDTH_SPACE
