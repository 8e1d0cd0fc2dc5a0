"""The models that a campaign file excludes, each with the reason."""

from campaigns.declarations.field_validators import ExcludedModels
from integrations.models import Announcement, Post, StatLine, Upload, Webhook

EXCLUDED_MODELS: ExcludedModels = {
    Announcement: "It records what was posted to this campaign's Discord channel.",
    StatLine: "It is part of an announcement.",
    Post: "It is a pending message to this campaign's Discord channel.",
    Upload: "It has not been imported yet.",
    Webhook: "Its URL lets anyone post to the channel.",
}
