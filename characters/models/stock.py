"""Stocks of materials, and the history of their changes."""

from django.db import models

from campaigns.models import GameRow, HistoryRow
from campaigns.models.fields import MAX_AMOUNT, MAX_NAME_LENGTH, build_integer_field
from campaigns.rules.text_formatting import format_signed
from characters.models.character import Character
from characters.rules.iotum import MATERIAL_NAMES


class Stock(GameRow):
    """Units of one material. A subclass adds `holder`, a foreign key with the related name `holdings`."""

    material = models.CharField(max_length=20, choices=MATERIAL_NAMES)
    units = build_integer_field(0, 0, MAX_AMOUNT)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{MATERIAL_NAMES[self.material]} ×{self.units}"


class Holding(Stock):
    holder = models.ForeignKey(Character, models.CASCADE, related_name="holdings")

    class Meta:
        verbose_name = verbose_name_plural = "stock"


class StockEntry(HistoryRow):
    holder_id = models.UUIDField()
    holder_name = models.CharField(max_length=MAX_NAME_LENGTH)
    material = models.CharField(max_length=20, choices=MATERIAL_NAMES)
    units = build_integer_field(0, -MAX_AMOUNT, MAX_AMOUNT)
    reason = models.TextField()

    def __str__(self) -> str:
        return f"{self.holder_name}: {format_signed(self.units)} {MATERIAL_NAMES[self.material]}"
