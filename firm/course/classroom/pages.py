"""A feedback page for each student, the written answers for the marker, and a summary."""

import re
from collections import Counter
from pathlib import Path
from statistics import mean, median
from typing import Any

from firm._base.pages import render
from firm.course.classroom.course import digest
from firm.course.classroom.explaining import explained, text_of
from firm.course.classroom.facts import LASTING, Person
from firm.course.classroom.flags import flags
from firm.course.classroom.gradebook import Grade, Gradebook
from firm.course.classroom.placing import why_unplaced
from firm.course.classroom.record import Record
from firm.course.questions.verdicts import NOT_ATTEMPTED, RIGHT, WRONG
from firm.course.questions.versions import Version


def file_stem(person: Person) -> str:
    """Return a name for someone's files that is safe on any system, theirs alone, and lasts."""
    lasting = next((person.ids[kind] for kind in LASTING if kind in person.ids), person.label)
    return (
        re.sub(r"\W+", "-", person.name).strip("-")[:40] + "-" + digest([person.name, lasting])[:6]
    )


def tag_of(path: Path) -> str:
    """Return the end of a file's stem, which survives a copy that respells its accents."""
    return path.stem.rpartition("-")[2]


def feedback_page(book: Gradebook, grade: Grade) -> str:
    questions = []
    for question, parts in book.parts.items():
        version, _ = Version.of(parts[0].id, book.assignment.numbers[question])
        questions.append({
            "id": question,
            "title": version.question.title,
            "prompt": text_of(version, version.question.prompt),
            "parts": [explained(version, part, grade.result) for part in parts],
        })  # fmt: skip
    return _page("feedback", book, grade=grade, questions=questions, message=grade.message)


def written_page(book: Gradebook) -> str:
    parts = [
        explained(Version.of(part.id, book.assignment.numbers[question])[0], part, None)
        for question, parts in book.parts.items()
        for part in parts
        if part.write
    ]
    return _page("written", book, parts=parts)


def summary_page(book: Gradebook, record: Record, changes: list[str]) -> str:
    marked = [grade.result.verdicts for grade in book.grades if grade.result.verdicts]
    parts = [
        {"id": part.id, "title": Version.of(part.id)[0].question.title}
        | _tally([verdicts[part.id] for verdicts in marked if part.id in verdicts])
        for parts in book.parts.values()
        for part in parts
    ]
    scores = [grade.score for grade in book.grades if grade.score is not None]
    unplaced = {"/".join(f.path[1:]): why_unplaced(f, book.facts.people) for f in book.unplaced}
    return _page(
        "summary",
        book,
        pages={grade.person.key: f"{file_stem(grade.person)}.html" for grade in book.grades},
        marked=len(marked),
        middle=(mean(scores), median(scores)) if scores else None,
        parts=sorted(parts, key=lambda part: part["right"]),
        flags=flags(book),
        unplaced=unplaced,
        changes=changes,
        steps=record.events("step"),
        undone=record.undone(),
    )


def _page(template: str, book: Gradebook, **values: Any) -> str:
    return render(f"course/classroom/{template}.html", book=book, **values)


def _tally(verdicts: list[list[str]]) -> dict[str, Any]:
    count = Counter(status for status, _ in verdicts)
    # A message that quotes a student's cell or inputs is cut back to its kind.
    mistakes = Counter(
        message.partition(" See cell")[0].partition(", such as")[0].partition(" Try firm.hint")[0]
        for status, message in verdicts
        if status == WRONG
    )
    return {
        "right": count[RIGHT],
        "wrong": count[WRONG],
        "blank": count[NOT_ATTEMPTED],
        "mistakes": mistakes.most_common(3),
    }
