"""Where the lessons and blank worksheets are."""

from pathlib import Path

# A wheel carries the course inside the package. A checkout has it next door.
PACKED = Path(__file__).parent / "packed"
COURSE = PACKED if PACKED.is_dir() else Path(__file__).parents[2]
HANDED_OUT = ["index.md", "notebooks/*.ipynb", "notebooks/*.md", "exercises/*.ipynb", "docs/*.md"]


def files() -> list[str]:
    """Return the files that a learner gets, as paths within the course."""
    found = [path for pattern in HANDED_OUT for path in COURSE.glob(pattern)]
    return sorted(path.relative_to(COURSE).as_posix() for path in found)
