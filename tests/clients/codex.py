import json
import subprocess
import uuid
from contextlib import contextmanager

from tests.clients.client import Client, Model

_CONFIG = """\
# The user's own comment.
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = {{ exporter = "none", trace_exporter = "none", metrics_exporter = "none" }}
features = {{ plugins = false, remote_plugin = false, apps = false }}

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
"""


class Responses(Model):
    def answer(self, body):
        name = uuid.uuid4().hex
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "ok"}]}
        if call := self.record(body):
            item = {"type": "function_call", "call_id": name, "namespace": "mcp__grid"}
            item |= {"name": call[0], "arguments": json.dumps(call[1])}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        self.stream(
            [
                {"type": "response.created", "response": {"id": name}},
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {"id": name, "usage": usage}},
            ]
        )


class Codex(Client):
    name, model = "codex", Responses

    def configure(self):
        self.write(".codex/config.toml", _CONFIG.format(url=self.url))

    def install(self, home):
        """Then trust the hooks, as the user does under /hooks."""
        printed = super().install(home)
        with self.app_server() as request:
            hooks = request("hooks/list", cwds=[str(self.project)])["data"][0]["hooks"]
            state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
            request("config/value/write", keyPath="hooks.state", value=state, mergeStrategy="upsert")
        return printed

    def ask(self, text, resume=False, saving=None, **fields):
        self.script(("remember", {"text": saving, **fields}) if saving else None)
        self.run("exec", "--skip-git-repo-check", *["resume", "--last"] * resume, text)
        return self.received

    @contextmanager
    def app_server(self):
        """One process for many turns, spoken to in JSON-RPC."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        words = [self.program, "app-server"]
        with subprocess.Popen(words, env=self.env, cwd=self.project, text=True, **pipes) as process:

            def request(method, until=None, **params):
                sent = {"id": method, "method": method, "params": params}
                print(json.dumps(sent), file=process.stdin, flush=True)
                for message in map(json.loads, process.stdout):
                    assert "error" not in message
                    if (message.get("method") == until) if until else (message.get("id") == method):
                        return message.get("result")
                raise EOFError(method)

            request("initialize", clientInfo={"name": "tests", "version": "0"})
            yield request
