# Settings for hermes-grid. All are optional: remove the # before one to change it.
format: 1
language: en

# budget: 4000        # the most characters that one message can load
# demote_at: 80%      # MEMORY.md is tidied when it is fuller than this...
# demote_to: 60%      # ...down to this
# fallback: false     # true also loads a domain that clearly fits when no keyword is said
# owners: []          # who may see and change everything, such as [telegram:12345]
# work_dirs: []       # folders whose files from today are mentioned when resuming
# ignore_rules: []    # checks to switch off, such as [unused-skill]
