"""Re-exports the models for Discord posts and for imports."""

from integrations.models.discord import Announcement, Post, StatLine, Webhook
from integrations.models.imports import ActorLink, Upload

__all__ = ["ActorLink", "Announcement", "Post", "StatLine", "Upload", "Webhook"]
