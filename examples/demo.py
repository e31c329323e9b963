"""Take a scratch copy of an example through the five main jobs. The real home is never touched."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

STORIES = {
    "en": {
        "domain": ["cycling", "--keyword", "bike", "--rule", "The user rides a steel touring frame."],
        "message": "Is the NAS backup done?",
        "checkpoint": ["--domain", "home-server", "--done", "Fixed the shares", "--next", "Test a restore"],
        "filler": (
            "On day {} of the sourdough course the loaf was shaped, proofed overnight and baked under a lid."
        ),
        "question": "When does the choir rehearse?",
    },
    "zh": {
        "domain": ["cycling", "--keyword", "骑行", "--rule", "用户骑的是一辆钢架旅行车。"],
        "message": "群晖的备份做完了吗？",
        "checkpoint": ["--domain", "nas-ops", "--done", "修好了共享权限", "--next", "做一次恢复演练"],
        "filler": (
            "第 {} 次练习红烧肉：先焯水去腥，再用小火炒糖色，"
            "加黄酒和热水没过肉面，转砂锅慢慢焖到软烂，最后开盖收汁。"
        ),
        "question": "我哪天晚上打羽毛球？",
    },
}


def main(language: str) -> None:
    story = STORIES[language]
    with tempfile.TemporaryDirectory(prefix="grid-demo-") as scratch:
        home = Path(scratch, "home")
        shutil.copytree(Path(__file__).parent / language, home, copy_function=shutil.copyfile)

        def grid(*words: str, status: int = 0) -> None:
            print(f"$ hermes-grid {shlex.join(words)}", flush=True)
            if (
                subprocess.run([sys.executable, "-m", "hermes_grid", "--home", home, *words]).returncode
                != status
            ):
                sys.exit("The demo did not go as expected.")

        print("== 1. Scaffold: add what is missing, and a new domain")
        grid("init")
        grid("domain", "add", *story["domain"])
        print("\n== 2. Route: a keyword loads its domain")
        grid("route", "--explain", "--load", story["message"])
        print("\n== 3. Checkpoint: leave a bookmark, and resume from it")
        grid("checkpoint", *story["checkpoint"])
        grid("resume")
        print("\n== 4. Demote: MEMORY.md fills up, and an old entry still comes back")
        memory, day = home / "memories" / "MEMORY.md", 0
        while len(text := memory.read_text("utf-8")) < 2050:
            memory.write_text(f"{text}\n§\n{story['filler'].format(day := day + 1)}", "utf-8")
        grid("status")
        grid("demote")
        grid("route", "--load", story["question"])
        print("\n== 5. Check: find a fault, mend it, and fall silent")
        (home / "knowledge" / "references" / "domain-index.md").unlink()
        grid("check", status=1)
        grid("check", "--fix")
        grid("check")


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    if sys.argv[1] not in STORIES:
        sys.exit("Choose en or zh.")
    main(sys.argv[1])
