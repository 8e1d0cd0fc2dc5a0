"""The three-way merge of a PC's skills, abilities or items. Local removals and edits are preserved."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from campaigns.persistence.removal import remove_row
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_normalization import normalize_name
from characters.models import Belonging, Character, Skill
from characters.rules import types
from integrations.foundry.merge.actor_merge import COUNTER_COMBINERS, ActorMerge
from integrations.foundry.merge.texts import merge_text
from integrations.foundry.merge_base import BelongingBase, FieldValues
from integrations.importing.results import ImportResult, get_field_label
from integrations.importing.text import normalize_whitespace


def build_belonging_base(model: type[Belonging], foundry_id: str, **values: Any) -> BelongingBase:
    """Return the merge record of one imported skill, ability or item with `values`."""
    model_name = str(model._meta.model_name)
    return BelongingBase(model_name=model_name, name=values["name"], foundry_id=foundry_id, values=values)


def _match_entries(
    incoming: list[BelongingBase], bases: list[BelongingBase], *, has_unique_names: bool
) -> tuple[dict[int, BelongingBase], list[BelongingBase]]:
    """Return the base for each index of `incoming` that has one, and the bases that are left over."""
    paired: dict[int, BelongingBase] = {}
    unpaired = dict(enumerate(bases))
    key_functions: list[Callable[[BelongingBase], Hashable]] = [
        lambda entry: entry.foundry_id,
        lambda entry: frozenset(entry.values.items()),
        lambda entry: normalize_name(entry.name),
    ]
    for get_key in key_functions:
        indexes_by_key = defaultdict(list)
        for base_index, base in unpaired.items():
            indexes_by_key[get_key(base)].append(base_index)
        for index, entry in enumerate(incoming):
            if index in paired or not (key := get_key(entry)):
                continue
            for base_index in indexes_by_key[key]:
                # Two items of one name with different Foundry ids are different items.
                if has_unique_names or len({entry.foundry_id, bases[base_index].foundry_id} - {""}) <= 1:
                    indexes_by_key[key].remove(base_index)
                    paired[index] = unpaired.pop(base_index)
                    break
    return paired, list(unpaired.values())


class BelongingMerge:
    """Merges the rows of `model` that belong to `pc` with the entries of the imported actor."""

    def __init__(self, merge: ActorMerge, pc: Character, model: type[Belonging]) -> None:
        self.merge, self.pc, self.model = merge, pc, model
        self.bases = [base for base in merge.base.belongings if base.model_name == model._meta.model_name]
        self.rows = {str(row.pk): row for row in merge.game.where(model, character=pc)}
        tracked_ids = {base.row_id for base in self.bases}
        self.untracked_rows: defaultdict[str, list[Belonging]] = defaultdict(list)
        for row_id, row in self.rows.items():
            if row_id not in tracked_ids:
                self.untracked_rows[normalize_name(row.name)].append(row)
        self.added_names: list[str] = []
        self.removed_names: list[str] = []

    def merge_entries(self, incoming: list[BelongingBase]) -> None:
        """Add, update and remove the PC's rows by a three-way merge with the `incoming` entries."""
        paired, removed = _match_entries(incoming, self.bases, has_unique_names=self.model is Skill)
        for index, entry in enumerate(incoming):
            try:
                self._merge_entry(entry, paired.get(index))
            except RuleViolationError as error:
                raise RuleViolationError(f"{entry.name}: {error}") from None
        for base in removed:
            self._merge_removal(base)
        self.merge.next_base.belongings += incoming
        plural = self.model._meta.verbose_name_plural
        for verb, names in (("New", self.added_names), ("Removed", self.removed_names)):
            if names:
                self.merge.result.changes.append(f"{verb} {plural}: {', '.join(names)}")

    def _claim_row(self, name: str, base: BelongingBase | None) -> Belonging | None:
        """Return the row that `base` tracks, or else take the next untracked row called `name`."""
        if base and base.values:
            return self.rows.get(base.row_id)
        same_name_rows = self.untracked_rows[normalize_name(name)]
        return same_name_rows.pop(0) if same_name_rows else None

    def _merge_entry(self, entry: BelongingBase, base: BelongingBase | None) -> None:
        """Update the row that matches `entry` or add one, and set `entry.row_id`."""
        if row := self._claim_row(entry.name, base):
            self._update_row(row, entry.values, base.values if base else self._get_blank_values(row, entry))
        elif base is None or (base.values != entry.values and self._confirm_restoration(entry)):
            row = self.model(character=self.pc)
            ImportResult(entry.name).assign_values(row, entry.values)
            self.merge.game.add(row)
            self.added_names.append(f"{row} ({row.detail.lower()})" if self.model is Skill else str(row))
        entry.row_id = str(row.pk) if row else base.row_id if base else ""

    def _confirm_restoration(self, entry: BelongingBase) -> bool:
        """Record a conflict for a locally removed row, and return whether the user re-adds it."""
        return self.merge.resolver.confirm_incoming(entry.name, "no longer on the sheet", "add it again")

    def _get_blank_values(self, row: Belonging, entry: BelongingBase) -> FieldValues:
        """Return the base for a row that no import has touched: the fields that nobody has filled."""
        if isinstance(row, Skill):
            starting_level = types.get_starting_skill_level(self.pc.type, row.name)
            return {"level": row.level} if row.level == starting_level else {}
        return {name: getattr(row, name) for name in entry.values if not getattr(row, name)}

    def _update_row(self, row: Belonging, incoming: FieldValues, base: FieldValues) -> None:
        """Merge each `incoming` field into `row` against `base`, and record the changes."""
        merge, row_result = self.merge, ImportResult(row.name)
        for name, value in incoming.items():
            local = getattr(row, name)
            if value in (local, base.get(name)) or (name == "name" and name not in base):
                continue
            label = f"{row_result.name} · {get_field_label(row, name)}"
            merged: int | str
            if name == "notes":
                merged = merge_text(merge, label, base.get(name), local, str(value))
            elif isinstance(row, Skill) and name == "level":
                merged = self._merge_skill_level(label, base.get(name), local, int(value))
            else:
                merged = merge.merge_value(label, base.get(name), local, value, COUNTER_COMBINERS.get(name))
            row_result.assign_values(row, {name: merged})
        merge.result.changes += [f"{row_result.name} · {change}" for change in row_result.changes]

    def _merge_skill_level(self, label: str, base: object, local: int, incoming: int) -> int:
        """Return the merged skill level. Levels merge by name, so that a conflict shows their names."""
        base_name = Skill.LEVELS.get(base) if isinstance(base, int) else None
        merged_name = self.merge.merge_value(label, base_name, Skill.LEVELS[local], Skill.LEVELS[incoming])
        return local if merged_name == Skill.LEVELS[local] else incoming

    def _merge_removal(self, base: BelongingBase) -> None:
        """Remove the row that the file no longer has. A locally edited one becomes a conflict."""
        row = self._claim_row(base.name, base)
        # Every PC has the numenera skills.
        if row is None or (self.model is Skill and types.get_numenera_skill(row.name)):
            return
        resolver = self.merge.resolver
        if not _is_edited(row, base) or resolver.confirm_incoming(row.name, "keep it", "remove it"):
            self.merge.result.notes += remove_row(self.merge.game, row)
            self.removed_names.append(row.name)


def _is_edited(row: Belonging, base: BelongingBase) -> bool:
    """Return whether `row` is trained, differs from `base`, or has no known base values."""
    if not base.values or getattr(row, "trained", False):
        return True
    return any(
        normalize_whitespace(str(getattr(row, name, ""))) != normalize_whitespace(str(value))
        for name, value in base.values.items()
    )
