"""Forms that transfer, adjust and salvage stock."""

from typing import Any

from django import forms

from campaigns.forms.base import GameForm, RowField
from campaigns.models.fields import MAX_AMOUNT, MAX_LINE_LENGTH
from campaigns.persistence.game import Game
from characters.models import Character
from characters.rules.iotum import MATERIAL_NAMES
from characters.services import stock
from communities.models import Community
from crafting.forms.fields import CountField, list_playable_characters
from crafting.services import supplies


class HolderField(RowField[Any]):
    """Selects a stock holder: a character or a community."""

    def __init__(self, game: Game, holders: list[supplies.StockHolder], **kwargs: Any) -> None:
        super().__init__(game, Character, holders, **kwargs)

    def _is_foreign(self, value: str) -> bool:
        """Return whether `value` is a character or a community of another campaign."""
        return super()._is_foreign(value) or RowField(self.game, Community, [])._is_foreign(value)


class HolderForm(GameForm):
    def __init__(self, *args: Any, holder: supplies.StockHolder, **kwargs: Any) -> None:
        self.holder = holder
        super().__init__(*args, **kwargs)


class TransferForm(HolderForm):
    """A receiver, and one amount field for each material that `holder` has."""

    def configure_fields(self) -> None:
        others = [holder for holder in supplies.list_visible_holders(self.game) if holder is not self.holder]
        receiver = self.fields["receiver"] = HolderField(self.game, others, empty="Choose", label="To")
        receiver.required = True
        held = stock.get_stock(self.game, self.holder)
        # Keep a submitted material that has since run out, so that it is rejected and not ignored.
        self.materials = [key for key in MATERIAL_NAMES if key in held or self.data.get(key)]
        for key in self.materials:
            label = f"{MATERIAL_NAMES[key]} (has\N{NO-BREAK SPACE}{held.get(key, 0):,})"
            self.fields[key] = CountField(MAX_AMOUNT, label=label, initial=None)

    def save(self) -> str:
        """Transfer the entered amounts to the receiver, and return a summary."""
        amounts = {key: units for key in self.materials if (units := self.cleaned_data[key])}
        return supplies.transfer_stock(self.game, self.holder, self.cleaned_data["receiver"], amounts)


class AdjustStockForm(HolderForm):
    def configure_fields(self) -> None:
        held = stock.get_stock(self.game, self.holder)
        names = {key: f"{MATERIAL_NAMES[key]} (has {units:,})" for key, units in held.items()}
        self.fields["material"] = forms.ChoiceField(
            label="What", choices=names | {k: v for k, v in MATERIAL_NAMES.items() if k not in held}
        )
        self.fields["units"] = forms.IntegerField(
            min_value=-MAX_AMOUNT,
            max_value=MAX_AMOUNT,
            initial=1,
            help_text="A negative number takes some away.",
        )
        self.fields["reason"] = forms.CharField(
            max_length=MAX_LINE_LENGTH, required=False, help_text="Everyone can read it in the history."
        )


class SalvageForm(GameForm):
    def configure_fields(self) -> None:
        game = self.game
        communities = [
            holder for holder in supplies.list_visible_holders(game) if isinstance(holder, Community)
        ]
        self.fields["character"] = RowField(
            game, Character, list_playable_characters(game), label="Who salvages"
        )
        self.fields["level"] = forms.IntegerField(
            label="Level of the source", min_value=1, max_value=10, initial=3
        )
        self.fields["keeper"] = RowField(
            game, Community, communities, empty="The salvager", label="Iotum and parts go to"
        )
        self.fields["devices"] = forms.BooleanField(
            label="On a 4 or 5, take cyphers or an artifact in place of iotum", required=False
        )
