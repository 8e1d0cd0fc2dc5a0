"""Behaviour that differs by task kind."""
