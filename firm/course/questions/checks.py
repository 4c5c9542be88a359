"""``firm.check`` and ``firm.hint``."""

from collections import Counter
from typing import Any

from firm.course.questions.model import Numbers, Part
from firm.course.questions.numbers import fault_in_numbers, read_given
from firm.course.questions.text import plain, wrapped
from firm.course.questions.typed import Unreadable, is_blank, read_letter
from firm.course.questions.verdicts import NOT_ATTEMPTED, RIGHT, WRONG, Verdict, wrong
from firm.course.questions.versions import Version

latest: dict[str, Verdict] = {}  # for the command "firm check" to collect
_hints_shown: Counter[str] = Counter()


def check(question: str, answer: Any = None, numbers: Numbers | None = None) -> Verdict:
    """Print whether an answer is right and, if not, why. The verdict is true when it is.

    ``question`` is a part, such as ``"14.1a"``. ``numbers`` is for assignments, in which a class
    has its own.

    >>> bool(check("14.1b", "4%"))
    14.1b: right.
    True
    """
    verdict = mark(question, answer, numbers)
    latest[verdict.id] = verdict
    print(verdict)
    return verdict


def hint(question: str, level: int | None = None) -> None:
    """Print a hint. Each call gives a stronger one, or ``level`` picks one, counting from 1."""
    version, part = Version.of(question)
    most = len(part.hints)
    if level is None:
        level = _hints_shown[part.id] = min(_hints_shown[part.id] + 1, most)
    if level not in range(1, most + 1):
        raise ValueError(f"{part.id} has hints 1 to {most}, not {level!r}")
    text = f"Hint {level} of {most} for {part.id}. {plain(version.fill(part.hints[level - 1]))}"
    if level == most:
        text += f"\nThe worked solution is folded away in notebooks/{version.group.lesson}.ipynb."
    print(wrapped(text))


def preview(question: str, answer: Any = None) -> None:
    """Print how an answer to an assignment will be read, but not whether it is right."""
    _, part = Version.of(question)
    try:
        if is_blank(answer):
            said = "not attempted."
        elif part.kind == "function":
            said = "a function, which will be tried on random inputs."
            said = said if callable(answer) else "this should be a function."
        elif part.kind == "choice":
            said = f"read as {read_letter(answer, ''.join(part.lettered()))}."
        else:
            given = read_given(answer, part.shape.count("..."))
            said = f"read as {', '.join(f'{x:.6g}' for x in given)}."
    except Unreadable as why:
        said = str(why)
    print(f"{part.id}: {said}")


def mark(question: str, answer: Any, numbers: Numbers | None = None) -> Verdict:
    """Return the verdict on an answer, and print nothing."""
    version, part = Version.of(question, numbers)
    if is_blank(answer):
        return Verdict(part.id, NOT_ATTEMPTED)
    try:
        return _MARKERS[part.kind](answer, version, part)
    except Unreadable as why:
        return Verdict(part.id, WRONG, str(why))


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
    options = part.lettered(version.numbers["turn"])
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
