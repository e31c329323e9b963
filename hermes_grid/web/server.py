"""Serve the page on loopback. Only a request with this run's token reads or changes a note."""

from __future__ import annotations

import json
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from hermes_grid.edits.outside_edits import notice_edits
from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.index.cache import despite_broken_settings
from hermes_grid.store.tree import require_home
from hermes_grid.text.plain import MAX_MESSAGE
from hermes_grid.web.actions import apply_edit
from hermes_grid.web.page import served_page
from hermes_grid.web.parts import masked_json, served_part, version, without_commands
from hermes_grid.web.slow_parts import SLOW_PARTS, SlowPart

_QUICK_PARTS = ("summary", "file", "search", "demoted", "try", "changes", "guest", "questions")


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
        if name == "health":  # that works on a copy, and so records nothing
            self.server.grid.run(despite_broken_settings(notice_edits))
        if name in SLOW_PARTS:
            return json.dumps(self.server.slow_parts[name].get())
        if name in _QUICK_PARTS:
            return json.dumps(self.server.grid.run(served_part, name, asked))
        return json.dumps({"version": self.server.grid.run_without_index(version)})

    def _edit(self) -> str:
        answer = apply_edit(self.server.grid, self._json())
        self.server.slow_parts["health"].forget()
        return json.dumps(masked_json(answer))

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
                message = without_commands(self.server.grid.voice.say(error.reason))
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
