"""Read what other tools keep, as entries."""
