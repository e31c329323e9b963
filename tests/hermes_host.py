"""Drive a real Hermes Agent against a scripted model server on loopback.

    with Host(home) as host:  # HERMES_VENV names the venv that holds Hermes
        turn = host.chat("hi", [call("memory", action="add", content="x"), "saved"])
        print(turn.tool_results, host.chat("again", resume=turn.session_id).requests)

Use a scratch home: the model settings in its config.yaml are replaced.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Reply = str | Json | list[Json]  # text, one tool call, or several tool calls at once
Script = Sequence[Reply] | Callable[[Json], Reply]  # in order, or chosen per request

# Runs under the Hermes interpreter, which has PyYAML. Update checks and model lists
# have no off switch, so their caches are made to look fresh.
_CONFIGURE = """
import json, os, pathlib, sys, time, yaml, hermes_cli
def merge(a, b):
    for k, v in b.items():
        a[k] = merge(a[k], v) if isinstance(v, dict) and isinstance(a.get(k), dict) else v
    return a
home = pathlib.Path(os.environ["HERMES_HOME"])
path = home / "config.yaml"
old = yaml.safe_load(path.read_text("utf-8")) if path.exists() else None
path.write_text(yaml.safe_dump(merge(old or {}, json.load(sys.stdin)), allow_unicode=True), "utf-8")
(home / "cache").mkdir(exist_ok=True)
for name in ("models_dev_cache.json", "cache/openrouter_model_metadata.json"):
    (home / name).write_text('{"mock": {"models": {}}}')
(home / ".update_check").write_text(json.dumps({"ts": time.time(), "behind": 0, "ver": hermes_cli.__version__}))
"""
_AGENT = """
import json, os, sys
from hermes_state import SessionDB
from run_agent import AIAgent
job, history, db = json.load(sys.stdin), None, SessionDB()
o = job["options"]
if job["chat_type"]:  # the gateway records this before the first turn
    db.create_session(o["session_id"], o["platform"], user_id=o["user_id"], chat_type=job["chat_type"])
agent = AIAgent(model="mock", provider="custom", api_key="mock", quiet_mode=True, session_db=db, **o)
for message in job["messages"]:
    if message == "/compress":
        history, _ = agent._compress_context(history, None, force=True)
    elif isinstance(message, str) and message.startswith("/grid"):
        from hermes_cli.plugins import get_plugin_command_handler
        print(get_plugin_command_handler("grid")(message[len("/grid "):]))
    else:
        history = agent.run_conversation(message, conversation_history=history)["messages"]
print("session_id:", agent.session_id, file=sys.stderr)
"""
_GATEWAY = """
import asyncio, json, os, sys
os.environ["GATEWAY_ALLOW_ALL_USERS"] = "true"
from gateway.config import Platform
from gateway.platforms.base import MessageEvent
from gateway.run import GatewayRunner
from gateway.session import SessionSource
from hermes_cli.plugins import discover_plugins
discover_plugins()
async def main():
    runner, replies = GatewayRunner(), []
    for sender, kind, text in json.load(sys.stdin):
        if kind == "python":  # something happens between two messages
            exec(text)
            continue
        chat, thread = sender if kind == "dm" else "-9009", "5" if kind == "thread" else None
        kind = "dm" if kind == "dm" else "group"
        source = SessionSource(Platform.TELEGRAM, chat, chat_type=kind, user_id=sender, thread_id=thread)
        replies.append(await asyncio.create_task(runner._handle_message(MessageEvent(text, source=source))))
    print(json.dumps(replies))
