"""The front end for Hermes: the plugin, its events, its install and its scheduler."""
