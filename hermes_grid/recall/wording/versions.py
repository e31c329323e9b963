"""An earlier version is worded as one note with the current text, so that it never comes alone."""

from hermes_grid.documents import records
from hermes_grid.recall.rank.earlier import Earlier
from hermes_grid.recall.rank.notes import Note
from hermes_grid.store.tree import Tree
from hermes_grid.text.amended import is_amended
from hermes_grid.text.plain import one_line


def beneath_current(tree: Tree, version: Earlier) -> Note:
    (path, first), old = version.current[0], version.entry.shown()
    now = "\n".join(entry.shown().in_full for _, entry in version.current)
    label = tree.say(
        "Earlier version {name}, replaced {retired_on}: ",
        name=version.entry.name,
        retired_on=old.marks.retired_on,
    )
    # On a line of its own, a correction of the old text would seem to win over the current one.
    was = one_line(old.in_full) if is_amended(old.text) else old.in_full
    entry = first._replace(text=f"{now}\n{label}{was}", headings=(), section=records.DEMOTED)
    return Note(path, entry, version.words)
