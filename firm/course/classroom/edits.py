"""Write the sheets, and find what the instructor has changed in them.

Each row's ``key`` says which edition of the sheet it was written in, and the record keeps every
edition. An edit is a cell that differs from its own edition. So a sheet that was open through a
regrade, and is then saved, brings its edits and none of its old marks.
"""

import re
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from typing import Any

from firm._base.files import drafted
from firm.course.classroom import sheets
from firm.course.classroom.facts import Person, set_by_hand
from firm.course.classroom.gradebook import MESSAGE, Gradebook, Written
from firm.course.classroom.names import are_alike
from firm.course.classroom.record import Record
from firm.course.classroom.sheets import FILES, GRADES, KEY, OWN, WRITTEN, Line
from firm.course.classroom.tables import Row, as_csv, as_rows, header_of, read_table
from firm.course.questions.typed import Unreadable, read_numbers

KEYED = re.compile(r"(k[0-9a-f]+)r(\d+)")
WORDS = ["late", MESSAGE, "comment"]


def write_sheets(record: Record, book: Gradebook) -> None:
    for name, lines in sheets.lines(book).items():
        edition = f"k{token_hex(4)}"  # no other folder's, and no number to a spreadsheet
        record.note("edition", name=edition, sheet=name, lines=lines)
        headers = [
            *dict.fromkeys([*sheets.columns(book)[name], *(k for x in lines for k in x.cells)])
        ]
        rows = [
            [*(line.cells.get(header, "") for header in headers), f"{edition}r{number}"]
            for number, line in enumerate(lines)
        ]
        with drafted(record.path.with_name(name)) as draft:
            draft.write_bytes(as_csv([[*headers, KEY], *rows]))


def read_sheets(record: Record, book: Gradebook) -> None:
    """Add the edits to the record. One bad cell is refused, and then none is added."""
    for name, ours in sheets.columns(book).items():
        path = record.path.with_name(name)
        if not path.exists():
            continue
        table = read_sheet(path)
        rows = as_rows(path, table, [*ours, KEY])
        if KEY not in map(str.casefold, table[0]):
            if record.content(sha256(path.read_bytes()).hexdigest()):
                continue  # the migration has read it
            raise ValueError(
                f"{path} has no column {KEY!r}, which tells your marks from old ones. Rename the "
                "file, run this again for a new one, and copy your changes into that"
            )
        reader = _Reader(record, book, path, max((row[KEY] for row in rows), default=""))
        if sum([reader.read(row) for row in rows]):
            record.keep(path.read_bytes())


def read_sheet(path: Path) -> list[list[str]]:
    return read_table(path, lambda line: "student" in map(str.casefold, line), "'student'")


def read_mark(text: str, most: float | None, where: str) -> float:
    try:
        (mark,) = read_numbers(text.removesuffix("!"))
    except (Unreadable, ValueError):
        raise ValueError(f"{where} is {text!r}, which is not a number") from None
    if most is not None and not 0 <= mark <= most and not text.endswith("!"):
        raise ValueError(
            f"{where} is {mark:g}; marks there are from 0 to {most}. To insist, write {mark:g}!"
        )
    return mark


