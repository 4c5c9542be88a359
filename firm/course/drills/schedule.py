"""Decide what to ask next."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from random import Random

from fsrs import Card, Scheduler

from firm.course.drills.progress import Answer
from firm.course.questions.model import Drill

SOON = [timedelta(minutes=5)]  # a miss comes back within the same sitting
FSRS = Scheduler(learning_steps=SOON, relearning_steps=SOON, enable_fuzzing=False)


def cards(answers: Iterable[Answer]) -> dict[str, Card]:
    """Replay the answers, and return the state of memory for each question that has one."""
    state: dict[str, Card] = {}
    for drill, at, rating in answers:
        state[drill] = FSRS.review_card(state.get(drill) or Card(card_id=0), rating, at)[0]
    return state


def most_useful(
    pool: Sequence[Drill], state: dict[str, Card], done: Collection[str], now: datetime
) -> Drill | None:
    """Return what is overdue, else something new, else whatever will be forgotten first."""
    seen = sorted((d for d in pool if d.id in state), key=lambda d: state[d.id].due)
    due = [drill for drill in seen if state[drill.id].due <= now]
    new = [drill for drill in pool if drill.id not in state]
    return next(iter(due + new + [drill for drill in seen if drill.id not in done]), None)


def interview(pool: Sequence[Drill], count: int, rng: Random) -> list[Drill]:
    """Pick questions from as many topics as possible, and put the easy ones first."""
    shuffled = rng.sample(pool, len(pool))
    place = {d.id: sum(e.topic == d.topic for e in shuffled[:k]) for k, d in enumerate(shuffled)}
    return sorted(sorted(shuffled, key=lambda d: place[d.id])[:count], key=lambda d: d.stars)
