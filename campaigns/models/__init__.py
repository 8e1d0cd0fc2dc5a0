"""Re-exports this app's models and the abstract base models of game rows."""

from campaigns.models.campaign import Campaign, Invite, Membership, Role
from campaigns.models.history import ChronicleEntry, LedgerEntry, Tone
from campaigns.models.rows import GameRow, HistoryRow, Row, SecretRow
from campaigns.models.world import DESTINY, RollCounter, RollOverride, World

__all__ = [
    "DESTINY",
    "Campaign",
    "ChronicleEntry",
    "GameRow",
    "HistoryRow",
    "Invite",
    "LedgerEntry",
    "Membership",
    "Role",
    "RollCounter",
    "RollOverride",
    "Row",
    "SecretRow",
    "Tone",
    "World",
]
