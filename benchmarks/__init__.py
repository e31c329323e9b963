"""Measurements. Run one with `./dev bench NAME`; docs/benchmarks.md has the results."""
