"""Soft deletion, restoration and purging of campaigns."""
