"""Text search across a campaign's rows and history."""
