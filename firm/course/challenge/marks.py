"""A challenge as one week of a term."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from firm.course.challenge.memos import MOST, SHEET
from firm.course.challenge.results import Result, Results
from firm.course.challenge.secret import Secret
from firm.course.classroom.facts import Person, lasting_ids
from firm.course.classroom.names import are_alike, named_in
from firm.course.classroom.owners import TITLE


@dataclass(frozen=True)
class Mark:
    person: Person
    score: float
    is_late: bool
    unmarked: int


class ChallengeWeek:
    """Ten marks for the result and, once any memo has been marked, ten more for that."""

    def __init__(self, folder: Path, known: Sequence[Person]) -> None:
        ranked = Results(folder, Secret.load(folder)).ranked
        if not ranked:
            raise ValueError(f"{folder} has not been scored; run firm score on it first")
        has_memos = any(result.memo.mark is not None for result in ranked)
        self.most = MOST * (1 + has_memos)
        self.grades: list[Mark] = []
        for result in ranked:
            person, memo = _entrant(result, known), result.memo.mark
            for other, grade in zip(ranked, self.grades, strict=False):
                if (grade.person.name, grade.person.ids) == (person.name, person.ids):
                    raise ValueError(
                        f"{other.label!r} and {result.label!r} both seem to be {person.name}'s. In "
                        f"{folder / SHEET}, give one of them its student, or the student 'nobody'"
                    )
            total, unmarked = result.mark + (memo or 0), has_memos and memo is None
            self.grades.append(Mark(person, round(total, 10), result.entry.late, unmarked))


def _entrant(result: Result, known: Sequence[Person]) -> Person:
    """Go by the instructor's word, then the platform's, then the names of the file and folder."""
    entry, told = result.entry, result.memo.student
    if entry.ids and not told:
        ids = lasting_ids(entry.ids)
        same = [p for p in known if ids & lasting_ids(p.ids)]
        same = same or [p for p in known if not ids and are_alike(p.name, entry.name)]
        return same[0] if len(same) == 1 else Person(0, entry.name, entry.ids)
    texts = [told] if told else [entry.name, entry.source]
    found = named_in(texts, known)
    if len(found) == 1:
        return found[0]
    is_a_title = bool(TITLE.fullmatch(entry.name))
    return Person(0, told or (entry.source if is_a_title else "") or entry.name, {})
