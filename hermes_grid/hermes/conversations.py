"""Read Hermes' conversations from state.db, which is never written."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Sequence
from typing import Any

from hermes_grid.hermes.own_words import own_words
from hermes_grid.store.layout import Utterance
from hermes_grid.store.speaker import MESSENGERS, Speaker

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
_CHAT = "{chat}"  # stands for the id of a session's chat, where that is kept
_SPEAKER = f"{_SURFACE}, s.user_id, s.chat_type, {_CHAT}"
_UTTERANCES = f"""
    SELECT m.timestamp, m.content, s.title, {_SPEAKER}
    FROM messages m JOIN sessions s ON s.id = m.session_id
"""


def speaker_in_chat(platform: str, sender: str, chat_type: str, chat: str) -> Speaker:
    """Slack's group messages arrive as direct chats."""
    is_group = platform == "slack" and chat_type == "dm" and not chat.startswith("D")
    return Speaker(platform, sender, "group" if is_group else chat_type, chat)


def speaker_on_record(home: str, session: str) -> Speaker:
    return [*_speakers(home, "id = ?", session), Speaker("")][0]


def speakers_in(home: str, platform: str, chat: str) -> list[Speaker]:
    return _speakers(home, f"source = ? AND {_CHAT} = ?", platform, chat)


def direct_senders(home: str) -> list[str]:
    direct = (each for each in _speakers(home, "chat_type = 'dm'") if each.is_direct)
    return list(dict.fromkeys(each.name for each in direct if each.platform in MESSENGERS and each.sender))


def _speakers(home: str, condition: str, *values: str) -> list[Speaker]:
    """Of the sessions that meet the condition, the earliest first."""
    try:
        rows = _query(home, f"SELECT {_SPEAKER} FROM sessions s WHERE {condition} ORDER BY started_at", *values)
    except sqlite3.Error:
        return []
    return [_speaker(row) for row in rows]


def _speaker(columns: Sequence[object]) -> Speaker:
    return speaker_in_chat(*(str(value or "") for value in columns))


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
        sql = sql.replace(_CHAT, "s.chat_id" if "chat_id" in columns else "''")
        if _SAID in sql:  # every event asks who speaks, and needs no messages for that
            columns = {row[1] for row in connection.execute("PRAGMA table_info(messages)")}
            tests = (test for column, test in _SAID_BY_COLUMN.items() if column in columns)
            sql = sql.replace(_SAID, " AND ".join(["1", *tests]))
        return connection.execute(sql.replace(_SURFACE, surface), parameters).fetchall()
    finally:
        connection.close()


def _utterance(row: tuple[Any, ...]) -> Utterance:
    time, content, title, *who = row
    return Utterance(time, own_words(_text(content or "")), title or "", _speaker(who))


def _text(content: str) -> str:
    if not content.startswith(_PARTS_PREFIX):
        return content
    try:
        return "\n".join(part.get("text", "") for part in json.loads(content.removeprefix(_PARTS_PREFIX)))
    except (ValueError, AttributeError, TypeError):
        return ""
