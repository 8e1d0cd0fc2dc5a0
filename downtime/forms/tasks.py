"""Forms that queue a task, edit a bond or a treaty, and found a satellite."""

from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.forms.base import GameForm, RowField, RowForm
from campaigns.models import GameRow
from campaigns.models.fields import MAX_NAME_LENGTH
from campaigns.rules.text_normalization import normalize_name
from characters.models import CYPHER, Character, Follower, PoolModifier
from characters.rules import iotum
from communities.models import Community, Standing
from communities.services.allegiance import get_home_community
from downtime import relationships
from downtime.catalogue import get_event_stage
from downtime.models import Bond, Event, Treaty
from downtime.rules.tasks.kinds import POOL, SUPPLY, Choice, Number, OneOf, Option, Pick, TaskKind, Text
from downtime.task_queue import choice_options, queue_commands


class PickField(forms.ChoiceField):
    """Cleans to an option's key, and accepts the option's name for it."""

    def __init__(self, options: list[Option], **kwargs: Any) -> None:
        super().__init__(choices=[(option.key, option.label) for option in options], **kwargs)
        self.keys_by_name = {normalize_name(option.name): option.key for option in options if option.name}

    def to_python(self, value: Any) -> str:
        """Return the option key for `value`, which is a key or an option's name."""
        text = str(super().to_python(value))
        return text if self.valid_value(text) else self.keys_by_name.get(normalize_name(text), text)


class TaskForm(GameForm):
    """The form for any task kind, built from its choices. `pick` is the key of the option to preselect."""

    def __init__(
        self, *args: Any, character: Character, kind: TaskKind, pick: str = "", **kwargs: Any
    ) -> None:
        self.character, self.kind, self.pick = character, kind, pick
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        """Add a field for each choice of the task kind, and `repeat` if it applies."""
        for choice in self.kind.choices:
            if field := self._build_field(choice):
                self.fields[choice.name] = field
        if self.kind.repeats or self.kind.check:
            label = "Repeat until I stop it" if self.kind.repeats else "Keep trying until it works"
            # Upkeep that is queued from a lapse warning repeats by default, or it would lapse next time.
            is_lapsing = bool(self.pick) and self.kind.is_upkeep
            self.fields["repeat"] = forms.BooleanField(label=label, required=False, initial=is_lapsing)

    def _build_field(self, choice: Choice) -> forms.Field | None:
        """Return the form field for `choice`, or None if it is optional and has no options."""
        label = choice.label
        match choice:
            case OneOf(options=options):
                preferred_keys = [self.pick, *self._list_short_supplies()] if choice is SUPPLY else []
                initial = next((key for key in preferred_keys if key in dict(options)), options[0][0])
                is_irrelevant = choice is POOL and self.character.system != CYPHER
                widget = forms.HiddenInput if is_irrelevant else forms.RadioSelect
                return forms.ChoiceField(label=label, choices=options, initial=initial, widget=widget)
            case Number(low=low, high=high, default=default):
                return forms.IntegerField(label=label, min_value=low, max_value=high, initial=default)
            case Text(required=required):
                return forms.CharField(label=label, max_length=MAX_NAME_LENGTH, required=required)
            case Pick(source=source, empty=empty):
                available_options = choice_options.list_options(self.game, self.character, source)
                if not empty:
                    initial_key = self._choose_initial_key(
                        choice, [option.key for option in available_options]
                    )
                    return PickField(available_options, label=label, initial=initial_key)
                if available_options:
                    return PickField([Option("", empty), *available_options], label=label, required=False)
        return None

    def _list_short_supplies(self) -> list[str]:
        """Return the supplies that the PC's community has an open shortage of."""
        events = self.game.list_visible(
            Event, community=get_home_community(self.game, self.character), draft=False
        )
        return [supply.value for event in events if (supply := get_event_stage(self.game, event).supply)]

    def _choose_initial_key(self, choice: Pick, keys: list[str]) -> str | None:
        """Return `self.pick` if it is in `keys`, else the first key that can be queued, else the first."""
        if self.pick in keys:
            return self.pick
        drafts = (
            (key, queue_commands.build_task(self.game, self.character, self.kind.key, {choice.name: key}))
            for key in keys
        )
        return next(
            (key for key, draft in drafts if not queue_commands.get_enqueue_violation(self.game, draft)),
            next(iter(keys), None),
        )

    def get_choice_values(self) -> dict[str, Any]:
        """Return each choice's cleaned value, or its initial value if it has no valid one."""
        cleaned = getattr(self, "cleaned_data", {})
        values = {
            name: cleaned.get(name, field.initial) for name, field in self.fields.items() if name != "repeat"
        }
        return {name: value for name, value in values.items() if value is not None}


