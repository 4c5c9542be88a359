"""The file that carries progress between devices. ``docs/practice.md`` describes it.

It is a set of records that are never edited, so a merge is a union, and can lose nothing.
"""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from fsrs import Rating

from firm.course.drills.schedule import Answer

NAME, FORMAT = "signal-combination progress", 1
LARGEST = 20_000_000  # bytes


class Work(NamedTuple):
    """Something that a learner wrote, at one moment."""

    id: str  # of a part, a question or a lesson
    kind: str  # "answer", "words", "scratch" or "read"
    at: str  # an ISO time, kept as it was written
    text: str
    status: str = ""  # the verdict, if it was checked
    edition: str = ""  # of the question that it answered

    @property
    def time(self) -> datetime:
        return _time(self.at)


@dataclass(frozen=True)
class Records:
    work: frozenset[Work] = frozenset()
    drills: frozenset[Answer] = frozenset()

    def __or__(self, other: "Records") -> "Records":
        return Records(self.work | other.work, self.drills | other.drills)

    def latest(self, id: str, kind: str) -> Work | None:
        found = [work for work in self.work if (work.id, work.kind) == (id, kind)]
        return max(found, key=lambda work: (work.time, work), default=None)

    def as_table(self) -> dict[str, Any]:
        drills = [(a.drill, a.at.isoformat(), int(a.rating)) for a in sorted(self.drills)]
        return {
            "format": NAME,
            "version": FORMAT,
            "work": [work._asdict() for work in sorted(self.work)],
            "drills": [dict(zip(Answer._fields, row, strict=True)) for row in drills],
        }

    def as_text(self) -> str:
        return json.dumps(self.as_table(), indent=1)


def read_records(content: bytes) -> Records:
    """Return everything in a file, or raise ``ValueError`` with the reason."""
    if len(content) > LARGEST:
        raise ValueError(f"it is larger than {LARGEST // 10**6} MB, so it is not a progress file")
    try:
        table = json.loads(content)
    except (ValueError, RecursionError):
        cut = NAME.encode() in content
        why = "it is cut short or damaged" if cut else "it is not a progress file"
        raise ValueError(f"{why}; export it again") from None
    return from_table(table)


def from_table(table: Any) -> Records:
    if not isinstance(table, dict) or table.get("format") != NAME:
        raise ValueError("it is not a progress file of this course")
    if table.get("version") != FORMAT:
        raise ValueError(
            f"it has version {table.get('version')}, and this release reads version {FORMAT}; "
            "upgrade the course"
        )
    try:
        work, drills = map(_work, table["work"]), map(_answer, table["drills"])
        return Records(frozenset(work), frozenset(drills))
    except KeyError as missing:
        raise ValueError(f"it is damaged: {missing} is missing") from None
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(f"it is damaged: {error}") from None


def _work(row: dict[str, Any]) -> Work:
    work = Work(*(_text(row[field]) for field in Work._fields))
    _time(work.at)
    return work


def _answer(row: dict[str, Any]) -> Answer:
    return Answer(_text(row["drill"]), _time(row["at"]), Rating(row["rating"]))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.40} should be text")
    return value


def _time(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    if time.tzinfo is None:
        raise ValueError(f"the time {text} has no zone")
    return time.astimezone(UTC)
