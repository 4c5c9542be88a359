"""Everyone's marks, worked out from the record: the work that counts, and what was set by hand."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from firm.course.classroom.course import Assignment, digest
from firm.course.classroom.downloads import is_notebook
from firm.course.classroom.facts import Facts, Hand, Handed, Person
from firm.course.classroom.grading import Result
from firm.course.classroom.tables import figure

MESSAGE = "message to student"


@dataclass(frozen=True)
class Written:
    """One written answer, and how it was marked."""

    answer: str
    pictures: list[str]
    hand: dict[str, Hand]

    @property
    def mark(self) -> float | None:
        return self.hand["mark"].value if "mark" in self.hand else None

    @property
    def comment(self) -> str:
        return self.hand["comment"].value if "comment" in self.hand else ""

    @property
    def edition(self) -> str:
        return digest([self.answer.split(), self.pictures])

    @property
    def has_changed(self) -> bool:
        return "mark" in self.hand and self.hand["mark"].against != self.edition


class Grade:
    """One student's marks. With no work and no mark by hand, the score is ``None``."""

    def __init__(self, person: Person, facts: Facts, assignment: Assignment) -> None:
        self.person, self.subject = person, f"person {person.key}"
        self.hand, self._facts, self._parts = facts.hand[self.subject], facts, assignment.parts
        self.files = facts.files_of(person)
        self.tried = [(file, result_of(file, facts)) for file in to_run(self.files)]
        markable = [pair for pair in self.tried if pair[1].verdicts]
        # A file replaces one of the same name, if it can be marked. Of the rest, the best counts.
        since = {file.path[-1] for file, _ in markable if not file.versions}
        self.tried = [(f, r) for f, r in self.tried if not (f.versions and f.path[-1] in since)]
        latest = {
            (file.sender.platform, file.sender.file): (file, result)
            for file, result in sorted(self.tried, key=lambda pair: pair[0].order)
            if result.verdicts
        }
        self.file: Handed | None
        self.file, self.result = max(
            latest.values() or self.tried,
            key=lambda pair: (pair[1].merit, not self._lateness(pair[0]), pair[0].key),
            default=(None, Result()),
        )

    @cached_property
    def written(self) -> dict[str, Written]:
        """By part: those that are not blank, or that have a mark or a comment."""
        found = {}
        for part in (part for parts in self._parts.values() for part in parts if part.write):
            answer = self.result.written.get(part.id, "")
            hand = self._facts.hand[f"{self.subject} {part.id}"]
            if answer or hand:
                found[part.id] = Written(answer, self.result.pictures.get(part.id, []), hand)
        return found

    @cached_property
    def checked(self) -> dict[str, float | None]:
        """What the checks alone give each question, and the ``score``."""
        marks = self.result.marks(self._parts)
        return {column: mark if self.file else None for column, mark in marks.items()}

    @cached_property
    def questions(self) -> dict[str, float | None]:
        found = {}
        for question, parts in self._parts.items():
            written = [self.written[part.id] for part in parts if part.id in self.written]
            marks = [w.mark for w in written if self.file or not w.has_changed]  # the work has gone
            found[question] = self._or_by_hand(question, [self.checked[question], *marks])
        return found

    @cached_property
    def score(self) -> float | None:
        return self._or_by_hand("score", list(self.questions.values()))

    @property
    def unmarked(self) -> int:
        return sum(
            bool(w.answer) and (w.mark is None or w.has_changed) for w in self.written.values()
        )

    @property
    def message(self) -> str:
        return self.hand[MESSAGE].value if MESSAGE in self.hand else ""

    @property
    def late(self) -> str:
        if "late" in self.hand:
            return str(self.hand["late"].value)
        return self._lateness(self.file) if self.file else ""

    @property
    def is_late(self) -> bool:
        return self.late.casefold() not in ("", "no", "0", "excused", "on time")

    @property
    def problems(self) -> list[str]:
        """What the student should be told about their files."""
        if self.file is None:
            return ["nothing handed in"]
        name, said = self.file.sender.file, []
        if len({file.sender.file for file, _ in self.tried}) > 1:
            said.append(f"{len(self.tried)} files handed in; the best counts ({name})")
        newest, result = self.tried[-1]
        if newest is not self.file and not result.verdicts:
            said.append(
                f"the earlier {name} counts, since a later file was no use: {result.problems[0]}"
            )
        return said + self.result.problems

    @property
    def status(self) -> str:
        said = list(self.problems)
        if self._facts.roster and not self.person.on_roster:
            said.append("not on the roster")
        for column, now in self.checked.items():
            if column in self.hand:
                is_stale = self.hand[column].against != now
                since = (
                    f", before work that earns {figure(now)} from the checks" if is_stale else ""
                )
                said.append(f"{column} set by hand{since}")
        return "; ".join(said) or "ok"

    def _or_by_hand(self, column: str, marks: list[float | None]) -> float | None:
        if column in self.hand:
            return float(self.hand[column].value)
        given = [mark for mark in marks if mark is not None]
        return round(sum(given), 10) if given else None

    def _lateness(self, file: Handed) -> str:
        sender, due = file.sender, self._facts.settings["due"]
        if sender.when and due:
            sent, by = (datetime.fromisoformat(time).astimezone() for time in (sender.when, due))
            hours = (sent - by).total_seconds() / 3600
            return "" if hours <= 0 else f"{hours:.1f} hours late"
        if sender.late:
            return "late"
        return self.person.late if sender.platform == "moodle" else ""


class Gradebook:
    """The marks of everyone who has not been dropped."""

    def __init__(self, facts: Facts, assignment: Assignment) -> None:
        self.facts, self.assignment, self.parts = facts, assignment, assignment.parts
        self.worth = {q: sum(1 + bool(p.write) for p in parts) for q, parts in self.parts.items()}
        self.most = sum(self.worth.values())
        self.grades = [Grade(p, facts, assignment) for p in facts.people if not facts.is_dropped(p)]
        self.unplaced = [file for file in facts.files if not file.owners]

    @property
    def marks(self) -> dict[str, dict[str, Any]]:
        """Everyone's marks by their key, to hold against those of a later run."""
        return {
            str(g.person.key): {"student": g.person.label, "score": g.score, **g.questions}
            for g in self.grades
        }


def to_run(files: list[Handed]) -> list[Handed]:
    """Return a student's notebooks or, if they sent none, the last that they did send."""
    notebooks = [file for file in files if is_notebook(file.sender.file)]
    return notebooks or files[-1:]


def result_of(file: Handed, facts: Facts) -> Result:
    if file.unreadable:
        return Result(problems=[file.unreadable])
    return Result(**facts.result(file.digest) or {"problems": ["not run yet"]})
