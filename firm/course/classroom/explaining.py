"""What a student is told about one part: what they gave, why it is wrong, and what to reread."""

import re
from contextlib import suppress
from typing import Any

from firm.course.classroom.grading import Result
from firm.course.questions import bank
from firm.course.questions.model import Part, Question
from firm.course.questions.text import plain
from firm.course.questions.typed import Unreadable, read_letter
from firm.course.questions.verdicts import NOT_ATTEMPTED, RIGHT
from firm.course.questions.versions import Version

UNRECOGNISED = re.compile(r"We do not recognise this mistake\.| ?Try firm\.hint\(.*?\)\.")
MOST_SHOWN = 12  # numbers


def explained(version: Version, part: Part, result: Result | None) -> dict[str, Any]:
    result = result or Result()
    status, message = result.verdicts.get(part.id, [NOT_ATTEMPTED, ""])
    options = version.options(part)
    given = result.given.get(part.id)
    if isinstance(given, list):
        more = ", ..." if len(given) > MOST_SHOWN else ""
        given = ", ".join(f"{x:.6g}" for x in given[:MOST_SHOWN]) + more
    with suppress(Unreadable):
        given = read_letter(given, "".join(options)) if options else given
    why = UNRECOGNISED.sub("", message.partition("\nMark your written")[0]).strip()
    return {
        "id": part.id,
        "ask": text_of(version, part.ask),
        "options": {letter: text_of(version, option[0]) for letter, option in options.items()},
        "status": status,
        "given": "" if status == NOT_ATTEMPTED else given or "",
        "is_code": part.kind == "function",
        "why": why,
        "hint": "" if status == RIGHT else text_of(version, part.hints[-1]),
        "reread": "" if status == RIGHT else where_taught(version.question),
        "write": text_of(version, part.write),
        "points": [text_of(version, point) for point in part.points],
    }


def where_taught(question: Question) -> str:
    lesson, section = question.section
    title = next(group.title for group in bank.sets().values() if group.lesson == lesson)
    return f"“{plain(section)}”, in the lesson {title} (notebooks/{lesson}.ipynb)"


def text_of(version: Version, markdown: str) -> str:
    return plain(version.fill(markdown.partition("```")[0])).replace("`", "")
