"""The tree on disk: layout, settings, locks, the one writer and its history."""
