import json
import os
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

from tests.clients.client import PATIENCE_SECONDS, Client, Model

_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "tools": {"useRipgrep": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "model": {"name": "gemini-2.5-pro"},  # "auto" first asks a classifier
}


class GenerateContent(Model):
    def answer(self, body):
        if "countTokens" in self.path:
            return self.send('{"totalTokens": 10}')
        is_turn = "streamGenerateContent" in self.path
        call = self.record(body) if is_turn else None
        part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "scripted reply"}
        reply = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 5000, "candidatesTokenCount": 1, "totalTokenCount": 5001},
        }
        return self.stream([reply]) if is_turn else self.send(json.dumps(reply))


class Gemini(Client):
    name, model = "gemini", GenerateContent

    def configure(self):
        self.env |= {"GEMINI_API_KEY": "mock", "GOOGLE_GEMINI_BASE_URL": self.url}
        self.env |= {"GEMINI_CLI_NO_RELAUNCH": "1", "TERM": "xterm-256color"}
        self.write(".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})
        self.write(".gemini/settings.json", _SETTINGS)

    def ask(self, text, resume=False, saving=None, **fields):
        self.script(("mcp_grid_remember", {"text": saving, **fields}) if saving else None)
        self.run("-p", text, *["--resume", "latest"] * resume)
        return self.received

    @contextmanager
    def terminal(self):
        import pty
        import termios

        keys, inner = pty.openpty()
        termios.tcsetwinsize(inner, (50, 160))
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], inner)
        options = {"env": self.env, "cwd": self.project, "start_new_session": True}
        with subprocess.Popen([self.program], **options, **streams) as process:
            os.close(inner)
            try:
                yield Terminal(keys)
            finally:
                process.terminate()


class Terminal:
    """The interactive client, which is taken to be ready when its screen rests."""

    def __init__(self, keys):
        self._keys, self._screen, self._drawn_at = keys, b"", time.monotonic()
        threading.Thread(target=self._read, daemon=True).start()
        self._wait_for("Type your message", rest=5)

    def _read(self):
        with suppress(OSError), open(self._keys, "rb", buffering=0) as screen:
            while drawn := screen.read(65536):
                self._screen, self._drawn_at = self._screen + drawn, time.monotonic()

    def _wait_for(self, text, rest):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text.encode() not in self._screen or time.monotonic() - self._drawn_at < rest:
            assert time.monotonic() < deadline, self._screen.decode(errors="replace")[-2000:]
            time.sleep(0.1)

    def type(self, text, until="scripted reply"):
        self._screen = b""
        os.write(self._keys, text.encode())
        self._wait_for(text[-4:], rest=1)
        self._screen = b""
        os.write(self._keys, b"\r")
        self._wait_for(until, rest=3)
