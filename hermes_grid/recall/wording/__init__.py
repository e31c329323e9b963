"""All wording of what a turn gives the model, and of the reasons for it."""
