"""Unfold a long DataFrame, with a row for each date and name, into arrays."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from firm._base.arrays import MOST_VALUES, Array, Positions
from firm._base.foreign import as_pandas
from firm.panel.dates import read_dates

SPARSE_FROM, LEAST_FILLED = 20_000_000, 0.02  # a panel this large must be this full
ROWS_AT_ONCE = 5000  # few enough to turn from columns into rows within the cache
NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}
LEFT_OVER = re.compile(r"(Unnamed: \d+|index|level_\d+|__index_level_\d+__|)")  # of an old index
NO_TARGET = object()


class Unfolded(NamedTuple):
    """A long frame's columns, with a row for each distinct stamp and a column for each name."""

    X: Array
    target: Array
    universe: Array | None
    stamps: pd.Index
    names: pd.Index
    signals: pd.Index


def unfold(
    df: Any,
    date: Hashable,
    name: Hashable,
    target: Hashable,
    signals: Sequence[Hashable] | None,
    universe: Hashable | None,
) -> Unfolded:
    """Return the frame's arrays and labels, with stamps in time order and names sorted."""
    df = as_pandas(df)
    if not isinstance(df, pd.DataFrame):
        raise ValueError(f"df must be a pandas, polars or Arrow frame, not {type(df).__name__}")
    roles = {"date": date, "name": name, "target": target, "universe": universe}
    for role, label in roles.items():
        if not isinstance(label, Hashable):
            raise ValueError(f"{role} must be the label of one column, not {type(label).__name__}")
    if len(set(roles.values())) < len(roles):
        raise ValueError("date, name, target and universe must be different columns")
    when, who = column_or_level(df, date, "date"), column_or_level(df, name, "name")
    blank = when.isna().to_numpy() & who.isna().to_numpy()
    if blank.any():
        blank &= df.isna().all(axis=1).to_numpy()  # spreadsheets leave such rows behind
        df, when, who = df[~blank], when[~blank], who[~blank]
    if df.empty:
        raise ValueError("df has no rows")

    t, stamps = label_positions(when, is_date=True)
    i, names = label_positions(who, is_date=False)
    if signals is None:
        signals = _other_columns(df, set(roles.values()), len(names))
    signals = [signals] if isinstance(signals, str) else list(signals)
    if not signals:
        raise ValueError("there are no signal columns beside the date, the name and the target")
    refuse_huge(len(df), len(stamps), len(names), len(signals))
    cell = t * len(names) + i
    if np.bincount(cell).max() > 1:
        row = pd.Index(cell).duplicated().argmax()
        raise ValueError(
            f"{date} {when.iloc[row]} and {name} {who.iloc[row]} are repeated: "
            "a panel takes one row for each date and name"
        )

    def spread(labels: Sequence[Hashable], role: str, advice: str) -> Array:
        columns = [numbers_in(column_or_level(df, label, role), advice) for label in labels]
        grid = np.full((len(stamps), len(names), len(labels)), np.nan)
        for start in range(0, len(df), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            grid[t[rows], i[rows]] = np.array([column[rows] for column in columns]).T
        return grid

    y = np.full((len(stamps), len(names)), np.nan)
    if target is not NO_TARGET:
        y = spread([target], "target", "the target must be numeric")[:, :, 0]
    advice = "choose the signals with signals=[...], or convert it with pd.to_numeric"
    X = spread(signals, "signal", advice)
    members = None
    if universe is not None:
        members = spread([universe], "universe", "the universe must be True or False")[:, :, 0]
    return Unfolded(X, y, members, stamps, names, pd.Index(signals, tupleize_cols=False))


def _other_columns(df: pd.DataFrame, taken: set[Hashable], n_names: int) -> list[Hashable]:
    signals = []
    for label, column in df.items():
        left_over = LEFT_OVER.fullmatch(str(label))
        if label in taken or (left_over and column.isna().all()):  # a comma at each line's end
            continue
        if left_over or (n_names > 1 and _counts_rows(column)):
            raise ValueError(
                f"column {label!r} may be row numbers, left by reset_index or a saved file; "
                "drop it, or choose the signals with signals=[...]"
            )
        signals.append(label)
    return signals


def _counts_rows(column: pd.Series) -> bool:
    if column.dtype.kind not in "iu" or column.hasnans:
        return False
    return bool(int(column.max()) - int(column.min()) < 2 * len(column) and column.is_unique)


def column_or_level(df: pd.DataFrame, label: Hashable, role: str) -> pd.Series:
    """Return a column or an index level, or say what the frame has instead."""
    if label in df.columns:
        column = df[label]
        if isinstance(column, pd.DataFrame):
            raise ValueError(f"df has more than one column called {label!r}")
        return column
    if label in df.index.names:
        return pd.Series(df.index.get_level_values(df.index.names.index(label)))
    known = [level for level in df.index.names if level is not None] + list(df.columns)
    raise ValueError(f"df has no {role} column {label!r}; it has {known}")


def label_positions(column: pd.Series, is_date: bool) -> tuple[Positions, pd.Index]:
    """Return each row's place among the column's sorted labels, and those labels."""
    codes, distinct = column.factorize()
    labels = pd.Index(distinct)
    if labels.dtype.kind in "OU" or isinstance(labels.dtype, pd.ArrowDtype):  # not NumPy's own
        labels = pd.Index([_tidy(label) for label in labels], tupleize_cols=False)
    absent = np.append(labels.isna(), True)[codes]
    if absent.any():
        hint = "; read_csv takes a name like NA for a gap, unless keep_default_na=False"
        fault = f"{column.name!r} is missing in the row at position {absent.argmax()}"
        raise ValueError(fault if is_date else fault + hint)
    if is_date:
        labels = read_dates(labels)
    elif infer_dtype(labels).startswith("mixed"):
        labels = labels.map(str)
    places, ordered = labels.factorize(sort=True)
    return places[codes], pd.Index(ordered, name=column.name)


def _tidy(label: Any) -> Any:
    """Make text that looks the same compare equal. Blank text is missing."""
    if isinstance(label, str):
        return unicodedata.normalize("NFC", label.strip()) or None
    return label


def refuse_huge(n_rows: int, n_dates: int, n_names: int, n_signals: int) -> None:
    """Refuse a panel that is past the limits, before any memory is spent on it."""
    size, filled = n_dates * n_names * n_signals, n_rows / (n_dates * n_names)
    shape = f"{n_dates:,} dates x {n_names:,} names x {n_signals:,} signals"
    if size > SPARSE_FROM and filled < LEAST_FILLED:
        cause = f"on average a name has {n_rows / n_names:,.0f} of the dates"
        if n_rows / n_dates < 10:
            cause += ". Check that the names share their dates, with no time of day of their own"
        else:
            cause += ". If each id lasts for one era only, make a panel for each, or reuse the ids"
        raise ValueError(
            f"these {n_rows:,} rows would unfold into {shape}, only {filled:.2%} of it filled; "
            + cause
        )
    if size > MOST_VALUES:
        raise ValueError(f"{shape} is more than the limit of {MOST_VALUES:,} values")


def numbers_in(column: pd.Series, advice: str) -> Array:
    """Return a column as floats, or name what else it holds and give the ``advice``."""
    if column.dtype.kind in "fiub":
        return column.to_numpy(dtype=float, na_value=np.nan)
    column = column.astype(object)
    present = column.dropna()
    if infer_dtype(present) not in NUMBERS:
        text = present[pd.to_numeric(present.astype(str), errors="coerce").isna()]
        example = (text if len(text) else present).iloc[0]
        raise ValueError(
            f"column {column.name!r} holds text or dates, such as {example!r}, where numbers "
            f"are needed; {advice}"
        )
    return column.to_numpy(dtype=float, na_value=np.nan)
