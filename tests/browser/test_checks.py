"""The page checks detect the errors that they exist for."""

from tests.browser.checks import find_color_errors, find_markup_errors, find_overflow_errors

BROKEN_PAGE = """<!doctype html><html lang="en"><title>Broken</title>
<style>@media (prefers-color-scheme: light) { p { color: #ccc } }</style>
<p>Pale text</p><button></button><div style="width: 900px">Wide</div>"""


def test_each_check_reports_only_its_own_error(open_page):
    page = open_page("about:blank")
    page.set_content(BROKEN_PAGE)
    assert [error.partition(":")[0] for error in find_color_errors(page)] == ["light theme, color-contrast"]
    assert [error.partition(":")[0] for error in find_markup_errors(page)] == ["button-name"]
    [overflow_error] = find_overflow_errors(page)
    assert "Wide" in overflow_error
