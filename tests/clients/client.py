"""What the drivers share. A client gets a bare environment, so no real key or setting reaches it."""

import contextlib
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.conftest import need
from tests.homes import run

PATIENCE_SECONDS = 240


class Model(BaseHTTPRequestHandler):
    """Also the client's proxy, so that any other traffic is refused and listed."""

    def do_CONNECT(self):
        if not self.path.startswith("/"):
            self.server.strays.append(self.path)
        self.send_error(403)

    def do_GET(self):
        self.do_CONNECT()

    def do_POST(self):
        if not self.path.startswith("/"):
            return self.do_CONNECT()
        return self.answer(json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}"))

    def send(self, text, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        with contextlib.suppress(ConnectionError):  # a client that is stopping
            self.end_headers()
            self.wfile.write(text.encode())

    def stream(self, events, end=""):
        names = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
        lines = (f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))
        self.send("".join(lines) + end, "text/event-stream")

    def record(self, body):
        """Keep the request, and give the next scripted tool call, if there is one."""
        self.server.requests.append(body)
        return self.server.calls.pop(0) if self.server.calls else None

    def log_message(self, *args):
        pass


class Client(ThreadingHTTPServer):
    """Its settings are in the sandbox's HOME."""

    name: str
    model: type[Model]

    def __init__(self):
        self.modules = Path(need(os.environ.get("CLIENT_MODULES"), f"{self.name} (run ./dev hosts)"))
        super().__init__(("127.0.0.1", 0), self.model)
        threading.Thread(target=self.serve_forever, daemon=True).start()
        self.requests, self.calls, self.strays = [], [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.program = str(self.modules / ".bin" / self.name)
        self.user = Path(os.environ["HOME"])
        self.project = self.user / "project"
        self.project.mkdir(exist_ok=True)
        path = [self.modules / ".bin", Path(os.environ["CLIENT_NODE"]).parent, os.defpath]
        self.env = {"PATH": os.pathsep.join(map(str, path)), "HOME": str(self.user), "LANG": "C.UTF-8"}
        self.env |= {"HTTP_PROXY": self.url, "HTTPS_PROXY": self.url, "NO_PROXY": "127.0.0.1,localhost"}
        self.configure()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def write(self, path, content):
        path = self.user / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n")

    def run(self, *words):
        done = subprocess.run(
            [self.program, *words],
            env=self.env,
            cwd=self.project,
            input="",
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def grid(self, *words):
        done = run(*words, env=self.env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def install(self, home):
        return self.grid("install", self.name, "--home", home.root)

    def script(self, call=None):
        """Begin a turn, in which the model makes this call, given as a name and arguments."""
        self.requests.clear()
        self.calls[:] = [call] if call else []

    @property
    def received(self):
        """All of the model's latest request."""
        return json.dumps(self.requests[-1], ensure_ascii=False)
