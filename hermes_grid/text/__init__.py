"""Pure functions on text: words, markdown, YAML and versions."""
