"""The spreadsheet of the bestiary's creatures."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from campaigns.persistence.game import Game
from conflicts.models import Threat
from conflicts.rules.force_rank import ForceForm, validate_composition
from conflicts.services import catalogue, hordes
from integrations.importing.results import ImportResult
from integrations.spreadsheets import cells
from integrations.spreadsheets.columns import (
    GM_NOTES_COLUMN,
    LEVEL_COLUMN,
    NAME_COLUMN,
    SECRET_COLUMN,
    Column,
)
from integrations.spreadsheets.name_index import NameIndex
from integrations.spreadsheets.sheets.base import RowValues, Sheet

FORM_LABELS = {
    form.value: form.replace("_", " ").capitalize()
    for form in (ForceForm.HORDE, ForceForm.BEAST, ForceForm.WAR_VEHICLE)
}


class CreatureSheet(Sheet):
    key, title, icon, url_name = "creatures", "Creatures", "bug", "conflicts:bestiary"
    about = "The bestiary’s hordes, beasts and war vehicles. A new one is secret unless its row says no."
    columns = (
        replace(NAME_COLUMN, aliases=("Creature",)),
        replace(LEVEL_COLUMN, required=True),
        Column(
            "form",
            "Form",
            cells.build_choice_parser(FORM_LABELS),
            "Horde, beast or war vehicle. A new one is a horde.",
        ),
        Column(
            "count", "Number", cells.parse_integer, "How many make the horde.", aliases=("Count", "How many")
        ),
        Column("armor", "Armor", cells.parse_integer, aliases=("Armour",)),
        Column("health", "Force health", cells.parse_integer, "Of the whole force, if it is not 3 × rank."),
        Column("damage", "Force damage", cells.parse_integer, "Of the whole force, if it is not its rank."),
        Column("traits", "Traits", cells.parse_list, "Such as “Flying, Stealthy”, your own included."),
        Column("lesser", "Lesser", cells.parse_boolean, "Yes for a beast whose rank is its level −4."),
        Column("underwater", "Under water", cells.parse_boolean),
        Column("allied", "Allied", cells.parse_boolean),
        Column("notes", "Description", cells.parse_multiline_text, aliases=("Notes",)),
        GM_NOTES_COLUMN,
        SECRET_COLUMN,
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.creatures = [threat for threat in game.all(Threat) if threat.form in FORM_LABELS]
        self.name_index = NameIndex(self.creatures)
        self.traits = {key: trait.name for key, trait in catalogue.get_traits(game).items()}
        self.parse_trait = cells.build_choice_parser(
            self.traits, advice="Add it to the bestiary as a trait of your own."
        )

    def export_rows(self) -> Iterator[RowValues]:
        for row in self.creatures:
            count = row.count if row.form == ForceForm.HORDE else None
            labels = {"form": FORM_LABELS[row.form], "count": count, "traits": self._format_traits(row)}
            yield self.get_column_values(row) | labels | {"row_id": str(row.pk)}

    def build_example_rows(self) -> Iterable[RowValues]:
        return [
            {"name": "Glass moths", "level": 2, "form": "Horde", "count": 300, "traits": "Flying"},
            {"name": "The dune breaker", "level": 8, "form": "Beast", "armor": 2, "secret": True},
        ]

    def import_row(self, values: RowValues, result: ImportResult, row_id: str = "") -> None:
        """Update the creature that `row_id` or the name identifies, or add one, secret by default."""
        if not (existing_row := self.game.get(Threat, row_id)):
            self.require_values(values, "name")
            if existing_row := self.name_index.claim(values["name"], self.keyed_row_ids):
                del values["name"]
            else:
                self.require_values(values, "level")
        row = existing_row or self.game.add(Threat(secret=True))
        result.is_new, before = existing_row is None, self._format_traits(row)
        if "traits" in values:
            row.traits = list(dict.fromkeys(map(self.parse_trait, values.pop("traits") or [])))
        self.assign_values(row, values, result)
        result.record_change("Traits", before, self._format_traits(row))
        # A new creature has no special units, and checking for them would scan the whole bestiary.
        if result.is_new:
            validate_composition(ForceForm(row.form), row.level, row.count)
        elif result.changes:
            hordes.validate_threat(self.game, row)

    def _format_traits(self, row: Threat) -> str:
        return ", ".join(self.traits[key] for key in row.traits)
