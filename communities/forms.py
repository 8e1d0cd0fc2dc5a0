"""Forms for communities, their parts and a PC's allegiance."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, cast

from django import forms

from campaigns.forms.base import RowField, RowForm, build_row_form_class
from campaigns.models import GameRow
from campaigns.models.fields import MAX_AMOUNT
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Follower
from characters.rules.types import Type
from characters.services.plan_references import get_plan_name
from communities.models import (
    Allegiance,
    Area,
    Community,
    Feud,
    Modifier,
    Part,
    Resident,
    Standing,
    Structure,
)
from communities.rules import growth
from communities.rules.stats import Scope, Stat
from communities.services import places


def validate_place_fields(form: RowForm[Any], community: Community) -> None:
    """Add an error to `form` if another rule set forbids its `population` or `secret` for `community`."""
    population = form.cleaned_data.get("population", community.population)
    becomes_secret = bool(form.cleaned_data.get("secret")) and not community.secret
    try:
        places.validate_place(form.game, community, population=population, secret=becomes_secret)
    except RuleViolationError as error:
        form.add_error(error.field, str(error))


class FoundingForm(RowForm[Community]):
    start = forms.ChoiceField(
        label="What is it?",
        choices=[
            ("fostered", "A community that the PCs have founded or adopted"),
            ("base", "A base: a campsite that may become a community"),
            ("neighbour", "A neighbour"),
        ],
        initial="fostered",
        widget=forms.RadioSelect,
    )
    rank = forms.IntegerField(min_value=1, max_value=10, required=False)
    field_order = ["name", "start", "population", "rank"]

    class Meta:
        model = Community
        fields = ["name", "population", "government", "secret"]

    def configure_fields(self) -> None:
        """Set the default population, and list the rank thresholds in the help text."""
        super().configure_fields()
        self.initial["population"] = growth.MAX_REQUIRED_SETTLERS
        thresholds = ", ".join(
            f"{rank} from {self.game.get_rule_value(rule):,}"
            for rank, rule in enumerate(growth.POPULATION_THRESHOLDS, 1)
        )
        self.fields["rank"].help_text = f"Leave it empty to go by population: {thresholds}. A base has none."

    def save(self, commit: bool = True) -> Community:
        """Create a fostered community, a base or a neighbour. Rank defaults from population."""
        community, start = self.instance, self.cleaned_data["start"]
        community.is_base = start == "base"
        community.standing = Standing.NEIGHBOUR if start == "neighbour" else Standing.FOSTERED
        if not community.is_base:
            suggested = growth.suggest_rank(community.population, self.game.get_rule_value)
            community.base_rank = self.cleaned_data["rank"] or suggested
        return super().save()


class CommunityForm(RowForm[Community]):
    sections = {"overview": "The entry", "gm_notes": "Behind the screen"}

    class Meta:
        model = Community
        fields = [
            *[
                "name",
                "government",
                "base_rank",
                "population",
                "food_days",
                "water_days",
                "standing",
                "parent",
            ],
            *["is_base", "overview", "combat", "gm_notes", "intrusions", "secret"],
        ]
        labels = {"base_rank": "Rank before modifiers"}

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return the other communities, as candidates for `parent`."""
        return [community for community in self.game.all(Community) if community is not self.instance]

    def clean(self) -> dict[str, Any]:
        """Require `parent` for a satellite, else clear it, and validate population and secrecy."""
        cleaned_data = super().clean()
        if cleaned_data.get("standing") != Standing.SATELLITE:
            cleaned_data["parent"] = None
        elif not cleaned_data.get("parent"):
            self.add_error("parent", "Say whose satellite it is.")
        validate_place_fields(self, self.instance)
        return cleaned_data


class ScopedForm[P: Part](RowForm[P]):
    """A form with `stat` and `scope` fields. Only a change of rank may have a scope other than outright."""

    def clean(self) -> dict[str, Any]:
        """Reject a `scope` other than outright unless `stat` is rank."""
        cleaned_data = super().clean()
        if (
            cleaned_data.get("stat", Stat.RANK) != Stat.RANK
            and cleaned_data.get("scope", Scope.OUTRIGHT) != Scope.OUTRIGHT
        ):
            self.add_error(
                "scope", "Only a change of rank can be for one purpose. Choose Outright, or Rank above."
            )
        return cleaned_data


