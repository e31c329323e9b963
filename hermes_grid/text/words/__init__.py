"""Words: folding, inflecting, and cutting text into keywords and search terms."""
