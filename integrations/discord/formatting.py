"""The text of Discord messages. Every player can read the channel, so only public rows are used."""

import re
from collections.abc import Iterator
from datetime import datetime

from campaigns.models import DESTINY
from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_count, format_list
from campaigns.rules.text_normalization import get_sort_key
from characters.models import Character
from communities.models import Community
from communities.services.allegiance import list_fostered_communities
from communities.services.stats import compute_stat_block
from downtime.models import Task
from downtime.time.simulation import format_duration

MAX_MESSAGE_LENGTH = 2_000
MAX_MESSAGE_COUNT = 5
# Reserved in each message for the line that ends a truncated recap.
OVERFLOW_NOTE_LENGTH = 60
MAX_BODY_LENGTH = MAX_MESSAGE_LENGTH - OVERFLOW_NOTE_LENGTH
MARKDOWN_PATTERN = re.compile(r"[\\*_~`|<>\[\]#]|^[-+]|(?<=\d)\.(?= )")


def escape_markdown(text: str) -> str:
    """Return `text` as one line that Discord will not parse as Markdown, a mention or a masked link."""
    return MARKDOWN_PATTERN.sub(r"\\\g<0>", " ".join(text.split()))


def build_greeting_messages(game: Game) -> list[str]:
    """Return the test message that is posted when a GM connects or tests the webhook."""
    return [f"{format_heading(game)}\nAldeia will post this campaign’s news here."]


def format_recap_heading(game: Game, since: int) -> str:
    """Return the heading followed by the in-game time that has passed since the day `since`."""
    return f"{format_heading(game)} · {format_duration(game.calendar, since, game.today)} later"


def build_recap_messages(heading: str, stat_lines: list[str], texts: list[str]) -> list[str]:
    return pack_lines([heading, *stat_lines, *(_format_list_items(texts) or ["Nothing of note happened."])])


def build_event_messages(heading: str, texts: list[str]) -> list[str]:
    return pack_lines([heading, *_format_list_items(texts)]) if texts else []


def build_reminder_messages(game: Game, run_at: datetime) -> list[str]:
    """Return the messages that name the PCs with an empty queue, or none if every PC has a task."""
    busy_ids = {task.character_id for task in game.all(Task)}
    idle_names = [pc.name for pc in game.all(Character) if pc.pk not in busy_ids]
    escaped_names = [escape_markdown(name) for name in sorted(idle_names, key=get_sort_key)]
    if not (escaped_names and game.is_rule_set_enabled(DESTINY)):
        return []
    # Discord renders this as a relative time.
    timestamp = f"<t:{int(run_at.timestamp())}:R>"
    verb = "has" if len(escaped_names) == 1 else "have"
    return pack_lines(
        [
            format_heading(game),
            f"Time moves on {timestamp}, and {format_list(escaped_names)} {verb} nothing queued.",
        ]
    )


def format_heading(game: Game) -> str:
    """Return the campaign's name in bold and its in-game date, as Discord Markdown."""
    return f"**{escape_markdown(game.campaign.name)}** · {escape_markdown(game.date)}"


def _format_list_items(texts: list[str]) -> list[str]:
    return [f"- {escape_markdown(text)}" for text in texts]


def format_stat_lines(game: Game) -> Iterator[tuple[Community, str]]:
    """Yield each public fostered community except bases, with its rank, health and infrastructure."""
    for community in list_fostered_communities(game) if game.is_rule_set_enabled(DESTINY) else []:
        if not (community.is_secret or community.is_base):
            block = compute_stat_block(game, community)
            text = (
                f"> **{escape_markdown(community.name)}**: rank {block.rank.value}, "
                f"health {block.health_left}/{block.health.value}, "
                f"infrastructure {block.infrastructure_left}/{block.infrastructure.value}"
            )
            yield community, text


def pack_lines(lines: list[str]) -> list[str]:
    """Join whole `lines` into at most `MAX_MESSAGE_COUNT` messages, and note how many did not fit."""
    messages: list[str] = []
    for index, line in enumerate(map(_truncate_line, lines)):
        if messages and count_utf16_units(messages[-1]) + 1 + count_utf16_units(line) <= MAX_BODY_LENGTH:
            messages[-1] += f"\n{line}"
        elif len(messages) < MAX_MESSAGE_COUNT:
            messages.append(line)
        else:
            messages[-1] += f"\n…and {format_count(len(lines) - index, 'more line')} in the chronicle."
            break
    return messages


def count_utf16_units(text: str) -> int:
    """Return the length of `text` in UTF-16 code units, in which an emoji counts as two."""
    return len(text.encode("utf-16-le")) // 2


def _truncate_line(line: str) -> str:
    if count_utf16_units(line) <= MAX_BODY_LENGTH:
        return line
    encoded = line.encode("utf-16-le")[: 2 * (MAX_BODY_LENGTH - 1)]
    return encoded.decode("utf-16-le", "ignore").rstrip("\\") + "…"
