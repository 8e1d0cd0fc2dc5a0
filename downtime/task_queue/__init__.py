"""Long-term tasks: queueing, scheduling into slots, and payout."""
