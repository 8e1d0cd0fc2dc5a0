"""Long lists are paginated, and the options of a select are escaped."""

import re

import pytest
from django import forms

from communities.models import Resident
from tests.site.markup import ParsedPage


@pytest.fixture
def crowded_community_url(campaign_fixture):
    town = campaign_fixture.create_community()
    with campaign_fixture.edit_and_commit() as game:
        for number in reversed(range(50)):
            game.add(Resident(community_id=town.pk, name=f"Dweller {number:02}"))
    return campaign_fixture.build_url("communities:detail", town)


def parse_resident_numbers(response):
    return sorted({int(number) for number in re.findall(r"Dweller (\d\d)", response.text)})


def test_following_next_shows_every_row_once_in_order_of_name(crowded_community_url, gm):
    pages, url = [], crowded_community_url
    while url:
        response = gm.get(url)
        pages.append(parse_resident_numbers(response))
        next_page_suffix = f"={len(pages) + 1}"
        url = next(
            (link for link in ParsedPage(url, response.text).links if link.endswith(next_page_suffix)), None
        )
    assert pages == [list(range(20)), list(range(20, 40)), list(range(40, 50))]


@pytest.mark.parametrize(("page_number", "first_number"), [("99", 40), ("x", 0)])
def test_a_part_that_does_not_exist_gives_one_that_does(crowded_community_url, gm, page_number, first_number):
    assert (
        parse_resident_numbers(gm.get(crowded_community_url, {"residents": page_number}))[0] == first_number
    )


def test_the_text_of_an_option_stays_text():
    class Menu(forms.Form):
        pick = forms.ChoiceField(choices=[('"><i>', [('"a', "<b>A</b>"), ("b", "B & C")])])

    html = str(Menu(initial={"pick": "b"})["pick"])
    assert '<optgroup label="&quot;&gt;&lt;i&gt;">' in html
    assert '<option value="&quot;a">&lt;b&gt;A&lt;/b&gt;</option>' in html
    assert '<option value="b" selected>B &amp; C</option>' in html
