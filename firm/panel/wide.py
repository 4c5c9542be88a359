"""Line up wide DataFrames, with a row for each date and a column for each name."""

from collections.abc import Hashable, Mapping
from functools import reduce
from itertools import combinations

import numpy as np
import pandas as pd

from firm._base.arrays import Array
from firm._base.labels import require_overlap
from firm.panel.frames import label_positions, numbers_in, refuse_huge
from firm.panel.targets import LONGEST_HOLIDAY, starting_rows


def read_wide(frame: pd.DataFrame, what: str) -> pd.DataFrame:
    """Return a frame of floats, with its dates in time order and its names tidied."""
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"{what} must be a DataFrame of dates x names, not {type(frame).__name__}")
    frame = frame[
        frame.notna().any(axis=1) | pd.notna(frame.index.to_numpy())
    ]  # a spreadsheet's blank rows
    if frame.empty or frame.index.nlevels > 1 or frame.columns.nlevels > 1:
        raise ValueError(f"{what} must have a row for each date and a column for each name")
    if not all(dtype.kind in "fiub" for dtype in frame.dtypes):
        advice = f"{what} must have its dates as the index, and only numbers in its columns"
        values = np.column_stack([numbers_in(column, advice) for _, column in frame.items()])
    else:
        values = frame.to_numpy(dtype=float, na_value=np.nan)
    order, axes = [], []
    for axis, kind in zip(frame.axes, ["date", "name"], strict=True):
        places, labels = label_positions(pd.Series(axis, name=kind), is_date=kind == "date")
        if len(labels) < len(places):
            repeated = axis[int(pd.Index(places).duplicated().argmax())]
            raise ValueError(f"{what} has the {kind} {repeated!r} more than once")
        order.append(places.argsort())
        axes.append(labels)
    return pd.DataFrame(values[order[0]][:, order[1]], axes[0], axes[1])


def stack_wide(
    frames: Mapping[Hashable, pd.DataFrame], target: pd.DataFrame, kind: str
) -> tuple[Array, pd.Index, pd.Index]:
    """Return (dates, names, frames) over every date and name in them, and those labels."""
    if not isinstance(frames, Mapping) or not frames:
        raise ValueError("pass a mapping from each label to its DataFrame, as in {'value': df}")
    read = [read_wide(frame, repr(label)) for label, frame in frames.items()]
    for label, frame in zip(frames, read, strict=True):
        require_overlap(frame.columns, target.columns, f"{label!r} shares no name with the target")
        alike = _calendar(frame.index) == _calendar(target.index)
        if not (alike and (starting_rows(frame.index, target.index, kind) >= 0).any()):
            require_overlap(frame.index, target.index, f"{label!r} shares no date with the target")
    _require_one_calendar(dict(zip(frames, (frame.index for frame in read), strict=True)))
    dates, names = (reduce(pd.Index.union, [frame.axes[k] for frame in read]) for k in (0, 1))
    refuse_huge(max(frame.size for frame in read), len(dates), len(names), len(read))
    X = np.empty((len(read), len(dates), len(names)))
    for k, frame in enumerate(read):
        X[k] = frame.reindex(index=dates, columns=names)
    return np.ascontiguousarray(X.transpose(1, 2, 0)), dates, names


def _require_one_calendar(calendars: Mapping[Hashable, pd.Index]) -> None:
    """Business and calendar month ends would put one month's signals on two rows, never blended."""
    slow = {
        label: dates
        for label, dates in calendars.items()
        if isinstance(dates, pd.DatetimeIndex)
        and pd.Series(dates).diff().median() > 3 * LONGEST_HOLIDAY
    }
    for (first, own), (second, theirs) in combinations(slow.items(), 2):
        own, theirs = own.difference(theirs), theirs.difference(own)
        near = theirs.get_indexer(own, "nearest", tolerance=LONGEST_HOLIDAY)
        if (near >= 0).any():
            k = int(np.argmax(near >= 0))
            raise ValueError(
                f"{first!r} has the date {own[k]} where {second!r} has {theirs[near[k]]}, so they "
                "would not be blended there; give both the later date, or resample them alike"
            )


def _calendar(dates: pd.Index) -> tuple[str, bool]:
    return dates.dtype.kind, getattr(dates, "tz", None) is None
