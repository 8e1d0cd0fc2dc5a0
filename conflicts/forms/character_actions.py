"""Forms for declaring, ruling on and rolling a PC's action in a conflict."""

from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.forms.base import GameForm, RowField, RowForm
from campaigns.forms.dice import FacesField
from campaigns.models import GameRow
from campaigns.models.fields import MAX_LINE_LENGTH
from campaigns.rules.dice_input import build_submitted_dice
from characters.forms import CheckForm
from characters.models import CYPHER
from characters.rules.checks import Check, Pool
from characters.services import pools
from conflicts.forms.conflict import validate_effect_amount
from conflicts.models import CharacterAction, Combatant
from conflicts.rules.battle import Outcome
from conflicts.rules.community_tasks import COMMUNITY_TASKS, CommunityTask
from conflicts.services import battles, character_actions


class AbilityForm(GameForm):
    words = forms.CharField(
        label="What do you do?",
        max_length=MAX_LINE_LENGTH,
        help_text="Name an ability, a cypher or a plan. The GM says what it is worth, and then you roll.",
        widget=forms.TextInput({"list": "abilities", "autocomplete": "off"}),
    )


class RulingForm(RowForm[CharacterAction]):
    class Meta:
        model = CharacterAction
        fields = ["effect", "amount", "target", "difficulty"]

    def configure_fields(self) -> None:
        self.fields["effect"].required = self.fields["target"].required = True
        super().configure_fields()
        fight = battles.build_fight(self.game, self.instance.conflict)
        default_difficulty = character_actions.compute_default_difficulty(self.game, fight)
        help_text = f"Empty means the usual {default_difficulty}. At 0 it needs no roll."
        self.fields["difficulty"].help_text = help_text

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return the possible targets: the combatants that are standing and not hidden."""
        rows = self.game.where(Combatant, conflict=self.instance.conflict, outcome=Outcome.STANDING)
        return [row for row in rows if not row.is_hidden]

    def clean(self) -> dict[str, Any]:
        """Reject an amount below 1 for an effect that cannot be negative."""
        cleaned = super().clean()
        validate_effect_amount(self)
        return cleaned


class RollForm(CheckForm):
    """The Pool, skill, assets and Effort for an action's roll. The action supplies the difficulty."""

    def __init__(self, *args: Any, action: CharacterAction, **kwargs: Any) -> None:
        self.action = action
        super().__init__(*args, character=action.character, **kwargs)

    def configure_fields(self) -> None:
        super().configure_fields()
        game, action = self.game, self.action
        self.fight = battles.build_fight(game, action.conflict)
        del self.fields["difficulty"]
        if self.character.system == CYPHER:
            self._add_effort_fields()
        else:
            del self.fields["effort"], self.fields["initial_cost"]
            self.fields["pool"].label, self.fields["pool"].initial = "Attribute", Pool.INTELLECT
            self.fields["skill"].label = "What helps"
        if action.task in COMMUNITY_TASKS:
            self._add_target_field(COMMUNITY_TASKS[action.task])
        self.order_fields(["target", "effort", "pool", "skill"])

    def _add_target_field(self, task: CommunityTask) -> None:
        """Offer other targets, because another PC's success may have made the declared one pointless."""
        game, action = self.game, self.action
        estimator = character_actions.build_impact_estimator(game, action.conflict)
        targets = list(character_actions.iter_task_targets(game, action.conflict, estimator, task))
        if targets and targets != [action.target]:
            label = "Against" if task.hostile else "For"
            self.fields["target"] = RowField(game, Combatant, targets, label=label, initial=action.target)

    def _add_effort_fields(self) -> None:
        """Add a Cypher PC's fields: the Pool, the Effort level and an optional d20 face."""
        states = [pools.get_pool_state(self.game, self.character, pool) for pool in Pool]
        self.fields["pool"] = forms.TypedChoiceField(
            label="Paid from",
            choices=[
                (state.pool, f"{state.pool.capitalize()}: {state.left} left, Edge {state.edge}")
                for state in states
            ],
            coerce=Pool,
            initial=max(states, key=lambda state: (state.edge, state.left)).pool,
        )
        self.fields["effort"] = forms.TypedChoiceField(
            choices=[(level, str(level or "None")) for level in range(self.character.effort + 1)],
            coerce=int,
            initial=0,
            widget=forms.RadioSelect({"class": "steps"}),
        )
        self.fields["die"] = FacesField(
            label="Your own d20",
            help_text="Empty lets Aldeia roll.",
            widget=forms.TextInput({"inputmode": "numeric"}),
        )

    def build_check(self) -> Check:
        """Return the chosen Pool, skill, assets and Effort as a `Check` of difficulty 0."""
        data = self.cleaned_data if self.is_valid() else {}
        return Check(
            0,
            **{
                name: data[name]
                for name in ("pool", "skill", "assets", "effort", "initial_cost")
                if name in data
            },
        )

    def save(self) -> str:
        """Roll the action against the chosen target, and return the summary of the result."""
        self.action.target = self.cleaned_data.get("target", self.action.target)
        return character_actions.roll_action(
            self.game,
            self.action,
            self.build_check(),
            build_submitted_dice(self.cleaned_data.get("die", ()), 1, "die"),
        )
