"""Characters sent to the model in 40 turns of real Hermes, over 30,000 characters of knowledge.

Every request counts in full: system prompt, tool definitions, and the replayed conversation.
"""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import make_tree
from hermes_grid import Grid
from tests.hermes_host import Host

KNOWLEDGE, DOMAINS, TURNS = 30_000, 20, 40
REPLY = "Here is a reply of an ordinary length. " * 8


def knowledge() -> dict[str, list[str]]:
    rng = random.Random(1)
    words = make_tree.vocabulary(rng, make_tree.COMMON_EN, make_tree.SYLLABLES)
    notes: dict[str, list[str]] = {own[0]: [] for own in make_tree.keywords(rng, DOMAINS)}
    for keyword, entries in notes.items():
        while sum(map(len, entries)) < KNOWLEDGE // DOMAINS:
            entries.append(make_tree.sentence(rng, words, words, keyword))
    return notes


def play(home: Path, messages: list[str], config: dict[str, object] | None, wanted: list[str]) -> int:
    with Host(home, config) as host:
        requests = host.agent(messages, lambda request: REPLY).requests
    assert len(requests) == TURNS
    sent = [json.dumps([request["messages"], request["tools"]], ensure_ascii=False) for request in requests]
    assert all(entry in sent[-1] for entry in wanted), "the model did not get the knowledge it needed"
    return sum(map(len, sent))


def main() -> None:
    notes = knowledge()
    print(
        "| Subjects raised | No knowledge | All in MEMORY.md | hermes-grid | Saved, "
        "of what knowledge adds |\n|---|---|---|---|---|"
    )
    for subjects in (3, 8, DOMAINS):
        raised = list(notes)[:subjects]
        # Subjects follow one another, and every other message is small talk.
        messages = [
            f"What about {raised[n * subjects // TURNS]}?" if n % 2 == 0 else "Thanks, go on."
            for n in range(TURNS)
        ]
        wanted = [entry for keyword in raised for entry in notes[keyword]]
        with tempfile.TemporaryDirectory() as scratch:
            empty, flat, grid = (Path(scratch, name) for name in ("none", "flat", "grid"))
            make_tree.write(
                flat / "memories/MEMORY.md", "\n§\n".join(entry for own in notes.values() for entry in own)
            )
            subprocess.run(
                [sys.executable, "-m", "hermes_grid", "--home", grid, "install", "hermes"],
                check=True,
                capture_output=True,
            )
            for keyword, entries in notes.items():
                Grid(grid).add_domain(keyword, [keyword], rules=entries)
            floor = play(empty, messages, None, [])
            theirs = play(flat, messages, {"memory": {"memory_char_limit": 40_000}}, wanted)
            ours = play(grid, messages, None, wanted)
        print(
            f"| {subjects} of {DOMAINS} | {floor:,} | {theirs:,} | {ours:,} "
            f"| {1 - (ours - floor) / (theirs - floor):.0%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