class _Reader:
    """Reads the rows of one sheet."""

    def __init__(self, record: Record, book: Gradebook, path: Path, copy: str) -> None:
        self.record, self.book, self.path = record, book, path
        self.copy = copy  # tells this copy of the sheet from others
        self.editions = {e.data["name"]: e.data for e in record.events("edition")}
        self.taken = {
            (e.data["key"], e.data["column"]): e.data["text"] for e in record.events("read")
        }
        self.marks: dict[str, Any] = {"mark": ("mark", 1)} if path.name == WRITTEN else {}
        if path.name == GRADES:
            self.marks = {header_of(q): (q, most) for q, most in book.worth.items()}
            self.marks["score"] = ("score", book.most)
        self.subjects: set[str] = set()

    def read(self, row: Row) -> int:
        """Take a row's edits, and return how many there were."""
        key, edits = row.pop(KEY), 0
        line = self._as_written(key, row) if key else self._added(row)
        if line.subject in self.subjects:
            raise ValueError(f"{self.path} has two rows for {row['student']}; keep one")
        self.subjects.add(line.subject)
        key = key or f"{self.copy} {line.subject}"
        for column, text in row.items():
            before = self.taken.get((key, column), line.cells.get(column, ""))
            if not _is_same(text, before) and self._take(line, column, text, row):
                edits += 1
                self.record.note("read", key=key, column=column, text=text)
        return edits

    def _as_written(self, key: str, row: Row) -> Line:
        found = KEYED.fullmatch(key)
        edition = self.editions.get(found[1], {}) if found else {}
        written = edition["lines"] if edition.get("sheet") == self.path.name else []
        line = Line(*written[int(found[2])]) if found and int(found[2]) < len(written) else None
        named = "file" if self.path.name == FILES else "student"
        letters = [
            re.sub(r"[\W\d_]", "", cells.get(named, ""))
            for cells in (row, line.cells if line else {})
        ]
        if line is None or letters[0] not in ("", letters[1]):  # a spreadsheet may respell a number
            raise ValueError(
                f"{self.path} has {row.get(named)!r} beside the key {key!r}, which is not "
                "theirs. Is it another assignment's sheet, sorted in part, or not opened as UTF-8? "
                "For a new row, leave the key empty"
            )
        return line

    def _added(self, row: Row) -> Line:
        if self.path.name == FILES or not row["student"]:
            raise ValueError(f"{self.path} has a row with no key that is about nobody; delete it")
        person = self._person(row["student"], may_be_new=self.path.name == GRADES)
        grade = next((g for g in self.book.grades if g.person.key == person), None)
        if self.path.name == GRADES:
            return Line(f"person {person}", {}, grade.checked if grade else {})
        part = row.get("part", "")
        if not any(p.id == part and p.write for parts in self.book.parts.values() for p in parts):
            raise ValueError(f"{self.path} has the part {part!r}, which has no written answer")
        written = grade.written.get(part) if grade else None
        return Line(
            f"person {person} {part}", {}, {"mark": (written or Written("", [], {})).edition}
        )

    def _take(self, line: Line, column: str, text: str, row: Row) -> bool:
        """Set a cell, unless its column is one that only the machine fills."""
        name, ours = self.path.name, column in sheets.columns(self.book)[self.path.name]
        if column == "note" and name == WRITTEN and not text and row.get("mark"):
            column, text = "mark", row["mark"]  # the mark stands for the new answer too
        value: Any = text or None
        if column in self.marks:
            where = f"{self.path}: the {column} of {row['student']}"
            column, most = self.marks[column]
            value = read_mark(text, most, where) if text else None
        elif column == "student" and name == FILES:
            named = [] if text.casefold() == "nobody" else text.split("; ")
            new = not self.book.facts.roster
            value = [self._person(label, new) for label in named] if text else None
        elif not ours:
            column = OWN + column
        elif column not in WORDS:
            return False
        elif column == "late" and not text and line.cells.get("late"):
            value = None if "late" in self.book.facts.hand[line.subject] else "no"
        set_by_hand(self.record, line.subject, column, value, line.against.get(column))
        return True

    def _person(self, text: str, may_be_new: bool) -> int:
        people: list[Person] = self.book.facts.people
        found = [p for p in people if text.casefold() in (p.label.casefold(), *p.ids.values())]
        found = found or [person for person in people if are_alike(text, person.name)]
        if len(found) > 1:
            labels = " or ".join(person.label for person in found)
            raise ValueError(
                f"{self.path} names {text!r}, who could be {labels}; write one of those"
            )
        if not found and not may_be_new:
            raise ValueError(
                f"{self.path} names {text!r}, who has no row in {GRADES}. "
                "Add one there, or give a newer --roster"
            )
        if not found:
            found = [Person(self.record.note("person", name=text, ids={}), text, {}, label=text)]
            people += found
        return found[0].key


def _is_same(text: str, before: str) -> bool:
    """Is this only how a spreadsheet saves what was there?"""
    try:
        return float(text.replace(",", ".")) == float(before.replace(",", "."))
    except ValueError:
        return text.split() == before.split()
