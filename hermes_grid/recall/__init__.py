"""Reading memory: match, revive, search, and word the context."""
