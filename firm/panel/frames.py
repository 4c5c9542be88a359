"""Unfold a long DataFrame, with a row for each date and name, into arrays."""

import unicodedata
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from firm._base.arrays import Array, Positions
from firm.panel.dates import read_dates

MOST_VALUES = 1_000_000_000  # 8 GB
SPARSE_FROM, LEAST_FILLED = 20_000_000, 0.02  # a panel this large must be this full
ROWS_AT_ONCE = 5000  # few enough to turn from columns into rows within the cache
NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}


class Unfolded(NamedTuple):
    X: Array
    y: Array
    dates: pd.Index
    names: pd.Index
    signals: pd.Index


def unfold(
    df: pd.DataFrame,
    date: Hashable,
    name: Hashable,
    target: Hashable,
    signals: Sequence[Hashable] | None,
) -> Unfolded:
    """Return the frame's arrays and labels, with dates in time order and names sorted."""
    if not isinstance(df, pd.DataFrame):
        raise ValueError(f"df must be a pandas DataFrame, not {type(df).__name__}")
    for role, label in {"date": date, "name": name, "target": target}.items():
        if not isinstance(label, Hashable):
            raise ValueError(f"{role} must be the label of one column, not {label!r}")
    if len({date, name, target}) < 3:
        raise ValueError("date, name and target must be three different columns")
    signals = _signal_columns(df, {date, name, target}, signals)
    when, who = column_or_level(df, date, "date"), column_or_level(df, name, "name")
    if (blank := when.isna().to_numpy() & who.isna().to_numpy()).any():
        blank &= df.isna().all(axis=1).to_numpy()  # spreadsheets leave such rows behind
        df, when, who = df[~blank], when[~blank], who[~blank]
    if df.empty:
        raise ValueError("df has no rows")

    t, dates = label_positions(when, is_date=True)
    i, names = label_positions(who, is_date=False)
    refuse_huge(len(df), len(dates), len(names), len(signals))
    cell = t * len(names) + i
    if np.bincount(cell).max() > 1:
        row = pd.Index(cell).duplicated().argmax()
        raise ValueError(
            f"{date} {when.iloc[row]} and {name} {who.iloc[row]} are repeated: "
            "a panel takes one row for each date and name"
        )

    y = np.full((len(dates), len(names)), np.nan)
    y[t, i] = numbers_in(column_or_level(df, target, "target"), "the target must be numeric")
    advice = "choose the signals with signals=[...], or convert it with pd.to_numeric"
    columns = [numbers_in(column_or_level(df, s, "signal"), advice) for s in signals]
    X = np.full((*y.shape, len(signals)), np.nan)
    for start in range(0, len(df), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        X[t[rows], i[rows]] = np.array([column[rows] for column in columns]).T
    return Unfolded(X, y, dates, names, pd.Index(signals, tupleize_cols=False))


def _signal_columns(
    df: pd.DataFrame, taken: set[Hashable], chosen: Sequence[Hashable] | None
) -> list[Hashable]:
    if chosen is not None:
        signals: list[Hashable] = [chosen] if isinstance(chosen, str) else list(chosen)
    else:
        signals = [column for column in df.columns if column not in taken]
        unnamed = [s for s in signals if str(s).startswith("Unnamed: ")]
        empty = [s for s in unnamed if df[s].isna().all()]  # from a comma at the end of each line
        signals = [s for s in signals if s not in empty]
        if unnamed := [s for s in unnamed if s not in empty]:
            raise ValueError(
                f"column {unnamed[0]!r} had no header in its file, and may be row numbers; "
                "drop it, or choose the signals with signals=[...]"
            )
    if not signals:
        raise ValueError("there are no signal columns beside the date, the name and the target")
    return signals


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
    if labels.dtype.kind in "OU":  # text, categories and other Python objects
        labels = pd.Index([_tidy(label) for label in labels], tupleize_cols=False)
    if (absent := np.append(labels.isna(), True)[codes]).any():
        hint = "; read_csv takes a name like NA for a gap, unless keep_default_na=False"
        raise ValueError(
            f"{column.name!r} is missing in the row at position {absent.argmax()}"
            + hint * (not is_date)
        )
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
        raise ValueError(
            f"these {n_rows:,} rows would unfold into {shape}, only {filled:.2%} of it filled; "
            "check that the names share their dates, with no time of day of their own"
        )
    if size > MOST_VALUES:
        raise ValueError(f"{shape} is more than the limit of {MOST_VALUES:,} values")


def numbers_in(column: pd.Series, advice: str) -> Array:
    """Return a column as floats, or name what else it holds and give the ``advice``."""
    if column.dtype == "category":
        column = column.astype(object)
    if column.dtype.kind not in "fiub" and infer_dtype(present := column.dropna()) not in NUMBERS:
        text = present[pd.to_numeric(present.astype(str), errors="coerce").isna()]
        if len(present):
            example = (text if len(text) else present).iloc[0]
            raise ValueError(
                f"column {column.name!r} holds text or dates, such as {example!r}, where numbers "
                f"are needed; {advice}"
            )
    return column.to_numpy(dtype=float, na_value=np.nan)
