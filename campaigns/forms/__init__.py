"""Form base classes, shared fields, the form renderer and the settings forms."""
