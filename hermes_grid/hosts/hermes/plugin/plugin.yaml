name: hermes-grid
description: Loads domain notes by keyword, and keeps MEMORY.md from filling up.
