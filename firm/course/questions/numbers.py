"""Mark a number, or a list of them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from firm.course.questions.typed import Unreadable, read_numbers

PLACES = ["the nearest whole number", "one decimal", "two decimals", "three decimals",
          "four decimals"]  # fmt: skip


def agrees(given: Sequence[float], true: Sequence[float], decimals: int, slack: float = 0) -> bool:
    """Is each number its true value rounded to ``decimals``, or near enough with more digits?

    >>> [agrees([x], [0.03055], 3) for x in (0.031, 0.0306, 0.0305, 0.030, 0.0301)]
    [True, True, True, False, False]
    """

    def near(a: float, b: float) -> bool:
        rounded = math.isclose(a, round(a, decimals), rel_tol=1e-6)
        return abs(a - b) <= slack + (0.51 if rounded else 0.25) * 10.0**-decimals

    return len(given) == len(true) and all(map(near, given, true))


def fault_in_numbers(
    answer: Any,
    truth: Any,
    decimals: int,
    slack: float = 0,
    mistakes: Iterable[tuple[Any, str]] = (),
) -> str | None:
    """Say what is wrong with an answer: nothing if it is right, and "" if we cannot tell what."""
    true = read_numbers(truth)
    given = read_given(answer, len(true))
    if agrees(given, true, decimals, slack):
        is_count = decimals == 0 and not slack and all(x.is_integer() for x in true)
        return "Give a whole number." if is_count and not agrees(given, true, 6) else None
    for value, says in mistakes:
        if agrees(given, read_numbers(value), decimals):
            return says

    def would_agree(values: Iterable[float]) -> bool:
        return agrees(list(values), true, decimals, slack)

    if would_agree(x / 100 for x in given):
        return 'That looks like a percentage. Give a decimal, or add the sign, as in "12.5%".'
    if would_agree(-x for x in given):
        return "Check the sign."
    if agrees(sorted(given), sorted(true), decimals, slack):
        return "Check the order in which the question asks for them."
    near = all(abs(a - b) <= abs(b) / 5 for a, b in zip(given, true, strict=True))
    if decimals > 1 and near and agrees(given, true, decimals - 1):
        return (
            f"Close, but not to {PLACES[decimals]}. Check your method, and round only at the end."
        )
    off = [
        str(k + 1) for k in range(len(true)) if not agrees([given[k]], [true[k]], decimals, slack)
    ]
    if len(off) < len(true):
        entries = f"{'entries' if off[1:] else 'entry'} {', '.join(off)}"
        return f"Look again at {entries}. The rest is right."
    return ""


def read_given(answer: Any, count: int) -> list[float]:
    """Return exactly ``count`` finite numbers, or raise ``Unreadable``."""
    given = read_numbers(answer, count)
    if len(given) != count:
        why = f"The question asks for {count} number{'s' * (count > 1)}, and that is {len(given)}."
        if isinstance(answer, tuple) and count == 1 and len(given) == 2:
            why += " In Python a comma separates numbers: use a decimal point."
        raise Unreadable(why)
    if not all(map(math.isfinite, given)):
        raise Unreadable("That is NaN or infinite. Look for a missing value or a division by zero.")
    return given
