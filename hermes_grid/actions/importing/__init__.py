"""Bring in what the user already keeps elsewhere."""
