"""Community events, from the draft to the resolution."""
