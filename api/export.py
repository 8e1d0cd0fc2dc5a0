"""The models that a campaign file excludes, each with the reason."""

from api.models import Token
from campaigns.declarations.field_validators import ExcludedModels

EXCLUDED_MODELS: ExcludedModels = {Token: "It grants API access to an account."}
