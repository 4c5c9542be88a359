"""Join the machine's results to the instructor's marks, in grades.csv and written.csv."""

from dataclasses import dataclass
from pathlib import Path

from firm.course.classroom.course import Assignment
from firm.course.classroom.grading import Result, saved_results
from firm.course.classroom.sheets import Row, Sheet
from firm.course.questions.text import plain
from firm.course.questions.verdicts import RIGHT
from firm.course.questions.versions import Version

CHANGED = "The answer has changed since it was marked."
WRITTEN = ["student", "part", "mark", "comment", "answer", "key points", "note"]


@dataclass(frozen=True)
class Grade:
    """One student's marks."""

    result: Result
    score: float
    questions: dict[str, float]
    written: dict[str, Row]  # by part, for the answers that are not blank

    @property
    def unmarked(self) -> int:
        return sum(not row["mark"] or bool(row["note"]) for row in self.written.values())


class Gradebook:
    """A course's two sheets. Opening them checks every mark that was entered by hand."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.assignment = folder, Assignment.load(folder)
        self.parts = self.assignment.parts
        self.worth = {q: sum(1 + bool(p.write) for p in parts) for q, parts in self.parts.items()}
        self.columns = ["student", "score", "max_score", "status", *self.parts, "unmarked", "id"]
        self.grades = Sheet(
            folder / "grades.csv", ["student"], self.columns, ["score", *self.parts]
        )
        self.written = Sheet(folder / "written.csv", ["student", "part"], WRITTEN, ["mark"])
        students = [{"student": result.student} for result in saved_results(folder).values()]
        self.grades.require_within(students, self.worth)
        self.written.require_within(
            [row for row in self.written.rows.values() if row["part"]], {"mark": 1}
        )

    def update(self) -> list[Grade]:
        """Rewrite both sheets, and return everyone's marks."""
        results = sorted(saved_results(self.folder).values(), key=lambda r: r.student.casefold())
        if not results:
            raise ValueError("nobody has been graded yet; name a zip or a folder of submissions")
        grades = [self._grade(result) for result in results]
        if any(part.write for parts in self.parts.values() for part in parts):
            order = [part.id for parts in self.parts.values() for part in parts]
            answers = [grade.written[k] for k in order for grade in grades if k in grade.written]
            self.written.write(answers, WRITTEN)
        self.grades.write([self._row(grade) for grade in grades], self.columns)
        return grades

    def _grade(self, result: Result) -> Grade:
        written, questions = {}, {}
        for question, parts in self.parts.items():
            for part in parts:
                if part.write and (row := self._written_row(result, question, part.id)):
                    written[part.id] = row
            questions[question] = sum(
                (result.verdicts.get(part.id, [""])[0] == RIGHT)
                + float(written.get(part.id, {}).get("mark") or 0)
                for part in parts
            )
        by_hand = self.grades.by_hand({"student": result.student})
        questions = {question: by_hand.get(question, mark) for question, mark in questions.items()}
        return Grade(result, by_hand.get("score", sum(questions.values())), questions, written)

    def _written_row(self, result: Result, question: str, part_id: str) -> Row:
        row = {"student": result.student, "part": part_id}
        answer, mark = result.written.get(part_id, ""), self.written.by_hand(row).get("mark")
        if not answer and mark is None:
            return {}
        old = self.written.old(row)
        changed = old.get("note") or _letters(old.get("answer", answer)) != _letters(answer)
        version, part = Version.of(part_id, self.assignment.numbers[question])
        return row | {
            "mark": "" if mark is None else f"{mark:.10g}",
            "comment": old.get("comment", ""),
            "answer": answer,
            "key points": "\n".join(plain(version.fill(point)) for point in part.points),
            "note": CHANGED if changed and mark is not None else "",
        }

    def _row(self, grade: Grade) -> Row:
        result = grade.result
        by_hand = [f"{k} set by hand" for k in self.grades.by_hand({"student": result.student})]
        numbers = {"score": grade.score, "max_score": sum(self.worth.values()), **grade.questions}
        return {k: f"{v:.10g}" for k, v in numbers.items()} | {
            "student": result.student,
            "status": "; ".join(result.problems + by_hand) or "ok",
            "unmarked": str(grade.unmarked),
            "id": result.id,
        }


def _letters(text: str) -> str:
    """Return what a spreadsheet cannot have changed in a text."""
    return "".join(filter(str.isalpha, text)).casefold()
