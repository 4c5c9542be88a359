"""Line up wide frames, with a row for each date and a column for each name."""

from collections.abc import Hashable, Mapping
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from firm._base.arrays import Array, require_no_date_column
from firm._base.foreign import as_pandas, is_foreign_frame
from firm._base.labels import require_overlap
from firm.panel.frames import label_positions, numbers_in, refuse_huge
from firm.panel.timeline import timeline


def read_wide(given: Any, what: str) -> pd.DataFrame:
    """Return a frame of floats, with its dates in time order and its names tidied."""
    frame = as_pandas(given)
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"{what} must be a DataFrame of dates x names, not {type(frame).__name__}")
    if is_foreign_frame(given):  # it has no index
        others = [key for key, column in frame.items() if column.dtype.kind not in "fb"]
        if not others:
            raise ValueError(f"{what} must have a column of dates")
        not_numbers = [key for key in others if frame[key].dtype.kind not in "iu"]
        first: Any = "date" if "date" in frame else (not_numbers or others)[0]
        frame = frame.set_index(first)
    blank = frame.isna().all(axis=1) & pd.isna(frame.index.to_numpy())  # as spreadsheets leave
    frame = frame[~blank]
    if frame.empty or frame.index.nlevels > 1 or frame.columns.nlevels > 1:
        raise ValueError(f"{what} must have a row for each date and a column for each name")
    if all(dtype.kind in "fiub" for dtype in frame.dtypes):
        values = frame.to_numpy(dtype=float, na_value=np.nan)
    else:
        advice = f"{what} must have its dates as the index, and only numbers in its columns"
        values = np.column_stack([numbers_in(column, advice) for _, column in frame.items()])

    require_no_date_column(values, frame.columns, what)

    i, names = label_positions(pd.Series(frame.columns, name="name"), is_date=False)
    if len(names) < len(i):
        repeated = frame.columns[int(pd.Index(i).duplicated().argmax())]
        raise ValueError(f"{what} has the name {repeated!r} more than once")
    t, dates = label_positions(pd.Series(frame.index, name="date"), is_date=True)
    if len(dates) == len(t):
        return pd.DataFrame(values[t.argsort()][:, i.argsort()], dates, names)
    by_date = pd.DataFrame(values[:, i.argsort()], columns=names).groupby(t)  # one row a market
    clashes = (by_date.count() > 1).any(axis=1)
    if clashes.any():
        raise ValueError(f"{what} has the date {dates[int(clashes.argmax())]} more than once")
    return by_date.first().set_axis(dates)


def stack_wide(
    frames: Mapping[Hashable, Any], target_names: pd.Index
) -> tuple[Array, pd.Index, pd.Index]:
    """Return (stamps, names, frames) over every stamp and name in them, and those labels."""
    if not isinstance(frames, Mapping) or not frames:
        raise ValueError("pass a mapping from each label to its DataFrame, as in {'value': df}")
    read = [read_wide(frame, repr(label)) for label, frame in frames.items()]
    for label, frame in zip(frames, read, strict=True):
        require_overlap(frame.columns, target_names, f"{label!r} shares no name with the target")
    read = _with_one_kind_of_date(dict(zip(frames, read, strict=True)))
    stamps = reduce(pd.Index.union, [frame.index for frame in read])
    names = reduce(pd.Index.union, [frame.columns for frame in read])
    refuse_huge(max(frame.size for frame in read), len(stamps), len(names), len(read))
    X = np.empty((len(read), len(stamps), len(names)))
    for k, frame in enumerate(read):
        X[k] = frame.reindex(index=stamps, columns=names)
    return np.ascontiguousarray(X.transpose(1, 2, 0)), stamps, names


def _with_one_kind_of_date(frames: dict[Hashable, pd.DataFrame]) -> list[pd.DataFrame]:
    if len({str(frame.index.dtype) for frame in frames.values()}) == 1:
        return list(frames.values())
    times = {label: timeline(frame.index) for label, frame in frames.items()}
    kinds = {(own.dtype.kind == "M", getattr(own, "tz", None) is None) for own in times.values()}
    if len(kinds) > 1:
        examples = ", ".join(f"{label!r} {frame.index[0]}" for label, frame in frames.items())
        raise ValueError(
            f"the signals' dates cannot be compared ({examples}); convert them to one kind, as "
            "with pd.to_datetime or tz_localize"
        )
    return [frame.set_axis(times[label]) for label, frame in frames.items()]
