"""Bring a folder that release 0.1.0 graded into the record.

That release kept a JSON file for each student under ``results``, and no submissions. A mark was the
instructor's if it differed from the one noted under ``results/sheets``.
"""

import re
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from firm.course.classroom.course import Assignment, digest, load
from firm.course.classroom.edits import read_mark, read_sheet
from firm.course.classroom.facts import Facts, set_by_hand
from firm.course.classroom.gradebook import Gradebook, Written
from firm.course.classroom.grading import Result
from firm.course.classroom.layouts import Sender
from firm.course.classroom.record import NAME, Record
from firm.course.classroom.sheets import GRADES, KEY, OWN, WRITTEN
from firm.course.classroom.tables import Row, as_rows

MACHINES = ["student", "max_score", "status", "unmarked", "id", "part", "answer", "key points"]
TAKEN = ["late", "flags", "message to student", KEY]  # by today's sheets


def migrate(record: Record, assignment: Assignment) -> None:
    folder = record.path.parent
    paths = sorted(folder.glob("results/*.json"))
    if record.events("wrote", "step") or not paths:
        return
    if any(
        b'"format"' not in path.read_bytes() and b'"score"' in path.read_bytes() for path in paths
    ):
        raise ValueError(f"{folder} has been graded, but has lost its {NAME}; put that back")
    students, wrote = {}, {}
    for path in paths:
        old = load(path)
        result = Result(old["verdicts"], written=old["written"], problems=old["problems"])
        students[_key(old["student"])] = _person(record, old, result), result
        slug = re.sub(r"\W+", "-", old["student"]).strip("-")[:40]
        page = folder / "feedback" / f"{slug}-{digest(old['student'])[:6]}.html"
        for ours in filter(Path.exists, [path, page]):
            wrote[ours.relative_to(folder).as_posix()] = record.keep(ours.read_bytes())

    noted = folder / "results" / "sheets" / "grades.json"
    computed = load(noted)["ours"] if noted.exists() else {}

    def subject(row: Row) -> tuple[str, Result]:
        key = _key(row["student"])
        if key not in students:
            students[key] = record.note("person", name=row["student"], ids={}), Result()
            if key in computed:  # their result was deleted, to drop them
                set_by_hand(record, f"person {students[key][0]}", "dropped", True)
        return f"person {students[key][0]}", students[key][1]

    for row in _rows(record, folder / GRADES, ["score", *assignment.parts]):
        who, result = subject(row)
        checked = result.marks(assignment.parts)
        for column in [column for column in checked if row.get(column)]:
            mark = read_mark(row[column], None, f"{GRADES}: the {column} of {row['student']}")
            if mark not in computed.get(_key(row["student"]), {}).get(column, []):
                against = checked[column] if result.verdicts or result.problems else None
                set_by_hand(record, who, column, mark, against)
        _own_columns(record, who, row, list(checked))
    for row in _rows(record, folder / WRITTEN, ["mark", "comment", "note"]):
        who, result = subject(row)
        who += f" {row['part']}"
        if row.get("mark"):
            mark = read_mark(row["mark"], 1, f"{WRITTEN}: the mark of {row['student']}")
            answer = Written(result.written.get(row["part"], ""), [], {})
            set_by_hand(record, who, "mark", mark, None if row.get("note") else answer.edition)
        if row.get("comment"):
            set_by_hand(record, who, "comment", row["comment"])
        _own_columns(record, who, row, ["mark", "comment", "note"])
    record.note("wrote", files=wrote, results={}, marks=Gradebook(Facts(record), assignment).marks)


def _person(record: Record, old: dict[str, Any], result: Result) -> int:
    name = old["student"].removesuffix(f" ({old['id'] or 'no id'})")
    ids = {"old": old["id"]} if old["id"] else {}
    key, code = record.note("person", name=name, ids=ids), sha256(str(old).encode()).hexdigest()
    sent = old.get("file") or "work.ipynb"
    sender = asdict(Sender(name, sent, "old" if ids else "", ids))
    versions = old.get("versions") or ["unknown"]  # digests of the work that has counted
    file = record.add("file", digest=code, path=["", name, sent], sender=sender, versions=versions)
    record.add("placed", file=file, owners=[key])
    record.add("result", digest=code, limits=None, result=asdict(result))
    return key


def _rows(record: Record, path: Path, known: list[str]) -> list[Row]:
    if not path.exists():
        return []
    record.keep(path.read_bytes())
    return as_rows(path, read_sheet(path), MACHINES + known)


def _own_columns(record: Record, who: str, row: Row, ours: list[str]) -> None:
    for column, text in row.items():
        if text and column not in MACHINES + ours:
            own = f"{column} (yours)" if column.casefold() in TAKEN else column
            set_by_hand(record, who, OWN + own, text)


def _key(student: str) -> str:
    return re.sub(r"^0+(?=\d+$)", "", student)  # a spreadsheet drops the zeros that start a number
