"""Parsing of Foundry's JSON and HTML into `Actor` objects."""
