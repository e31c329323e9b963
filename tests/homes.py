"""Real trees in temporary folders, and the real command."""

import datetime
import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

from hermes_grid import Grid
from hermes_grid.hosts.hook import answer

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"
MEMORY, USER, SOUL = "memories/MEMORY.md", "memories/USER.md", "SOUL.md"
NAS, INBOX = "knowledge/domains/nas.md", "knowledge/domains/inbox.md"
INDEX = "knowledge/references/domain-index.md"


def run(*words, stdin="", **options):
    command = [sys.executable, "-m", "hermes_grid", *map(str, words)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=300, **options)


def facts(count, start=0):
    """Distinct entries of 83 characters."""
    return [
        f"Crate k{n:04}x in the cellar holds the spare parts of machine m{n:04}y, say the labels."
        for n in range(start, start + count)
    ]


class Home:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.grid = Grid(self.root)

    def __truediv__(self, path):
        return self.root / path

    def write(self, path, content):
        (self / path).parent.mkdir(parents=True, exist_ok=True)
        (self / path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def append(self, path, text):
        old = (self / path).read_bytes() if (self / path).exists() else b""
        self.write(path, old + text.encode())

    def read(self, path):
        return (self / path).read_bytes().decode()

    def domain(self, slug, keywords, body="- A note.\n", header=""):
        listed = json.dumps(keywords, ensure_ascii=False)
        self.write(f"knowledge/domains/{slug}.md", f"---\nkeywords: {listed}\n{header}---\n{body}")

    def fill(self, entries, path=MEMORY):
        self.write(path, "\n§\n".join(entries))

    def hot(self, path=MEMORY):
        return self.read(path).split("\n§\n")

    @property
    def today(self):
        return datetime.date.today().isoformat()

    def slugs(self, message):
        return [domain.slug for domain in self.grid.route(message).domains]

    def context(self, message):
        return self.grid.route(message).context

    def rules(self):
        return [finding.rule for finding in self.grid.check().findings]

    def files(self):
        """The bytes of everything that is the user's."""
        paths = (Path(folder, name) for folder, _, names in os.walk(self.root) for name in names)
        ours = ((path.relative_to(self.root).as_posix(), path) for path in paths if path.is_file())
        return {
            name: path.read_bytes()
            for name, path in ours
            if not name.startswith(".grid/") and not name.endswith(".lock")
        }

    def text(self):
        notes = (
            data for name, data in self.files().items() if name.startswith(("memories/", "knowledge/domains/"))
        )
        return b"\n".join(notes).decode()

    def everything(self):
        """What any file holds, ours too, with the history unpacked."""
        contents = []
        for path in filter(Path.is_file, self.root.rglob("*")):
            if path.suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    contents += map(archive.read, archive.namelist())
            elif path.name != "state.db":
                contents.append(path.read_bytes())
        return b"\n".join(contents).decode(errors="replace")

    def cli(self, *words, **options):
        return run("--home", self.root, *words, **options)

    def hook(self, host, **event):
        done = self.cli("hook", host, stdin=json.dumps(event))
        assert done.returncode == 0
        return json.loads(done.stdout) if done.stdout else None


def send(home, event, **fields):
    """An event of the Hermes plugin, answered in this process."""
    sent = json.dumps({"event": event, "platform": "cli"} | fields).encode()
    return json.loads(answer("hermes", str(home.root), sent))


def in_group(home, sender, event="turn", **fields):
    return send(home, event, platform="telegram", sender=sender, key="agent::telegram:group", **fields)


def chat(sender, group=""):
    """The fields of an event that say who is writing on Telegram, and where."""
    key = f"agent:main:telegram:{f'group:{group}' if group else f'dm:{sender}'}"
    return {"session": f"{key}:{sender}", "platform": "telegram", "sender": sender, "key": key}


def job(home, **record):
    """The same for a run of a scheduled job, which is put on Hermes' list."""
    home.write("cron/jobs.json", json.dumps({"jobs": [{"id": "a1", "deliver": "local"} | record]}))
    return {"session": "cron_a1_20270105_033000", "platform": "cron"}


def git(home, *words):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.autocrlf=false"]
    return subprocess.run(["git", *who, *map(str, words)], cwd=home.root, capture_output=True).returncode == 0


def edit_as_hermes(home, old_text, content):
    args = {"action": "replace", "old_text": old_text, "content": content}
    instead = home.hook("hermes", event="memory", platform="cli", call="1", args=args)["instead"]
    if not instead:
        home.fill([content if old_text in entry else entry for entry in home.hot()])
        home.hook("hermes", event="memory-done", platform="cli", call="1")
    return instead


def save_as_hermes(home, who=None, **arguments):
    """The plugin's two events around Hermes' `memory` tool, and between them Hermes' own edit."""
    call = {"call": "1", **(who or {})}
    arguments = arguments if "operations" in arguments else {"action": "add"} | arguments
    instead = send(home, "memory", args=arguments, **call)["instead"]
    path = USER if arguments.get("target") == "user" else MEMORY
    for edit in [] if instead else arguments.get("operations", [arguments]):
        others = [entry for entry in home.hot(path) if entry and edit.get("old_text", "\0") not in entry]
        home.fill(dict.fromkeys([*others, edit["content"]]), path)
    send(home, "memory-done", **call)
    return instead


def overfill(home):
    """Demote all that MEMORY.md holds now, by filling it with pinned entries for a moment."""
    before = [entry for entry in home.hot() if entry and "→" not in entry]
    home.fill([*before, *(f"📌 {fact}" for fact in facts(21))])
    demotion = home.grid.demote()
    home.fill(entry for entry in home.hot() if "📌 Crate" not in entry)
    return demotion


def said_to_hermes(home, *messages):
    """Each is a time and a text. The columns are those that we read of Hermes' database."""
    with closing(sqlite3.connect(home / "state.db")) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS sessions (id, title, source, user_id, chat_type, started_at)")
        db.execute(
            "CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, session_id, role, content, timestamp)"
        )
        db.execute("DELETE FROM sessions")
        db.execute("INSERT INTO sessions VALUES ('s', '', 'cli', NULL, NULL, 1)")
        rows = [(text, time.timestamp()) for time, text in messages]
        db.executemany("INSERT INTO messages VALUES (NULL, 's', 'user', ?, ?)", rows)


def repository(folder, origin=""):
    folder.mkdir(parents=True, exist_ok=True)
    made = Home(folder)
    assert git(made, "init") and git(made, "commit", "--allow-empty", "-m", "Start")
    assert not origin or git(made, "remote", "add", "origin", origin)
    return folder


def worktree(clone, folder):
    assert git(Home(clone), "worktree", "add", "--detach", str(folder))
    return folder
