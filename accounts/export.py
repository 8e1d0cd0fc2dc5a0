"""The models that a campaign file excludes, each with the reason."""

from accounts.models import Link, User

EXCLUDED_MODELS = {Link: "Its token grants access to an account.", User: "Accounts belong to a site."}
