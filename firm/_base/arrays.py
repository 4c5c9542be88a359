"""Turn what a caller passes into checked arrays of floats."""

import re
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from firm._base.foreign import as_pandas

Array = NDArray[np.float64]
Positions = NDArray[np.intp]

NAMES = "(names,)"
SIGNALS = "(signals,)"
ONE_DATE = "(names, signals)"
ONE_SIGNAL = "(dates, names)"
PANEL = "(dates, names, signals)"
IC_HISTORY = "(dates, signals)"

MOST_VALUES = 1_000_000_000  # in one array: 8 GB
DATE_LABEL = re.compile(r"(?i)date|datetime|time|timestamp|day|week|month|year|period|index")


class CannotFit(ValueError):
    """The data are valid, but too few or too alike for this estimate."""


def floats(values: ArrayLike, what: str, *shapes: str) -> Array:
    """Return ``values`` as floats, if it has as many axes as one of ``shapes``."""
    values = as_pandas(values)
    try:
        array = _as_floats(values)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be a rectangular array of numbers: {error}") from None
    fitting = [shape for shape in shapes if shape.count(", ") + 1 == array.ndim]
    if not fitting:
        raise ValueError(f"{what} must have shape {' or '.join(shapes)}, not {array.shape}")
    if array.size == 0:
        raise ValueError(f"{what} is empty: its shape is {array.shape}")
    if hasattr(values, "iloc") and "names" in fitting[0]:
        _require_rows(values, what, fitting)
    if hasattr(values, "columns") and fitting[0].startswith("(dates, "):
        require_no_date_column(array, values.columns, what)
    return array


def _as_floats(values: Any) -> Array:
    if hasattr(values, "iloc"):
        if any(map(_holds_dates, np.ravel([values.dtypes]))):
            raise TypeError("it has a column of dates, which belong in the index, or nowhere")
        return values.to_numpy(dtype=float, na_value=np.nan)
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(float), np.nan)
    if isinstance(values, list | tuple) and values and np.ndim(values[0]):
        # NumPy alone would drop the masks and the labels of the pieces.
        labelled = [piece.axes for piece in values if hasattr(piece, "iloc")]
        if not all(
            a.equals(b) for axes in labelled for a, b in zip(axes, labelled[0], strict=False)
        ):
            raise ValueError("its pieces have different labels; reindex them alike")
        return np.array([_as_floats(piece) for piece in values])
    return np.asarray(values, dtype=float)


def _holds_dates(dtype: Any) -> bool:
    return dtype.kind in "mM" or dtype.name.startswith("period")


def _require_rows(frame: Any, what: str, shapes: list[str]) -> None:
    """Refuse a pandas object whose row labels show that it is laid out another way."""
    if frame.index.nlevels > 1:
        raise ValueError(
            f"{what} must have shape {shapes[0]}, but its rows have two levels; unstack it, or "
            "give a frame with a row for each date and name to Panel.from_frame"
        )
    if _holds_dates(frame.index.dtype) and shapes == [ONE_DATE]:
        raise ValueError(f"{what} must have shape {ONE_DATE}, but its rows are dates")
    if shapes == [ONE_SIGNAL] and _holds_dates(frame.columns.dtype):
        raise ValueError(f"{what} must have shape {ONE_SIGNAL}, but its columns are dates")


def require_no_date_column(array: Array, columns: Any, what: str) -> None:
    """Dates such as 20240131, or row numbers, would pass for one more name or trial."""
    steps = np.diff(array, axis=0)
    in_order = np.flatnonzero((steps > 0).all(axis=0) | (steps < 0).all(axis=0))
    unlike_the_rest = len(array) >= 12 and len(in_order) < array.shape[1] / 2
    for k in in_order:
        whole = (array[:, k] % 1 == 0).all()
        if (len(array) > 2 and DATE_LABEL.fullmatch(str(columns[k]))) or (
            unlike_the_rest and whole
        ):
            raise ValueError(
                f"{what} has a column of dates or row numbers, {columns[k]!r}; drop it, or make "
                "it the index"
            )


def finite(values: ArrayLike, what: str, *shapes: str) -> Array:
    """Like ``floats``, for inputs in which a missing value has no meaning."""
    array = floats(values, what, *shapes)
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{what} has a missing or infinite value at position {where}")
    return array


def require_names(count: int, what: str) -> None:
    """Refuse a single name. Its z-score would be 0, and it is nearly always the wrong axis."""
    if count < 2:
        raise ValueError(
            f"{what} holds a single name, and a z-score compares names; are its axes the right "
            "way round?"
        )


def require_kind(value: Any, what: str, kind: type, how: str) -> None:
    """Refuse an object of the wrong class, and say ``how`` to get one of the right class."""
    if not isinstance(value, kind):
        raise ValueError(f"{what} must be a {kind.__name__}, not {type(value).__name__}; {how}")


def whole_number(value: Any, what: str, least: int) -> int:
    """Return ``value`` if it is an integer no smaller than ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{what} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def number(value: Any, what: str, most: float = np.inf, least: float = 0) -> float:
    """Return ``value`` if it is a finite number from ``least`` to ``most``."""
    if not isinstance(value, Real) or not least <= float(value) <= most or np.isinf(float(value)):
        allowed = f"{least:g} or more" if np.isinf(most) else f"from {least:g} to {most:g}"
        allowed = "and finite" if np.isinf(least) else allowed
        raise ValueError(f"{what} must be a number, {allowed}, not {value!r}")
    return float(value)


def ratio(top: ArrayLike, bottom: ArrayLike, otherwise: float = 0.0) -> Array:
    """Return ``top / bottom`` where ``bottom`` is positive, and ``otherwise`` elsewhere."""
    out = np.full(np.broadcast(top, bottom).shape, otherwise, dtype=float)
    np.divide(np.asarray(top), np.asarray(bottom), out=out, where=np.asarray(bottom) > 0)
    return out


def read_only(array: Array) -> Array:
    """Lock a new array, so that it can be shared without a copy."""
    array.flags.writeable = False
    return array
