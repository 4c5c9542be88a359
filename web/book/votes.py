"""Turn questions into votes. A number's options are its answer and its known mistakes."""

import re
from random import Random
from typing import NamedTuple

from firm.course.questions import bank
from firm.course.questions.model import Drill, Part, Question
from firm.course.questions.typed import read_numbers
from firm.course.questions.versions import Version

MOST_OPTIONS = 4


class Option(NamedTuple):
    text: str
    is_right: bool
    why: str


class Vote(NamedTuple):
    title: str
    ask: str
    options: list[Option]
    answer: str  # shown with the right option


def votes_on(lesson: str, heading: str) -> list[Vote]:
    """Return at most two votes on what a section teaches, choices before numbers."""
    taught = [q for _, q in bank.questions().values() if q.section == (lesson, heading)]
    taught.sort(key=lambda question: question.parts[0].kind != "choice")
    return [vote for question in taught if (vote := vote_on(question))][:2]


def vote_on(question: Question) -> Vote | None:
    """Return a question's first part as a vote, if a room can answer it with no computer."""
    version, part = Version.of(question.parts[0].id)
    needs_a_run = question.needs_install or question.given or version.group.numbers
    if part.kind == "choice":
        lettered = part.lettered().values()
        options = [
            Option(version.fill(o[0]), o is part.options[0], version.fill(o[1])) for o in lettered
        ]
        answer = version.fill(part.options[0][1])
    elif part.kind == "number" and not needs_a_run:
        options, answer = _numbers(version, part), version.worked(part, {})
    else:
        return None
    ask = f"{version.fill(question.prompt)} {version.fill(part.ask)}".strip()
    return Vote(question.title, ask, options, answer) if len(options) > 2 else None


def interview_votes() -> list[Vote]:
    rng = Random(1)
    return [_two_openings(drill, rng) for drill in bank.drills().values() if drill.wrong]


def _numbers(version: Version, part: Part) -> list[Option]:
    found: dict[str, Option] = {}
    for value, why in [(version.answer(part), ""), *version.wrong_answers(part)]:
        text = ", ".join(f"${x:z.{part.decimals}f}$" for x in read_numbers(value))
        found.setdefault(text, Option(text, not found, why))
    options = list(found.values())[:MOST_OPTIONS]
    Random(part.id).shuffle(options)
    return options


def _two_openings(drill: Drill, rng: Random) -> Vote:
    _, poor, why = drill.wrong.split('"', 2)
    good = re.split(r"(?<=\.) ", drill.answer)[0]
    options = [Option(f"“{good}”", True, drill.answer), Option(f"“{poor}”", False, why)]
    rng.shuffle(options)
    points = "\n".join(f"- {point}" for point in drill.points)
    return Vote(
        drill.title.partition(": ")[2], f"{drill.ask} *Which opening is better?*", options, points
    )
