"""Checks grouped by subject, and the fixes that are safe."""
