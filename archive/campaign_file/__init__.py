"""Export and import of one campaign as a JSON file."""
