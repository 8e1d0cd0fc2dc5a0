"""Live updates by server-sent events, and the cache of the public board."""
