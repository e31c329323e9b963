"""Lining up and merging versions of a text."""
