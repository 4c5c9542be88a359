"""A feedback page for each student, and a summary of the class."""

from collections import Counter
from statistics import mean, median
from typing import Any

from firm._base.files import write_whole
from firm._base.pages import render
from firm.course.classroom.gradebook import Grade, Gradebook
from firm.course.classroom.grading import file_stem
from firm.course.questions.text import plain
from firm.course.questions.verdicts import NOT_ATTEMPTED, RIGHT, WRONG
from firm.course.questions.versions import Version


def write_pages(book: Gradebook, grades: list[Grade]) -> None:
    """Write ``feedback/*.html`` and ``summary.html``."""
    questions = [_question(book, question) for question in book.parts]
    shared = {"name": book.assignment.name, "most": sum(book.worth.values())}
    pages = {
        g.result.student: file_stem(g.result.student, g.result.student) + ".html" for g in grades
    }
    for grade in grades:
        page = render("course/classroom/feedback.html", grade=grade, questions=questions, **shared)
        write_whole(book.folder / "feedback" / pages[grade.result.student], page)

    for old in (book.folder / "feedback").glob("*-" + "[0-9a-f]" * 6 + ".html"):
        if old.name not in pages.values():  # its student has been dropped
            old.unlink()

    marked = [grade.result.verdicts for grade in grades if grade.result.verdicts]
    parts = [
        part
        | {"title": question["title"]}
        | _tally([v[part["id"]] for v in marked if part["id"] in v])
        for question in questions
        for part in question["parts"]
    ]
    scores = [grade.score for grade in grades]
    summary = render(
        "course/classroom/summary.html",
        grades=grades,
        pages=pages,
        marked=len(marked),
        mean=mean(scores),
        median=median(scores),
        parts=sorted(parts, key=lambda part: part["right"]),
        **shared,
    )
    write_whole(book.folder / "summary.html", summary)


def _question(book: Gradebook, question: str) -> dict[str, Any]:
    parts = book.parts[question]
    version, _ = Version.of(parts[0].id, book.assignment.numbers[question])

    def text(markdown: str) -> str:
        return plain(version.fill(markdown.partition("```")[0])).replace("`", "")

    return {
        "id": question,
        "title": version.question.title,
        "prompt": text(version.question.prompt),
        "worth": book.worth[question],
        "parts": [
            {
                "id": p.id,
                "ask": text(p.ask),
                "write": text(p.write),
                "points": [*map(text, p.points)],
            }
            for p in parts
        ],
    }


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
