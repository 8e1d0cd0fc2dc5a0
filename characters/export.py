"""This app's field validators for a campaign import, and the models that an export omits."""

from campaigns.declarations.field_validators import ExcludedModels, FieldValidators, build_choice_validator
from characters.models import Character, StepReceipt
from characters.services.checks import CHECK_SYSTEMS

FIELD_VALIDATORS: FieldValidators = {(Character, "system"): (build_choice_validator(CHECK_SYSTEMS.keys),)}
EXCLUDED_MODELS: ExcludedModels = {StepReceipt: "It is only an idempotency key."}
