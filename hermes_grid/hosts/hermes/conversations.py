"""Read Hermes' conversations from state.db, which is never written, and keep track of what was distilled."""

from __future__ import annotations

import json
import math
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from hermes_grid import places
from hermes_grid.hosts.hermes.own_words import own_words
from hermes_grid.store.caller import MESSENGERS, Speaker
from hermes_grid.store.layout import Utterance
from hermes_grid.store.own_files import load_state, save_state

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

_YEAR_2001 = 978_307_200  # a machine with no battery boots long before it
_CLOCK_STEP = 300  # seconds by which a clock that is right may be set back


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


class Watermark:
    """All messages up to a time that is never past now, and single ones besides."""

    def __init__(self, home: str) -> None:
        self._home = home
        self._now = time.time() if time.time() > _YEAR_2001 else math.inf
        state = load_state(home, places.WATERMARK, time=float)
        self._time = state["time"] if state and state["time"] <= self._now + _CLOCK_STEP else 0.0
        listed = state.get("read")
        self._read = (
            {each for each in listed if isinstance(each, int | float)} if isinstance(listed, list) else set()
        )

    def unread(self) -> list[Utterance]:
        """Those with an impossible time come first, so that they cannot wait for ever. Raises sqlite3.Error."""
        found = utterances_outside(self._home, _YEAR_2001, self._time)
        return sorted(
            (said for said in found if said.time not in self._read), key=lambda said: self._order(said.time)
        )

    def covers(self, mark: float, moment: float) -> bool:
        """Whether a run that has read the message at `mark` has read this one."""
        return self._order(moment) <= self._order(mark)

    def move(self, mark: float) -> None:
        covered = (said.time for said in self.unread() if self.covers(mark, said.time))
        self.add([moment for moment in covered if not self.is_possible(moment)], up_to=mark)

    def add(self, moments: list[float], up_to: float = 0.0) -> None:
        self._read.update(moments)
        if self.is_possible(up_to):
            self._time = max(self._time, up_to)
        save_state(self._home, places.WATERMARK, {"time": float(self._time), "read": sorted(self._read)})

    def is_possible(self, moment: float) -> bool:
        return _YEAR_2001 <= moment <= self._now

    def _order(self, moment: float) -> tuple[bool, float]:
        return self.is_possible(moment), moment


def pass_over(home: str, is_meant: Callable[[str], bool]) -> None:
    with suppress(sqlite3.Error):  # then `distill` cannot read them either
        said = utterances_outside(home, 0, 0)
        if moments := [each.time for each in said if is_meant(each.text)]:
            Watermark(home).add(moments)
