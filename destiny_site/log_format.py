"""Log lines with a timestamp and a campaign, and without tokens. It must import before the apps load."""

import logging
import re
from datetime import UTC, datetime

from campaigns.log_context import current_campaign_slug

LINE_FORMAT = "{asctime} {levelname} {name} campaign={campaign} {message}"
REDACTED = "[redacted]"
# A path is percent-encoded inside a `next` parameter, twice if that URL is itself a parameter.
SLASH = r"(?:/|%(?:25)*2[Ff])"
# Each pattern matches a prefix to keep, as group 1, and then the secret.
SECRET_PATTERNS = [
    # Shared-page, invite and sign-in links.
    re.compile(rf"({SLASH}(?:s|join|accounts{SLASH}link){SLASH})[\w-]+"),
    # Discord webhook URLs.
    re.compile(rf"({SLASH}webhooks{SLASH}\d+{SLASH})[\w-]+"),
    # API tokens.
    re.compile(r"(aldeia_)[\w-]{43}"),
    # The password in a database or broker URL.
    re.compile(r"(://[^\s:/@]*:)[^\s/@]+(?=@)"),
]


def remove_secrets(text: str) -> str:
    """Redact link tokens, API tokens, webhook tokens and URL passwords in `text`."""
    for pattern in SECRET_PATTERNS:
        text = pattern.sub(rf"\1{REDACTED}", text)
    return text


class LogFormatter(logging.Formatter):
    """Redacts the whole formatted record, so tracebacks and other libraries' messages are covered.

    The campaign is `extra={"campaign": ...}` if the caller passes it, or else `current_campaign_slug`.
    """

    def __init__(self) -> None:
        super().__init__(LINE_FORMAT, style="{")

    def formatTime(self, record: logging.LogRecord, datefmt: str | None = None) -> str:  # noqa: N802
        return datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")

    def format(self, record: logging.LogRecord) -> str:
        """Return the log line for `record`, with its campaign added and its tokens redacted."""
        vars(record).setdefault("campaign", current_campaign_slug.get() or "-")
        return remove_secrets(super().format(record))
