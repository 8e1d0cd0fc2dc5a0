"""Re-exports the models of characters, their belongings and their stock."""

from characters.models.belongings import Ability, Belonging, Follower, Item, KnownPlan, PoolModifier, Skill
from characters.models.character import CYPHER, Character, CheckRoll
from characters.models.receipts import StepReceipt
from characters.models.stock import Holding, Stock, StockEntry

__all__ = [
    "CYPHER",
    "Ability",
    "Belonging",
    "Character",
    "CheckRoll",
    "Follower",
    "Holding",
    "Item",
    "KnownPlan",
    "PoolModifier",
    "Skill",
    "StepReceipt",
    "Stock",
    "StockEntry",
]
