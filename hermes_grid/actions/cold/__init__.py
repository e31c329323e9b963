"""Changes to the entries of domains and projects."""
