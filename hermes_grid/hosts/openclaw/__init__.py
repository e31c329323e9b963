"""The front end for OpenClaw."""
