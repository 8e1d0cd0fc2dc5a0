def test_the_only_way_to_make_a_character_gives_a_sheet(campaign_fixture, player):
    assert player.get(campaign_fixture.build_url("characters:new")).url == campaign_fixture.build_url(
        "minimal_d6:classes"
    )
    assert player.get(campaign_fixture.build_url("campaigns:home")).text.count("Make a") == 1


def test_the_desk_lists_first_steps_until_they_are_taken(campaign_fixture, gm, create_sheet):
    desk = gm.get(campaign_fixture.build_url("campaigns:home")).text
    assert "Invite your players" in desk
    assert "adopt a community" not in desk
    create_sheet()
    assert "First steps" not in gm.get(campaign_fixture.build_url("campaigns:home")).text
