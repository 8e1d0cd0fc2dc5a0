"""Import of Foundry VTT actors, and export of a community as one."""
