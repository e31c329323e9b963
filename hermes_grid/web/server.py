"""Serve the page on loopback. Only a request with this run's token reads or changes a note."""

from __future__ import annotations

import json
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, TypeVar

from hermes_grid import places
from hermes_grid.checks.run import fix_rule
from hermes_grid.edits import note_edits
from hermes_grid.edits.note_edits import Seen
from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.outcome import Outcome
from hermes_grid.store.tree import require_home
from hermes_grid.text.plain import MAX_MESSAGE
from hermes_grid.web.page import served_page
from hermes_grid.web.parts import masked_json, served_part, version
from hermes_grid.web.slow_parts import SLOW_PARTS, SlowPart

_QUICK_PARTS = ("summary", "file", "search", "demoted", "try", "changes")

_Value = TypeVar("_Value", str, int, bool)


class PageServer(ThreadingHTTPServer):
    def __init__(self, grid: Grid, port: int, *, is_editable: bool) -> None:
        grid.run_without_index(require_home)
        self.grid = grid
        self.token = secrets.token_urlsafe(24)
        self.is_editable = is_editable
        self.slow_parts = {name: SlowPart(grid, name) for name in SLOW_PARTS}
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise GridError(
                "port {port} cannot be used ({strerror}). Leave out --port to get a free one.",
                port=port,
                strerror=error.strerror,
            ) from None
        threading.Thread(target=self._warm_up, daemon=True).start()

    def _warm_up(self) -> None:
        """While the browser starts. It will be told of any fault when it asks."""
        with suppress(GridError):
            self.grid.run(served_part, "summary", {})

    @property
    def url(self) -> str:
        """The token is in no answer, so other users of this machine cannot get it."""
        return f"http://127.0.0.1:{self.server_port}/#token={self.token}"


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = 30

    def do_GET(self) -> None:
        pages = {"/": lambda: served_page(self.server.grid, is_editable=self.server.is_editable)}
        self._answer(pages, "text/html")

    def do_POST(self) -> None:
        given = self.headers.get("X-Grid-Token", "").encode("utf-8", "replace")
        if not secrets.compare_digest(given, self.server.token.encode()):
            self._send(
                HTTPStatus.FORBIDDEN,
                "text/plain",
                self.server.grid.voice.say(
                    "Open the whole address that hermes-grid view printed. It is new for each run."
                ),
            )
        elif self.path.partition("?")[0] == "/edit" and not self._may_edit():
            self._send(
                HTTPStatus.FORBIDDEN,
                "text/plain",
                self.server.grid.voice.say(
                    "This page may not change notes. Run hermes-grid view --edit, and open the address it "
                    "prints."
                ),
            )
        else:
            self._answer({"/part": self._part, "/edit": self._edit}, "application/json")

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _may_edit(self) -> bool:
        return self.server.is_editable and self.headers.get("Origin") == f"http://{self.headers.get('Host')}"

    def _part(self) -> str:
        asked = {name: str(value) for name, value in self._json().items()}
        name = asked.get("part", "")
        if name in SLOW_PARTS:
            return json.dumps(self.server.slow_parts[name].get())
        if name in _QUICK_PARTS:
            return json.dumps(self.server.grid.run(served_part, name, asked))
        return json.dumps({"version": self.server.grid.run_without_index(version)})

    def _edit(self) -> str:
        outcome = _apply_edit(self.server.grid, self._json())
        self.server.slow_parts["health"].forget()
        return json.dumps(masked_json({"notes": outcome.notes, "change": outcome.id}))

    def _body(self) -> str:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > 4 * MAX_MESSAGE:
            raise GridError("the message is too long.")
        return self.rfile.read(int(length)).decode("utf-8", "replace")

    def _json(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._body()))
        except (ValueError, TypeError, RecursionError):
            raise GridError("the request is not a JSON object.") from None

    def _answer(self, routes: dict[str, Callable[[], str]], kind: str) -> None:
        # Another site can point its own name at 127.0.0.1; the Host header gives that away.
        hosts = [f"{name}:{self.server.server_port}" for name in ("127.0.0.1", "localhost")]
        origin = self.headers.get("Origin", f"http://{hosts[0]}").removeprefix("http://")
        if self.headers.get("Host", "").lower() not in hosts or origin not in hosts:
            self._send(HTTPStatus.FORBIDDEN, "text/plain", f"Open this page as http://{hosts[0]}/")
        elif (make := routes.get(self.path.partition("?")[0])) is None:
            self._send(HTTPStatus.NOT_FOUND, "text/plain", "Not found")
        else:
            try:
                self._send(HTTPStatus.OK, kind, make())
            except GridError as error:
                message = self.server.grid.voice.say(error.reason)
                self._send(HTTPStatus.BAD_REQUEST, "text/plain", masked_json(message))

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode("utf-8", "replace")
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("X-Frame-Options", "DENY")
        try:
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:  # the browser has moved on
            pass


def _apply_edit(grid: Grid, asked: dict[str, Any]) -> Outcome:
    def field(name: str, default: _Value) -> _Value:
        value = asked.get(name, default)
        if not isinstance(value, type(default)):
            raise _malformed()
        return value

    seen = Seen(field("path", ""), field("id", ""), field("seen", ""), field("line", 0))
    text, domain = field("text", ""), places.slug_of(field("domain", ""))
    kind = "safety" if field("safety", False) else "rule" if field("rule", False) else ""
    edits: dict[str, Callable[[], Outcome]] = {
        "correct": lambda: grid.run(note_edits.correct, seen, text),
        "forget": lambda: grid.run(note_edits.forget, seen),
        "move": lambda: grid.run(note_edits.move, seen, domain),
        "pin": lambda: grid.run(note_edits.pin, seen, field("pinned", True)),
        "mark": lambda: grid.run(
            note_edits.mark, seen, [field("cues", "")], field("until", ""), kind, field("private", False)
        ),
        "teach": lambda: grid.run(note_edits.add_cue, seen, text),
        "add": lambda: grid.remember(text, domain=domain),
        "add-keyword": lambda: grid.set_domain(domain, keywords=[text]),
        "remove-keyword": lambda: grid.set_domain(domain, remove_keywords=[text]),
        "close": lambda: grid.close_checkpoint(text),
        "fix": lambda: grid.run_without_index(fix_rule, text, seen.path),
        "undo": lambda: grid.undo(field("change", 0)),
    }
    if (edit := edits.get(field("action", ""))) is None:
        raise _malformed()
    return edit()


def _malformed() -> GridError:
    return GridError("The page asked for something unknown. Reload it.")
