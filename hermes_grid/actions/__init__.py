"""Changing memory: one module for each job."""
