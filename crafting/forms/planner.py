"""The planner form, which builds a draft project from the crafter's choices."""

from typing import Any

from django import forms

from campaigns.forms.base import GameForm, RowField
from campaigns.models.fields import MAX_NAME_LENGTH
from campaigns.rules.calendar import Unit
from campaigns.rules.text_normalization import get_sort_key, normalize_name
from characters.models import CYPHER, Ability, Character, Skill
from characters.rules import types
from characters.rules.checks import MAX_ASSETS
from characters.services import checks
from communities.models import Community, Structure
from communities.services.allegiance import get_home_community
from crafting.forms import dates
from crafting.forms.fields import CountField, IotumField, build_iotum_choices
from crafting.forms.site import build_site_fields, clean_site_fields
from crafting.models import Project, Repairable
from crafting.rules import material_costs
from crafting.rules.blueprint import Blueprint
from crafting.rules.difficulty import MAX_DIFFICULTY, SKILL_LABELS
from crafting.services import projects, repairs
from crafting.services.projects import ProjectDraft
from crafting.services.supplies import Supply
from maps.services import layouts

ADEPT_BUILDER = "adept builder"
# Form fields that are copied unchanged to the `Project` field of the same name.
COPIED_FIELDS = (
    "level", "helper", "assets", "ability", "effort", "effort_from",
    "interference", "exempt", "ignores_kin", "rod", "uses_common", "changes",
)  # fmt: skip
# Values for the fields that the form omits for this plan or crafter.
OMITTED_FIELD_DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("modifications", "extra_steps", "effort", "height", "interference"), 0),
    **dict.fromkeys(("name", "changes", "modification_iotum"), ""),
    **dict.fromkeys(("styled", "rod", "uses_common", "ignores_kin", "only_missing", "over_limit"), False),
    **dict.fromkeys(("x", "y", "helper", "exempt")),
    "skills": (),
    "effort_from": 1,
}


