"""Total the weeks. People are joined by an id that lasts, and by name only where that is safe."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from firm._base.files import write_or_move_aside
from firm.course.challenge.entries import note_written, written
from firm.course.challenge.marks import ChallengeWeek, Mark
from firm.course.challenge.secret import SECRET
from firm.course.classroom.facts import Facts, Person, lasting_ids
from firm.course.classroom.gradebook import Grade, Gradebook
from firm.course.classroom.names import are_alike
from firm.course.classroom.running import opened, read_edits, waiting
from firm.course.classroom.tables import as_csv, figure

Week = Gradebook | ChallengeWeek


@dataclass
class Student:
    name: str
    ids: set[tuple[str, str]] = field(default_factory=set)
    weeks: dict[str, Grade | Mark] = field(default_factory=dict)
    note: str = ""

    @property
    def is_only_in_challenges(self) -> bool:
        return all(isinstance(grade, Mark) for grade in self.weeks.values())


def write_term(folders: list[Path], path: Path) -> tuple[list[Student], Path | None]:
    """Write a row for each student. Also return where an edited earlier file was moved to."""
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise ValueError("a folder is named twice, and would count twice")
    names = [folder.resolve().name for folder in folders]
    weeks = names if len(set(names)) == len(names) else list(map(str, folders))
    by_week = dict(zip(weeks, folders, strict=True))
    challenges = {week: folder for week, folder in by_week.items() if (folder / SECRET).exists()}
    graded = {week: folder for week, folder in by_week.items() if week not in challenges}
    books, ours = dict[str, Week](), set()
    for week, folder in graded.items():
        with opened(folder) as (record, assignment):
            read_edits(record, assignment)
            facts = Facts(record)
            if waiting(facts) or not facts.people:
                raise ValueError(f"{folder} has not all been graded; run firm grade on it first")
            books[week] = Gradebook(facts, assignment)
            ours |= {event.data["digest"] for event in record.events("term")}
    known = [_as_person(key, student) for key, student in enumerate(joined(books))]
    for week, folder in challenges.items():
        books[week] = ChallengeWeek(folder, known)
        ours |= set(written(folder))

    students, most = joined(books), sum(book.most for book in books.values())
    headers = ["student", "id", *weeks, "total", "max_total", "percent"]
    lines = [[*headers, "missing", "late", "unmarked", "note"]]
    lines += [_line(student, weeks, most, students) for student in students]
    content = as_csv(lines)
    for folder in challenges.values():
        note_written(folder, content)
    for folder in graded.values():
        with opened(folder) as (record, _):
            record.note("term", digest=sha256(content).hexdigest())
    return students, write_or_move_aside(path, content, ours)


def joined(books: dict[str, Week]) -> list[Student]:
    students: list[Student] = []
    people = {week: [grade.person for grade in book.grades] for week, book in books.items()}
    for week, book in books.items():
        for grade in book.grades:
            person, free = grade.person, [s for s in students if week not in s.weeks]
            has_namesake = any(
                sum(are_alike(person.name, other.name) for other in everyone) > 1
                for everyone in people.values()
            )
            found = [
                s for s in free if s.ids & lasting_ids(person.ids) or _is_written_alike(s, person)
            ]
            if not found and not has_namesake:
                kinds = {kind for kind, _ in lasting_ids(person.ids)}
                alike = [s for s in free if are_alike(s.name, person.name)]
                found = [s for s in alike if not kinds & {kind for kind, _ in s.ids}]
            student = found[0] if len(found) == 1 else Student(person.name)
            if len(found) != 1:
                students.append(student)
            if has_namesake and not lasting_ids(person.ids) and len(found) != 1:
                student.note = (
                    "has a namesake, and no id that lasts; grade with --roster to join the weeks"
                )
            if person.on_roster:
                student.name = person.name
            student.ids |= lasting_ids(person.ids)
            student.weeks[week] = grade
    for student in students:
        student.note = student.note if len(student.weeks) < len(books) else ""
    return sorted(students, key=lambda student: student.name.casefold())


def _as_person(key: int, student: Student) -> Person:
    last = list(student.weeks.values())[-1].person
    return Person(key, last.name, dict(student.ids) | last.ids)


def _is_written_alike(student: Student, person: Person) -> bool:
    """The very same name and number are one person's, even if that is no number at all."""
    others = [grade.person for grade in student.weeks.values()]
    return any((other.name, other.id) == (person.name, person.id) for other in others)


def _line(student: Student, weeks: list[str], most: int, students: list[Student]) -> list[str]:
    grades = [student.weeks.get(week) for week in weeks]
    scores = [grade.score if grade else None for grade in grades]
    total = sum(score or 0 for score in scores)
    own_id = next((grade.person.id for grade in student.weeks.values() if grade.person.id), "")
    has_namesake = sum(other.name.casefold() == student.name.casefold() for other in students) > 1
    return [
        f"{student.name} ({own_id})" if has_namesake and own_id else student.name,
        own_id,
        *map(figure, [*scores, total, most, round(100 * total / most, 1)]),
        "; ".join(week for week, score in zip(weeks, scores, strict=True) if score is None),
        "; ".join(week for week, grade in student.weeks.items() if grade.is_late),
        str(sum(grade.unmarked for grade in student.weeks.values())),
        student.note,
    ]
