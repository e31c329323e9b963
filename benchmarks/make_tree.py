"""Write a synthetic Hermes home for benchmarks, with 20 routing probes.

Keywords are unique to a domain and never occur inside another word, so each probe has
exactly one right answer. Even probes use a Latin keyword, odd ones a 2-character CJK one.
"""

from __future__ import annotations

import datetime
import itertools
import random
from pathlib import Path

SYLLABLES = [c + v for c in "bdfgklmnprstv" for v in "aeiou"]
COMMON_EN = "the to and of a in is for on with file run use check backup server rule".split()  # noqa: SIM905
COMMON_ZH = "的 是 在 和 需要 文件 配置 用户 项目 规则 检查 备份 数据 脚本 目录".split()  # noqa: SIM905
# Disjoint alphabets for prose, keyword heads and keyword tails rule out chance matches.
HAN = [bytes([r, c]).decode("gb2312") for r in range(0xB0, 0xD7) for c in range(0xA1, 0xFF)]
FREE = [h for h in HAN if h not in "".join(COMMON_ZH) + "帮我看一下上次怎么处理关于记录"]
HEADS, TAILS, PROSE = FREE[0::6], FREE[3::6], FREE[1::3] + FREE[2::3]
MAX_DOMAINS = min(len(HEADS) * len(TAILS), len(SYLLABLES) ** 3) // 5
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, 5001)))
TARGET_BYTES = 4000


def vocabulary(rng: random.Random, common: list[str], parts: list[str]) -> list[str]:
    words = dict.fromkeys(common)
    while len(words) < len(ZIPF):
        words["".join(rng.choices(parts, k=rng.choice((2, 2, 3))))] = None
    return list(words)


def sentence(rng: random.Random, en: list[str], zh: list[str], keyword: str = "") -> str:
    chinese = not keyword.isascii() if keyword else rng.random() < 0.5
    words = rng.choices(zh if chinese else en, cum_weights=ZIPF, k=rng.randint(8, 16))
    if keyword:
        words.insert(len(words) // 2, keyword)
    return "".join(words) + "。" if chinese else " ".join(words).capitalize() + "."


def keywords(rng: random.Random, domains: int) -> list[list[str]]:
    n, m = len(SYLLABLES), len(TAILS)
    latin = [
        f"z{SYLLABLES[i // n // n]}{SYLLABLES[i // n % n]}{SYLLABLES[i % n]}x"
        for i in rng.sample(range(n**3), domains * 5)
    ]
    cjk = [HEADS[i // m] + TAILS[i % m] for i in rng.sample(range(len(HEADS) * m), domains * 5)]
    return [latin[i : i + 5] + cjk[i : i + 5] for i in range(0, domains * 5, 5)]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode("utf-8"))


def make_tree(root: Path, domains: int, seed: int = 1) -> list[dict[str, str]]:
    rng = random.Random(seed)
    en, zh = vocabulary(rng, COMMON_EN, SYLLABLES), vocabulary(rng, COMMON_ZH, PROSE)
    slugs = [f"domain-{i:05d}" for i in range(domains)]
    keys = keywords(rng, domains)
    index = ["# Domain index", "", "| Domain | Keywords | File |", "|---|---|---|"]
    for slug, own in zip(slugs, keys, strict=True):
        title, listed = slug.replace("-", " ").title(), ", ".join(own)
        lines = ["---", f"title: {title}", f"keywords: [{listed}]", "---", "", "## Core rules", ""]
        # The last Latin and last CJK keyword stay out of the body: front matter only.
        lines += [f"- {sentence(rng, en, zh, k)}" for k in own[:4] + own[5:9]]
        lines += ["", "## History"]
        day = datetime.date(2026, 6, 30)
        while len("\n".join(lines).encode()) < TARGET_BYTES - 200:
            day -= datetime.timedelta(days=rng.randint(1, 20))
            lines += ["", f"### {day}", ""] + [f"- {sentence(rng, en, zh)}" for _ in range(3)]
        linked = [s for s in rng.sample(slugs, min(4, domains)) if s != slug][:3]
        lines += ["", "## Links", ""] + [f"- [[{s}]]" for s in linked]
        write(root / f"knowledge/domains/{slug}.md", "\n".join(lines) + "\n")
        index.append(f"| {title} | {listed} | knowledge/domains/{slug}.md |")
    write(root / "knowledge/references/domain-index.md", "\n".join(index) + "\n")
    write(root / "SOUL.md", "# Soul\n\n- Answer in the user's language.\n- 先说结论，再给解释。\n")
    write(root / "memories/MEMORY.md", "\n§\n".join(sentence(rng, en, zh) for _ in range(10)))
    write(root / "memories/USER.md", "Prefers short answers.\n§\n用户使用中文和英文。")
    probes = []
    for i in range(20):
        pick, slot = rng.randrange(domains), i // 2 % 5
        if i % 2:
            message = f"帮我看一下{keys[pick][5 + slot]}上次怎么处理的"
        else:
            message = f"What did we decide about {keys[pick][slot]} last time?"
        probes.append({"message": message, "domain": slugs[pick]})
    return probes