class BondForm(RowForm[Bond]):
    class Meta:
        model = Bond
        fields = ["name", "every"]

    def clean_name(self) -> str:
        """Reject a name that another bond of the same character has."""
        name: str = self.cleaned_data["name"]
        character = self.instance.character
        if relationships.get_bond_by_name(self.game, character, name) not in {None, self.instance}:
            raise forms.ValidationError(f"{character} has another loved one of that name.")
        return name

    def save(self, commit: bool = True) -> Bond:
        """Reschedule the bond if its upkeep interval changed, and rename its Pool modifiers."""
        bond = self.instance
        if bond.every != self.initial["every"]:
            relationships.reschedule_bond(self.game, bond, self.initial["every"])
        for pool_modifier in self.game.where(PoolModifier, source=bond.source):
            pool_modifier.name = bond.name
        return bond


class TreatyForm(RowForm[Treaty]):
    class Meta:
        model = Treaty
        fields = ["community", "neighbour", "terms", "iotum", "secret"]

    def configure_fields(self) -> None:
        """Limit `iotum` to tradable levels, and add `keeper` for a new treaty."""
        super().configure_fields()
        rows = [
            row
            for row in iotum.list_iotum(self.game.get_rule_value)
            if 0 < row.level <= relationships.MAX_TRADED_IOTUM_LEVEL
        ]
        self.fields["iotum"] = forms.ChoiceField(
            label="Iotum, if that is the trade",
            choices=[("", "None"), *((r.key, r.name) for r in rows)],
            required=False,
        )
        if self.is_new:
            self.fields["keeper"] = RowField(
                self.game,
                Character,
                self.game.all(Character),
                empty="Nobody yet",
                label="Kept by",
                help_text="Monthly visits take one of their slots. Without them it lapses in a month.",
            )

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return all communities: neighbours first for `neighbour`, else fostered ones first."""
        first = Standing.NEIGHBOUR if name == "neighbour" else Standing.FOSTERED
        return sorted(self.game.all(Community), key=lambda community: community.standing != first)

    def clean(self) -> dict[str, Any]:
        """Require two different sides and an iotum for an iotum trade, and reject duplicates."""
        cleaned = super().clean()
        if cleaned.get("community") and cleaned["community"] == cleaned.get("neighbour"):
            self.add_error("neighbour", "A treaty takes two communities. Add the neighbour first.")
        if cleaned.get("terms") == Treaty.Terms.IOTUM and not cleaned.get("iotum"):
            self.add_error(
                "iotum", f"Choose the iotum, of level {relationships.MAX_TRADED_IOTUM_LEVEL} or lower."
            )
        if duplicate := self._find_duplicate_treaty(cleaned):
            self.add_error(
                "terms", f"{duplicate.community} and {duplicate.neighbour} have that treaty already."
            )
        return cleaned

    def _find_duplicate_treaty(self, cleaned: dict[str, Any]) -> Treaty | None:
        terms, sides = cleaned.get("terms"), {cleaned.get("community"), cleaned.get("neighbour")}
        matches = [t for t in self.game.where(Treaty, terms=terms) if {t.community, t.neighbour} == sides]
        return next((t for t in matches if not t.is_trade and self.instance not in matches), None)


class SatelliteForm(GameForm):
    name = forms.CharField(label="The satellite's name", max_length=MAX_NAME_LENGTH)

    def configure_fields(self) -> None:
        """Add the two fields for the administrator: a follower, or an NPC's name."""
        followers = self.game.all(Follower)
        field = RowField(self.game, Follower, followers, empty="None", label="A follower runs it")
        field.choices = [
            ("", "None"),
            *((f.pk, f"{f} (level {f.level}, with {f.character})") for f in followers),
        ]
        self.fields["follower"] = field
        self.fields["npc"] = forms.CharField(
            label="Or an NPC does, named", max_length=MAX_NAME_LENGTH, required=False
        )

    def clean(self) -> dict[str, Any]:
        """Require a follower or an NPC as the administrator."""
        cleaned = self.cleaned_data
        if not (cleaned.get("follower") or cleaned.get("npc")):
            self.add_error("npc", "A satellite needs an administrator: a follower or an NPC.")
        return cleaned
