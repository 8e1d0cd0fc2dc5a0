from playwright.sync_api import expect

from tests.browser.steps import click_button, click_links


def rename_campaign(gm_page, name):
    gm_page.goto("/c/demo/settings/")
    gm_page.get_by_label("Campaign name").fill(name)
    gm_page.get_by_role("button", name="Save").click()


def test_a_change_reaches_every_phone_with_no_reload(gm_page, player_page, shared_page):
    for phone in (player_page, shared_page):
        phone.evaluate("window.sameDocument = true")
    rename_campaign(gm_page, "The Amber Shore")
    for phone in (player_page, shared_page):
        expect(phone.locator(".masthead")).to_contain_text("The Amber Shore")
        assert phone.evaluate("window.sameDocument")


def test_an_update_spares_what_a_player_is_typing_and_has_opened(gm_page, player_page):
    player_page.goto("/c/demo/table/")
    player_page.locator("main details summary").first.click()
    # Any live page may hold a form, so inject one into both the open page and its refetched copy.
    form = '<form method="post" id="typed"><input name="words" aria-label="Words" value=""></form></main>'
    player_page.route(
        "**/table/", lambda route: route.fulfill(body=route.fetch().text().replace("</main>", form))
    )
    player_page.evaluate(
        "(form) => document.querySelector('main').insertAdjacentHTML('beforeend', form)", form
    )
    player_page.get_by_label("Words").press_sequentially("half a thou")
    rename_campaign(gm_page, "The Amber Shore")
    expect(player_page.locator(".masthead")).to_contain_text("The Amber Shore")
    expect(player_page.get_by_label("Words")).to_have_value("half a thou")
    expect(player_page.get_by_label("Words")).to_be_focused()
    expect(player_page.locator("main details").first).to_have_attribute("open", "")


def test_phones_say_when_they_are_offline_and_catch_up_by_themselves(
    site, open_page, player_page, shared_page
):
    open_page.allow_errors("net::ERR_")
    site.kill()
    for phone in (player_page, shared_page):
        expect(phone.locator("#offline")).to_be_visible()
    site.run_and_commit("game.world.calendar = {'first_year': 7000}")
    site.start()
    for phone in (player_page, shared_page):
        expect(phone.locator(".masthead")).to_contain_text("year 700")
        expect(phone.locator("#offline")).to_be_hidden()


def test_a_revoked_link_clears_the_page(open_page, gm_page, shared_page):
    open_page.allow_errors("404")
    gm_page.goto("/c/demo/people/")
    gm_page.get_by_role("button", name="Turn it off").click()
    expect(shared_page.get_by_role("heading")).to_have_text(["This link no longer works"])


def test_a_link_revoked_while_the_phone_was_away_clears_the_page_too(site, open_page, shared_page):
    open_page.allow_errors("404|net::ERR_")
    site.stop()
    site.run_python("Campaign.objects.update(share_token='another')")
    site.start()
    expect(shared_page.get_by_role("heading", level=1)).to_have_text("This link no longer works")


def test_a_page_clears_when_its_row_becomes_secret_or_is_removed(open_page, gm_page, player_page):
    open_page.allow_errors("404")
    click_links(player_page, "Communit", "Harrow Ford")
    expect(player_page.get_by_role("heading", name="Harrow Ford").first).to_be_visible()
    notices = []
    for button_name in ("Save", "Remove"):
        gm_page.goto(f"{player_page.url}edit/")
        gm_page.locator("[name=secret]").check()
        click_button(gm_page, button_name)
        if gm_page.locator("#removal").count():
            click_button(gm_page, "Remove")
        expect(player_page.get_by_role("heading", level=1)).to_have_text("This page is no longer available")
        assert "Harrow" not in player_page.content()
        notices.append(player_page.locator("#main").inner_text())
        click_button(gm_page, "Undo")
        expect(player_page.get_by_role("heading", name="Harrow Ford").first).to_be_visible()
    assert notices[0] == notices[1]


def add_in_place_form(page, url):
    """No page of the demo has an in-place form with both a text field and a removal."""
    page.wait_for_load_state()
    page.evaluate(
        """(url) => {
          const token = document.querySelector("[name=csrfmiddlewaretoken]").outerHTML;
          const form = `<form method="post" hx-post="${url}" hx-target="#main" hx-select="#main"
            hx-swap="outerMorph">${token}<input name="remove" aria-label="Words">
            <button>Post</button></form>`;
          document.querySelector("#main").insertAdjacentHTML("beforeend", form);
          htmx.process(document.querySelector("#main"));
        }""",
        url,
    )


def test_an_in_place_post_shows_an_errors_cause_and_then_a_whole_page_answer(open_page, gm_page, player_page):
    open_page.allow_errors("503")
    click_links(gm_page, "Characters", "Ketta")
    edit_url = f"{gm_page.url}edit/"
    add_in_place_form(gm_page, edit_url)
    gm_page.get_by_label("Words").fill("typed text")
    gm_page.route(
        edit_url, lambda route: route.fulfill(status=503, content_type="text/plain", body="<b>Full.")
    )
    click_button(gm_page, "Post")
    expect(gm_page.locator("#toasts")).to_have_text("<b>Full.")
    expect(gm_page.get_by_label("Words")).to_have_value("typed text")

    gm_page.unroute(edit_url)
    click_button(gm_page, "Post")
    heading = gm_page.get_by_role("heading", name="Remove Ketta?")
    expect(heading).to_be_in_viewport()
    rename_campaign(gm_page.context.new_page(), "The Amber Shore")
    expect(player_page.locator(".masthead")).to_contain_text("The Amber Shore")
    gm_page.evaluate("refreshPage()")
    expect(heading).to_be_visible()
    click_button(gm_page, "Remove")
    expect(gm_page.locator("#toasts")).to_contain_text("Removed Ketta")


def test_tab_labels_do_not_overlap_at_double_text_size(player_page):
    overflowing_labels = player_page.evaluate(
        """() => {
          document.documentElement.style.fontSize = "200%";
          return [...document.querySelectorAll(".tabs > *")].filter((tab) => {
            const range = document.createRange();
            range.selectNodeContents(tab);
            return range.getBoundingClientRect().width > tab.getBoundingClientRect().width - 2;
          }).map((tab) => tab.textContent);
        }"""
    )
    assert overflowing_labels == []
