"""CSV files that the machine rewrites and an instructor edits, without either losing work."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import pandas as pd

from firm._base.files import write_whole
from firm.course.classroom.course import load, save
from firm.course.questions.typed import Unreadable, read_numbers

Row = dict[str, str]
FORMULA = re.compile(r"\s*[=+\-@]")


class Sheet:
    """A table whose rows are told apart by the ``keys`` columns.

    A cell in one of the ``marks`` columns is the instructor's once it differs from what the machine
    last wrote, and until they empty it. So is any column or row that they add.
    """

    def __init__(
        self, path: Path, keys: Sequence[str], fixed: Collection[str], marks: Sequence[str]
    ):
        self.path, self.keys, self.fixed, self.marks = path, keys, fixed, marks
        self.memory = path.parent / "results" / "sheets" / f"{path.stem}.json"
        self.spare = self.memory.with_name(path.name)
        memory = load(self.memory) if self.memory.exists() else {}
        self.ours, self.earlier = memory.get("ours", {}), memory.get("earlier", {})
        self.rows = {self._key(row): row for row in self._read()}
        for row in self.rows.values():
            self._require_fresh(row)  # this refuses a bad mark too, before anything is written

    def by_hand(self, row: Row) -> dict[str, float]:
        """Return the marks that the instructor has entered in the row with these keys."""
        key, found = self._key(row), {}
        for column in self.marks:
            if text := self.old(row).get(column, "").strip():
                try:
                    (mark,) = read_numbers(text)
                except (Unreadable, ValueError):
                    raise ValueError(
                        f"{self.path} has {text!r} as the {column} of {key}, which is not a number"
                    ) from None
                if mark not in self.ours.get(key, {}).get(column, []):
                    found[column] = mark
        return found

    def require_within(self, rows: list[Row], most: Mapping[str, float]) -> None:
        """Refuse a hand mark in these rows that is negative, or more than its column allows."""
        for row in rows:
            for column, mark in self.by_hand(row).items():
                if column in most and not 0 <= mark <= most[column]:
                    raise ValueError(
                        f"{self.path} has {mark:g} under {column} for {self._key(row)}; "
                        f"marks there are from 0 to {most[column]}"
                    )

    def old(self, row: Row) -> Row:
        """Return the row with these keys as it stands in the file, or nothing."""
        return self.rows.get(self._key(row), {})

    def added(self, row: Row) -> Row:
        """Return the cells of that row in columns that the machine does not fill."""
        return {k: v for k, v in self.old(row).items() if k not in [*self.fixed, *self.marks]}

    def write(self, rows: list[Row], columns: Sequence[str]) -> None:
        """Replace the machine's cells. ``rows`` must already hold the marks from ``by_hand``."""
        ours = {
            self._key(row): {
                k: [float(row[k])] for k in self.marks if row.get(k) and k not in self.by_hand(row)
            }
            for row in rows
        }
        theirs = [
            row
            for key, row in self.rows.items()
            if key not in ours and (self.by_hand(row) or any(self.added(row).values()))
        ]
        table = pd.DataFrame([row | self.added(row) for row in rows] + theirs)
        table = table.reindex(columns=list(dict.fromkeys([*columns, *table]))).fillna("")
        text = table.map(_as_text).to_csv(index=False, lineterminator="\r\n")

        # If this is cut short, neither the old cells nor the new may look like hand marks.
        both = {
            key: {k: v + self.ours.get(key, {}).get(k, []) for k, v in cells.items()}
            for key, cells in ours.items()
        }
        for row in rows:
            if self._marks(row) not in (before := self.earlier.setdefault(self._key(row), [])):
                before += [self._marks(row)] * (not self.by_hand(row))
        save(self.memory, {"ours": both, "earlier": self.earlier})
        for path in [self.path, self.spare]:
            write_whole(path, text if text.isascii() else "\ufeff" + text)  # for Excel's sake
        save(self.memory, {"ours": ours, "earlier": self.earlier})

    def _require_fresh(self, row: Row) -> None:
        """Refuse a row whose total and marks have all gone back to those of an earlier run."""
        total, by_hand, key = self.marks[0], self.by_hand(row), self._key(row)
        if total in by_hand and len(by_hand) > 1 and self._marks(row) in self.earlier.get(key, []):
            raise ValueError(
                f"{self.path} has the marks of an earlier run for {key}, as if it was saved after "
                f"a regrade; empty their {' and '.join(by_hand)} to get the new ones, or only "
                f"their {total} to keep the old"
            )

    def _marks(self, row: Row) -> list[str]:
        return [row.get(column, "").strip().replace(",", ".") for column in self.marks]

    def _read(self) -> list[Row]:
        if not self.path.exists():
            return []
        try:
            table = pd.read_csv(
                self.path, sep=None, engine="python", dtype=str, na_filter=False,
                encoding="utf-8-sig", index_col=False,
            )  # fmt: skip
        except Exception as error:
            raise ValueError(
                f"{self.path} cannot be read ({error}); save it as CSV UTF-8"
            ) from None
        known = {name.casefold(): name for name in [*self.fixed, *self.marks]}
        table = table.fillna("").rename(
            columns=lambda name: known.get(name.strip().casefold(), name)
        )
        if lost := [key for key in self.keys if key not in table]:
            raise ValueError(
                f"{self.path} has lost its column {lost[0]!r}; put it back, "
                f"or start from the last run's copy, {self.spare}"
            )
        table = table.loc[
            (table != "").any(axis=1), ~(table.columns.str.match("Unnamed: ") & (table == "").all())
        ]
        rows = [{str(k): _from_text(v) for k, v in row.items()} for row in table.to_dict("records")]
        keys = pd.Index(map(self._key, rows))
        if keys.has_duplicates:
            raise ValueError(f"{self.path} has two rows for {keys[keys.duplicated()][0]}; keep one")
        return rows

    def _key(self, row: Row) -> str:
        # A spreadsheet drops the zeros that a student's number starts with.
        return ", ".join(re.sub(r"^0+(?=\d+$)", "", row[key].strip()) for key in self.keys)


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if FORMULA.match(cell) and not re.fullmatch(r"-[\d.]+", cell) else cell


def _from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell
