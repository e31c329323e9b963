"""What the specification asks of a server, beyond what the SDK's client tries."""

import json

import pytest

from hermes_grid.hosts.hook import LARGEST_EVENT

VERSION, CAPABILITIES = (
    f"io.modelcontextprotocol/{name}" for name in ("protocolVersion", "clientCapabilities")
)
STATELESS = {VERSION: "2026-07-28", CAPABILITIES: {}}


def request(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def replies(home, *messages, before=""):
    done = home.cli("mcp", stdin=before + "".join(f"{json.dumps(message)}\n" for message in messages))
    return list(map(json.loads, done.stdout.splitlines()))


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (request("tools/call", name="nope"), -32602),
        (request("tools/call"), -32602),
        (request("tools/call", name="search", arguments=["NAS"]), -32602),
        (request("tools/list", _meta={VERSION: "2026-07-28"}), -32602),
        (request("tools/list", _meta=STATELESS | {VERSION: "1900-01-01"}), -32022),
        ([], -32600),
    ],
)
def test_malformed_request_gets_its_error(bare, message, code):
    assert replies(bare, message)[0]["error"]["code"] == code


def test_batch_is_answered_as_one_without_its_notifications(bare):
    notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    (batch,) = replies(bare, [notice], [request("ping", 2), notice, request("tools/list", 3)])
    assert [reply["id"] for reply in batch] == [2, 3]


def test_stateless_result_names_the_server(bare):
    (reply,) = replies(bare, request("tools/list", _meta=STATELESS))
    assert reply["result"]["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "hermes-grid"


def test_tools_that_can_retire_a_note_do_not_promise_only_to_add(bare):
    tools = replies(bare, request("tools/list"))[0]["result"]["tools"]
    assert {"remember", "forget", "tidy"} <= {
        tool["name"] for tool in tools if tool["annotations"]["destructiveHint"]
    }


def test_line_beyond_the_limit_is_refused_and_the_next_is_answered(bare):
    answered = replies(bare, request("ping"), before="x" * (LARGEST_EVENT + 9) + "\n")
    assert [next(iter(reply.keys() & {"error", "result"})) for reply in answered] == ["error", "result"]


def test_hook_refuses_an_event_beyond_the_limit(bare):
    assert "32 MB" in bare.hook("hermes", event="turn", message="x" * LARGEST_EVENT)["fault"]
