"""The drill in a notebook."""

from functools import partial
from pathlib import Path
from typing import Any

from firm._base.extras import needs
from firm.course.drills.cards import Filter, matching
from firm.course.drills.desk import Desk
from firm.course.drills.progress import Progress
from firm.course.drills.session import MINUTES


def drill(
    role: Filter = None,
    topic: Filter = None,
    difficulty: Filter = None,
    *,
    kind: Filter = None,
    questions: int | None = None,
    minutes: float = MINUTES,
    data_dir: str | Path | None = None,
) -> Any:
    """Show the interview drill. It shares its filters and its progress with ``firm drill``.

    ``minutes`` is the length of a mock interview.
    """
    with needs("notebooks"):
        from firm.course.drills.widget import DrillWidget, html

    if minutes <= 0 or (questions is not None and questions < 1):
        raise ValueError("questions and minutes must be above 0")
    filters = role, topic, difficulty, kind
    pool = matching(*filters) if any(given not in (None, "") for given in filters) else None
    return DrillWidget(Desk(partial(Progress, data_dir), pool, questions, minutes, html))
