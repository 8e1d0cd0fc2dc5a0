"""API endpoints for campaigns, the chronicle and undo, and helpers for every app's endpoints."""
