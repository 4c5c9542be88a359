"""The one sheet that an instructor fills in: whose each entry is, and what its memo earned."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from firm._base.files import drafted
from firm.course.challenge.entries import Entry
from firm.course.classroom.tables import Row, as_csv, as_rows, read_table

SHEET = "memos.csv"
HEADERS = ["entry", "student", "memo", "comment", "key"]
MOST = 10


class Memo(NamedTuple):
    student: str = ""
    mark: float | None = None
    comment: str = ""

    @property
    def is_set_aside(self) -> bool:
        return self.student.casefold() == "nobody"


def read_memos(folder: Path) -> dict[str, Memo]:
    """Return what has been filled in, by each entry's key."""
    found: dict[str, Memo] = {}
    for row in _rows(folder):
        where = f"{folder / SHEET}, in the row of {row['entry']!r}"
        typed = row["memo"].replace(",", ".")
        mark = float(typed) if re.fullmatch(r"\d*\.?\d+", typed) else None
        if row["memo"] and (mark is None or not 0 <= mark <= MOST):
            raise ValueError(f"{where}: a memo gets a number from 0 to {MOST}, not {row['memo']!r}")
        memo = Memo(row["student"], mark, row["comment"])
        if memo != Memo() and not row["key"]:
            raise ValueError(f"{where}: there is no key; use the row written for the entry")
        if found.setdefault(row["key"], memo) != memo:
            raise ValueError(f"{where}: that key has another row; keep one")
    return found


def add_rows(folder: Path, entries: Mapping[str, Entry]) -> None:
    """Give each new entry a row. All that is in the sheet stays."""
    rows, labels = _rows(folder), {entry.key: label for label, entry in entries.items()}
    listed = {row["key"] for row in rows}
    new = [dict.fromkeys(HEADERS, "") | {"key": key} for key in labels if key not in listed]
    after = [row | {"entry": labels.get(row["key"], row["entry"])} for row in rows + new]
    if after != rows:
        headers = list(after[0])
        lines = [[row.get(header, "") for header in headers] for row in after]
        with drafted(folder / SHEET) as draft:
            draft.write_bytes(as_csv([headers, *lines]))


def _rows(folder: Path) -> list[Row]:
    path = folder / SHEET
    if not path.exists():
        return []
    lines = read_table(path, lambda line: "key" in map(str.casefold, line), "the column 'key'")
    return [dict.fromkeys(HEADERS, "") | row for row in as_rows(path, lines, HEADERS)]
