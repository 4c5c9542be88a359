"""Tell from plain files and folders whose each is, when there is no list of the class."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import takewhile
from pathlib import PurePath

Parts = tuple[str, ...]

COPY = re.compile(r"( ?\(\d+\)| - Copy| copy( \d+)?|-Copy\d+)+$")
TITLE = re.compile(
    r"(?i)(assignment|answers?|entry|scores?|submission|exercises?|homework|hw|notebook|solutions?|untitled|week|work)[\W\d_]*"
)


def owners(paths: Sequence[Parts], assignment: str, known: Collection[str] = ()) -> list[str]:
    """Return who handed in each file.

    A folder may be a student's own, or a section's. Two students must never be merged, so where
    a folder could be either, each notebook in it is taken to bear its student's name. But a folder
    named for a ``known`` student, in lower case, is theirs.
    """
    levels = zip(*(parts[:-1] for parts in paths), strict=False)
    top = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))  # these wrap everything
    stems = defaultdict(set)
    for parts in paths:
        if ".ipynb" in parts[-1].lower():
            stems[parts[top:-1][:1]].add(stem_of(parts).casefold())

    def is_title(stem: str) -> bool:
        return stem.casefold() == assignment.casefold() or bool(TITLE.fullmatch(stem))

    def has_title(folder: Parts) -> bool:
        return any(map(is_title, stems.get(folder, ())))

    one_each = () not in stems and all(len(s) == 1 or has_title(f) for f, s in stems.items())

    def owner(parts: Parts) -> str:
        folder, above = parts[top:-1][:1], [part for part in parts[:-1] if not is_title(part)]
        stem, beside = stem_of(parts), stems.get(folder, set())
        if above and (is_title(stem) or (beside and all(map(is_title, beside)) and not folder)):
            return above[-1]
        graded_before = [name.casefold() in known for name in [*above[-1:], stem]]
        if len(beside) == 1 and graded_before == [True, False]:
            return above[-1]
        if folder and not is_title(folder[0]) and (one_each or has_title(folder)):
            return folder[0]
        if folder and sum(stem.casefold() in found for f, found in stems.items() if f) > 1:
            return folder[0] if len(stems.get(folder, ())) == 1 else f"{folder[0]} {stem}"
        return stem

    return [*map(owner, paths)]


def stem_of(parts: Parts) -> str:
    return COPY.sub("", re.sub(r"(?i)\.ipynb$", "", PurePath(parts[-1]).stem))
