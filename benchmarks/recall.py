"""Revival, search and routing on public data, beside plain FTS5 and MiniLM.

hermes-grid runs through its public API. The baselines have no rule for staying
silent, so each is given the threshold that suits it best on the very data it is scored on.
"""

from __future__ import annotations

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.recall_baselines import MiniLm, PlainFts, Ranker, Ranking
from hermes_grid import Grid

Data = dict[str, Any]
LANGUAGES = ("en", "zh")
REVIVAL_ROOM = 2000
SILENCE_WANTED = {"en": 0.95, "zh": 0.97}


def percent(values: Iterable[float]) -> str:
    return f"{100 * mean(values):.1f}"


def new_home(scratch: Path, files: dict[str, str]) -> Grid:
    home = Path(tempfile.mkdtemp(dir=scratch))
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, "utf-8")
    return Grid(home)


def our_revival(data: Data, scratch: Path, *, level: str) -> str:
    back, silent = [], []
    for tree in data["trees"]:
        facts = tree["facts"]
        grid = new_home(
            scratch, {"memories/MEMORY.md": "\n§\n".join(facts), "grid.yaml": f"revival: {level}\n"}
        )
        grid.demote()
        still_hot = {entry.text for entry in grid.memory_list()}
        for question in tree["questions"]:
            evidence = [facts[number] for number in question["evidence"]]
            if still_hot.isdisjoint(evidence):
                context = grid.route(question["text"]).context
                back.append(len(context) <= REVIVAL_ROOM and any(fact in context for fact in evidence))
        silent += [not grid.route(message).context for message in data["unrelated"]]
    return f"{percent(back)} / {percent(silent)}"


def their_revival(data: Data, language: str, method: type[Ranker]) -> str:
    answers, noise = [], []
    for tree in data["trees"]:
        facts, ranker = tree["facts"], method(tree["facts"], language)
        rankings = ranker.rank([question["text"] for question in tree["questions"]], 60)
        for question, ranking in zip(tree["questions"], rankings, strict=True):
            room, is_found = REVIVAL_ROOM, False
            for number, _ in ranking:
                room -= len(facts[number]) + 3
                is_found |= room >= 0 and number in question["evidence"]
            answers.append((_best(ranking), is_found))
        noise += map(_best, ranker.rank(data["unrelated"], 1))
    threshold = sorted(noise)[int(len(noise) * SILENCE_WANTED[language])]
    back = (is_found and score > threshold for score, is_found in answers)
    return f"{percent(back)} / {percent(score <= threshold for score in noise)}"


def our_search(data: Data, scratch: Path) -> str:
    recall = []
    for tree in data["trees"]:
        files, ids = {}, {}
        for slug, entries in tree["files"].items():
            lines, date = ["## History"], None
            for entry in entries:
                if entry["date"] != date:
                    lines.append(f"### {(date := entry['date'])}")
                lines.append(f"- {' '.join(entry['text'].split())}")
                ids[slug, len(lines)] = entry["id"]
            files[f"knowledge/domains/{slug}.md"] = "\n".join(lines) + "\n"
        grid = new_home(scratch, files)
        for question in tree["questions"]:
            found = {ids[Path(hit.path).stem, hit.line] for hit in grid.search(question["text"])}
            recall.append(mean(wanted in found for wanted in question["evidence"]))
    return percent(recall)


def their_search(data: Data, language: str, method: type[Ranker]) -> str:
    recall = []
    for tree in data["trees"]:
        entries = [entry for listed in tree["files"].values() for entry in listed]
        rankings = method([entry["text"] for entry in entries], language).rank(
            [q["text"] for q in tree["questions"]], 10
        )
        for question, ranking in zip(tree["questions"], rankings, strict=True):
            found = {entries[number]["id"] for number, _ in ranking}
            recall.append(mean(wanted in found for wanted in question["evidence"]))
    return percent(recall)


def our_routing(data: Data, scratch: Path, *, fallback: bool) -> str:
    notes = {
        slug: "".join(f"- {note}\n" for note in domain["notes"]) for slug, domain in data["domains"].items()
    }
    files = {f"knowledge/domains/{slug}.md": text for slug, text in notes.items()}
    grid = new_home(scratch, files | ({"grid.yaml": "fallback: true\n"} if fallback else {}))
    if not fallback:
        grid.suggest(apply=True)
    routes = (grid.route(query["text"]).domains for query in data["queries"])
    return f"{_routing_score(data, [domains[0].slug if domains else None for domains in routes]):.1f}"


def their_routing(data: Data, language: str, method: type[Ranker]) -> str:
    """The five nearest notes vote with their scores."""
    labelled = [(slug, note) for slug, domain in data["domains"].items() for note in domain["notes"]]
    choices = []
    for ranking in method([note for _, note in labelled], language).rank(
        [q["text"] for q in data["queries"]], 5
    ):
        votes: Counter[str] = Counter()
        for number, score in ranking:
            votes[labelled[number][0]] += score
        choices.append(votes.most_common(1)[0] if votes else (None, 0))
    thresholds = sorted(score for _, score in choices)[::10]
    scores = (
        _routing_score(data, [slug if score > t else None for slug, score in choices]) for t in thresholds
    )
    return f"{max(scores):.1f}"


def _routing_score(data: Data, choices: list[str | None]) -> float:
    pairs = [(query["domain"], choice) for query, choice in zip(data["queries"], choices, strict=True)]
    return 50 * (
        mean(c == wanted for wanted, c in pairs if wanted)
        + mean(c is None for wanted, c in pairs if not wanted)
    )


def _best(ranking: Ranking) -> float:
    return ranking[0][1] if ranking else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with revival-, recall- and routing-{en,zh}.json")
    parser.add_argument("--ours-only", action="store_true", help="skip the baselines")
    parser.add_argument("--only", default="", help="run the rows whose name has this word")
    options = parser.parse_args()
    rows = [
        ("Revival, strict: back / silent", "revival", partial(our_revival, level="strict"), their_revival),
        ("Revival, eager: back / silent", "revival", partial(our_revival, level="eager"), None),
        ("Search: recall at 10", "recall", our_search, their_search),
        ("Routing by suggested keywords", "routing", partial(our_routing, fallback=False), None),
        ("Routing by fallback alone", "routing", partial(our_routing, fallback=True), their_routing),
    ]
    print("| | hermes-grid, en | FTS5, en | MiniLM, en | hermes-grid, zh | FTS5, zh | MiniLM, zh |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, stem, ours, theirs in (row for row in rows if options.only in row[0]):
            cells = [name]
            for language in LANGUAGES:
                data = json.loads((options.data / f"{stem}-{language}.json").read_text("utf-8"))
                cells.append(ours(data, Path(scratch)))
                is_compared = theirs and not options.ours_only
                cells += [
                    theirs(data, language, method) if is_compared else "" for method in (PlainFts, MiniLm)
                ]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
