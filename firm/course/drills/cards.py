"""Choose drills from the bank, and give each its numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from firm.course.questions import bank
from firm.course.questions.model import Drill, FollowUp, Question, QuestionSet, first_of
from firm.course.questions.numbers import PLACES
from firm.course.questions.text import filled
from firm.course.questions.versions import Version, run

ROLES = ["researcher", "mle", "risk"]
KINDS = {
    "concept": "Concepts",
    "arithmetic": "Arithmetic",
    "puzzle": "Puzzles",
    "chain": "Chains of follow-ups",
    "critique": "Work to criticise",
    "coding": "Timed coding",
}
LEVELS = {"1": 1, "2": 2, "3": 3, "easy": 1, "medium": 2, "hard": 3}
Filter = str | int | Iterable[str | int] | None


@dataclass(frozen=True)
class Asked:
    """A drill, or one of its follow-ups, as it is put to someone. The texts are Markdown."""

    drill: Drill
    question: str
    answer: str
    value: float | None = None  # what a numeric one comes to
    decimals: int = 3
    points: Sequence[str] = ()


def deal(drill: Drill, rng: Random | None = None) -> list[Asked]:
    """Return a drill and its follow-ups, with fresh numbers or, with no ``rng``, the first ones."""
    if drill.code:
        solution = f"```python\n{version_of(drill).code(drill.code)}\n```"
        return [Asked(drill, drill.ask.strip(), f"{solution}\n\n{drill.answer.strip()}")]
    numbers = (
        {k: rng.choice(v) for k, v in drill.numbers.items()} if rng else first_of(drill.numbers)
    )
    values = run(drill.let, numbers)

    def asked(step: Drill | FollowUp) -> Asked:
        question, value = filled(step.ask, values), None
        if step.value:
            value = values["value"] = round(eval(step.value, values), 12) + 0.0  # never -0
            question += f" (To {PLACES[step.decimals]}.)"
        points = [filled(point, values) for point in step.points]
        return Asked(drill, question, filled(step.answer, values), value, step.decimals, points)

    return [asked(drill), *map(asked, drill.then)]


def version_of(drill: Drill) -> Version:
    """Return a coding drill as the checker takes it."""
    question = Question(drill.id, "", drill.stars, [drill.code] if drill.code else [], "")
    return Version(QuestionSet("", "", "", setup="import numpy as np"), question)


def opening_of(drill: Drill) -> str:
    """Return the lines that a coding drill starts from."""
    return f"{version_of(drill).opening(drill.code)}\n    " if drill.code else ""


def topics() -> dict[str, str]:
    """Return the title of each topic's lesson, in the order of the course."""
    used = {drill.topic for drill in bank.drills().values()}
    return {key: group.title for key, group in bank.sets().items() if key in used}


def matching(
    role: Filter = None, topic: Filter = None, difficulty: Filter = None, kind: Filter = None
) -> list[Drill]:
    """Return the drills that pass every filter: the easy ones first, with the kinds mixed."""
    by_number = {title.split()[0]: key for key, title in topics().items() if title[0].isdigit()}
    roles = _chosen("role", role, {name: name for name in ROLES})
    keys = _chosen("topic", topic, {key: key for key in topics()} | by_number)
    stars = _chosen("difficulty", difficulty, LEVELS)
    kinds = _chosen("kind", kind, {name: name for name in KINDS})
    found = [
        drill
        for drill in bank.drills().values()
        if roles & set(drill.roles) and drill.topic in keys and drill.stars in stars
        if drill.kind in kinds
    ]
    if not found:
        raise ValueError("no question passes all of those filters; drop one")

    def place(drill: Drill) -> tuple[int, float]:
        alike = [other.id for other in found if other.kind == drill.kind]
        return drill.stars, (alike.index(drill.id) + 0.5) / len(alike)

    found.sort(key=lambda drill: drill.stars)
    return sorted(found, key=place)


def _chosen(what: str, given: Filter, known: Mapping[str, Any]) -> set[Any]:
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    words = [w for item in listed if item is not None for w in str(item).replace(",", " ").split()]
    words = [word.lower().replace("ization", "isation") for word in words]
    words = [word.removesuffix("s") if word[:-1] in known else word for word in words]
    for word in words:
        if word not in known:
            raise ValueError(f"there is no {what} {word!r}; choose from {', '.join(known)}")
    return {known[word] for word in words or known}
