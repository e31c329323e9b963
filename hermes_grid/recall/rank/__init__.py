"""All ranking: one table of what a query shares with the entries, and what each job makes of it."""
