"""The campaign that the current request or task is working on, which every log line names."""

from contextvars import ContextVar

current_campaign_slug: ContextVar[str | None] = ContextVar("current_campaign_slug", default=None)
