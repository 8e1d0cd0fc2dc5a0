"""Parsing of a Discord webhook URL. Error messages never include the URL, because it is a secret."""

import re
from typing import NamedTuple

from campaigns.rules.exceptions import RuleViolationError

WEBHOOK_URL_PATTERN = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?/webhooks"
    r"/(?P<number>\d{17,20})/(?P<token>[\w-]{60,200})/?"
    r"(?:\?(?:wait=\w+&?)?(?:thread_id=(?P<thread>\d{17,20}))?(?:&wait=\w+)?)?",
    re.ASCII,
)


class WebhookUrl(NamedTuple):
    number: str
    token: str
    thread: str


def parse_webhook_url(url: str) -> WebhookUrl:
    if not (match := WEBHOOK_URL_PATTERN.fullmatch(url)):
        raise RuleViolationError(
            "That is not a whole Discord webhook address. One starts with "
            "https://discord.com/api/webhooks/ and goes on with a number and a long key.",
            "link",
            code="invalid_webhook_url",
        )
    return WebhookUrl(**match.groupdict(default=""))
