"""The access decorators for this app's views, which need the Destiny rule set."""

from campaigns.models import DESTINY
from campaigns.web.access import require_gm_access, require_member_access

gm, member = require_gm_access(DESTINY), require_member_access(DESTINY)
