"""A scripted model for tidying. Like a real one, it sees only the prompt."""

import json


def notes_in(prompt):
    return [json.loads(line) for line in prompt.splitlines() if line.startswith('{"id"') and '"in":' in line]


def plan_for(prompt):
    domains = [
        {"slug": "cellar", "title": "Cellar", "keywords": ["crate"]},
        {"slug": "heating", "title": "Heating", "keywords": ["boiler"]},
    ]
    entries = [
        {"id": note["id"], "domain": "heating", "cues": ["plumber", "radiator"]}
        if "boiler" in note["text"]
        else {"id": note["id"], "domain": "cellar", "cues": ["storage"]}
        for note in notes_in(prompt)
    ]
    return f"Here you are:\n```json\n{json.dumps({'domains': domains, 'entries': entries})}\n```"
