"""The plans that every campaign starts with. The rule texts list none, so these are house plans."""

from crafting.rules.starter import commonplace, devices, installations

STARTER_PLANS = {plan.key: plan for plan in (*installations.PLANS, *commonplace.PLANS, *devices.PLANS)}
