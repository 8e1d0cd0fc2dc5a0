"""Page interactions shared by the browser tests."""


def click_links(page, *names):
    for name in names:
        page.get_by_role("link", name=name).locator("visible=true").first.click()


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def submit_form(page, button, **fields):
    for name, value in fields.items():
        page.locator(f"[name={name}]").fill(str(value))
    click_button(page, button)


def start_campaign(page, rule_set):
    """From the owner's setup link, create an account and a campaign with only `rule_set` enabled."""
    for field in page.locator("input[type=password]").all():
        field.fill("a long road north")
    page.locator("[name=username]").fill("gm")
    page.locator("form .primary").click()
    page.get_by_label("Campaign name").fill("Embers")
    page.get_by_label("Destiny:").uncheck()
    page.get_by_label(rule_set).check()
    click_button(page, "Start the campaign")


def get_shared_url(page):
    """Return the shared page's URL from the People page, and navigate back to the home page."""
    click_links(page, "People")
    url = page.get_by_label("Shared link").input_value()
    click_links(page, "Home")
    return url
