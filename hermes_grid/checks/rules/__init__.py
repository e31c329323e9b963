"""The rules, grouped by subject. Each is one function, with its name, severity, examples and fix."""
