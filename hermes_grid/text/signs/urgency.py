"""The grades of a standing rule. The lower, the sooner it gets room."""

SAFETY, MARKED, RULE, PREFERENCE = range(1, 5)
EARLIER_SAFETY = 5  # an earlier version that is worded as a safety limit
