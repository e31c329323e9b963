"""Tidying: the grid sets a task, any model answers it, and the grid checks and applies the answer."""
