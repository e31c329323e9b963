"""Play three months of an agent's memory through the public API, then ask for it back.

plain    Every fact goes through the host's memory tool. Nobody organises anything.
filed    The life's domains exist from the start, and every fact is saved into one, with no cues.
tidied   As plain, and a scripted model answers `tidy` with the life's labels every week.
stated   As plain, and each write states its kind, domain, cues and last day. Nothing is tidied.
crowded  As tidied, and then the domains of the next four lives are copied in.

The scripted model corrects an old fact only when it can see it; otherwise it adds the new one.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from pydoc_data.topics import topics
from statistics import mean
from typing import Any

import time_machine

from benchmarks.recall import new_home
from benchmarks.recall_baselines import MiniLm
from hermes_grid import Grid, GridError

Json = dict[str, Any]
Recall = Callable[[str, str], str]  # from a message and the one before, to the context
OUR_LIVES = Path(__file__).parent / "life-stories"
START = datetime(2027, 1, 4, 12)
LAST_DAY = 88
MODES = ["plain", "filed", "tidied", "stated"]
MINILM_NOTES = 8
OTHER_LIVES = 4
PASTES = [f"Summarise this:\n\n{text[:3000]}" for _, text in sorted(topics.items()) if len(text) >= 3000][:10]
CLAUSE_END = re.compile(r"[;；。]|\.\s")


def flat(text: str) -> str:
    return " ".join(text.split())


def unstruck(text: str) -> str:
    return flat(text).replace("~~", "")


class Life:
    def __init__(self, data: Json, mode: str, home: Path) -> None:
        self.data, self.mode, self.home, self.grid = data, mode, home, Grid(home)
        self.facts = {fact["id"]: fact for fact in data["facts"]}
        self.labels = data["labels"]["entries"]
        self.corrections = {fact["replaces"]: fact for fact in data["facts"] if "replaces" in fact}
        self.saving: Counter[str] = Counter()
        self.corrected: set[str] = set()

    def play(self, clock: Any) -> None:
        clock.move_to(START)
        self.grid.init(self.data["language"])
        if self.mode == "filed":
            for domain in self.data["labels"]["domains"]:
                self.grid.add_domain(domain["slug"], domain["keywords"], title=domain["title"])
        for day in range(LAST_DAY):
            clock.move_to(START + timedelta(day))
            for fact in self.data["facts"]:
                if fact["day"] == day:
                    self.save(fact)
            if day % 7 == 3:
                self.weekly_upkeep()
        clock.move_to(START + timedelta(LAST_DAY))

    def weekly_upkeep(self) -> None:
        self.grid.check(fix=True)
        while self.mode == "tidied" and (entries := self.grid.tidy_task().entries):
            offered = [*entries, *(older for entry in entries for older in entry.similar)]
            answers = [{"id": entry.id} | self.answer(entry.text, offered) for entry in entries]
            used = {answer.get("domain") for answer in answers}
            domains = [domain for domain in self.data["labels"]["domains"] if domain["slug"] in used]
            if not self.grid.tidy({"domains": domains, "entries": answers}).changed:
                raise RuntimeError("the tidy task never ends")

    def facts_in(self, text: str) -> list[Json]:
        """The oldest first. An amended note holds several."""
        held = (fact for fact in self.data["facts"] if flat(fact["text"]) in unstruck(text))
        return sorted(held, key=lambda fact: fact["day"])

    def answer(self, text: str, offered: list[Any]) -> Json:
        facts, answer = self.facts_in(text), Json()
        for fact in facts:
            label = self.labels[fact["id"]]
            answer |= {"domain": label["domain"], "until": label.get("until")}
            answer |= {name: bool(label.get(name) or answer.get(name)) for name in ("rule", "safety")}
            answer["cues"] = label.get("cues", []) + answer.get("cues", [])
            old = self.facts.get(label.get("replaces"))
            for entry in offered if old and old["id"] == fact.get("replaces") and old not in facts else []:
                if fact["old_text"] in entry.text and old in self.facts_in(entry.text):
                    answer["replaces"] = {"id": entry.id, "text": fact["old_text"]}
        return answer

    def hot(self) -> str:
        return flat(
            " ".join((self.home / "memories" / name).read_text("utf-8") for name in ("MEMORY.md", "USER.md"))
        )

    def stated(self, fact: Json) -> Json:
        label = self.labels[fact["id"]]
        kind = next((kind for kind in ("safety", "rule") if label.get(kind)), "fact")
        fields = {name: label[name] for name in ("domain", "cues", "until") if label.get(name)}
        return {"kind": kind} | fields if self.mode == "stated" else {}

    def save(self, fact: Json) -> None:
        slug = self.labels[fact["id"]]["domain"] if self.mode == "filed" else None
        slug = None if slug == "inbox" else slug
        if "replaces" in fact:
            self.saving["corrections"] += 1
            if self.correct(fact, slug):
                self.saving["corrected"] += 1
                self.corrected.add(fact["replaces"])
                return
        if slug and fact["target"] != "user":
            self.grid.remember(fact["text"], domain=slug)
            return
        try:
            self.grid.memory_add(fact["text"], user=fact["target"] == "user", **self.stated(fact))
        except GridError:  # Hermes' scanner would refuse it
            self.grid.remember(fact["text"], **self.stated(fact) | {"domain": None})

    def correct(self, fact: Json, slug: str | None) -> bool:
        old, words = self.facts[fact["replaces"]], fact["old_text"]
        try:
            if flat(old["text"]) in self.hot():
                self.grid.memory_replace(words, fact["text"], user=old["target"] == "user", **self.stated(fact))
            elif flat(old["text"]) in flat(self.grid.opening().text + self.grid.route(fact["said"]).context):
                self.grid.remember(fact["text"], replaces=words, **self.stated(fact) | {"domain": slug})
            else:
                return False
        except GridError:
            return False
        return True

    def arrives(self, name: str, seen: str) -> bool:
        """Word for word. Of a corrected fact, a clause that is still true will do."""
        text, seen = flat(self.facts[name]["text"]), unstruck(seen)
        if name not in self.corrections:
            return text in seen
        rest = text.replace(flat(self.corrections[name]["old_text"]), ";")
        clauses = [clause.strip(" ,，.") for clause in CLAUSE_END.split(rest)]
        return text in seen or any(len(clause) > 8 and clause in seen for clause in clauses)

    def latest(self, name: str) -> str:
        return self.latest(self.corrections[name]["id"]) if name in self.corrections else name

    def is_torn(self, name: str, seen: str) -> bool:
        """Whether a piece of a corrected fact came without the rest, or without its correction."""
        text, new = flat(self.facts[name]["text"]), self.corrections[name]
        if text in seen:
            return name in self.corrected and not self.arrives(new["id"], seen)
        around = [part.strip(" ,，.;；。") for part in text.split(flat(new["old_text"]))]
        pieces = [piece.strip(" ,，.") for part in around for piece in CLAUSE_END.split(part)]
        others = " ".join(flat(fact["text"]) for fact in self.data["facts"] if fact["id"] != name)
        has_piece = any(len(piece) > 8 and piece in seen and piece not in others for piece in pieces)
        has_rest = all(part in unstruck(seen) for part in around)
        return has_piece and not (has_rest and self.arrives(new["id"], seen))

    def ask(self, recall: Recall, always: str) -> Counter[str]:
        count: Counter[str] = Counter()
        seen = previous = ""
        torn: set[str] = set()
        for question in self.data["questions"]:
            context = recall(question["text"], previous if question["follows"] else "")
            seen = (seen if question["follows"] else always) + flat(context)
            previous = question["text"]
            torn |= {name for name in self.corrections if self.is_torn(name, seen)}
            if question["want"]:
                found = all(any(self.arrives(name, seen) for name in names) for names in question["want"])
                count.update(questions=1, found=found, characters=len(context))
            if stale := [self.corrections[name] for name in question["stale"] if name in self.corrections]:
                owed = [self.latest(new["id"]) for new in stale if flat(new["old_text"]) in seen]
                count.update(about_corrections=1, misled=any(not self.arrives(name, seen) for name in owed))
        count["torn"] = len(torn)
        for message in self.data["unrelated"]:
            context = recall(message, "")
            count.update(unrelated=1, silent=not context, noise=len(context))
        count.update(pastes=len(PASTES), pasted=sum(len(recall(paste, "")) for paste in PASTES))
        return count

    def ask_us(self) -> Counter[str]:
        opening = self.grid.opening().text
        count = self.ask(
            lambda text, previous: self.grid.route(text, previous=previous).context, self.hot() + flat(opening)
        )
        sizes = {domain.slug: domain.entries for domain in self.grid.domains() if domain.slug != "memory-grid"}
        count.update(opening=len(opening), lives=1, in_inbox=sizes.get("inbox", 0), cold=sum(sizes.values()))
        limits = [name for name, label in self.labels.items() if label.get("safety")]
        present = sum(self.arrives(name, self.hot() + flat(opening)) for name in limits)
        count.update(limits=len(limits), limits_present=present)
        return count + self.saving

    def ask_minilm(self) -> Counter[str]:
        """The nearest of all the facts ever saved, for every message, and the hot files."""
        texts = [fact["text"] for fact in self.data["facts"]]
        is_english = all(question["text"].isascii() for question in self.data["questions"][:5])
        ranker = MiniLm(texts, "en" if is_english else "zh")

        def recall(text: str, previous: str) -> str:
            [nearest] = ranker.rank([f"{previous} {text}".strip()], MINILM_NOTES)
            return "".join(f"- {texts[number]}\n" for number, _ in nearest)

        return self.ask(recall, self.hot())


COLUMNS = {
    "Found, %": ("found", "questions", 100),
    "Characters for a question": ("characters", "questions", 1),
    "Unrelated: silent, %": ("silent", "unrelated", 100),
    "Unrelated: characters": ("noise", "unrelated", 1),
    "Pastes: characters": ("pasted", "pastes", 1),
    "Opening": ("opening", "lives", 1),
    "Safety limits at the start, %": ("limits_present", "limits", 100),
    "Corrected, %": ("corrected", "corrections", 100),
    "In the inbox, %": ("in_inbox", "cold", 100),
    "Misled, %": ("misled", "about_corrections", 100),
    "Torn": ("torn", "lives", 1),
}


def print_row(life: str, method: str, count: Counter[str]) -> None:
    cells = (
        f"{scale * count[part] / count[whole]:.0f}" if count[whole] else ""
        for part, whole, scale in COLUMNS.values()
    )
    print(f"| {life} | {method} | {' | '.join(cells)} |", flush=True)


def crowded(lives: list[Life], scratch: Path) -> None:
    for number, life in enumerate(lives):
        home = Path(tempfile.mkdtemp(dir=scratch)).resolve()
        shutil.copytree(life.home, home, dirs_exist_ok=True)
        for other in (lives[number + 1 :] + lives[:number])[:OTHER_LIVES]:
            for path in (other.home / "knowledge/domains").glob("*.md"):
                if path.stem != "memory-grid":
                    shutil.copy(path, home / "knowledge/domains" / f"{other.data['name']}-{path.name}")
        with time_machine.travel(START + timedelta(LAST_DAY)):
            print_row(life.data["name"], "crowded", Life(life.data, "tidied", home).ask_us())


def preferences(data: Json, scratch: Path, *, with_minilm: bool) -> None:
    """A preference is stated and demoted; later comes a request that should respect it."""
    back, by_message, theirs, silent = [], [], [], []
    for tree in data["trees"]:
        facts = tree["facts"]
        grid = new_home(scratch, {"memories/MEMORY.md": "\n§\n".join(facts)})
        grid.demote()
        still_hot, opening = {entry.text for entry in grid.memory_list()}, grid.opening().text
        asked = [
            q for q in tree["questions"] if still_hot.isdisjoint(facts[number] for number in q["evidence"])
        ]
        for question in asked:
            context, evidence = grid.route(question["text"]).context, [facts[n] for n in question["evidence"]]
            by_message.append(any(fact in context for fact in evidence))
            back.append(by_message[-1] or any(fact in opening for fact in evidence))
        silent += [not grid.route(message).context for message in data["unrelated"]]
        if with_minilm:
            rankings = MiniLm(facts, "en").rank([question["text"] for question in asked], MINILM_NOTES)
            theirs += [
                any(n in q["evidence"] for n, _ in ranking) for q, ranking in zip(asked, rankings, strict=True)
            ]
    print(
        f"\nPreferences back: {mean(back):.0%} counting the opening, {mean(by_message):.0%} without; "
        f"silent {mean(silent):.0%}."
    )
    if theirs:
        print(f"MiniLM's best {MINILM_NOTES}, never silent: {mean(theirs):.0%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="*", default=[OUR_LIVES], help="of lives, as JSON")
    parser.add_argument("--preferences", type=Path, help="preferences-en.json")
    parser.add_argument("--modes", nargs="+", default=MODES, choices=MODES)
    parser.add_argument("--ours-only", action="store_true", help="skip MiniLM")
    options = parser.parse_args()
    print(f"| Life | | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 2)}|")
    with tempfile.TemporaryDirectory() as scratch:
        tidied = []
        for path in (path for folder in options.folders for path in sorted(folder.glob("*.json"))):
            lives = []
            for mode in options.modes:
                life = Life(
                    json.loads(path.read_text("utf-8")), mode, Path(tempfile.mkdtemp(dir=scratch)).resolve()
                )
                with time_machine.travel(START) as clock:
                    life.play(clock)
                    print_row(path.stem, mode, life.ask_us())
                lives.append(life)
            if not options.ours_only:
                print_row(path.stem, "MiniLM", lives[0].ask_minilm())
            tidied += [life for life in lives if life.mode == "tidied"]
        crowded(tidied, Path(scratch))
        if options.preferences:
            data = json.loads(options.preferences.read_text("utf-8"))
            preferences(data, Path(scratch), with_minilm=not options.ours_only)


if __name__ == "__main__":
    main()
