"""The HTTP client for Discord's webhook API, and the classification of its responses."""

import logging
from dataclasses import dataclass
from enum import Enum, auto
from importlib.metadata import version
from typing import Any

import httpx
from django.conf import settings
from django.views.decorators.debug import sensitive_variables

from accounts.site_url import build_absolute_url
from integrations.models import Post

TIMEOUT_SECONDS = 10
MAX_WAIT_SECONDS = 24 * 60 * 60
SUPPRESS_EMBEDS = 1 << 2
NEEDS_THREAD, UNKNOWN_CHANNEL, UNKNOWN_MESSAGE = 220001, 10003, 10008

# httpx logs the full URL of each request, which would include the webhook token.
logging.getLogger("httpx").addFilter(lambda record: "/webhooks/" not in record.getMessage())


class RequestStatus(Enum):
    SENT = auto()
    THROTTLED = auto()
    FAILED = auto()  # the request can be retried
    REJECTED = auto()  # Discord will never accept this message
    MISSING = auto()  # the message to edit or delete does not exist
    WEBHOOK_UNUSABLE = auto()  # the webhook or its thread no longer exists


@dataclass(frozen=True)
class RequestResult:
    """`wait_seconds` is the delay that Discord requires before the next request."""

    status: RequestStatus
    error_message: str = ""
    wait_seconds: float = 0
    message_id: str = ""


def create_http_client() -> httpx.Client:
    user_agent = f"DiscordBot ({build_absolute_url('/')}, {version('aldeia')})"
    return httpx.Client(
        base_url=settings.DISCORD_API, headers={"User-Agent": user_agent}, timeout=TIMEOUT_SECONDS
    )


def create_message(http_client: httpx.Client, post: Post) -> RequestResult:
    # Without `wait`, Discord returns no message ID, and reports success for a message that it did not save.
    return _send_request(http_client, "POST", post, {"wait": "true"}, _build_payload(post))


def edit_message(http_client: httpx.Client, post: Post) -> RequestResult:
    return _send_request(http_client, "PATCH", post, {}, _build_payload(post))


def delete_message(http_client: httpx.Client, post: Post) -> RequestResult:
    return _send_request(http_client, "DELETE", post, {}, None)


def _build_payload(post: Post) -> dict[str, Any]:
    # An edit without `allowed_mentions` is parsed with Discord's defaults, whatever the original had.
    return {"content": post.content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}


@sensitive_variables()
def _send_request(
    http_client: httpx.Client, method: str, post: Post, query: dict[str, str], payload: dict[str, Any] | None
) -> RequestResult:
    path, thread = f"/webhooks/{post.webhook.number}/{post.webhook.token}", post.webhook.thread
    if post.message_id:
        path, thread = f"{path}/messages/{post.message_id}", post.thread
    parameters = query | ({"thread_id": thread} if thread else {})
    try:
        response = http_client.request(method, path, params=parameters, json=payload)
        return _parse_response(response, message_exists=bool(post.message_id))
    except httpx.HTTPError as error:
        # The exception's message may contain the webhook URL.
        return RequestResult(RequestStatus.FAILED, f"Discord could not be reached ({type(error).__name__}).")


def _parse_response(response: httpx.Response, *, message_exists: bool) -> RequestResult:
    """Classify Discord's `response` as a `RequestResult`, with any rate limit delay."""
    status, headers, body = response.status_code, response.headers, _parse_json_body(response)
    if response.is_success:
        is_quota_exhausted = headers.get("X-RateLimit-Remaining") == "0"
        wait_seconds = (
            _parse_wait_seconds(headers.get("X-RateLimit-Reset-After")) if is_quota_exhausted else 0
        )
        return RequestResult(
            RequestStatus.SENT, wait_seconds=wait_seconds, message_id=str(body.get("id", ""))
        )
    if status == httpx.codes.TOO_MANY_REQUESTS:
        return RequestResult(
            RequestStatus.THROTTLED,
            wait_seconds=_parse_wait_seconds(body.get("retry_after", headers.get("Retry-After"))),
        )
    if message_exists and body.get("code") in (UNKNOWN_MESSAGE, UNKNOWN_CHANNEL):
        return RequestResult(RequestStatus.MISSING)
    if body.get("code") in (NEEDS_THREAD, UNKNOWN_CHANNEL):
        return RequestResult(
            RequestStatus.WEBHOOK_UNUSABLE, "Discord needs the ID of a thread that exists in that channel."
        )
    if status in {httpx.codes.UNAUTHORIZED, httpx.codes.NOT_FOUND}:
        return RequestResult(
            RequestStatus.WEBHOOK_UNUSABLE, "Discord no longer knows this webhook. It may have been deleted."
        )
    if response.is_client_error:
        return RequestResult(
            RequestStatus.REJECTED, f"Discord refused a message (status {status}), so it was dropped."
        )
    return RequestResult(RequestStatus.FAILED, f"Discord answered with an error (status {status}).")


def _parse_json_body(response: httpx.Response) -> dict[str, Any]:
    """Return an empty dict unless the body is a JSON object. A proxy in front of Discord returns HTML."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _parse_wait_seconds(value: Any) -> float:
    """Return `value` as seconds from 0.1 to `MAX_WAIT_SECONDS`, or 60 if it is not a number."""
    try:
        return min(max(0.1, float(value)), MAX_WAIT_SECONDS)
    except TypeError, ValueError:
        return 60
