"""One function for each rule, grouped by subject. A new module must be listed in `health/check.py`."""
