"""Advancing and forecasting game time."""