class PlannerForm(GameForm):
    """The options for building `plan`. If `repairing` is given, `plan` is its repair plan."""

    def __init__(
        self,
        *args: Any,
        plan: Blueprint,
        crafter: Character,
        repairing: Repairable | None = None,
        **kwargs: Any,
    ) -> None:
        self.plan, self.crafter, self.repairing = plan, crafter, repairing
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        game, plan = self.game, self.plan
        self.community: Community | None = (
            self.repairing.community
            if isinstance(self.repairing, Structure)
            else get_home_community(game, self.crafter)
        )
        self.layout = layouts.get_layout(game, self.community) if self.community else None
        stock = Supply(game, self.crafter, self.community).get_available_units()
        self.iotum = [
            (key, f"{label} (have {stock[key]:,})") for key, label in build_iotum_choices(game) if stock[key]
        ]
        self.groups: dict[str, list[str]] = {}
        if not self.repairing:
            self._add_design_fields()
        self._add_easing_fields()
        self._add_stock_fields()
        if not self.repairing:
            self._add_modification_fields()
        if self.community and not self.repairing and plan.kind.definition.is_placeable:
            self._add_site_fields(self.community)
        if self.crafter.system == CYPHER and self.crafter.effort:
            self._add_fields(
                "effort",
                effort=CountField(self.crafter.effort, label="Levels on each roll"),
                effort_from=CountField(MAX_DIFFICULTY, minimum=1, label="From subtask"),
            )
        self._add_fields(
            "deadline",
            **dates.build_date_fields(game.calendar, game.calendar.add_duration(game.today, 2, Unit.MONTH)),
        )

    def _add_fields(self, group: str, **fields: forms.Field) -> None:
        """Add `fields` to the form, in the display group `group`."""
        self.fields.update(fields)
        self.groups.setdefault(group, []).extend(fields)

    def _add_design_fields(self) -> None:
        """Add the fields for the product's name and level."""
        # `min_value` stays 1, because the rules give a better message for a level below `plan.level`.
        level = forms.IntegerField(min_value=1, max_value=10, initial=self.plan.level)
        level.widget.attrs["min"] = self.plan.level
        name = forms.CharField(
            max_length=MAX_NAME_LENGTH, required=False, label="Call it", initial=self.plan.name
        )
        self._add_fields("main", name=name, level=level)

    def _add_easing_fields(self) -> None:
        """Add the fields for assets, abilities, a helper, skills and exceeding the project limit."""
        game, crafter = self.game, self.crafter
        is_adept_builder = any(
            normalize_name(row.name) == ADEPT_BUILDER for row in game.where(Ability, character=crafter)
        )
        self._add_fields(
            "main",
            assets=CountField(game.get_rule_value(MAX_ASSETS)),
            ability=CountField(
                10, label="Abilities", initial=int(is_adept_builder and self.plan.kind.is_numenera)
            ),
        )
        if others := [pc for pc in game.all(Character) if pc.pk != crafter.pk]:
            self._add_fields("main", helper=RowField(game, Character, others, empty="Nobody"))
        skills_by_key = {
            str(skill.serial): skill
            for skill in sorted(game.where(Skill, character=crafter), key=lambda row: get_sort_key(row.name))
            if not skill.numenera_skill
        }
        self.skill_levels = {
            key: level
            for key, skill in skills_by_key.items()
            if (level := checks.get_skill_level(game, crafter, skill.name))
        }
        if self.skill_levels:
            choices = [
                (key, f"{skills_by_key[key]} ({SKILL_LABELS[level].lower()})")
                for key, level in self.skill_levels.items()
            ]
            skills = forms.MultipleChoiceField(
                label="Skills that apply",
                choices=choices,
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
            self._add_fields("main", skills=skills)
        if game.is_gm and projects.is_at_project_limit(game, crafter):
            label = f"An ability or equipment lets {crafter} run more projects than their tier"
            self._add_fields("main", over_limit=forms.BooleanField(label=label, required=False))

    def _add_stock_fields(self) -> None:
        """Add the fields for using the community's stock and for substituting iotum."""
        if self.community:
            label = f"Draw on {self.community}’s stock when {self.crafter}’s runs out"
            self._add_fields(
                "stock", uses_common=forms.BooleanField(label=label, required=False, initial=True)
            )
        for required_key in self.plan.iotum:
            choices = [("", "No substitute"), *(choice for choice in self.iotum if choice[0] != required_key)]
            field = IotumField(
                label=f"In place of {material_costs.get_lowercase_name(required_key)}", choices=choices
            )
            self._add_fields("stock", **{f"for_{required_key}": field})
        if self.plan.iotum:
            label = "Substitute only the units that are missing"
            self._add_fields(
                "stock", only_missing=forms.BooleanField(label=label, required=False, initial=True)
            )

    def _add_modification_fields(self) -> None:
        if self.plan.kind.is_numenera:
            self._add_fields(
                "modifications",
                modifications=CountField(10, label="Changes of effect"),
                extra_steps=CountField(10, label="Further steps"),
                modification_iotum=IotumField(
                    label="Iotum for each change", choices=[("", "None"), *self.iotum]
                ),
            )
        if self.plan.kind.is_numenera or self.plan.parts:
            label = "Give it a fine appearance, for double the parts"
            self._add_fields("modifications", styled=forms.BooleanField(label=label, required=False))
        self._add_fields(
            "modifications",
            changes=forms.CharField(label="Describe the changes", max_length=100, required=False),
        )

    def _add_site_fields(self, community: Community) -> None:
        self._add_fields("site", **build_site_fields(self.game, community, self.plan.kind))
        if self.plan.kind.definition.emits_field:
            label = "Shrink its field with a scalar boson rod"
            self._add_fields("site", rod=forms.BooleanField(label=label, required=False))

    def clean_helper(self) -> Character | None:
        """Reject a helper who is away."""
        helper: Character | None = self.cleaned_data["helper"]
        if helper and Project(crafter=self.crafter).is_away(helper):
            raise forms.ValidationError(f"{helper} is away, and cannot help.", code="helper_absent")
        return helper

    def clean(self) -> dict[str, Any]:
        """Require both site coordinates or neither, and default the height to 0."""
        super().clean()
        clean_site_fields(self)
        return self.cleaned_data

    @property
    def chosen(self) -> dict[str, Any]:
        """The cleaned values, with initial values for the fields that are missing or invalid."""
        initial = {name: field.initial for name, field in self.fields.items() if field.initial is not None}
        return (
            OMITTED_FIELD_DEFAULTS | {"level": self.plan.level} | initial | getattr(self, "cleaned_data", {})
        )

    @property
    def bound_groups(self) -> dict[str, list[forms.BoundField]]:
        """The bound fields, by display group."""
        return {group: [self[name] for name in names] for group, names in self.groups.items()}

    @property
    def open_groups(self) -> set[str]:
        """The names of the field groups that contain an error, which are shown expanded."""
        return {group for group, names in self.groups.items() if self.errors.keys() & names}

    def get_deadline(self) -> int | None:
        """Return the day index of the chosen deadline, or None if the date is incomplete."""
        return dates.parse_date_fields(self.game.calendar, self.chosen)

    def build_draft(self) -> ProjectDraft:
        """Build an unsaved project and its cost options from the `chosen` values."""
        values = self.chosen
        shared_holder = self.community if values["uses_common"] else None
        available_units = (
            Supply(self.game, self.crafter, shared_holder).get_available_units()
            if values["only_missing"]
            else {}
        )
        substitutes = {
            required_key: substitute_key
            for required_key, units in self.plan.iotum.items()
            if (substitute_key := values.get(f"for_{required_key}"))
            and substitute_key != required_key
            and available_units.get(required_key, 0) < units
        }
        choices = material_costs.CostOptions(
            values["level"],
            substitutes,
            available_units,
            **{name: values[name] for name in ("modifications", "modification_iotum", "styled", "rod")},
        )
        project = Project(
            **Project.get_design_values(self.plan) | {name: values[name] for name in COPIED_FIELDS},
            crafter=self.crafter,
            community=self.community,
            plan_key=self.plan.key,
            skill=self._compute_skill_level(values["skills"]),
            substitution=choices.substitution_hinders,
            modifications=choices.modifications and choices.modifications + values["extra_steps"],
        )
        project.name = values["name"] or self.plan.name
        if values["x"] is not None and values["y"] is not None:
            project.x, project.y, project.height = values["x"], values["y"], values["height"]
        if self.repairing:
            setattr(project, "structure" if isinstance(self.repairing, Structure) else "item", self.repairing)
            project.repaired_condition = self.repairing.condition
            project.repair_steps = repairs.get_repair_easing(self.game, self.repairing)
        return ProjectDraft(self.plan, project, choices, values["over_limit"])

    def _compute_skill_level(self, selected_keys: list[str]) -> int:
        """Sum the selected skills, and crafting for numenera, clamped to −1 through 2."""
        crafting = (
            checks.get_skill_level(self.game, self.crafter, types.CRAFTING)
            if self.plan.kind.is_numenera
            else 0
        )
        steps = crafting + sum(self.skill_levels[key] for key in set(selected_keys))
        return max(min(SKILL_LABELS), min(max(SKILL_LABELS), steps))
