"""Adapters for the programs that use a grid."""
