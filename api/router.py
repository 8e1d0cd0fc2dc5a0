"""Mounts the apps' campaign endpoints behind token authentication, in the order of the API reference."""

from ninja import Router

from api.authentication import Bearer

CAMPAIGN_ROUTERS = [
    "campaigns.api.endpoints.router",
    "downtime.api.communities.router",
    "characters.api.endpoints.router",
    "downtime.api.task_queues.router",
    "campaigns.api.chronicle.router",
    "downtime.api.advance.router",
    "campaigns.api.ledger.router",
]

router = Router(auth=Bearer())
for router_path in CAMPAIGN_ROUTERS:
    router.add_router("/campaigns", router_path)
