"""What a check returns."""

from dataclasses import dataclass

from firm.course.questions.text import plain, wrapped

RIGHT, WRONG, NOT_ATTEMPTED = "right", "wrong", "not attempted"


@dataclass(frozen=True)
class Verdict:
    """True if the answer was right. ``message`` says why, and never gives the answer away."""

    id: str
    status: str  #: "right", "wrong" or "not attempted"
    message: str = ""

    def __bool__(self) -> bool:
        return self.status == RIGHT

    def __str__(self) -> str:
        return wrapped(f"{self.id}: {self.status}. {self.message}".strip())

    def _ipython_display_(self) -> None:
        """Show nothing at the end of a cell, since ``check`` has printed it already."""


def wrong(part_id: str, why: str) -> Verdict:
    return Verdict(part_id, WRONG, plain(why))
