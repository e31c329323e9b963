"""Changes to domains as a whole, and to the lists of them."""
