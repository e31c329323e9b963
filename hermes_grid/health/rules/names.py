"""A rule on names that travel badly. Other people's files are named as they please."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.store import own_files, places
from hermes_grid.store.slugs import is_slug, slugify


@rule(
    "file-name",
    WARNING,
    "A domain's name is not lower-case with hyphens.",
    fails=example.domain("My_Van", "keywords: [van]"),
    passes=example.domain("货车-2", "keywords: [van]") + example.write("knowledge/wiki/My Notes.md", "Tea."),
)
def file_name(survey: Survey) -> Iterator[Problem]:
    for name in own_files.names_in(survey.tree.home, places.DOMAINS):
        if name.endswith(".md.txt") and survey.view.caller.is_alone:  # Notepad adds this, and Windows hides it
            english = f"Its name ends in .txt, so it never loads. Rename it to {name[:-4]}."
            chinese = f"文件名以 .txt 结尾，所以不会被加载。请改名为 {name[:-4]}。"
            yield Problem(f"{places.DOMAINS}/{name}", 1, english, chinese)
    for path in (path for path in survey.paths if path.startswith(f"{places.DOMAINS}/")):
        name = path.rpartition("/")[2][:-3]
        if name != "README" and not all(map(is_slug, name.split("."))):
            remedy = f'hermes-grid domain rename "{name}" {slugify(name) or "notes"}'
            english = (
                f"Names that are not lower-case with hyphens can clash between systems. Rename it: {remedy}"
            )
            chinese = f"名称最好用小写加连字符，否则在不同系统间容易冲突。请改名：{remedy}"
            yield Problem(path, 1, english, chinese)
