"""What the page shows, part by part. It all leaves through `parts.py`, which masks credentials."""
