"""Rules on what merges, sync tools and editors leave behind, and on names that travel badly."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import ERROR, WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.store import own_files, places
from hermes_grid.store.copies import is_copy
from hermes_grid.store.slugs import is_slug, slugify

_MERGE_MARKER = re.compile(r"^<{7}(?: .*)?$", re.MULTILINE)
_CODE_FENCE = re.compile(r"^```", re.MULTILINE)


@rule(
    "merge-markers",
    ERROR,
    "A file holds the markers of an unfinished merge.",
    fails=example.append(example.NAS, "\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n"),
    passes=example.append(example.NAS, "```\n<<<<<<< a\n=======\n>>>>>>> b\n```\n"),
)
def merge_markers(survey: Survey) -> Iterator[Problem]:
    for path in survey.paths:
        text = survey.text(path)
        if "\n>>>>>>>" not in text:
            continue
        markers = (found.start() for found in _MERGE_MARKER.finditer(text))
        at = next((at for at in markers if len(_CODE_FENCE.findall(text, 0, at)) % 2 == 0), None)
        if at is not None:
            english = (
                "A merge was left unfinished. Keep the right version, and delete the <<<, === and >>> lines."
            )
            chinese = "这里有一次没做完的合并。请留下正确的版本，删掉 <<<、=== 和 >>> 那几行。"
            yield Problem(path, text.count("\n", 0, at) + 1, english, chinese)


@rule(
    "conflict-copy",
    WARNING,
    "A sync tool left a second copy of a file, which never loads.",
    fails=example.write("knowledge/domains/nas.sync-conflict-1.md", "Tea."),
    passes=example.write("memories/MEMORY.md.bak.1780000000", "Tea."),
)
def conflict_copy(survey: Survey) -> Iterator[Problem]:
    home = survey.tree.home
    paths = survey.view.listed_paths()
    paths += [f"memories/{name}" for name in own_files.names_in(home, "memories")]
    paths += [name for name in own_files.names_in(home, "") if name.startswith(("SOUL", "MEMORY", "USER"))]
    listed = dict.fromkeys(paths)
    for path in listed:
        if path.endswith(".md") and is_copy(path, listed):
            english = (
                "This is a second copy of a file, and never loads. "
                "Merge what you need into the original, and delete it."
            )
            chinese = "这是某个文件的副本，不会被加载。请把需要的内容并入原文件，再删掉它。"
            yield Problem(path, 1, english, chinese)


@rule(
    "file-name",
    WARNING,
    "A name under `knowledge/` or `projects/` is not lower-case with hyphens.",
    fails=example.domain("My_Van", "keywords: [van]"),
    passes=example.domain("货车-2", "keywords: [van]") + example.write("Notes_B.md", "Tea."),
)
def file_name(survey: Survey) -> Iterator[Problem]:
    for name in own_files.names_in(survey.tree.home, places.DOMAINS):
        if name.endswith(".md.txt"):  # Notepad adds this, and Windows hides it
            english = f"Its name ends in .txt, so it never loads. Rename it to {name[:-4]}."
            chinese = f"文件名以 .txt 结尾，所以不会被加载。请改名为 {name[:-4]}。"
            yield Problem(f"{places.DOMAINS}/{name}", 1, english, chinese)
    for path, name in _chosen_names(survey):
        if name != "README" and not all(map(is_slug, name.split("."))):
            remedy = slugify(name) or "notes"
            if path.startswith(f"{places.DOMAINS}/"):
                remedy = f'hermes-grid domain rename "{name}" {remedy}'
            english = (
                f"Names that are not lower-case with hyphens can clash between systems. Rename it: {remedy}"
            )
            chinese = f"名称最好用小写加连字符，否则在不同系统间容易冲突。请改名：{remedy}"
            yield Problem(path, 1, english, chinese)


def _chosen_names(survey: Survey) -> Iterator[tuple[str, str]]:
    """Each note and project, with the part of its path that names it."""
    for path in survey.paths:
        top, _, rest = path.partition("/")
        if top == places.KNOWLEDGE:
            yield path, rest.rpartition("/")[2][:-3]
        elif top == places.PROJECTS and rest.count("/") == 1 and rest.endswith("/README.md"):
            yield path, rest.partition("/")[0]
