"""The rules of `check`, and what runs them."""
