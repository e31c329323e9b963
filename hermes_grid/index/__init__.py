"""The cache: one SQLite file, checked against the files before every read."""
