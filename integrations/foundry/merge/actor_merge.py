"""The three-way merge of one actor: its last import is the base, Aldeia is local and the file is incoming."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from campaigns.models import GameRow
from campaigns.persistence.game import Game
from integrations.foundry.actors import Actor
from integrations.foundry.merge_base import MergeBase
from integrations.importing.merge_conflicts import ConflictResolver, combine_counts
from integrations.importing.results import ImportResult, get_field_label

# Takes the base, local and incoming values, and returns one that holds both changes, or None.
type Combiner = Callable[[Any, Any, Any], Any]

COUNTER_COMBINERS: dict[str, Combiner] = {
    "xp": combine_counts,
    "shins": combine_counts,
    "quantity": partial(combine_counts, minimum=1),
}


@dataclass
class ActorMerge:
    game: Game
    actor: Actor
    result: ImportResult
    resolver: ConflictResolver
    base: MergeBase
    # False at the first import into a row. Its empty fields are then filled without a conflict.
    is_linked: bool

    def __post_init__(self) -> None:
        self.next_base = MergeBase(values=dict(self.base.values), export_id=self.base.export_id)

    def merge_value[T](
        self, label: str, base: object, local: T, incoming: T, combine: Combiner | None = None
    ) -> T:
        """Return the three-way merge of one value. `base` is None if it is unknown."""
        if type(base) is not type(incoming):
            base = None
        if self.result.is_new:
            return incoming
        if incoming in (base, local):
            return local
        if local == base:
            return incoming
        combined = combine(base, local, incoming) if combine else None
        return self.resolver.choose_value(label, local, incoming, combined)

    def get_base(self, name: str, local: object) -> object:
        """Return the base of the field `name`, or None if unknown. See `is_linked` for an empty `local`."""
        return self.base.values.get(name, None if self.is_linked or local else local)

    def merge_field[T: (int, str)](
        self, name: str, label: str, local: T, incoming: T, combine: Combiner | None = None
    ) -> T:
        """Merge one value of the actor, and record `incoming` as its next base."""
        self.next_base.values[name] = incoming
        return self.merge_value(label, self.get_base(name, local), local, incoming, combine)

    def merge_numbers(self, row: GameRow, numbers: dict[str, int]) -> None:
        """Merge each of the incoming `numbers` into the field of `row` that has its name."""
        for name, incoming in numbers.items():
            label = get_field_label(row, name)
            merged = self.merge_field(name, label, getattr(row, name), incoming, COUNTER_COMBINERS.get(name))
            self.result.assign_values(row, {name: merged})
