"""Builds recaps, unread news and stat charts from a campaign's history."""

from dataclasses import dataclass
from itertools import pairwise

from django.db.models import QuerySet

from campaigns.models import ChronicleEntry
from campaigns.persistence.game import Game
from characters.services import roster
from communities.models import Community
from communities.services.stats import compute_stat_block
from downtime.models import Recap, StatSample
from downtime.time.simulation import ENDING_TOPIC

GM_ENTRY_TOPIC = "entry"
MAX_CHART_MONTHS, CHART_WIDTH, CHART_HEIGHT = 120, 600, 160
MAX_NEWS_LINES, MIN_HEADLINES = 30, 3


def get_recap_entries(game: Game, recap: Recap) -> QuerySet[ChronicleEntry]:
    """Return the chronicle entries of the advance that `recap` records, oldest first."""
    return game.query_history(ChronicleEntry).filter(entry=recap.entry).order_by("serial")


@dataclass(frozen=True)
class News:
    """Unread chronicle entries, newest first, split into `headlines` and `rest`.

    `more` is set if older ones were omitted.
    """

    headlines: list[ChronicleEntry]
    rest: list[ChronicleEntry]
    more: bool


def build_news(game: Game) -> News:
    """Return the viewer's unread entries.

    The headlines extend to include every ending, and the latest entries about the viewer's PCs.
    """
    unread = game.query_history(ChronicleEntry).filter(
        entry__gt=game.member.last_read_entry_number if game.member else 0
    )
    entries = list(unread[: MAX_NEWS_LINES + 1])
    own_entries = {line for pc in roster.list_own_characters(game) for line in entries if line.is_about(pc)}
    # Within a day: endings, then entries about the viewer's PCs, then the rest, each in creation order.
    lines = sorted(
        entries[:MAX_NEWS_LINES],
        key=lambda line: (
            -line.day,
            line.topic != ENDING_TOPIC,
            line not in own_entries,
            line.entry,
            line.serial,
        ),
    )
    latest_own_day = max((line.day for line in own_entries), default=None)
    required_positions = [
        position
        for position, line in enumerate(lines, 1)
        if line.topic == ENDING_TOPIC or (line in own_entries and line.day == latest_own_day)
    ]
    headline_count = max([MIN_HEADLINES, *required_positions])
    return News(lines[:headline_count], lines[headline_count:], len(entries) > MAX_NEWS_LINES)


@dataclass(frozen=True)
class Series:
    name: str
    path: str
    first: int
    last: int


@dataclass(frozen=True)
class Chart:
    community: Community
    since: int
    top: int
    series: list[Series]


def build_stat_chart(game: Game, community: Community) -> Chart | None:
    """Return SVG paths of the community's monthly stats, or None for a base or fewer than 2 samples."""
    recent = game.query_history(StatSample).filter(community_id=community.pk)[:MAX_CHART_MONTHS]
    samples = list(recent.values_list("day", "rank", "health", "infrastructure"))[::-1]
    if len(samples) < 2 or community.is_base:
        return None
    block = compute_stat_block(game, community)
    samples.append((game.today, block.rank.value, block.health_left, block.infrastructure_left))
    days, *columns = zip(*samples, strict=True)
    max_value, day_count = max(1, *map(max, columns)), max(1, days[-1] - days[0])

    def build_path(values: tuple[int, ...]) -> str:
        points = [
            ((day - days[0]) * CHART_WIDTH // day_count, CHART_HEIGHT - value * CHART_HEIGHT // max_value)
            for day, value in zip(days, values, strict=True)
        ]
        steps = (f"H{x}V{y}" for (_, before), (x, y) in pairwise(points) if y != before)
        return f"M0 {points[0][1]}{''.join(steps)}H{CHART_WIDTH}"

    names = ("rank", "health", "infrastructure")
    series = [
        Series(name, build_path(values), values[0], values[-1])
        for name, values in zip(names, columns, strict=True)
    ]
    return Chart(community, days[0], max_value, series)
