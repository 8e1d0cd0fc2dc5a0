"""Posts a campaign's recaps, events and reminders to a Discord webhook."""
