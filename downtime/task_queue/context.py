"""Gives a task kind's rules read access to the game."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from campaigns.models import GameRow
from campaigns.persistence.game import Game
from characters.models import CYPHER, Character
from characters.rules.checks import Check, Pool
from characters.services.pools import format_pool_change
from communities.rules.stats import Stat
from communities.services.stats import compute_stat_block
from downtime.catalogue import get_task_kind
from downtime.effects.beneficiaries import Beneficiary, get_beneficiary, get_beneficiary_key
from downtime.models import PayoutRecord, Task
from downtime.rules.tasks.kinds import (
    POOL,
    POOL_REWARD,
    Needs,
    Number,
    OneOf,
    Option,
    OptionSource,
    Pick,
    Place,
    TaskKind,
    format_type_with_article,
)
from downtime.task_queue import choice_options
from downtime.task_queue.costs import get_cost_violation
from downtime.task_queue.delegation import get_proxy

NO_OPTION = Option("", "")
# Shared between contexts, so that each beneficiary's rank is computed once.
type BeneficiaryCache = dict[object, Beneficiary | None]


class GameTaskContext:
    """Implements `TaskContext` for `task`.

    `character` replaces the task's PC, to evaluate limits for a helper. With `due`, the task pays out now, so
    no other task counts as ahead of it.
    """

    def __init__(
        self,
        game: Game,
        task: Task,
        character: Character | None = None,
        *,
        due: bool = False,
        beneficiary_cache: BeneficiaryCache | None = None,
    ) -> None:
        self.due, self._beneficiary_cache = due, {} if beneficiary_cache is None else beneficiary_cache
        self.game, self.task, self.character = game, task, character or task.character
        self.kind = get_task_kind(game, task)
        if self.character.system != CYPHER and POOL in self.kind.choices:
            reward = format_pool_change(game, self.character, Pool.MIGHT, 1)
            self.kind = replace(self.kind, gives=self.kind.gives.replace(POOL_REWARD, reward))
        self.get_rule_value = game.get_rule_value
        self.name, self.tier = self.character.name, self.character.tier
        self.xp, self.practice_xp = self.character.xp, self.character.practice_xp
        self.choice_values: Mapping[str, Any] = get_default_choices(self.kind) | task.choices
        self.source = f"task:{task.kind}"

    @cached_property
    def beneficiary(self) -> Beneficiary | None:
        """The community or allied horde that the task benefits, or None."""
        if (key := get_beneficiary_key(self.task)) not in self._beneficiary_cache:
            self._beneficiary_cache[key] = get_beneficiary(self.game, self.task)
        return self._beneficiary_cache[key]

    @property
    def rank(self) -> int:
        """The rank of the beneficiary, or 0 if there is none."""
        return self.beneficiary.rank if self.beneficiary else 0

    def get_selected_option(self, source: OptionSource) -> Option:
        key = next(
            (
                self.choice_values[c.name]
                for c in self.kind.choices
                if isinstance(c, Pick) and c.source is source
            ),
            "",
        )
        matches = (
            option
            for option in choice_options.list_options(self.game, self.task.character, source)
            if option.key == key
        )
        return next(matches, NO_OPTION) if key else NO_OPTION

    def get_earned_bonus(self, stat: Stat) -> int:
        """Return how much this task kind has added to the beneficiary's `stat`."""
        return self.beneficiary.get_earned_bonus(self.source, stat) if self.beneficiary else 0

    def count_tasks_ahead(self, *, own: bool = False, same: str = "") -> int:
        """Count the running tasks of this kind that pay out first. See `TaskContext`."""
        task = self.task
        filters = {"character": self.character} if own else {}
        running = [
            other
            for state in (() if self.due else Task.IN_SLOT)
            for other in self.game.where(Task, kind=task.kind, state=state, **filters)
        ]
        running.sort(key=lambda other: (-other.progress, other.serial))
        ahead = list(takewhile(lambda other: other is not task, running))
        if own:
            return len(ahead)
        if same:
            return sum(other.choices.get(same) == self.choice_values[same] for other in ahead)
        return [get_beneficiary_key(other) for other in ahead].count(get_beneficiary_key(task))

    def count_recent_payouts(self) -> int:
        """Count this PC's payouts of this kind that still count against its limit."""
        return len(self.game.where(PayoutRecord, character=self.character, subject=self.source))

    @property
    def months(self) -> int | None:
        """The task's total duration in months, or None if its handler determines that."""
        return self.kind.months(self) if callable(self.kind.months) else self.kind.months

    def build_check(self, *, helped: bool = False, public: bool = False) -> Check | None:
        """Return the task's check, eased by help and the community's mood, or None if it has no check."""
        if self.kind.check is None:
            return None
        check, community = self.kind.check(self), self.task.community
        mood = (
            compute_stat_block(self.game, community, public=public).social
            if self.kind.social and community
            else 0
        )
        return replace(check, eased=check.eased + helped + mood)

    def is_selection_missing(self, *, optional: bool = False) -> bool:
        """Return whether a required selection, or with `optional` any selection, is no longer an option."""
        return any(
            self.get_selected_option(choice.source) is NO_OPTION
            for choice in self.kind.choices
            if isinstance(choice, Pick)
            and (not choice.empty or (optional and self.choice_values[choice.name]))
        )

    def _iter_selected_rows(self) -> Iterator[tuple[Pick, GameRow]]:
        for choice in self.kind.choices:
            if isinstance(choice, Pick) and (
                row := choice_options.get_picked_row(
                    self.game, choice.source, self.choice_values[choice.name]
                )
            ):
                yield choice, row

    def get_subjects(self) -> list[GameRow | None]:
        """Return the rows that a chronicle line on this task is about."""
        picked_rows = (row for _, row in self._iter_selected_rows() if not row.is_secret)
        return [self.character, get_proxy(self.game, self.task), *picked_rows]

    def is_target_secret(self) -> bool:
        """Return whether the task must wait because a selected row has since been made secret."""
        # A player's forecast copy has no secret rows, so it relies on the stored reason.
        if self.game.is_forecast and self.task.blocked_reason == Task.BlockedReason.SECRET_TARGET:
            return True
        return any(row.is_secret and choice.waits_while_secret for choice, row in self._iter_selected_rows())

    def get_ineligibility_reason(self) -> str | None:
        """Return why the PC's type or the beneficiary rules out this task kind, or None."""
        kind = self.kind
        if kind.type and kind.type != self.character.type:
            return f"This is for {format_type_with_article(kind.type)}."
        if kind.needs is Needs.NOTHING:
            return None
        if self.beneficiary is None:
            return "There is no community to do this for yet."
        return self.beneficiary.get_ineligibility_reason(kind.needs)

    def get_limit_violation(self) -> str | None:
        """Return why the kind's limit or its costs block the task, or None."""
        limit = self.kind.limit(self) if self.kind.limit else None
        return limit or get_cost_violation(self.game, self.task, self.character, is_due=self.due)

    def get_absence_reason(self) -> str | None:
        """Return a message if the task needs its PC in the community and the PC is away, or None."""
        if self.character.present or get_proxy(self.game, self.task):
            return None
        needs_presence = self.kind.place is Place.HOME
        if helped := self.game.get(Task, self.task.choices.get("task")):
            # Two PCs who are both away can work together.
            needs_presence = helped.character.present or get_proxy(self.game, helped) is not None
        return f"{self.name} is away from the community." if needs_presence else None

    def _get_secret_label(self, choice: Pick) -> str:
        """Return the name of the row selected for `choice` if it is secret and `game.is_gm`, else ""."""
        row = choice_options.get_picked_row(self.game, choice.source, self.choice_values[choice.name])
        return f"{row} (secret)" if row and row.is_secret and self.game.is_gm else ""

    @property
    def detail(self) -> str:
        """The selected choices that the viewer may see, as a comma-separated label."""
        parts = []
        for choice in self.kind.choices:
            if choice is POOL and self.character.system != CYPHER:
                continue
            value = self.choice_values[choice.name]
            if isinstance(choice, Pick):
                parts.append(self.get_selected_option(choice.source).label or self._get_secret_label(choice))
            elif isinstance(choice, OneOf):
                parts.append(dict(choice.options).get(value, ""))
            else:
                parts.append(f"{choice.name} {value}" if isinstance(choice, Number) else value)
        return ", ".join(filter(None, parts))


def get_default_choices(kind: TaskKind) -> dict[str, Any]:
    return {
        choice.name: choice.default
        if isinstance(choice, Number)
        else choice.options[0][0]
        if isinstance(choice, OneOf)
        else ""
        for choice in kind.choices
    }