asyncio.run(main())
"""


def call(tool: str, /, **arguments: Any) -> Json:
    """Build a scripted tool call."""
    return {"name": tool, "arguments": json.dumps(arguments, ensure_ascii=False)}


@dataclass
class Run:
    """What one Hermes process did, as seen from outside and by the model."""

    returncode: int
    stdout: str
    stderr: str
    seconds: float
    session_id: str | None
    requests: list[Json]  # bodies that offered tools: the agent loop
    side_requests: list[Json]  # bodies without tools: summaries, titles
    tool_results: list[str]  # answers to the calls scripted for this run, in order
    system: str  # system prompt of the last request
    user: Any  # newest user message of the last request
    refused: list[str]  # outside addresses Hermes asked for; none is contacted


class _Handler(BaseHTTPRequestHandler):
    server: Host

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _send(self, text: str, kind: str = "application/json") -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def do_CONNECT(self) -> None:
        if not self.path.startswith("/"):  # arrived as a proxy request
            self.server.refused.append(self.path)
        self.send_error(404)

    def do_GET(self) -> None:
        self.do_CONNECT()  # model probes get a 404 and fall back to config.yaml

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path != "/v1/chat/completions":
            self.do_CONNECT()
            return
        body = json.loads(raw)
        message = self.server.answer(body)
        choice = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        usage = {"prompt_tokens": len(raw) // 4, "completion_tokens": 1, "total_tokens": len(raw) // 4 + 1}
        head = {"id": "mock", "created": 0, "model": "mock", "usage": usage}
        if body.get("stream"):
            chunk = {**head, "object": "chat.completion.chunk", "choices": [{**choice, "delta": message}]}
            self._send(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", "text/event-stream")
        else:
            self._send(
                json.dumps({**head, "object": "chat.completion", "choices": [{**choice, "message": message}]})
            )


class Host(ThreadingHTTPServer):
    """A mock model plus a Hermes home that points at it. One run at a time."""

    def __init__(self, home: str | Path, config: Json | None = None) -> None:
        self.bin = Path(os.environ["HERMES_VENV"]).absolute() / ("Scripts" if os.name == "nt" else "bin")
        self.home = Path(home).absolute()
        self.cwd = self.home / "workspace"
        self.cwd.mkdir(parents=True, exist_ok=True)
        super().__init__(("127.0.0.1", 0), _Handler)
        self.side_script: Callable[[Json], Reply] = lambda _: "Summary of earlier turns."
        self.url = f"http://127.0.0.1:{self.server_port}"
        # A bare environment keeps real API keys out; the proxy sends stray requests to the mock.
        keep = ("PATH", "SYSTEMROOT", "TMPDIR", "PYTHONPATH", "PYTHONPYCACHEPREFIX")
        self.env = {k: os.environ[k] for k in keep if k in os.environ}
        self.env |= {"HERMES_HOME": str(self.home), "HOME": str(self.cwd), "PYTHONUTF8": "1"}
        self.env |= {"HTTP_PROXY": self.url, "HTTPS_PROXY": self.url, "NO_PROXY": "127.0.0.1,localhost"}
        model = {"provider": "custom", "default": "mock", "api_key": "mock", "context_length": 128000}
        self.configure(
            {
                "model": {**model, "base_url": f"{self.url}/v1"},
                "model_catalog": {"enabled": False},
                "security": {"tirith_enabled": False, "allow_lazy_installs": False},  # both download
                "memory": {"nudge_interval": 0},
                "skills": {"creation_nudge_interval": 0},
                "lsp": {"enabled": False},
                "auxiliary": {"title_generation": {"enabled": False}},
            }
        )
        if config:
            self.configure(config)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *exc: object) -> None:
        self.shutdown()
        self.server_close()

    def configure(self, config: Json) -> None:
        """Merge settings into config.yaml. Other keys survive; comments do not."""
        done = self.run([str(self.bin / "python"), "-c", _CONFIGURE], stdin=json.dumps(config))
        if done.returncode:
            raise RuntimeError(done.stderr)

    def answer(self, body: Json) -> Json:
        """Record a request and build the next assistant message ("ok" once the script ends)."""
        self.seen.append(body)
        reply = self.script(body) if body.get("tools") else self.side_script(body)
        if isinstance(reply, str):
            return {"role": "assistant", "content": reply}
        functions = reply if isinstance(reply, list) else [reply]
        calls = [
            {"index": i, "id": f"call_{uuid.uuid4().hex[:12]}", "type": "function", "function": f}
            for i, f in enumerate(functions)
        ]
        self.call_ids += [c["id"] for c in calls]
        return {"role": "assistant", "content": None, "tool_calls": calls}

    def run(self, argv: Sequence[str], script: Script = (), stdin: str = "", timeout: float = 900) -> Run:
        """Run any command in this home while the mock follows the script."""
        replies = iter(() if callable(script) else script)
        self.script = script if callable(script) else lambda _: next(replies, "ok")
        self.seen: list[Json] = []
        self.refused: list[str] = []
        self.call_ids: list[Any] = []
        start = time.monotonic()
        done = subprocess.run(
            argv,
            input=stdin,
            env=self.env,
            cwd=self.cwd,
            timeout=timeout,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        main = [b for b in self.seen if b.get("tools")]
        results = {m["tool_call_id"]: m["content"] for b in main for m in b["messages"] if m["role"] == "tool"}
        last = {m["role"]: m["content"] for m in main[-1]["messages"]} if main else {}
        found = re.search(r"session_id: (\S+)", done.stderr + done.stdout)
        return Run(
            done.returncode,
            done.stdout,
            done.stderr,
            round(time.monotonic() - start, 2),
            found[1] if found else None,
            main,
            [b for b in self.seen if not b.get("tools")],
            [results[i] for i in self.call_ids if i in results],
            last.get("system", ""),
            last.get("user", ""),
            self.refused,
        )

    def hermes(self, *args: str, script: Script = (), stdin: str = "") -> Run:
        """Run a `hermes` subcommand."""
        return self.run([str(self.bin / "hermes"), *args], script, stdin)

    def chat(self, message: str, script: Script = (), resume: str | None = None) -> Run:
        """One CLI turn in a new process, optionally resuming an earlier conversation."""
        return self.hermes(
            "chat", "-Q", "-q", message, *(["--resume", resume] if resume else []), script=script
        )

    def agent(self, messages: Sequence[Any], script: Script = (), chat_type: str = "", **options: Any) -> Run:
        """Several turns in one process; options go to AIAgent (platform, enabled_toolsets, ...)."""
        defaults = {
            "platform": "cli",
            "base_url": f"{self.url}/v1",
            "tool_delay": 0,
            "session_id": uuid.uuid4().hex,
        }
        job = {"messages": list(messages), "chat_type": chat_type, "options": defaults | options}
        return self.run([str(self.bin / "python"), "-c", _AGENT], script, json.dumps(job))

    def gateway(self, messages: Sequence[tuple[str, str, str]], script: Script = ()) -> list[str]:
        """The gateway's replies. Each message is a sender, a kind of chat and a text; a thread is shared."""
        done = self.run([str(self.bin / "python"), "-c", _GATEWAY], script, json.dumps(messages))
        if done.returncode:
            raise RuntimeError(done.stderr)
        return list(json.loads(done.stdout.splitlines()[-1]))
