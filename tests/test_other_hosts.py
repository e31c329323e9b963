import asyncio
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from mcp import Client, StdioServerParameters

from tests.conftest import need


def test_official_mcp_client_drives_every_tool_over_stdio(home):
    calls = [
        ("domain_add", {"slug": "van", "keywords": ["van"], "rule": "Lock it."}),
        ("remember", {"text": "The van takes diesel.", "kind": "lesson", "cues": ["fuel"]}),
        ("checkpoint", {"domain": "van", "done": "Washed", "next": "Wax"}),
        ("progress", {"project": "camper", "text": "Bought a stove"}),
        ("route", {"message": "the van"}),
        ("search", {"query": "stove"}),
        ("opening", {}),
        ("resume", {}),
        ("check", {}),
        ("tidy", {}),
    ]

    async def drive():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "hermes_grid", "mcp", "--home", str(home.root)]
        )
        async with Client(server) as client:
            hints = {tool.name: tool.annotations.read_only_hint for tool in (await client.list_tools()).tools}
            results = {
                name: (await client.call_tool(name, arguments)).structured_content for name, arguments in calls
            }
            return hints, results, await client.call_tool("remember", {"text": "x", "domain": "vans2"})

    hints, results, refused = asyncio.run(drive())
    assert hints == {name: name in ("route", "search", "opening", "resume", "check") for name, _ in calls}
    assert results["route"]["domains"][0]["slug"] == "van" and "diesel" in results["route"]["context"]
    assert (
        results["search"]["hits"][0]["text"] == "Bought a stove"
        and results["resume"]["checkpoints"][0]["next"] == "Wax"
    )
    assert "Wax" in results["opening"]["text"]
    assert "cues: fuel" in home.read("knowledge/domains/van.md")
    assert "The van takes diesel." in results["tidy"]["task"]
    assert results["check"] == {"findings": []}
    assert refused.is_error and "Did you mean 'van'" in refused.content[0].text


class ScriptedClaude(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "model": "mock",
            "content": [],
            "usage": usage,
        }
        events = [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
            {
                "type": "content_block_delta",
                "index": 0,
                "delta": {"type": "text_delta", "text": "scripted reply"},
            },
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        ]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(
            "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
        )

    def log_message(self, *args):
        pass


@pytest.mark.host
def test_real_claude_code_sends_our_context(home, tmp_path):
    program = need(os.environ.get("CLAUDE_PROGRAM"), "Claude Code (run ./dev test, with npm)")
    home.grid.memory_add("The user likes green tea.", user=True)
    assert home.cli("install", "claude").returncode == 0
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedClaude) as model:
        model.bodies = []
        threading.Thread(target=model.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{model.server_port}"
        # A bare environment keeps real keys out, and the proxy sends any stray request to the mock.
        variables = {
            "PATH": os.defpath,
            "HOME": os.environ["HOME"],
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_AUTH_TOKEN": "mock",
        }
        variables |= {"HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1"}
        variables |= dict.fromkeys(
            ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"], "1"
        )
        done = subprocess.run(
            [program, "-p", "Is my NAS all right?"],
            env=variables,
            cwd=tmp_path / "user",
            input="",
            capture_output=True,
            text=True,
            timeout=300,
        )
        model.shutdown()
    assert "scripted reply" in done.stdout
    assert any(
        "Snapshot before changing permissions." in body and "likes green tea" in body for body in model.bodies
    )
