"""The form that compares two parties' ranks."""

from django import forms

from campaigns.forms.base import GameForm
from communities.models import Community
from communities.rules.stats import Scope
from conflicts.forms.conflict import SubjectChoices
from conflicts.models import Threat
from conflicts.rules.battle import MAX_RANK
from conflicts.rules.contests import CONTESTS
from conflicts.services import comparison
from conflicts.services.commands import Subject

UNLISTED_PARTY_RANKS = {f"rank-{rank}": rank for rank in range(1, MAX_RANK + 1)}


def _build_situation_field() -> forms.IntegerField:
    """Build the field for a situational bonus or penalty to a party's rank."""
    return forms.IntegerField(
        label="Ranks from the situation",
        min_value=-MAX_RANK,
        max_value=MAX_RANK,
        initial=0,
        required=False,
    )


class ComparisonForm(GameForm):
    contest = forms.ChoiceField(
        label="What is it?", choices=[(key, contest.name) for key, contest in CONTESTS.items()]
    )

    def configure_fields(self) -> None:
        ranked: list[Subject] = [
            *self.game.list_visible(Community, is_base=False),
            *self.game.list_visible(Threat),
        ]
        self.subjects = SubjectChoices(self.game, ranked)
        choices = [
            *self.subjects.choices,
            *((key, f"A stranger of rank {rank}") for key, rank in UNLISTED_PARTY_RANKS.items()),
        ]
        self.fields["actor"] = forms.ChoiceField(label="Who acts", choices=choices, initial=choices[1][0])
        self.fields["actor_situation"] = _build_situation_field()
        self.fields["opponent"] = forms.ChoiceField(label="Against whom", choices=choices)
        self.fields["opponent_situation"] = _build_situation_field()

    def clean(self) -> None:
        """Reject the same party in both roles, and raise a 404 for one from another campaign."""
        self.subjects.reject_foreign_keys(self[name].data or "" for name in ("actor", "opponent"))
        actor = self.cleaned_data.get("actor")
        if actor in self.subjects.by_key and actor == self.cleaned_data.get("opponent"):
            self.add_error("opponent", "Choose two different parties.")

    def _build_party(self, role: str, scope: Scope) -> comparison.ComparisonParty:
        """Build the party chosen for `role` ("actor" or "opponent"), with its situational bonus."""
        key, situation = self.cleaned_data[role], self.cleaned_data[f"{role}_situation"] or 0
        if key in UNLISTED_PARTY_RANKS:
            return comparison.build_unlisted_party(
                UNLISTED_PARTY_RANKS[key], "The stranger" if role == "actor" else "The rival"
            ).add_situation_bonus(situation)
        return comparison.build_party(self.game, self.subjects.by_key[key], scope).add_situation_bonus(
            situation
        )

    def build_comparison(self) -> comparison.Comparison:
        contest = CONTESTS[self.cleaned_data["contest"]]
        return comparison.Comparison(
            contest,
            self._build_party("actor", contest.actor),
            self._build_party("opponent", contest.opponent),
        )
