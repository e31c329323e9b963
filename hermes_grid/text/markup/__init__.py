"""Markdown and YAML, read with the places that an edit needs."""
