"""Access decorators, view helpers and panel registries that every app's views use."""
