"""All that the library knows of Hermes: its home, its scanner, its conversations and its memory tool."""
