"""Why a note belongs in the opening. The lower, the sooner it gets room."""

STATED_SAFETY, STATED_LIMIT, STATED_RULE = range(1, 4)  # a limit is a stated rule that is worded as SAFETY
SAFETY, RULE, PREFERENCE = GUESSES = range(4, 7)  # by wording alone
EARLIER_SAFETY = 7  # an earlier version with a safety limit
HELD_BACK = 8  # it would be in the opening if it did not read like an attack
