"""Facts about a student's work that an instructor may want to weigh. They change no mark."""

from collections import defaultdict

from firm.course.classroom.gradebook import Grade, Gradebook
from firm.course.questions.checks import mark
from firm.course.questions.versions import Version

TELLING = 120  # characters; a few right numbers are the same for everyone
MOST_NAMED = 3


def flags(book: Gradebook) -> dict[int, list[str]]:
    """Return the flags of each student, by their key."""
    alike: dict[str, list[Grade]] = defaultdict(list)
    for grade in book.grades:
        if grade.file and grade.result.own_length:
            is_telling = grade.result.own_length >= TELLING
            alike[grade.result.own_work if is_telling else grade.file.digest].append(grade)
    found = {grade.person.key: _from_the_book(grade) for grade in book.grades}
    for grades in alike.values():
        for grade in grades:
            others = [other.person.label for other in grades if other.file is not grade.file]
            more = f" and {len(others) - MOST_NAMED} more" if len(others) > MOST_NAMED else ""
            if others:
                found[grade.person.key].append(
                    f"same work as {', '.join(others[:MOST_NAMED])}{more}"
                )
    return found


def _from_the_book(grade: Grade) -> list[str]:
    numbers, functions = [], []
    for part_id, given in grade.result.given.items():
        version, part = Version.of(part_id)
        if part.kind == "number" and not grade.result.is_right(part_id) and mark(part_id, given):
            numbers.append(part_id)
        if part.kind == "function":
            code = _squeezed(version.solution(part))
            if len(code) > TELLING / 2 and code in _squeezed(given):
                functions.append(part_id)
    said = {"the book's answer to": numbers, "the book's code for": functions}
    return [f"{what} {', '.join(parts)}" for what, parts in said.items() if parts]


def _squeezed(code: str) -> str:
    return "".join(code.split())
