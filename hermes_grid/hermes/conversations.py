"""Read Hermes' conversations from state.db, which is never written."""

from __future__ import annotations

import json
import os
import sqlite3
from typing import Any

from hermes_grid.hermes.own_words import own_words
from hermes_grid.store.audience import LOCAL_PLATFORMS, MESSENGERS, Audience
from hermes_grid.store.layout import Utterance

FILE = "state.db"
_PARTS_PREFIX = "\0json:"
_SURFACE = "{surface}"  # stands in a query for where a session is held
# Newer versions file most sessions as `local`, and say in a further column where they began.
_NEWER_SURFACE = "CASE s.source WHEN 'local' THEN coalesce(s.created_source, 'local') ELSE s.source END"
_SAID = "{said}"  # stands for the condition that a person wrote a message, and did not take it back
_SAID_BY_COLUMN = {
    "role": "m.role = 'user'",
    "compacted": "(m.active OR m.compacted)",  # /undo leaves neither
    "display_kind": "coalesce(m.display_kind, '') = ''",  # newer versions mark the rows that they write
}
_UTTERANCES = f"""
    SELECT m.timestamp, m.content, s.title, {_SURFACE}, s.user_id, s.chat_type
    FROM messages m JOIN sessions s ON s.id = m.session_id
"""


def audience_of(home: str, session: str, platform: str, sender: str, key: str) -> Audience:
    """From what a hook was told and what is on record. Where they differ, the more guarded one holds."""
    surface, stored_type = _on_record(home, session)
    # A session key reads agent:PROFILE:PLATFORM:CHAT_TYPE:…
    types = {stored_type, "".join(key.split(":")[3:4])} - {""}
    if platform not in LOCAL_PLATFORMS:
        return Audience(platform, sender, "dm" if types == {"dm"} else "group")
    if surface not in (*LOCAL_PLATFORMS, *MESSENGERS, "", "unknown"):
        return Audience(surface, sender, "group")
    # With no sender, the owner may be taking up a group's conversation at the command line.
    return Audience(platform, sender, "group" if sender and types - {"dm"} else "")


def _on_record(home: str, session: str) -> tuple[str, str]:
    try:
        rows = _query(home, f"SELECT {_SURFACE}, chat_type FROM sessions s WHERE id = ?", session)
    except sqlite3.Error:
        return "", ""
    return (str(rows[0][0] or ""), str(rows[0][1] or "")) if rows else ("", "")


def recent_openings(home: str, other_than: str) -> list[Utterance]:
    """How the latest conversations began, newest first."""
    sql = f"""{_UTTERANCES} WHERE m.id IN (
        SELECT (SELECT min(id) FROM messages m WHERE session_id = recent.id AND {_SAID})
        FROM (SELECT id FROM sessions WHERE id != ? AND source NOT IN ('cron', 'subagent')
              ORDER BY started_at DESC LIMIT 100) recent
    ) ORDER BY s.started_at DESC"""
    try:
        return [_utterance(row) for row in _query(home, sql, other_than)]
    except sqlite3.Error:
        return []


def utterances_outside(home: str, first: float, last: float) -> list[Utterance]:
    """Raises sqlite3.Error. Times, unlike row numbers, survive Hermes rewriting a transcript."""
    sql = f"{_UTTERANCES} WHERE {_SAID} AND m.timestamp NOT BETWEEN ? AND ? ORDER BY m.timestamp, m.id"
    return [_utterance(row) for row in _query(home, sql, first, last)]


def _query(home: str, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
    path = os.path.join(home, FILE)
    if not os.path.exists(path):
        return []
    escaped = path.replace(os.sep, "/").replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    connection = sqlite3.connect(
        f"file:{'//' if escaped[0] == '/' else '///'}{escaped}?mode=ro", uri=True, timeout=1
    )
    try:
        columns = {row[1] for row in connection.execute("PRAGMA table_info(sessions)")}
        surface = _NEWER_SURFACE if "created_source" in columns else "s.source"
        columns = {row[1] for row in connection.execute("PRAGMA table_info(messages)")}
        said = " AND ".join(["1", *(test for column, test in _SAID_BY_COLUMN.items() if column in columns)])
        return connection.execute(sql.replace(_SURFACE, surface).replace(_SAID, said), parameters).fetchall()
    finally:
        connection.close()


def _utterance(row: tuple[Any, ...]) -> Utterance:
    time, content, title, platform, sender, kind = row
    return Utterance(
        time, own_words(_text(content or "")), title or "", Audience(platform, sender or "", kind or "")
    )


def _text(content: str) -> str:
    if not content.startswith(_PARTS_PREFIX):
        return content
    try:
        return "\n".join(part.get("text", "") for part in json.loads(content.removeprefix(_PARTS_PREFIX)))
    except (ValueError, AttributeError, TypeError):
        return ""
