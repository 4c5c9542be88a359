"""Choose drills from the bank, and give each its numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from firm.course.questions import bank
from firm.course.questions.model import Drill, first_of
from firm.course.questions.numbers import PLACES
from firm.course.questions.text import filled
from firm.course.questions.versions import run

ROLES = ["researcher", "mle", "risk"]
LEVELS = {"1": 1, "2": 2, "3": 3, "easy": 1, "medium": 2, "hard": 3}
Filter = str | int | Iterable[str | int] | None


@dataclass(frozen=True)
class Asked:
    """A drill as it is put to someone. The texts are Markdown."""

    drill: Drill
    question: str
    answer: str
    value: float | None  # what a numeric drill comes to


def deal(drill: Drill, rng: Random | None = None) -> Asked:
    """Fill a drill in with fresh numbers or, with no ``rng``, always with the same ones."""
    numbers = (
        {k: rng.choice(v) for k, v in drill.numbers.items()} if rng else first_of(drill.numbers)
    )
    values = run(drill.let, numbers)
    question, value = filled(drill.ask, values), None
    if drill.value:
        value = values["value"] = round(eval(drill.value, values), 12) + 0.0  # never -0
        question += f" (To {PLACES[drill.decimals]}.)"
    return Asked(drill, question, filled(drill.answer, values), value)


def topics() -> dict[str, str]:
    """Return the title of each topic's lesson, in the order of the course."""
    used = {drill.topic for drill in bank.drills().values()}
    return {key: group.title for key, group in bank.sets().items() if key in used}


def matching(role: Filter = None, topic: Filter = None, difficulty: Filter = None) -> list[Drill]:
    """Return the drills that pass every filter, the easy ones first."""
    by_number = {title.split()[0]: key for key, title in topics().items() if title[0].isdigit()}
    roles = _chosen("role", role, {name: name for name in ROLES})
    keys = _chosen("topic", topic, {key: key for key in topics()} | by_number)
    stars = _chosen("difficulty", difficulty, LEVELS)
    found = [
        drill
        for drill in bank.drills().values()
        if roles & set(drill.roles) and drill.topic in keys and drill.stars in stars
    ]
    if not found:
        raise ValueError("no question has that role, topic and difficulty together; drop a filter")
    return sorted(found, key=lambda drill: drill.stars)


def _chosen(what: str, given: Filter, known: Mapping[str, Any]) -> set[Any]:
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    words = [w for item in listed if item is not None for w in str(item).replace(",", " ").split()]
    words = [word.lower().replace("ization", "isation") for word in words]
    for word in words:
        if word not in known:
            raise ValueError(f"there is no {what} {word!r}; choose from {', '.join(known)}")
    return {known[word] for word in words or known}
