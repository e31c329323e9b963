"""The kinds of file that the index holds."""

DOMAIN, SKILL, HOT, SOUL, PAGE, ARCHIVED, OTHER = "domain", "skill", "hot", "soul", "page", "archived", "other"
NOTES = (DOMAIN, HOT, PAGE)  # what a message is compared with; the rest only a search reads
ALL = (*NOTES, SKILL, SOUL, ARCHIVED)
