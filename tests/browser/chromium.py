"""Launches Chromium and opens pages in isolated browser contexts."""

import os
import re
import shutil

from tests.browser.checks import DESKTOP_WIDTH
from tests.processes import MissingProgramError

# The headless shell opens a browser context in about a third of the full browser's CPU time.
EXECUTABLE_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
TIMEOUT_MS = 30_000


def launch_chromium(playwright):
    candidates = (shutil.which(name) for name in (os.environ.get("ALDEIA_CHROMIUM", ""), *EXECUTABLE_NAMES))
    if not (path := next(filter(None, candidates), None)):
        raise MissingProgramError("Chromium is not on PATH. Install it, or set ALDEIA_CHROMIUM to its path.")
    # Playwright passes --no-sandbox unless told otherwise, and only root needs it.
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return playwright.chromium.launch(executable_path=path, chromium_sandbox=not is_root)


class PageFactory:
    """Opens each page in its own browser context, and collects their console errors."""

    def __init__(self, browser):
        self.browser, self.contexts, self.errors, self.allowed_patterns = browser, [], [], []

    def __call__(self, url, width=DESKTOP_WIDTH, **options):
        context = self.browser.new_context(
            base_url=url, viewport={"width": width, "height": 800}, color_scheme="dark", **options
        )
        self.contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("console", self._record_console_error)
        context.on("weberror", lambda error: self.errors.append(str(error.error)))
        page = context.new_page()
        page.goto(url)
        return page

    def allow_errors(self, pattern):
        """Ignore console errors that match the regex `pattern`, such as "404"."""
        self.allowed_patterns.append(pattern)

    def close(self):
        """Close every context, and return the console errors that were not allowed."""
        errors = [
            error for error in self.errors if not any(re.search(p, error) for p in self.allowed_patterns)
        ]
        for context in self.contexts:
            context.close()
        return errors

    def _record_console_error(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location['url']})")
