"""Accessibility and horizontal overflow checks for a Playwright page."""

from tests.processes import ROOT

AXE_SCRIPT = (ROOT / "tests/vendor/axe.min.js").read_text()
PHONE_WIDTH, DESKTOP_WIDTH = 360, 1280
# Pages open in the dark theme, so it comes last.
THEMES = ("light", "dark")
FIND_OVERFLOW_SCRIPT = """() => {
  const edge = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth <= edge) return null;
  const isOverflowing = (element) => element.getBoundingClientRect().right > edge + 1;
  const element = [...document.querySelectorAll("body *")].findLast(isOverflowing);
  return element?.outerHTML.slice(0, 160) ?? "some text";
}"""
COLOR_RULES = ["color-contrast", "link-in-text-block"]
RUN_AXE_SCRIPT = """async ([colorRules, isColorRule]) => {
  // Contrast must be measured after fade animations finish.
  for (const animation of document.getAnimations()) {
    try { animation.finish() } catch { animation.cancel() }
  }
  const isSevere = ({ impact }) => impact === "serious" || impact === "critical";
  const rules = Object.fromEntries(
    axe._audit.rules
      .filter((rule) => !isSevere(rule) || colorRules.includes(rule.id) !== isColorRule)
      .map((rule) => [rule.id, { enabled: false }]),
  );
  return (await axe.run({ rules, resultTypes: ["violations"], preload: false })).violations.filter(isSevere);
}"""


def resize_viewport(page, width):
    page.set_viewport_size({"width": width, "height": 800})


def find_overflow_errors(page):
    """Return an error naming the element that causes horizontal scrolling at PHONE_WIDTH, if any."""
    original_width = page.viewport_size["width"]
    resize_viewport(page, PHONE_WIDTH)
    element_html = page.evaluate(FIND_OVERFLOW_SCRIPT)
    resize_viewport(page, original_width)
    return [f"wider than {PHONE_WIDTH} px: {element_html}"] if element_html else []


def find_axe_violations(page, *, is_color_rule):
    """Return axe's serious and critical violations of either COLOR_RULES or all the other rules."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return [
        f"{violation['id']}: {node['html'][:160]} ({' '.join(node['failureSummary'].split())[:200]})"
        for violation in page.evaluate(RUN_AXE_SCRIPT, [COLOR_RULES, is_color_rule])
        for node in violation["nodes"][:3]
    ]


def find_color_errors(page):
    errors = []
    for theme in THEMES:
        page.emulate_media(color_scheme=theme)
        errors += [f"{theme} theme, {error}" for error in find_axe_violations(page, is_color_rule=True)]
    return errors


def find_markup_errors(page):
    return find_axe_violations(page, is_color_rule=False)


def audit_page(page):
    """Assert that `page` fits a phone's width and passes axe in both themes."""
    errors = find_color_errors(page) + find_overflow_errors(page) + find_markup_errors(page)
    assert not errors, "\n".join([page.url, *errors])
