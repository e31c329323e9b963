"""Set up the peers of the speed benchmark, each with a scratch HOME and its own copy of the tree."""

from __future__ import annotations

import argparse
import asyncio
import json
import os
import shutil
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks.processes import Cost, measure

Probe = dict[str, str]
_BASIC_MEMORY_OFFLINE = {
    "BASIC_MEMORY_FORCE_LOCAL": "true",
    "BASIC_MEMORY_NO_PROMOS": "1",
    "HF_HUB_OFFLINE": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
}


def set_up(
    options: argparse.Namespace, home: Path, domains: int, probes: list[Probe]
) -> tuple[dict[str, Callable[[Probe], Cost]], dict[str, Callable[[], Cost]]]:
    """The queries and the cold indexes to interleave with ours."""
    runners: dict[str, Callable[[Probe], Cost]] = {}
    indexers: dict[str, Callable[[], Cost]] = {}

    def own_copy(name: str) -> tuple[Path, dict[str, str]]:
        folder = home.with_name(f"{name}-{domains}")
        shutil.copytree(home / "knowledge/domains", folder / "notes")
        return folder, {"HOME": str(folder)}

    def finding(run: Callable[[Probe], Cost]) -> Callable[[Probe], Cost]:
        output = run(probes[0]).output
        assert probes[0]["domain"] in output, output
        return run

    if ripgrep := shutil.which("rg"):
        runners["ripgrep"] = finding(
            lambda p: measure([ripgrep, "-l", "-i", "-F", p["keyword"], home / "knowledge/domains"])
        )
    if options.hologram and domains <= 100:  # at 1,000 it is still indexing, and misses the probe
        place, variables = own_copy("hologram")
        variables["HOME"] = str(place.parent)  # apart from the project
        measure([options.hologram, "init", "."], cwd=place, env=variables)

        def ask_hologram(probe: Probe) -> Cost:
            event = {"cwd": str(place), "prompt": probe["message"], "session_id": "s"}
            return measure([options.hologram, "hook", "prompt"], json.dumps(event), place, variables)

        runners["hologram-cognitive"] = finding(ask_hologram)
    if options.qmd:
        folder_of_qmd, qmd_variables = own_copy("qmd")
        notes = folder_of_qmd / "notes"

        def index_with_qmd() -> Cost:
            for state in (".cache", ".config"):
                shutil.rmtree(folder_of_qmd / state, ignore_errors=True)
            return measure([options.qmd, "collection", "add", notes, "--name", "d"], env=qmd_variables)

        index_with_qmd()
        indexers["qmd's cold index, s"] = index_with_qmd
        runners["qmd"] = finding(
            lambda probe: measure([options.qmd, "search", probe["keyword"]], env=qmd_variables)
        )
    return runners, indexers


async def basic_memory_server(
    options: argparse.Namespace, home: Path, running: AsyncExitStack
) -> Callable[[Probe], Awaitable[float]] | None:
    """Gives a function that times one search."""
    if not options.bm:
        return None
    folder = home.with_name("basic-memory")
    shutil.copytree(home / "knowledge/domains", folder / "notes")
    settings = _BASIC_MEMORY_OFFLINE | {"HOME": str(folder), "BASIC_MEMORY_CONFIG_DIR": str(folder)}
    projects = {"main": {"path": str(folder / "notes")}}
    config = {"projects": projects, "default_project": "main", "default_search_type": "text"}
    off = dict.fromkeys(("auto_update", "logfire_enabled", "semantic_search_enabled"), False)
    (folder / "config.json").write_text(json.dumps(config | off))
    measure([options.bm, "reindex", "--search"], env=settings)
    server = StdioServerParameters(command=str(options.bm), args=["mcp"], env=os.environ | settings)
    client = await running.enter_async_context(Client(server))
    await asyncio.sleep(10)  # its start-up sync

    async def search(probe: Probe) -> float:
        start = time.perf_counter()
        result = await client.call_tool("search_notes", {"query": probe["keyword"]})
        assert not result.is_error, result
        return time.perf_counter() - start

    return search
