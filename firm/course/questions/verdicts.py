"""What a check returns."""

from dataclasses import dataclass, field
from typing import Any

from firm.course.questions.text import plain, wrapped

RIGHT, WRONG, NOT_ATTEMPTED, OUT_OF_DATE = "right", "wrong", "not attempted", "out of date"

CHANGED = (
    "This question has changed since your worksheet was made. "
    '"firm start" puts a new copy beside yours.'
)


@dataclass(frozen=True)
class Verdict:
    """True if the answer was right. ``message`` says why, and never gives the answer away."""

    id: str
    status: str  #: "right", "wrong", "not attempted" or "out of date"
    message: str = ""
    given: Any = field(default=None, compare=False, repr=False)  # the answer, as a grader read it

    def __bool__(self) -> bool:
        return self.status == RIGHT

    def __str__(self) -> str:
        return wrapped(f"{self.id}: {self.status}. {self.message}".strip())

    def _ipython_display_(self) -> None:
        """Show nothing at the end of a cell, since ``check`` has printed it already."""


def wrong(part_id: str, why: str) -> Verdict:
    return Verdict(part_id, WRONG, plain(why))


def since_changed(verdict: Verdict) -> Verdict:
    """Return what a verdict on today's question means for a worksheet that asks an earlier one."""
    if CHANGED in verdict.message:
        return verdict
    if verdict.status != WRONG:
        return Verdict(verdict.id, verdict.status, f"{CHANGED} {verdict.message}".strip())
    return Verdict(verdict.id, OUT_OF_DATE, f"{CHANGED} Against the new one: {verdict.message}")
