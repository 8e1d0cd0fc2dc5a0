"""Re-exports the models of communities and their parts."""

from communities.models.community import Allegiance, CommonHolding, Community, Fate, Standing
from communities.models.parts import Area, Feud, Modifier, Part, Resident, Structure

__all__ = [
    "Allegiance",
    "Area",
    "CommonHolding",
    "Community",
    "Fate",
    "Feud",
    "Modifier",
    "Part",
    "Resident",
    "Standing",
    "Structure",
]
