"""Import and export of game data as CSV and xlsx files."""
