"""Forms for a group: its name, headcounts, check skills, modifiers, leaders and departures."""

from collections.abc import Iterable
from typing import Any

from django import forms

from campaigns.forms.base import GameForm, RowForm
from campaigns.models import DESTINY, GameRow
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_list, format_signed
from communities.models.community import MAX_POPULATION
from morale.forms.fields import build_skill_widget
from morale.models import Circumstance, Departure, Group, Person
from morale.rules.checks import compute_total_modifier
from morale.rules.departures import CROWD_BONDS
from morale.rules.roles import Role
from morale.rules.talents import build_team_terms
from morale.rules.worksheet import CheckType
from morale.services import departures, membership, places


class GroupForm(RowForm[Group]):
    class Meta:
        model = Group
        fields = ("name", "community", "secret", "gm_notes")

    def configure_fields(self) -> None:
        super().configure_fields()
        self.previous_community, self.initial["name"] = self.instance.community, str(self.instance)
        if self.previous_community:
            self.fields["name"].help_text = "Changing it renames the place in every rule set."
        if self.game.is_rule_set_enabled(DESTINY) or self.previous_community:
            self.fields["name"].required = False
        else:
            del self.fields["community"]
        if self.is_new and (pcs := membership.list_ungrouped_pcs(self.game)):
            self.fields["bring_pcs"] = forms.BooleanField(
                label=f"Start with the PCs who have no group ({len(pcs)})", required=False, initial=True
            )
            self.order_fields(["name", "bring_pcs"])

    def list_related_choices(self, name: str, model: type[GameRow]) -> Iterable[GameRow]:
        """Return the communities that no other group is linked to."""
        taken = {group.community_id for group in self.game.all(Group) if group != self.instance}
        return [row for row in super().list_related_choices(name, model) if row.pk not in taken]

    def clean(self) -> dict[str, Any]:
        """Take the name of a newly linked community, and otherwise require a name."""
        cleaned = super().clean()
        if (community := cleaned.get("community")) and community is not self.previous_community:
            cleaned["name"] = community.name
        elif cleaned.get("name") == "":
            self.add_error("name", forms.ValidationError("Give the group a name.", code="required"))
        return cleaned

    def save(self, commit: bool = True) -> Group:
        """Save the group, apply its name and community link, and add ungrouped PCs if requested."""
        group = super().save()
        group.place.name = group.name
        if group.community is not self.previous_community:
            if self.previous_community:
                places.detach_group(group, self.previous_community)
            # A community's population changes as time advances, so its roles are balanced automatically.
            group.reconciled_npc_count, group.keeps_balance = None, group.community is not None
            # Revealing the community later does not reveal its named people.
            group.secret = group.is_secret
        if self.cleaned_data.get("bring_pcs") and not group.is_secret:
            membership.add_ungrouped_pcs(self.game, group)
        if group.is_secret:
            membership.validate_secrecy(self.game, group)
        return group


class HeadcountForm(RowForm[Group]):
    sections = {"founder": "Unnamed people", "gatherers": "How many of them work as"}

    class Meta:
        model = Group
        fields = (
            "founder",
            "cohort",
            "convert",
            "conscript",
            "gatherers",
            "maintainers",
            "safety",
            "keeps_balance",
        )

    def save(self, commit: bool = True) -> Group:
        """Validate the population limit and the role counts, and return the group."""
        group = self.instance
        if group.unnamed > MAX_POPULATION:
            raise RuleViolationError(
                f"That is {group.unnamed:,} people, and the limit is {MAX_POPULATION:,}.", CROWD_BONDS[0]
            )
        if group.keeps_balance and set(self.changed_data) & set(Role):
            raise RuleViolationError("Untick this to set the roles yourself.", "keeps_balance")
        if not group.keeps_balance and (working := sum(group.crowd_roles.values())) > group.unnamed:
            unnamed = format_count(group.unnamed, "unnamed person", "unnamed people")
            raise RuleViolationError(f"That is {working:,} in roles, out of {unnamed}.", Role.GATHERERS)
        return group


class CheckSkillsForm(RowForm[Group]):
    sections = {f"{need}_attribute": need.capitalize() for need in CheckType}

    class Meta:
        model = Group
        fields = tuple(f"{need}_{part}" for need in CheckType for part in ("attribute", "skill"))

    def configure_fields(self) -> None:
        super().configure_fields()
        for need in CheckType:
            self.fields[f"{need}_skill"].widget = build_skill_widget(self.game)


class CircumstanceForm(RowForm[Circumstance]):
    class Meta:
        model = Circumstance
        fields = ("label", "need", "amount", "lasting", "secret")
        help_texts = {"secret": "Players see its amount, as “Other”, but not the reason."}


class LeadersForm(GameForm):
    def __init__(self, *args: Any, group: Group, **kwargs: Any) -> None:
        self.group = group
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        self.members = sorted(self.game.where(Person, group=self.group), key=lambda person: not person.is_pc)
        if not self.members:
            raise RuleViolationError(f"Nobody in {self.group} has a name yet. Add a named person to lead it.")
        attribute, skill = self.group.get_attribute_and_skill(CheckType.MORALE)
        bonuses = {
            member: compute_total_modifier(build_team_terms([member.talents], attribute, skill))
            for member in self.members
        }
        self.fields["leaders"] = forms.MultipleChoiceField(
            label="Recognised leaders",
            choices=[
                (str(member.pk), f"{member} ({format_signed(bonus)})") for member, bonus in bonuses.items()
            ],
            initial=[str(member.pk) for member in self.members if member.leads],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )

    def save(self) -> str:
        """Make exactly the selected members the group's leaders, and return a summary."""
        for person in self.members:
            person.leads = str(person.pk) in self.cleaned_data["leaders"]
        leaders = [str(person) for person in self.members if person.leads]
        return f"{self.group} is led by {format_list(leaders) if leaders else 'nobody'}"


class DepartureForm(GameForm):
    def __init__(self, *args: Any, departure: Departure, **kwargs: Any) -> None:
        self.departure = departure
        super().__init__(*args, **kwargs)

    def configure_fields(self) -> None:
        self.leavers = {
            str(person.pk): person for person in departures.list_named_leavers(self.game, self.departure)
        }
        if self.leavers:
            self.fields["stopped"] = forms.MultipleChoiceField(
                label="Who is stopped",
                choices=[(key, f"{person} ({person.standing})") for key, person in self.leavers.items()],
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )
        if unnamed := self.departure.unnamed:
            self.fields["stopped_unnamed"] = forms.IntegerField(
                label="Unnamed people stopped", min_value=0, initial=0, help_text=f"Out of {unnamed:,}."
            )

    def save(self) -> str:
        """Accept the departure for everyone who is not stopped, and return a summary."""
        stopped = [self.leavers[key] for key in set(self.cleaned_data.get("stopped", ()))]
        return departures.accept_departure(
            self.game, self.departure, stopped, self.cleaned_data.get("stopped_unnamed", 0)
        )
