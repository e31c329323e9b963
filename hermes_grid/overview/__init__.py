"""The state of a whole tree, for `status` and the page."""
