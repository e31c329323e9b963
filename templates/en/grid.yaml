# Settings for hermes-grid. All are optional: remove the # before one to change it.
format: 1
language: en

# budget: 4000        # the most characters that one message can load
# demote_at: 80%      # older entries leave MEMORY.md when it is fuller than this...
# demote_to: 60%      # ...down to this
# tidy: false         # false keeps Hermes' model from filing your notes between turns
# revival: eager      # strict loads fewer single notes, and off none
# fallback: false     # true also loads a domain that clearly fits when no keyword is said
# owners: []          # who may see and change everything, such as [telegram:12345]; others are guests
# linked: []          # folders of notes that are read where they lie, such as [~/Vault]
# work_dirs: []       # folders whose files from today are mentioned when resuming
# ignore_rules: []    # checks to switch off, such as [unused-skill]
