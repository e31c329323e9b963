"""The tools that an agent gets. The MCP server and both plugins offer these definitions."""

from __future__ import annotations

import dataclasses
import inspect
import json
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin, get_type_hints

from hermes_grid.edits.arrivals import caller_of
from hermes_grid.errors import GridError
from hermes_grid.formats.marks import FIELDS
from hermes_grid.grid import Grid
from hermes_grid.hosts.approval import write_for_model
from hermes_grid.messages import Voice
from hermes_grid.model import SOURCE_LABELS
from hermes_grid.text.amended import HOW_TO_READ, is_amended, shortened

if TYPE_CHECKING:
    from hermes_grid.recall.search import Hit

Json = dict[str, Any]
Kind = Literal["", "fact", "rule", "safety", "lesson"]

READ_ONLY = ("route", "search", "opening", "resume", "check")
ALL = (*READ_ONLY, "remember", "forget", "checkpoint", "progress", "domain_add", "tidy")
# Hooks do the rest.
_FOR_PLUGINS = ("search", "remember", "forget", "checkpoint", "domain_add", "progress", "tidy")
_STATED = (*FIELDS, "why")
_LONGEST_HIT = 2500  # any entry of MEMORY.md comes whole
_MOST_HITS = 30
_NO_WORDS: list[str] = []
_ABOUT_FIELDS = (
    "Always give kind (safety: ignoring it could harm a body; rule: the user's lasting order), "
    "domain (a broad subject; reuse names), section (its topic) "
    "and cues (4-8 other words the user may say when it matters). "
    "until: last day, YYYY-MM-DD. private: only if asked."
)
_AS_MEMORY = "Like memory, for any amount. replaces: a note's outdated words, or id. A domain limits a rule."


class Tools:
    """Docstrings are what the model reads on every turn, so they are short."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def route(self, message: str, previous: str = "") -> Json:
        """Load the user's notes that bear on a message. Pass it and the `previous` one as they were written."""
        return self._grid.route(message, previous=previous).as_json()

    def opening(self) -> Json:
        """Call first: the user's standing rules, the subjects that are kept, and unfinished work."""
        return dataclasses.asdict(self._grid.opening())

    def search(self, query: str, limit: int = 10, retired: bool = False) -> Json:
        """Search the user's notes."""
        hits = self._grid.search(query, min(limit, _MOST_HITS), all=retired)
        found: Json = {"hits": list(map(_hit_for_model, hits))}
        if any(is_amended(hit.text) for hit in hits):
            found["note"] = self._grid.voice.say(HOW_TO_READ)
        return found

    def resume(self) -> Json:
        """List unfinished work left by earlier conversations."""
        return dataclasses.asdict(self._grid.resume())

    def check(self) -> Json:
        """List faults in the memory files. Changes nothing."""
        self._require_owner("check")
        return {"findings": [dataclasses.asdict(finding) for finding in self._grid.check().findings]}

    def remember(
        self,
        text: str,
        domain: str = "",
        section: str = "",
        kind: Kind = "",
        replaces: str = "",
        cues: list[str] = _NO_WORDS,
        until: str = "",
        private: bool = False,
        everywhere: bool = False,
    ) -> Json:
        """Save one lasting note, in the user's language. A rule with a domain holds only there.
        replaces: an older note's outdated words, to amend it; or its id, to replace all of it.
        """
        optional = {"domain": domain or None, "replaces": replaces or None, "until": until or None}
        stated = {"kind": kind, "cues": cues, "private": private, "everywhere": everywhere, "section": section}
        return self._write("remember", text=text, **stated, **optional)

    def forget(self, note: str, why: str = "") -> Json:
        """Retire a wrong note, by id."""
        return self._write("forget", text=note, **({"why": why} if why == "room" else {}))

    def checkpoint(self, domain: str, done: str = "", next: str = "", close: bool = False) -> Json:
        """Bookmark unfinished work when you stop."""
        if close and not done:
            return self._write("close_checkpoint", domain=domain)
        return self._write("checkpoint", domain=domain, done=done, next="" if close else next)

    def progress(self, project: str, text: str) -> Json:
        """Log project progress."""
        return self._write("progress", project=project, text=text)

    def domain_add(
        self,
        slug: str,
        keywords: list[str] = _NO_WORDS,
        title: str = "",
        rule: str = "",
        from_inbox: bool = False,
    ) -> Json:
        """Start a domain, or add keywords."""
        return self._write(
            "name_domain", name=slug, keywords=keywords, title=title, rule=rule, from_inbox=from_inbox
        )

    def tidy(self, plan: str = "") -> Json:
        """Call bare for a task, if asked."""
        self._require_owner("tidy")
        notes = self._write("tidy", plan=plan)["notes"] if plan.strip() else []
        task = self._grid.tidy_task()
        if plan.strip() or not task.prompt:
            return {"notes": notes, "remaining": len(task.entries) + task.remaining}
        how = "Do not show the JSON to the user: call this tool again with it as `plan`."
        return {"task": f"{task.prompt}\n\n{how}", "remaining": task.remaining}

    def _write(self, action: str, **arguments: Any) -> Json:
        return {"notes": self._grid.run_without_index(write_for_model, action, arguments)}

    def _require_owner(self, verb: str) -> None:
        if not self._grid.run(caller_of).is_alone_in_person:
            raise GridError("only the owner may {verb}, and not in a group.", verb=verb)


