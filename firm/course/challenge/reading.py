"""Read an entry's CSV, as a program or a spreadsheet saves it. It is only ever text and numbers."""

import csv
from io import StringIO
from textwrap import shorten
from typing import NamedTuple

import numpy as np
import pandas as pd

from firm._base.arrays import Array
from firm.course.challenge.secret import Secret
from firm.course.classroom.tables import TITLE_LINES
from firm.course.questions.reading import LARGEST

COLUMNS = ["date", "name", "score"]
BLANK = ["", "na", "nan", "n/a", "#n/a", "<na>", "null", "none", "missing"]


class Read(NamedTuple):
    scores: Array  # (dates, names), with NaN for no view
    notes: list[str]


def read_entry(content: bytes, secret: Secret) -> Read:
    """Return the scores, or raise a ``ValueError`` that says what to put right."""
    table = _table(content)
    months = _months(table["date"])
    wanted = pd.PeriodIndex(secret.dates, freq="M")
    is_history = np.asarray(months < wanted[0])
    if is_history.all():
        first = table["date"].iloc[0]
        raise ValueError(f"its dates, read as {months[0]} from {first!r}, are before the future's")
    table, t = table[~is_history], wanted.get_indexer(months[~is_history])
    _refuse(table["date"], t < 0, "is not one of the future's dates")
    i = pd.Index(secret.names).get_indexer(pd.Index(table["name"].str.upper()))
    if (i < 0).all():
        raise ValueError("none of its names is in this challenge, so it may be for another")
    _refuse(table["name"], i < 0, "is not a name in this challenge")

    cells = pd.DataFrame({"t": t, "i": i, "score": _numbers(table["score"])}).drop_duplicates()
    twice = cells.duplicated(["t", "i"]).reindex(range(len(table)), fill_value=False)
    _refuse(table["name"], twice.to_numpy(), "already has another score on that date")
    scores, given = np.full(secret.returns.shape, np.nan), np.zeros(secret.returns.shape, bool)
    scores[t[cells.index], i[cells.index]], given[t, i] = cells["score"], True
    _require_all(given, secret)

    has_view = np.fmax.reduce(scores, axis=1) > np.fmin.reduce(scores, axis=1)
    if not has_view.any():
        raise ValueError("on every date its scores are blank or all the same, so it holds nothing")
    counts = {
        "rows from the history, left out": is_history.sum(),
        "blank scores, not held": np.isnan(scores).sum(),
        "dates with no position": np.sum(~has_view),
    }
    return Read(scores, [f"{what}: {count:,}" for what, count in counts.items() if count])


def _table(content: bytes) -> pd.DataFrame:
    """Return the three columns as text, indexed by their lines in the file."""
    if len(content) > LARGEST:
        raise ValueError(f"it is larger than {LARGEST // 10**6} MB; keep only the three columns")
    if not content.strip():
        raise ValueError("it is empty")
    if b"\0" in content:
        raise ValueError("it is not plain text; save it as CSV UTF-8")
    text = StringIO(content.decode("utf-8-sig", errors="replace"), newline=None)
    found = [
        (number, delimiter, [cell.strip().casefold() for cell in _cells(line, delimiter)])
        for number, line in enumerate((text.readline() for _ in range(TITLE_LINES)), start=1)
        for delimiter in ",;\t"
    ]
    line, delimiter, headers = max(found, key=lambda way: len({*way[2]} & {*COLUMNS}))
    if not {*headers} & {*COLUMNS}:
        raise ValueError("it does not start with the headers date,name,score")
    if lacking := [column for column in COLUMNS if column not in headers]:
        raise ValueError(
            f"it has no column called {' or '.join(lacking)}. It needs the headers "
            f"date,name,score, and has {shorten(', '.join(headers), 80)!r}"
        )
    if repeated := [column for column in COLUMNS if headers.count(column) > 1]:
        raise ValueError(f"it has two columns called {repeated[0]}; keep one")

    text.seek(0)
    places, width = [headers.index(column) for column in COLUMNS], len(headers)
    reader, rows = csv.reader(text, delimiter=delimiter, skipinitialspace=True), {}
    try:
        for cells in reader:
            if reader.line_num <= line or not any(cells):
                continue
            if len(cells) > width and any(cells[width:]):
                raise ValueError(f"line {reader.line_num} has more cells than there are headers")
            cells += [""] * (width - len(cells))
            rows[reader.line_num] = [cells[k].strip() for k in places]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} cannot be read as CSV: {error}") from None
    table = pd.DataFrame(list(rows.values()), list(rows), COLUMNS, dtype=object)
    table = table[(table != "").any(axis=1) & (table["date"].str.casefold() != "date")]
    if table.empty:
        raise ValueError("it has headers, and no rows")
    return table


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])


def _months(dates: pd.Series) -> pd.PeriodIndex:
    """Every date is the 28th or later, and no year is, so no order of the three is ambiguous."""
    codes, spellings = dates.factorize()
    days = pd.Index(spellings).str.replace(
        r"[T ]\d\d?:\d\d.*", "", regex=True
    )  # so no zone can move them
    read = pd.to_datetime(days, format="mixed", errors="coerce")
    _refuse(dates, np.isnat(read.values)[codes], "is not a date as future.csv writes them")
    return read.to_period("M")[codes]


def _numbers(text: pd.Series) -> Array:
    written = text.str.replace("−", "-")
    with_commas = written[written.str.contains(",", regex=False)]
    may_be_thousands = with_commas.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").all()
    if not (may_be_thousands or written.str.contains(".", regex=False).any()):
        written = written.str.replace(",", ".")
    numbers = pd.to_numeric(written, errors="coerce").to_numpy(float)
    odd = ~np.isfinite(numbers)
    _refuse(text[odd], ~text[odd].str.casefold().isin(BLANK).to_numpy(), "is not a plain number")
    return numbers


def _refuse(column: pd.Series, faulty: np.ndarray, fault: str) -> None:
    if faulty.any():
        first, more = int(faulty.argmax()), int(faulty.sum()) - 1
        others = f" (and {more:,} more like it)" * bool(more)
        line, cell = column.index[first], column.iloc[first][:40]
        raise ValueError(f"on line {line}, {cell!r} {fault}{others}")


def _require_all(given: np.ndarray, secret: Secret) -> None:
    if given.all():
        return
    t, i = np.argwhere(~given)[0]
    dates, names = np.flatnonzero(~given.any(axis=1)), np.flatnonzero(~given.any(axis=0))
    such_as = f"{secret.names[i]} on {secret.dates[t]}"
    if len(names):
        such_as = f"all those of {secret.names[names[0]]}"
    if len(dates):
        such_as = f"all those of {secret.dates[dates[0]]}"
    raise ValueError(
        f"it lacks {np.sum(~given):,} of the {given.size:,} rows of future.csv, such as {such_as}. "
        "Give every row, with a blank score where you have no view"
    )
