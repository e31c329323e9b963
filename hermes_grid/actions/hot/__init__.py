"""Changes to MEMORY.md and USER.md."""
