"""Join two machines' versions of a file, entry by entry."""
