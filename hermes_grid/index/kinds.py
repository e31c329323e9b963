"""The kinds of file that the index holds."""

DOMAIN, SKILL, HOT, SOUL, PAGE, ARCHIVED, OTHER = "domain", "skill", "hot", "soul", "page", "archived", "other"
LINKED = "linked"  # a note in a folder that we only read
COPY = "copy"  # a sync tool's second version of a file
NOTES = (DOMAIN, HOT, PAGE, LINKED)  # what a message is compared with; the rest only a search reads
ALL = (*NOTES, SKILL, SOUL, ARCHIVED)
