"""User accounts, single-use links, access rules and the site's own addresses."""
