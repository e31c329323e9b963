import itertools
import json
import queue
import socket
import subprocess
import time
import uuid
from contextlib import contextmanager, suppress

from tests.clients.client import PATIENCE_SECONDS, Client, Model

OWNER, GUEST, GROUP = 111, 222, -1001
_BOT = {"id": 999, "is_bot": True, "first_name": "Bot", "username": "mock_bot"}


class ChatAndTelegram(Model):
    def do_GET(self):  # noqa: N802
        return self.answer({}) if self.path.startswith("/bot") else self.do_CONNECT()

    def answer(self, body):
        if self.path.startswith("/bot"):
            return self.send(json.dumps({"ok": True, "result": self.telegram(self.path.split("/")[-1], body)}))
        delta, reason = {"role": "assistant", "content": "scripted reply"}, "stop"
        if call := self.record(body):
            # OpenClaw keeps most tools, ours too, behind this one.
            function = {"name": "tool_call", "arguments": json.dumps({"id": call[0], "args": call[1]})}
            calls = [{"index": 0, "id": uuid.uuid4().hex, "type": "function", "function": function}]
            delta, reason = {"role": "assistant", "tool_calls": calls}, "tool_calls"
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return self.stream([{"id": "m", "choices": [choice]}], "data: [DONE]\n\n")

    def telegram(self, method, body):
        if method == "getUpdates":
            with suppress(queue.Empty):
                return [self.server.updates.get(timeout=0.5)]
            return []
        if method == "sendMessage":
            self.server.replies.put(body["text"])
            sent = {"message_id": next(self.server.numbers), "date": int(time.time())}
            return sent | {"chat": {"id": body["chat_id"]}}
        return {"getMe": _BOT, "getWebhookInfo": {"url": ""}}.get(method, True)


class OpenClaw(Client):
    name, model = "openclaw", ChatAndTelegram

    def configure(self):
        self.updates, self.replies, self.numbers = queue.Queue(), queue.Queue(), itertools.count(1)
        self.workspace = self.user / ".openclaw/workspace"
        switches = ["OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_OFFLINE", "OPENCLAW_DISABLE_BONJOUR", "DO_NOT_TRACK"]
        self.env |= dict.fromkeys(switches, "1")
        self.write(".openclaw/openclaw.json", self._settings())
        self.run("setup", "--baseline")

    def _settings(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        model = {"id": "mock", "name": "mock", "contextWindow": 200000, "maxTokens": 4096}
        provider = {"baseUrl": f"{self.url}/v1", "apiKey": "mock", "api": "openai-completions"}
        telegram = {"botToken": "999:mock", "apiRoot": self.url, "streaming": {"mode": "off"}}
        telegram |= {"dmPolicy": "allowlist", "allowFrom": [OWNER, GUEST]}
        telegram |= {"groupPolicy": "open", "groups": {"*": {"requireMention": False}}}
        gateway = {"mode": "local", "bind": "loopback", "port": port}
        return {
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "discovery": {"mdns": {"mode": "off"}},
            "logging": {"file": str(self.user / "openclaw.log")},
            "models": {
                "catalogRefresh": {"enabled": False},
                "providers": {"mock": provider | {"models": [model]}},
            },
            "memory": {"search": {"provider": "none"}},
            "agents": {"defaults": {"model": {"primary": "mock/mock"}, "heartbeat": {"every": "0m"}}},
            "gateway": gateway | {"auth": {"mode": "token", "token": "mock"}},
            "plugins": {"allow": ["memory-core", "telegram"]},
            "channels": {"telegram": telegram},
            "commands": {"ownerAllowFrom": [f"telegram:{OWNER}"]},
        }

    @contextmanager
    def gateway(self):
        options = {"env": self.env, "cwd": self.project, "stdin": subprocess.DEVNULL}
        with subprocess.Popen([self.program, "gateway", "run"], **options) as process:
            try:
                yield
            finally:
                process.terminate()

    def say(self, chat, sender, text, call=None):
        """A Telegram message to the running gateway."""
        self.script(call)
        number = next(self.numbers)
        place = {"type": "supergroup", "title": "Club"} if chat < 0 else {"type": "private"}
        message = {"message_id": number, "date": int(time.time()), "chat": {"id": chat} | place, "text": text}
        message["from"] = {"id": sender, "is_bot": False, "first_name": f"User{sender}"}
        self.updates.put({"update_id": number, "message": message})
        self.replies.get(timeout=PATIENCE_SECONDS)
        time.sleep(1)  # a message that comes sooner may be joined to the turn that is ending
        return self.received

    def say_in_web_chat(self, text):
        self.script()
        sent = {"sessionKey": "main", "message": text, "idempotencyKey": "1"}
        self.run("gateway", "call", "chat.send", "--params", json.dumps(sent))
        self.run("gateway", "call", "agent.wait", "--params", json.dumps({"runId": "1"}))
        return self.received
