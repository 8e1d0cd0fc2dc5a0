"""Forms for project settings, subtask and check rolls, item conditions and automatons."""

from typing import Any

from django import forms

from campaigns.forms.base import EditForm, GameForm, RowField, RowForm
from campaigns.models.fields import MAX_NAME_LENGTH
from campaigns.rules.text_normalization import get_sort_key
from characters.models import CYPHER, Character, Follower, Item
from characters.rules.checks import MAX_ASSETS, Check
from characters.services import checks
from communities.rules.structures import Condition
from crafting.forms.fields import (
    CountField,
    D20FaceField,
    list_damageable_belongings,
    list_playable_characters,
)
from crafting.models import Automaton
from crafting.rules.difficulty import MAX_DIFFICULTY
from crafting.rules.repair import CONDITION_LABELS
from crafting.services import plans, staffing
from crafting.services.project_state import ProjectState


class ProjectStateForm(GameForm):
    def __init__(self, *args: Any, state: ProjectState, **kwargs: Any) -> None:
        self.state, self.project = state, state.project
        super().__init__(*args, game=state.game, **kwargs)


class ProjectSettingsForm(EditForm, ProjectStateForm):
    """Edits a project's helper, stock source and Effort. A GM can also delegate it and grant easing."""

    def configure_fields(self) -> None:
        game, project, fields = self.game, self.project, self.fields
        others = [pc for pc in game.all(Character) if pc is not project.crafter]
        fields["helper"] = RowField(
            game, Character, others, empty="Nobody", help_text="A helper eases it by 1 step."
        )
        if project.community:
            label = f"Replace lost iotum from {project.community}’s stock too"
            fields["uses_common"] = forms.BooleanField(label=label, required=False)
        if self.state.allows_effort:
            fields["effort"] = CountField(
                max(project.crafter.effort, project.effort), label="Levels of Effort on each roll"
            )
            fields["effort_from"] = CountField(MAX_DIFFICULTY, minimum=1, label="Effort from subtask")
        if game.is_gm:
            fields["granted"] = CountField(
                MAX_DIFFICULTY,
                label="Ease each roll by",
                help_text="Steps that you grant, for a workshop, a cypher or a clever idea.",
            )
            fields["follower"] = RowField(
                game,
                Follower,
                game.all(Follower),
                empty="Nobody",
                label="Hand over to",
                help_text="One with a modification in the craft works on while the crafter is away.",
            )
            fields["ally"] = forms.CharField(
                label="Or to an ally",
                max_length=MAX_NAME_LENGTH,
                required=False,
                help_text="Anyone else whom you judge to be trained and free. A PC spends a task slot.",
            )
        self.initial = {name: getattr(project, name) for name in fields}
        if project.ally_character:
            self.initial["ally"] = project.ally_character.name

    def save(self) -> str:
        """Apply the helper, delegate and other settings to the project, and return a summary."""
        values = dict(self.cleaned_data)
        staffing.set_helper(self.game, self.project, values.pop("helper"))
        if "follower" in values:
            staffing.delegate_project(self.game, self.project, values.pop("follower"), values.pop("ally"))
        for name, value in values.items():
            setattr(self.project, name, value)
        return f"Changed the work on {self.project}"


class SubtaskForm(ProjectStateForm):
    def configure_fields(self) -> None:
        state, crafter = self.state, self.project.crafter
        # `turn` is the roll count that the page showed, so a repeated submission is rejected.
        self.fields["turn"] = forms.IntegerField(widget=forms.HiddenInput, initial=self.project.table_rolls)
        if state.allows_effort and state.job.difficulty:
            self.fields["effort"] = forms.IntegerField(
                label="Effort",
                min_value=0,
                max_value=crafter.effort,
                required=False,
                initial=state.default_effort,
            )
        if crafter.system == CYPHER and state.job.difficulty:
            self.fields["face"] = D20FaceField()

    def clean_turn(self) -> None:
        """Reject a repeated submission, whose `turn` differs from the project's roll count."""
        if self.cleaned_data["turn"] != self.project.table_rolls:
            raise forms.ValidationError("That roll has been made already.")


class CheckForm(GameForm):
    """One roll by one of the viewer's characters, who are listed by descending chance of success."""

    def __init__(self, *args: Any, check: Check, **kwargs: Any) -> None:
        self.check = check
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        game = self.game
        odds = {
            pc: checks.compute_success_chance(game, pc, checks.apply_rest_day_easing(game, pc, self.check))
            for pc in list_playable_characters(game)
        }
        pcs = sorted(odds, key=lambda pc: -odds[pc])
        character_field = RowField(
            game, Character, pcs, label="Who", help_text="The chance is before assets and Effort."
        )
        character_field.choices = [(str(pc.pk), f"{pc}: {odds[pc]:.0%}") for pc in pcs]
        self.fields["character"] = character_field
        self.fields["assets"] = CountField(game.get_rule_value(MAX_ASSETS))
        self.fields["effort"] = CountField(max((pc.effort for pc in pcs), default=0), label="Effort")
        if any(pc.system == CYPHER for pc in pcs):
            self.fields["face"] = D20FaceField()


class ConditionForm(GameForm):
    def configure_fields(self) -> None:
        game, items = self.game, list_damageable_belongings(self.game)
        self.fields["item"] = item_field = RowField[Any](game, Item, items)
        item_field.choices = [(str(item.pk), f"{item.character}: {item}") for item in items]
        self.fields["condition"] = forms.TypedChoiceField(
            choices=[(state, label.capitalize()) for state, label in CONDITION_LABELS.items()],
            coerce=Condition,
        )
        designs = [
            (plan.key, plan.name)
            for plan in plans.list_visible_plans(game)
            if not (plan.secret or plan.kind.definition.joins_community or plan.kind.definition.is_automaton)
        ]
        self.fields["design"] = forms.ChoiceField(
            label="Same kind as",
            choices=[("", "No change"), *sorted(designs, key=lambda choice: get_sort_key(choice[1]))],
            required=False,
            help_text="The plan that sets the difficulty and the iotum of a repair.",
        )


class LearnPlanForm(GameForm):
    def configure_fields(self) -> None:
        self.fields["character"] = RowField(
            self.game, Character, list_playable_characters(self.game), label="Who"
        )


class AutomatonForm(RowForm[Automaton]):
    class Meta:
        model = Automaton
        fields = ("name", "level", "thinks", "notes")
