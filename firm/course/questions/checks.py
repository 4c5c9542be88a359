"""``firm.check`` and ``firm.hint``."""

import os
from collections import Counter
from typing import Any

from firm.course.questions import bank
from firm.course.questions.model import Numbers, Part
from firm.course.questions.numbers import fault_in_numbers, read_given
from firm.course.questions.text import plain, wrapped
from firm.course.questions.typed import Unreadable, is_blank, read_letter
from firm.course.questions.verdicts import (
    NOT_ATTEMPTED,
    RIGHT,
    WRONG,
    Verdict,
    since_changed,
    wrong,
)
from firm.course.questions.versions import Version

latest: dict[str, Verdict] = {}  # for the command "firm check" to collect
_hints_shown: Counter[str] = Counter()


def check(
    question: str, answer: Any = None, numbers: Numbers | None = None, *, edition: str = ""
) -> Verdict:
    """Print whether an answer is right and, if not, why. The verdict is true when it is.

    ``question`` is a part, such as ``"14.1a"``. ``numbers`` is for assignments, in which a class
    has its own. A worksheet passes the ``edition`` that it asks, and is told if that is old.

    >>> bool(check("14.1b", "4%"))
    14.1b: right.
    True
    """
    version, part = Version.of(question, numbers)
    verdict = verdict_on(answer, version, part)
    if edition and edition != version.edition(part):
        verdict = since_changed(verdict)
    if not latest.get(part.id):  # trying another value does not take a right answer away
        latest[part.id] = verdict
    print(verdict)
    _tell_validate(bool(verdict), str(verdict))
    return verdict


def hint(question: str, level: int | None = None) -> None:
    """Print a hint. Each call gives a stronger one, or ``level`` picks one, counting from 1.

    A whole question, such as ``"14.1"``, stands for its first part that is not right yet.
    """
    named = bank.parts_named(question)
    version, part = Version.of(next((k for k in named if not latest.get(k)), named[-1]))
    most = len(part.hints)
    if level is None:
        level = _hints_shown[part.id] = min(_hints_shown[part.id] + 1, most)
    if level not in range(1, most + 1):
        raise ValueError(f"{part.id} has hints 1 to {most}, not {level!r}")
    text = f"Hint {level} of {most} for {part.id}. {plain(version.fill(part.hints[level - 1]))}"
    if level == most:
        text += f"\nThe worked solution is folded away in notebooks/{version.group.lesson}.ipynb."
    if others := [k for k in named if k != part.id]:
        text += f"\nFor another part, name it: {', '.join(others)}."
    print(wrapped(text))


def preview(question: str, answer: Any = None) -> None:
    """Print how an answer to an assignment will be read, but not whether it is right."""
    _, part = Version.of(question)
    try:
        said, readable = _reading(answer, part), True
    except Unreadable as why:
        said, readable = str(why), False
    print(f"{part.id}: {said}")
    _tell_validate(readable, f"{part.id}: {said}")


def mark(question: str, answer: Any, numbers: Numbers | None = None) -> Verdict:
    """Return the verdict on an answer, and print nothing."""
    return verdict_on(answer, *Version.of(question, numbers))


def verdict_on(answer: Any, version: Version, part: Part) -> Verdict:
    if is_blank(answer):
        return Verdict(part.id, NOT_ATTEMPTED)
    try:
        return _MARKERS[part.kind](answer, version, part)
    except Unreadable as why:
        return Verdict(part.id, WRONG, str(why))


def _tell_validate(passed: bool, why: str) -> None:
    """nbgrader's Validate button counts every cell that raises nothing as a success."""
    if not passed and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(why)


def _reading(answer: Any, part: Part) -> str:
    if is_blank(answer):
        raise Unreadable("not attempted.")
    if part.kind == "choice":
        return f"read as {read_letter(answer, ''.join(part.lettered()))}."
    if part.kind == "number":
        given = read_given(answer, part.shape.count("..."))
        return f"read as {', '.join(f'{x:.6g}' for x in given)}."
    if not callable(answer):
        raise Unreadable("this should be a function.")
    if _is_a_stub(answer):
        raise Unreadable("not attempted.")
    return "a function, which will be tried on random inputs."


def _is_a_stub(f: Any) -> bool:
    def stub() -> None:
        """A function that is only its docstring."""

    code = getattr(f, "__code__", None)
    return bool(
        code
        and code.co_code == stub.__code__.co_code
        and code.co_consts[1:] == stub.__code__.co_consts[1:]
    )


def _number(answer: Any, version: Version, part: Part) -> Verdict:
    fault = fault_in_numbers(
        answer, version.answer(part), part.decimals, part.slack, version.wrong_answers(part)
    )
    if fault is None:
        return _right(version, part)
    return wrong(part.id, fault or f'We do not recognise this mistake. Try firm.hint("{part.id}").')


def _function(answer: Any, version: Version, part: Part) -> Verdict:
    from firm.course.questions.functions import Unwritten, fault_in_function

    try:
        fault = fault_in_function(answer, version, part)
    except Unwritten as why:
        return Verdict(part.id, NOT_ATTEMPTED, str(why))
    return _right(version, part) if fault is None else Verdict(part.id, WRONG, fault)


def _choice(answer: Any, version: Version, part: Part) -> Verdict:
    options = version.options(part)
    chosen = options[read_letter(answer, "".join(options))]
    feedback = version.fill(chosen[1])
    return (
        _right(version, part, feedback) if chosen is part.options[0] else wrong(part.id, feedback)
    )


def _right(version: Version, part: Part, remark: str = "") -> Verdict:
    if part.points:
        remark += "\nMark your written answer against these points:"
        remark += "".join(f"\n- {version.fill(point)}" for point in part.points)
    return Verdict(part.id, RIGHT, plain(remark))


_MARKERS = {"number": _number, "function": _function, "choice": _choice}