class ModifierForm(ScopedForm[Modifier]):
    amount = forms.IntegerField(min_value=-MAX_AMOUNT, max_value=MAX_AMOUNT, initial=1)
    days = forms.IntegerField(
        label="Days it lasts",
        min_value=1,
        max_value=100_000,
        required=False,
        help_text="Empty means for good.",
    )

    class Meta:
        model = Modifier
        fields = ["label", "stat", "amount", "scope", "days", "secret"]

    def configure_fields(self) -> None:
        """Initialize `days` with the number of days until the modifier expires."""
        super().configure_fields()
        if self.instance.expires is not None:
            self.initial["days"] = self.instance.expires - self.game.today

    def save(self, commit: bool = True) -> Modifier:
        """Convert `days` to an expiry day and save. A new modifier can take rank below 1."""
        days = self.cleaned_data["days"]
        self.instance.expires = self.game.today + days if days else None
        if self.is_new:
            self.instance.can_wither = True
        return super().save()


class StructureForm(RowForm[Structure]):
    sections = {"health": "What its plan adds"}

    class Meta:
        model = Structure
        fields = [
            *["name", "kind", "level", "size", "design", "condition", "unfinished", "one_only", "secret"],
            *["health", "infrastructure", "damage", "armor", "note"],
        ]

    def configure_fields(self) -> None:
        """Initialize `design` with the current name of the structure's plan, if it is visible."""
        super().configure_fields()
        if name := get_plan_name(self.game, self.instance.plan_key):
            self.initial["design"] = name

    def save(self, commit: bool = True) -> Structure:
        """Save the structure, and unlink it from its plan if `design` was changed."""
        if self.cleaned_data["design"] != self.initial["design"]:
            self.instance.plan_key = ""
        return super().save()


def _build_follower_choices(followers: Iterable[Follower]) -> Iterator[tuple[str, str]]:
    """Yield the key and a unique label of each follower, such as "Tam (Ketta’s, level 3)"."""
    label_counts = Counter[str]()
    for follower in followers:
        label = f"{follower} ({follower.character}’s, level {follower.level})"
        label_counts[label] += 1
        yield str(follower.pk), label if label_counts[label] == 1 else f"{label} #{label_counts[label]}"


class ResidentForm(ScopedForm[Resident]):
    sections = {"stat": "A key NPC or a deputy adds"}

    class Meta:
        model = Resident
        fields = [
            "name",
            "role",
            "level",
            "structure",
            "is_administrator",
            "notes",
            "gm_notes",
            "secret",
            "stat",
            "amount",
            "scope",
            "follower",
        ]
        labels = {"structure": "Found at"}

    def configure_fields(self) -> None:
        """Label the follower choices, and keep `is_administrator` only for a satellite."""
        super().configure_fields()
        self.initial["name"], self.previous_follower = str(self.instance), self.instance.follower
        if self.instance.community.standing != Standing.SATELLITE:
            del self.fields["is_administrator"]
        # A deputy takes the follower's name, so `clean` requires a name only without a follower.
        self.fields["name"].required = False
        follower_field = cast(RowField[Follower], self.fields["follower"])
        follower_field.choices = [("", "None"), *_build_follower_choices(follower_field.rows.values())]

    def clean(self) -> dict[str, Any]:
        """Require a name or a follower. A newly linked follower's name must equal `name`."""
        cleaned_data = super().clean()
        if "name" not in cleaned_data:
            return cleaned_data
        name, follower = cleaned_data["name"], cleaned_data.get("follower")
        if follower and not name:
            cleaned_data["name"] = follower.name
        elif not name:
            message = self.fields["name"].error_messages["required"]
            self.add_error("name", forms.ValidationError(message, code="required"))
        elif follower and follower is not self.previous_follower and name != follower.name:
            message = (
                f"A deputy has the follower’s name, “{follower.name}”. Leave this empty to use it. "
                "Renaming the deputy afterwards renames the follower too."
            )
            self.add_error("name", forms.ValidationError(message, code="deputy_name_mismatch"))
        return cleaned_data

    def save(self, commit: bool = True) -> Resident:
        """Save the resident, and copy its name to the linked follower."""
        if follower := self.instance.follower:
            follower.name = self.instance.name
        return super().save()

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return the structures of the resident's community, or every follower."""
        return (
            self.game.where(model, community=self.instance.community)
            if model is Structure
            else self.game.all(model)
        )


PART_FORMS: dict[str, type[RowForm[Any]]] = {
    "structures": StructureForm,
    "residents": ResidentForm,
    "modifiers": ModifierForm,
    "feuds": build_row_form_class(Feud, "name", "notes", "mended", "secret"),
    "areas": build_row_form_class(Area, "name", "explored", "notes", "gm_notes", "secret"),
}


class AllegianceForm(RowForm[Allegiance]):
    class Meta:
        model = Allegiance
        fields = ["community", "jack_choice"]

    def configure_fields(self) -> None:
        """Remove `jack_choice` unless the character is a Jack."""
        super().configure_fields()
        if self.instance.character.type != Type.JACK:
            del self.fields["jack_choice"]

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return the communities that a PC can work for: not secret, and not neighbours."""
        return [c for c in self.game.where(Community, secret=False) if c.standing != Standing.NEIGHBOUR]
