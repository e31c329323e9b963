"""Serve the page on loopback. Nothing here changes a note."""

from __future__ import annotations

import json
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.hosted import HostedGrid
from hermes_grid.text.limit import MAX_MESSAGE
from hermes_grid.web import page


class _Server(ThreadingHTTPServer):
    grid: HostedGrid


def open_server(grid: HostedGrid, port: int) -> ThreadingHTTPServer:
    grid.tree().require_home()
    try:
        server = _Server(("127.0.0.1", port), _Handler)
    except OSError as error:
        raise GridError(
            f"port {port} cannot be used ({error.strerror}). Leave out --port to get a free one.",
            f"端口 {port} 无法使用（{error.strerror}）。去掉 --port 会自动选一个空闲端口。",
        ) from None
    server.grid = grid
    return server


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 30

    def do_GET(self) -> None:
        self._answer("/", "text/html", lambda: page.render(self.server.grid, is_served=True, with_private=True))

    def do_POST(self) -> None:
        self._answer("/route", "application/json", self._route)

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _route(self) -> str:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > 4 * MAX_MESSAGE:
            raise GridError("the message is too long.", "消息太长了。")
        message = self.rfile.read(int(length)).decode("utf-8", "replace")
        return json.dumps(self.server.grid.try_message(message).as_json())

    def _answer(self, path: str, kind: str, make: Callable[[], str]) -> None:
        # Another site can point its own name at 127.0.0.1; the Host header gives that away.
        hosts = [f"{name}:{self.server.server_port}" for name in ("127.0.0.1", "localhost")]
        origin = self.headers.get("Origin", f"http://{hosts[0]}").removeprefix("http://")
        if self.headers.get("Host", "").lower() not in hosts or origin not in hosts:
            self._send(HTTPStatus.FORBIDDEN, "text/plain", f"Open this page as http://{hosts[0]}/")
        elif self.path.partition("?")[0] != path:
            self._send(HTTPStatus.NOT_FOUND, "text/plain", "Not found")
        else:
            try:
                self._send(HTTPStatus.OK, kind, make())
            except GridError as error:
                self._send(
                    HTTPStatus.BAD_REQUEST,
                    "text/plain",
                    error.message(self.server.grid.tree().settings.language),
                )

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
