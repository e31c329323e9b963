import json
import uuid

from tests.clients.client import Client, Model


class Messages(Model):
    def answer(self, body):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "scripted reply"}
        call = self.record(body) if body.get("tools") else None
        if call:
            block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": uuid.uuid4().hex, "type": "message", "role": "assistant", "model": "mock"}
        ending = {"stop_reason": "tool_use" if call else "end_turn"}
        self.stream(
            [
                {"type": "message_start", "message": message | {"content": [], "usage": usage}},
                {"type": "content_block_start", "index": 0, "content_block": block},
                {"type": "content_block_delta", "index": 0, "delta": delta},
                {"type": "content_block_stop", "index": 0},
                {"type": "message_delta", "delta": ending, "usage": usage},
                {"type": "message_stop"},
            ]
        )


class Claude(Client):
    name, model = "claude", Messages

    def configure(self):
        # Without its install script, the program is only in the package for this platform.
        self.program = min(map(str, self.modules.glob("@anthropic-ai/claude-code-*/claude*")), key=len)
        self.env |= {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_AUTH_TOKEN": "mock"}
        switches = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"]
        self.env |= dict.fromkeys(switches, "1")

    def ask(self, text, resume=False, saving=None, **fields):
        self.script(("mcp__grid__remember", {"text": saving, **fields}) if saving else None)
        self.run("-p", text, *["--continue"] * resume)
        return self.received
