"""The access decorators for the morale views, which need the morale rule set."""

from campaigns.web.access import require_gm_access, require_member_access
from morale import RULE_SET

gm = require_gm_access(RULE_SET)
member = require_member_access(RULE_SET)
