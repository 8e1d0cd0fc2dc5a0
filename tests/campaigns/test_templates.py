"""Whitespace collapsing, right-to-left isolation and the layout of undo notices."""

import pytest
from django.template import Context, Engine
from selectolax.lexbor import LexborHTMLParser

from campaigns.persistence import ledger
from campaigns.templatetags.bidi import isolate_rtl
from characters.models import Item


def select_texts(response, selector):
    return [node.text(strip=True) for node in LexborHTMLParser(response.text).css(selector)]


def test_line_breaks_collapse_in_the_source_but_not_in_variables(tmp_path):
    (tmp_path / "page.html").write_text("<p>\n  One \n\n  two</p>\n<textarea>{{ notes }}</textarea>")
    engine = Engine(dirs=[tmp_path], loaders=["campaigns.web.template_loader.WhitespaceCollapsingLoader"])
    html = engine.get_template("page.html").render(Context({"notes": "a\n\n  b"}))
    assert html == "<p> One two</p> <textarea>a\n\n  b</textarea>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ketta: −1 XP", "Ketta: −1 XP"),
        ("雪 ليلى 🌸: −1 XP", "雪 <bdi>ليلى</bdi> 🌸: −1 XP"),
        ("דנה and ليلى: 3", "<bdi>דנה</bdi> and <bdi>ليلى</bdi>: 3"),
        ("שלום, 2 חברים\nשוב", "<bdi>שלום, 2 חברים</bdi>\n<bdi>שוב</bdi>"),
        ("<b>א<&>ב</b>", "&lt;b&gt;<bdi>א&lt;&amp;&gt;ב</bdi>&lt;/b&gt;"),
    ],
)
def test_right_to_left_runs_are_isolated_and_escaped(text, expected):
    assert isolate_rtl(text) == expected


def test_toasts_the_ledger_and_the_chronicle_isolate_a_right_to_left_name(campaign_fixture, gm):
    sentence = "雪 ليلى 🌸: −1 XP"
    game = campaign_fixture.load_game()
    game.add_chronicle_entry(sentence)
    number = ledger.commit_changes(game, sentence).number
    for route in ("campaigns:ledger", "downtime:chronicle"):
        assert select_texts(gm.get(campaign_fixture.build_url(route)), "main bdi") == ["ليلى"]
    response = gm.post(campaign_fixture.build_url("campaigns:undo", number), follow=True)
    assert select_texts(response, "#toasts bdi") == ["ليلى"]


@pytest.mark.parametrize(("entry_count", "collapsed_count"), [(3, 0), (9, 6)])
def test_undo_notices_put_the_button_first_and_collapse_all_but_three(
    campaign_fixture, gm, player, entry_count, collapsed_count
):
    pc = campaign_fixture.create_character()
    numbers = []
    for index in range(entry_count):
        with campaign_fixture.edit_and_commit(campaign_fixture.player) as game:
            game.add(Item(character_id=pc.pk, name=f"Item {index}"))
        numbers.append(campaign_fixture.campaign.revision)
    for number in reversed(numbers):
        gm.post(campaign_fixture.build_url("campaigns:undo", number))
    response = player.get(campaign_fixture.build_url("campaigns:home"))
    assert select_texts(response, "#undo-notices > h2 + form button") == ["Got it"]
    assert len(select_texts(response, "#undo-notices > ul > li")) == 3
    assert len(select_texts(response, "#undo-notices > details:not([open]) li")) == collapsed_count
