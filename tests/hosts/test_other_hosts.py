import asyncio
import sys

from mcp import Client, StdioServerParameters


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
        ("forget", {"note": "Lock it."}),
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
            return hints, results, await client.call_tool("remember", {"text": "x", "replaces": "a lorry"})

    hints, results, refused = asyncio.run(drive())
    assert hints == {name: name in ("route", "search", "opening", "resume", "check") for name, _ in calls}
    assert results["route"]["domains"][0]["slug"] == "van" and "diesel" in results["route"]["context"]
    assert (
        results["search"]["hits"][0]["text"] == "Bought a stove"
        and results["resume"]["checkpoints"][0]["next"] == "Wax"
    )
    assert "Wax" in results["opening"]["text"]
    assert "cues: fuel" in home.read("knowledge/domains/van.md")
    assert "Lock it." in results["tidy"]["task"]
    assert "Lock it." not in home.context("van")
    assert results["check"] == {"findings": []}
    assert refused.is_error and "no note holds" in refused.content[0].text