def _hit_for_model(hit: Hit) -> Json:
    fields = {name: getattr(hit, name) for name in ("id", "path", "line", "score", "date", "past")}
    if hit.superseded:
        fields["retired"] = hit.retired or True
    fields |= {name: True for name in ("held_back", "released") if getattr(hit, name)}
    if hit.source:
        fields["source"] = Voice().say(SOURCE_LABELS[hit.source])
    if hit.repository:
        fields["repository"] = hit.repository
    if hit.current:
        fields["current"] = shortened(hit.current, _LONGEST_HIT)
    return {"text": shortened(hit.text, _LONGEST_HIT)} | fields


def call_tool(grid: Grid, name: str, arguments: Json) -> Json:
    if name not in ALL:
        raise GridError(
            "there is no tool '{name}'. Run `hermes-grid install` again to update the host.", name=name
        )
    parameters = schema_of(name)["parameters"]
    types = parameters["properties"]
    given = {key: _as_meant(value, types.get(key, {})) for key, value in arguments.items() if value is not None}
    # What is stated about a note may be wrong, and must not fail the write.
    forgiven = _STATED if name in ("remember", "forget") else ()
    given = {key: value for key, value in given.items() if key in types or key not in forgiven}
    wrong = [
        key for key, value in given.items() if key not in forgiven and not _fits(value, types.get(key, {}))
    ]
    if wrong := wrong + [key for key in parameters["required"] if key not in given]:
        raise GridError(
            "the argument '{name}' is missing, unknown or of the wrong type. Expected: {form}",
            name=wrong[0],
            form=parameters,
        )
    result: Json = getattr(Tools(grid), name)(**given)
    return result


def answer_plugin(grid: Grid, name: str, arguments: Json) -> Json:
    try:
        return call_tool(grid, name.removeprefix("grid_"), arguments)
    except GridError as error:
        return {"error": for_model(grid, error)}


def for_model(grid: Grid, error: GridError) -> str:
    return Voice("en", grid.caller.commands).say(error.reason)


def plugin_schemas(*, has_memory_tool: bool = False) -> list[Json]:
    """Beside Hermes' `memory` tool, the fields are explained there alone."""
    schemas = {name: schema_of(name) | {"name": f"grid_{name}"} for name in _FOR_PLUGINS}
    if has_memory_tool:
        schemas["remember"]["description"] = _AS_MEMORY
    return list(schemas.values())


def memory_fields() -> Json:
    """What the plugin adds to Hermes' `memory` tool."""
    own = schema_of("remember")["parameters"]["properties"]
    return {
        "description": f"{_ABOUT_FIELDS} why=room if you remove a true note.",
        "fields": {name: own[name] for name in FIELDS} | {"why": _json_type(str)},
    }


def schema_of(name: str) -> Json:
    method = getattr(Tools, name)
    hints, parameters = get_type_hints(method), list(inspect.signature(method).parameters.values())[1:]
    return {
        "name": name,
        "description": f"{inspect.getdoc(method)}\n{_ABOUT_FIELDS}"
        if name == "remember"
        else inspect.getdoc(method),
        "parameters": {
            "type": "object",
            "properties": {parameter.name: _json_type(hints[parameter.name]) for parameter in parameters},
            "required": [parameter.name for parameter in parameters if parameter.default is parameter.empty],
        },
    }


def defaults_of(name: str) -> Json:
    parameters = inspect.signature(getattr(Tools, name)).parameters.values()
    return {each.name: each.default for each in parameters if each.default is not each.empty}


def _json_type(hint: Any) -> Json:
    if get_origin(hint) is Literal:
        return {"type": "string", "enum": list(filter(None, get_args(hint)))}
    if get_origin(hint) is list:
        return {"type": "array", "items": {"type": "string"}}
    return {"type": {str: "string", int: "integer", bool: "boolean"}[hint]}


def _as_meant(value: object, schema: Json) -> object:
    """A model will as readily pass a value as its JSON text, and the other way round."""
    if schema.get("type") == "string":
        return json.dumps(value) if isinstance(value, dict) else value
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return value


def _fits(value: object, schema: Json) -> bool:
    if schema.get("type") == "array":
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return type(value) is {"string": str, "integer": int, "boolean": bool}.get(schema.get("type", ""))
