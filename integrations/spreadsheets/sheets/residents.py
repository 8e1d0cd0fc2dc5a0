"""The spreadsheet of residents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from campaigns.models.fields import build_enum_choices
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from communities.models import Community, Resident, Structure
from communities.rules.stats import Scope, Stat
from communities.services.allegiance import list_fostered_communities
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

STAT_LABELS = {stat.value: stat.capitalize() for stat in Stat if stat not in {Stat.WATCHFUL, Stat.NOTE}}
SCOPE_LABELS = dict(build_enum_choices(Scope))


class ResidentSheet(Sheet):
    key, title, icon, url_name = "residents", "Residents", "users", "communities:region"
    about = (
        "Named NPCs. A downloaded row changes its resident, and so does one with their name and community."
    )
    columns = (
        replace(NAME_COLUMN, aliases=("Resident", "NPC")),
        Column(
            "community",
            "Community",
            about="Empty means the one that the PCs foster.",
            aliases=("Settlement", "Town", "Village", "Home"),
        ),
        Column("role", "Role", aliases=("Job", "Occupation", "Profession")),
        LEVEL_COLUMN,
        Column("structure", "Found at", about="One of the community’s structures."),
        Column("notes", "Notes", cells.parse_multiline_text, aliases=("Description",)),
        GM_NOTES_COLUMN,
        SECRET_COLUMN,
        Column("amount", "Bonus", cells.parse_integer, "What a key NPC adds to the stat in the next column."),
        Column(
            "stat",
            "Stat",
            cells.build_choice_parser(STAT_LABELS),
            "Health, infrastructure, damage, armor, rank or social.",
        ),
        Column(
            "scope",
            "Rank counts",
            cells.build_choice_parser(SCOPE_LABELS),
            "For rank: outright, attacks, defence and so on.",
        ),
    )

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        communities = game.all(Community)
        self.communities, self.fostered = NameIndex(communities), list_fostered_communities(game)
        self.residents = {
            community.pk: NameIndex(game.where(Resident, community=community)) for community in communities
        }
        self.structures = {
            community.pk: NameIndex(game.where(Structure, community=community)) for community in communities
        }

    def export_rows(self) -> Iterator[RowValues]:
        for row in self.game.all(Resident):
            names = {
                "row_id": str(row.pk),
                "community": row.community.name,
                "structure": str(row.structure or ""),
            }
            bonus = {"amount": row.amount, "stat": STAT_LABELS[row.stat], "scope": SCOPE_LABELS[row.scope]}
            values = self.get_column_values(row) | names | {"name": str(row)}
            yield values | (bonus if row.amount else dict.fromkeys(bonus))

    def build_example_rows(self) -> Iterable[RowValues]:
        common_values = {"community": str(next(iter(self.fostered), ""))}
        return [
            common_values
            | {"name": "The ferrywoman", "role": "Ferry keeper", "level": 2, "notes": "Knows every shoal."},
            common_values
            | {"name": "The bonesetter", "role": "Healer", "level": 4, "amount": 1, "stat": "Health"},
        ]

    def import_row(self, values: RowValues, result: ImportResult, row_id: str = "") -> None:
        """Update the resident that `row_id` or the name and community identify, or add one."""
        if not (row := self.game.get(Resident, row_id)):
            row = self._find_or_add_resident(values, result)
        elif "community" in values:
            self._move_resident(row, self._find_community(values.pop("community")), result)
        if "structure" in values:
            self._set_structure(row, values.pop("structure"), result)
        self.assign_values(row, values, result)
        # A deputy is displayed under the follower's name.
        if row.follower and "name" in values:
            row.follower.name = row.name
        if row.stat != Stat.RANK and row.scope != Scope.OUTRIGHT:
            raise RuleViolationError(
                "Only a change of rank can be for one purpose, so Rank counts must be Outright."
            )

    def _find_or_add_resident(self, values: RowValues, result: ImportResult) -> Resident:
        self.require_values(values, "name")
        community = self._find_community(values.pop("community", None))
        if row := self.residents[community.pk].claim(values["name"], self.keyed_row_ids):
            del values["name"]
            return row
        result.is_new = True
        result.changes.append(f"In {community}")
        return self.game.add(Resident(community=community))

    def _move_resident(self, row: Resident, community: Community, result: ImportResult) -> None:
        if community != row.community:
            if row.is_administrator:
                raise RuleViolationError(
                    f"{row} administers {row.community}. Name another administrator there first."
                )
            result.record_change("Community", row.community, community)
            result.record_change("Found at", str(row.structure or ""), "")
            row.community, row.structure = community, None

    def _find_community(self, name: str | None) -> Community:
        """Return the community called `name`, or without a name the only fostered one, or raise."""
        if name:
            return self.communities.require_unique(name, "community")
        if len(self.fostered) != 1:
            raise RuleViolationError(
                f"Community is empty, and the PCs foster {len(self.fostered)}. Name one."
            )
        return self.fostered[0]

    def _set_structure(self, row: Resident, name: str | None, result: ImportResult) -> None:
        """Assign the resident `row` to its community's structure called `name`, or to none."""
        if (before := str(row.structure or "")) != (name or ""):
            structures = self.structures[row.community_id]
            row.structure = structures.require_first(name, f"structure of {row.community}") if name else None
            result.record_change("Found at", before, str(row.structure or ""))
