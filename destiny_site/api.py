"""The JSON API root. Each app provides a router, and each operation declares its authentication."""

from django.urls import URLPattern
from ninja import NinjaAPI, Swagger

from accounts.access import AccessRule, declare_access_rule
from api.router import router as exchange
from conflicts.api import router as conflicts
from crafting.api import router as crafting


class SwaggerDocs(Swagger):
    """Swagger UI from django-ninja's bundled files, rendered in the site's own template."""

    template = "api.html"


api = NinjaAPI(
    title="Aldeia",
    version="1",
    description="The calculators need no sign-in, and use the default house rules.",
    urls_namespace="api",
    docs=SwaggerDocs({"deepLinking": False}),
)
api.add_router("/calculators", conflicts)
api.add_router("/calculators", crafting)
api.add_router("", exchange)

api_urls = api.urls
for pattern in api_urls[0]:
    if isinstance(pattern, URLPattern):
        pattern.callback = declare_access_rule(AccessRule.API)(pattern.callback)
