"""The spreadsheet of plans."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from campaigns.models.fields import MAX_NAME_LENGTH, build_enum_choices
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from campaigns.rules.text_normalization import normalize_name
from characters.rules.iotum import IOTUM_NAMES, PLAN_SEED
from crafting.models import Plan
from crafting.models.plan import MAX_UNITS
from crafting.rules.blueprint import Blueprint, Units
from crafting.rules.kinds import Kind
from crafting.services import plans
from integrations.importing.merge_conflicts import ConflictResolver
from integrations.importing.results import ImportResult
from integrations.spreadsheets import cells
from integrations.spreadsheets.columns import NAME_COLUMN, SECRET_COLUMN, Column
from integrations.spreadsheets.sheets.base import ImportReport, RowValues, Sheet

# "3 io", "3 x io", "io x3", "io: 3" and "io (3)"
UNITS_FIRST_PATTERN = re.compile(
    r"(?P<units>\d{1,9}) ?(?:[x×*] |× ?|units? (?:of )?)?(?P<name>\D+)", re.IGNORECASE
)
UNITS_LAST_PATTERN = re.compile(
    r"(?P<name>\D+?) ?(?:[:×*(]| x)? ?(?P<units>\d{1,9})(?: units?)?\)?", re.IGNORECASE
)
DICE_PATTERN = re.compile(r"(?<![a-z])d\d", re.IGNORECASE)
parse_iotum_name = cells.build_choice_parser(
    {key: name for key, name in IOTUM_NAMES.items() if key != PLAN_SEED}
)


def parse_iotum_units(cell: str) -> Units:
    """Parse a list such as "3 io, 1 apt clay" into quantities by iotum key."""
    units: dict[str, int] = {}
    for part in cells.parse_list(cell.replace(" and ", ",")):
        if DICE_PATTERN.search(part):
            raise RuleViolationError(
                f"{cells.quote_cell(part)} has dice. Roll them, and write the units, such as “3 io”."
            )
        if len(part) > MAX_NAME_LENGTH or not (
            match := UNITS_FIRST_PATTERN.fullmatch(part) or UNITS_LAST_PATTERN.fullmatch(part)
        ):
            raise RuleViolationError(
                f"{cells.quote_cell(part)} needs its units and its name, such as “3 io”."
            )
        key = parse_iotum_name(match["name"])
        units[key] = units.get(key, 0) + int(match["units"])
        if not 1 <= units[key] <= MAX_UNITS:
            raise RuleViolationError(f"{cells.quote_cell(part)} must be from 1 to {MAX_UNITS:,} units.")
    return units


def format_iotum_units(units: Units) -> str:
    """Return the quantities `units` as a list such as "3 io, 1 apt clay"."""
    return ", ".join(f"{units[key]} {name.lower()}" for key, name in IOTUM_NAMES.items() if units.get(key))


class PlanSheet(Sheet):
    key, title, icon, url_name = "plans", "Plans", "lightbulb", "crafting:library"
    about = "The plan library. A downloaded row changes its plan, and so does one with a plan’s name."
    columns = (
        replace(NAME_COLUMN, aliases=("Plan",)),
        Column(
            "kind",
            "Kind",
            cells.build_choice_parser(dict(build_enum_choices(Kind))),
            f"{format_list((kind.label.lower() for kind in Kind), 'or').capitalize()}.",
            required=True,
            aliases=("Type",),
        ),
        Column(
            "level",
            "Level",
            cells.parse_level,
            "From 1 to 10.",
            True,
            ("Lvl", "Minimum crafting level", "Min level"),
        ),
        Column("about", "What it does", aliases=("About", "Description", "Effect")),
        Column("iotum", "Iotum", parse_iotum_units, "Such as “3 io, 1 apt clay”."),
        Column("parts", "Parts", cells.parse_integer),
        Column("materials", "Materials", cells.parse_integer),
        Column("size", "Size", cells.parse_integer, "In feet.", aliases=("Size in feet",)),
        Column("health", "Health", cells.parse_integer, "What it adds to a community, as do the next three."),
        Column("infrastructure", "Infrastructure", cells.parse_integer),
        Column("damage", "Damage", cells.parse_integer, aliases=("Damage inflicted",)),
        Column("armor", "Armor", cells.parse_integer, aliases=("Armour",)),
        Column("note", "Special ability"),
        Column("defensive", "Defensive", cells.parse_boolean, "Yes for a wall or a tower."),
        Column(
            "one_only",
            "Only one counts",
            cells.parse_boolean,
            "Yes if a second adds nothing, as with a city hall.",
        ),
        SECRET_COLUMN,
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.library = {plan.key: plan for plan in plans.list_visible_plans(game)}
        self.keys_by_name = {normalize_name(plan.name): key for key, plan in self.library.items()}
        # The plans that this import adds or renames.
        self.newly_named: list[tuple[Plan, ImportResult]] = []
        self.stored_plans = {plan.key: plan for plan in game.all(Plan)}
        self.seen_names: set[str] = set()

    def export_rows(self) -> Iterator[RowValues]:
        for plan in self.library.values():
            labels = {"kind": plan.kind.label, "iotum": format_iotum_units(plan.iotum)}
            yield self.get_column_values(plan) | labels | {"row_id": plan.key}

    def build_example_rows(self) -> Iterable[RowValues]:
        return [
            {"name": "Fog still", "kind": "Installation", "level": 3, "about": "Wrings water out of the air."}
            | {"iotum": "4 io, 2 apt clay", "parts": 20, "size": 15, "health": 1},
            {
                "name": "Gatehouse",
                "kind": "Commonplace structure",
                "level": 5,
                "materials": 40,
                "defensive": True,
            },
        ]

    def import_row(self, values: RowValues, result: ImportResult, row_id: str = "") -> None:
        """Update the plan that `row_id` or the name identifies, or add one."""
        existing_plan = self.library[row_id] if row_id else self._find_by_name(values)
        row = (
            self.stored_plans.get(existing_plan.key) or Plan.from_starter(existing_plan)
            if existing_plan
            else Plan()
        )
        result.is_new = existing_plan is None
        iotum = values.pop("iotum", row.iotum) or {}
        if existing_plan and values.get("secret"):
            plans.save_snapshot(self.game, existing_plan)
        self.assign_values(row, values, result)
        if "name" in values:
            self.newly_named.append((row, result))
        result.record_change("Iotum", format_iotum_units(row.iotum), format_iotum_units(iotum))
        row.iotum = dict(iotum)
        if iotum and not row.crafting_kind.is_numenera:
            raise RuleViolationError("Commonplace work takes no iotum.")
        if result.changes:
            self._add_if_unsaved(row)

    def _find_by_name(self, values: RowValues) -> Blueprint | None:
        """Return the plan that `values` names, and drop that name, or return None for a new plan."""
        self.require_values(values, "name")
        if (name := normalize_name(values["name"])) in self.seen_names:
            raise RuleViolationError("An earlier row has a plan of this name.")
        self.seen_names.add(name)
        if (key := self.keys_by_name.get(name)) and key not in self.keyed_row_ids:
            del values["name"]
            return self.library[key]
        self.require_values(values, "kind", "level")
        return None

    def finish_import(self, report: ImportReport, resolver: ConflictResolver) -> None:
        """Check for duplicate names last, so that two plans can swap names."""
        name_counts = Counter(normalize_name(plan.name) for plan in plans.list_visible_plans(self.game))
        for row, result in self.newly_named:
            if name_counts[normalize_name(row.name)] > 1:
                result.error = f"Another plan is called {cells.quote_cell(row.name)}."

    def _add_if_unsaved(self, row: Plan) -> None:
        if not row.serial:
            if len(self.stored_plans) >= plans.MAX_PLANS:
                raise RuleViolationError(f"A campaign holds at most {plans.MAX_PLANS:,} plans of its own.")
            self.stored_plans[row.key] = self.game.add(row)
