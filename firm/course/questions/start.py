"""Give a learner their own copy of the lessons and exercises."""

import os
import shutil
from pathlib import Path

from firm._base.files import drafted

# A wheel carries the course inside the package. A checkout has it next door.
PACKED = Path(__file__).parents[1] / "material"
COURSE = PACKED if PACKED.is_dir() else Path(__file__).parents[3]
COPIED = ["index.md", "notebooks/*.ipynb", "notebooks/*.md", "exercises/*.ipynb", "docs/*.md"]


def copy_course(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy what ``folder`` lacks. Return the files that were added, and those that were kept."""
    added, kept = [], []
    for source in sorted(path for pattern in COPIED for path in COURSE.glob(pattern)):
        target = folder / source.relative_to(COURSE)
        if os.path.lexists(target):
            kept.append(target)
            continue
        with drafted(target) as draft:  # half a file would be kept for ever as the learner's work
            shutil.copyfile(source, draft)
        added.append(target)
    return added, kept
