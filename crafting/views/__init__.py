"""The access decorators for the crafting views, which need the Destiny rule set."""

from campaigns.models import DESTINY
from campaigns.web.access import require_gm_access, require_member_access

member, gm = require_member_access(DESTINY), require_gm_access(DESTINY)
