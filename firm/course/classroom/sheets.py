"""The three sheets, as the record makes them. ``edits`` reads back what is changed in them."""

from typing import Any, NamedTuple

from firm.course.classroom.facts import Hand
from firm.course.classroom.flags import flags
from firm.course.classroom.gradebook import MESSAGE, Gradebook
from firm.course.classroom.placing import why_unplaced
from firm.course.classroom.tables import Row, figure, header_of
from firm.course.questions.text import plain
from firm.course.questions.versions import Version

GRADES, WRITTEN, FILES, KEY = "grades.csv", "written.csv", "files.csv", "key"
CHANGED = "The answer has changed since it was marked."
OWN = "own: "  # starts the stored name of a column that the instructor added


class Line(NamedTuple):
    """A row, with what it is about, and what the machine had found for each of its marks."""

    subject: str
    cells: Row
    against: dict[str, Any]


def columns(book: Gradebook) -> dict[str, list[str]]:
    marks = ["student", "score", "max_score", "status", *map(header_of, book.parts)]
    return {
        GRADES: [*marks, "unmarked", "id", "late", "flags", MESSAGE],
        WRITTEN: ["student", "part", "mark", "comment", "answer", "key points", "note"],
        FILES: ["student", "file", "note"],
    }


def lines(book: Gradebook) -> dict[str, list[Line]]:
    found = {GRADES: _grades(book), WRITTEN: _written(book), FILES: _files(book)}
    if not any(part.write for parts in book.parts.values() for part in parts):
        del found[WRITTEN]
    return found


def _own(hand: dict[str, Hand]) -> Row:
    return {k.removeprefix(OWN): cell.value for k, cell in hand.items() if k.startswith(OWN)}


def _grades(book: Gradebook) -> list[Line]:
    found, flagged = [], flags(book)
    for grade in book.grades:
        cells = {header_of(question): figure(mark) for question, mark in grade.questions.items()}
        cells |= {
            "student": grade.person.label,
            "score": figure(grade.score),
            "max_score": figure(book.most),
            "status": grade.status,
            "unmarked": str(grade.unmarked),
            "id": grade.person.id,
            "late": grade.late,
            "flags": "; ".join(flagged[grade.person.key]),
            MESSAGE: grade.message,
        }
        found.append(Line(grade.subject, cells | _own(grade.hand), grade.checked))
    return found


def _written(book: Gradebook) -> list[Line]:
    found = []
    for question, parts in book.parts.items():
        for part in parts:
            version, _ = Version.of(part.id, book.assignment.numbers[question])
            for grade in (grade for grade in book.grades if part.id in grade.written):
                written = grade.written[part.id]
                cells = {
                    "student": grade.person.label,
                    "part": part.id,
                    "mark": figure(written.mark),
                    "comment": written.comment,
                    "answer": written.answer.replace("[picture]", "[picture: see written.html]"),
                    "key points": "\n".join(plain(version.fill(point)) for point in part.points),
                    "note": CHANGED if written.has_changed else "",
                }
                subject = f"{grade.subject} {part.id}"
                found.append(Line(subject, cells | _own(written.hand), {"mark": written.edition}))
    return found


def _files(book: Gradebook) -> list[Line]:
    """Unplaced files come first."""
    facts, found = book.facts, []
    counting = {grade.file.key for grade in book.grades if grade.file}
    for file in sorted(facts.files, key=lambda file: bool(file.owners)):
        note = "counts" if file.key in counting else ""
        cells = {
            "student": "; ".join(facts.everyone[key].label for key in file.owners),
            "file": "/".join(file.path[1:]),
            "note": note if file.owners else f"not placed: {why_unplaced(file, facts.people)}",
        }
        if file.by_hand and not file.owners:
            cells["student"] = "nobody"
        found.append(Line(f"file {file.key}", cells | _own(facts.hand[f"file {file.key}"]), {}))
    return found
