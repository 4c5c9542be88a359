"""Decide what to ask next."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple, Protocol

from fsrs import Card, Rating, Scheduler

from firm.course.questions.model import Drill

DAY = timedelta(days=1)
SOON = [timedelta(minutes=5)]  # a miss comes back within the same sitting
FSRS = Scheduler(learning_steps=SOON, relearning_steps=SOON, enable_fuzzing=False)


class Answer(NamedTuple):
    drill: str
    at: datetime
    rating: Rating


class Log(Protocol):
    """Where answers are kept: a file on a computer, or a browser's storage."""

    def answers(self) -> list[Answer]: ...

    def add(self, answer: Answer) -> None: ...


def cards(answers: Iterable[Answer]) -> dict[str, Card]:
    """Replay the answers, and return the state of memory for each question that has one.

    FSRS rounds the time between answers down to whole days, so to it 23.9 hours are none. It is
    told instead the nearest whole day since a question's first answer.
    """
    state: dict[str, Card] = {}
    first: dict[str, datetime] = {}
    for drill, at, rating in answers:
        start = first.setdefault(drill, at)
        day = start + DAY * round((at - start) / DAY)
        card = FSRS.review_card(state.get(drill) or Card(card_id=0), rating, day)[0]
        card.due += at - day
        state[drill] = card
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
    """Pick questions of every kind, on as many topics as possible. Easy ones come first.

    Coding takes longest, so it comes last, and is the last kind to be repeated.
    """
    left, script = rng.sample(pool, len(pool)), list[Drill]()

    def repeats(drill: Drill) -> tuple[int, int]:
        of_its_kind = sum(other.kind == drill.kind for other in script)
        on_its_topic = sum(other.topic == drill.topic for other in script)
        return of_its_kind * (3 if drill.code else 1), on_its_topic

    while left and len(script) < count:
        script.append(min(left, key=repeats))
        left.remove(script[-1])
    return sorted(script, key=lambda drill: (bool(drill.code), drill.stars))
