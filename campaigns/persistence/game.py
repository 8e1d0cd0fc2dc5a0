"""A campaign in memory, as one viewer sees it.

Services read rows from a `Game` and change them in place. Nothing reaches the database until
`ledger.commit_changes`, so a preview is the real service without the commit.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, override
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404

from campaigns.log_context import current_campaign_slug
from campaigns.models import Campaign, ChronicleEntry, GameRow, HistoryRow, Membership, Row, Tone, World
from campaigns.persistence.identity_map import IdentityMap
from campaigns.persistence.recorded_dice import RecordedDice, Roll, increment_attempt_count
from campaigns.persistence.unit_of_work import UnitOfWork
from campaigns.rules.calendar import Calendar
from campaigns.rules.dice import Dice, MedianDice
from campaigns.rules.house_rules import HouseRule


class Game(UnitOfWork):
    """The facade that services and presenters take: a unit of work with a viewer, settings and dice.

    It inherits the row methods instead of delegating them, because they are the hottest calls of an advance.
    `is_gm` applies only without a `member`.
    """

    def __init__(
        self,
        campaign: Campaign,
        member: Membership | None = None,
        *,
        is_gm: bool = False,
        locked: bool = False,
    ) -> None:
        super().__init__(campaign, locked=locked)
        # Celery tasks and share links have no slug in a URL for the log lines to name.
        current_campaign_slug.set(campaign.slug)
        self.member = member
        self.is_gm = member.is_gm if member else is_gm
        # In a forecast the dice roll their median face, so that no real roll is revealed.
        self.is_forecast = False
        # The source of a player's forecast copy. It still has the parent rows that make a row secret.
        self._unfiltered_game: Game | None = None

    @override
    def reset(self) -> None:
        """Discard all loaded rows and uncommitted changes, chronicle entries and rolls."""
        super().reset()
        for name in ("world", "calendar"):
            self.__dict__.pop(name, None)
        self.new_chronicle_entries: list[ChronicleEntry] = []
        self.rolls: list[Roll] = []

    # Forecasts

    def create_forecast_copy(self) -> Game:
        """Return an uncommittable copy of the stored game for simulation.

        A player's copy omits secret rows.
        """
        copy = Game(self.campaign, self.member, is_gm=self.is_gm)
        copy.is_forecast = True
        copy._unfiltered_game = None if self.is_gm else self._unfiltered_game or self
        return copy

    @override
    def _load_rows[R: Row](self, identity_map: IdentityMap[R]) -> None:
        """Load a model's table. In a player's forecast copy, then remove its secret rows."""
        super()._load_rows(identity_map)
        if self._unfiltered_game:
            for source_row in self._unfiltered_game.get_identity_map(identity_map.model).rows.values():
                if source_row.is_secret and source_row.pk in identity_map.rows:
                    self.remove(identity_map.rows[source_row.pk])

    # Settings

    @property
    def slug(self) -> str:
        return self.campaign.slug

    @cached_property
    def world(self) -> World:
        """The campaign's one `World` row: its current day, calendar, house rules and rule sets."""
        [world] = self.all(World)
        return world

    @property
    def today(self) -> int:
        """The current in-game day number, counted from 0."""
        return self.world.today

    @cached_property
    def calendar(self) -> Calendar:
        stored = self.world.calendar
        return Calendar(**{**stored, "month_names": tuple(stored.get("month_names", ()))})

    @property
    def date(self) -> str:
        """The current in-game date as text, such as "Month 2, day 5, year 1"."""
        return self.calendar.format_date(self.today)

    def get_rule_value(self, rule: HouseRule) -> int:
        """Return this campaign's value of the house rule `rule`."""
        value: int = self.world.house_rules.get(rule.key, rule.default)
        return value

    def is_rule_set_enabled(self, rule_set: str) -> bool:
        """Return whether the campaign uses `rule_set`. The empty key is always enabled."""
        return not rule_set or rule_set in self.world.rule_sets

    # Visibility

    def can_see(self, row: Row) -> bool:
        """Return whether the viewer is a GM or `row` is not secret."""
        return self.is_gm or not row.is_secret

    def list_visible[R: GameRow](self, model: type[R], **filters: Any) -> list[R]:
        """Return the rows that match `filters` and that the viewer may see. Rules use `where` instead."""
        return [row for row in self.where(model, **filters) if self.can_see(row)]

    def get_visible_or_404[R: GameRow](self, model: type[R], pk: UUID | str | None) -> R:
        """Return the row with key `pk`.

        Raise Http404 if it is missing, secret from the viewer, or in another campaign.
        """
        row = self.get(model, pk)
        if row is None or not self.can_see(row):
            raise Http404
        return row

    def query_history[H: HistoryRow](self, model: type[H]) -> QuerySet[H]:
        """Return the committed rows of `model` that the viewer may read, newest first."""
        rows = self.query_all_history(model)
        return rows if self.is_gm else rows.filter(secret=False, concealed_by="")

    def load_history_row_or_404[H: HistoryRow](self, model: type[H], **filters: Any) -> H:
        """Load the newest visible history row that matches `filters`, so that it can be edited or removed."""
        row = self.query_history(model).filter(**filters).first()
        if row is None:
            raise Http404
        self.get_identity_map(model).load(row, track_changes=self.locked)
        return row

    # History

    @override
    def add[R: Row](self, row: R, *, subjects: Iterable[Row | None] = ()) -> R:
        """Insert `row`. A `HistoryRow` is dated today, and `subjects` are the rows that it refers to."""
        super().add(row)
        if isinstance(row, HistoryRow):
            row.entry, row.day = self.campaign.revision + 1, self.today
            keys = [str(subject.pk) for subject in subjects if subject]
            row.subjects = list(dict.fromkeys([*row.subjects, *keys]))
        return row

    def add_chronicle_entry(
        self,
        text: str,
        icon: str = "scroll-text",
        *,
        tone: Tone = Tone.PLAIN,
        secret: bool = False,
        topic: str = "",
        subjects: Iterable[Row | None] = (),
    ) -> ChronicleEntry:
        """Append `text` to the chronicle and to the current advance's recap.

        `subjects` are the rows that it names.
        """
        entry = ChronicleEntry(text=text, icon=icon, tone=tone, secret=secret, topic=topic)
        self.add(entry, subjects=subjects)
        self.new_chronicle_entries.append(entry)
        return entry

    # Dice

    def get_dice(self, label: str, *subject: str | int) -> Dice:
        """Return dice whose rolls are determined by `subject`.

        Identify a row by `serial`, because its key differs between a preview and its result.
        """
        if self.is_forecast:
            return MedianDice()
        return RecordedDice(self, self.rolls, label, "/".join(map(str, subject)))

    def get_next_attempt_dice(self, label: str, *subject: str | int) -> Dice:
        """Increment the attempt counter of `subject`, and return the dice for that attempt."""
        subject_key = "/".join(map(str, subject))
        return self.get_dice(label, subject_key, increment_attempt_count(self, subject_key))
