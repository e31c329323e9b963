"""Correcting and forgetting. No code here cuts a note, and `revise` is the only one that changes it."""
