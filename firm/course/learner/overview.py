"""One screen: what is done, and what is next."""

from collections.abc import Mapping
from dataclasses import dataclass

from firm.course.learner.records import Records
from firm.course.questions import bank
from firm.course.questions.model import QuestionSet
from firm.course.questions.verdicts import OUT_OF_DATE, RIGHT, WRONG

BAR = 10  # characters
MOST_LINES = 19  # with the total, the drills and the next step, that fills a terminal


@dataclass(frozen=True)
class Lesson:
    group: QuestionSet
    parts: list[str]
    left: list[str]
    done: bool


def overview(records: Records) -> list[str]:
    """Return a line for each lesson with a worksheet, and the total. Some may share one."""
    lessons = [_lesson(group, records) for group in bank.sets().values()]
    width = max(len(lesson.group.title) for lesson in lessons)
    lines = [_line(lesson, records, width) for lesson in lessons if lesson.parts]
    if len(lines) > MOST_LINES:
        lines = _folded([lesson for lesson in lessons if lesson.parts], lines, records)
    n_parts, n_left = len(bank.parts()), sum(len(lesson.left) for lesson in lessons)
    return [*lines, f"Exercises: {n_parts - n_left} of {n_parts} parts right."]


def next_step(records: Records, in_use: Mapping[str, str]) -> str:
    """Go on from the lesson that was last worked on. The site's home page does the same."""
    lessons = [_lesson(group, records) for group in bank.sets().values()]
    place = {k: n for n, lesson in enumerate(lessons) for k in [lesson.group.lesson, *lesson.parts]}
    last = max(((w.time, place[w.id]) for w in records.work if w.id in place), default=(0, 0))[1]
    ahead = [lesson for lesson in lessons[last:] if not lesson.done]
    to_answer = [lesson for lesson in lessons[last:] + lessons[:last] if lesson.left]
    if not to_answer:
        return "Next: every exercise is right. Keep it fresh with: firm drill"
    lesson = to_answer[0]
    sheet = "exercises/" + in_use.get(lesson.group.lesson, f"{lesson.group.lesson}.ipynb")
    if ahead and not ahead[0].parts:
        return f"Next: read on from notebooks/{ahead[0].group.lesson}.ipynb\n      then {sheet}"
    if any(records.latest(part, "answer") for part in lesson.parts):
        return f"Next: {lesson.left[0]}, in {sheet}"
    return f"Next: read notebooks/{lesson.group.lesson}.ipynb\n      then {sheet}"


def _folded(lessons: list[Lesson], lines: list[str], records: Records) -> list[str]:
    """Make room by counting, and not listing, lessons that have nothing to report."""
    answered = {work.id for work in records.work}
    not_begun = [k for k, lesson in enumerate(lessons) if answered.isdisjoint(lesson.parts)]
    done = [k for k, lesson in enumerate(lessons) if lesson.done]
    hidden = [*reversed(not_begun), *done][: len(lines) - MOST_LINES + 1]
    counts = {"done": len({*hidden} & {*done}), "not begun": len({*hidden} - {*done})}
    rest = ", ".join(f"{count} more {state}" for state, count in counts.items() if count)
    shown = [line for k, line in enumerate(lines) if k not in hidden]
    return [*shown, f"({rest})"] if rest else shown


def _lesson(group: QuestionSet, records: Records) -> Lesson:
    right = {work.id for work in records.work if work.status == RIGHT}
    parts = [part.id for question in group.questions for part in question.parts]
    left = [part for part in parts if part not in right]
    read = records.latest(group.lesson, "read")
    return Lesson(group, parts, left, done=not left if parts else bool(read and read.text))


def _line(lesson: Lesson, records: Records, width: int) -> str:
    n_right = len(lesson.parts) - len(lesson.left)
    bar = "#" * (BAR * n_right // len(lesson.parts))
    latest = [work.status for k in lesson.left if (work := records.latest(k, "answer"))]
    notes = [f"{latest.count(s)} {s}" for s in (WRONG, OUT_OF_DATE) if s in latest]
    score = f"{n_right:2} of {len(lesson.parts):2}"
    note = "done" if lesson.done else ", ".join(notes)
    return f"{lesson.group.title:{width}}  {bar:.<{BAR}}  {score}  {note}".rstrip()
