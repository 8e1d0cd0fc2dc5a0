"""Database backups, campaign export and import, campaign deletion and handouts."""
