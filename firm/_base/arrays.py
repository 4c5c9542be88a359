"""Turn what a caller passes into checked arrays of floats."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Positions = NDArray[np.intp]

NAMES = "(names,)"
SIGNALS = "(signals,)"
ONE_DATE = "(names, signals)"
ONE_SIGNAL = "(dates, names)"
PANEL = "(dates, names, signals)"
IC_HISTORY = "(dates, signals)"


class CannotFit(ValueError):
    """The data are valid, but too few or too alike for this estimate."""


def floats(values: ArrayLike, what: str, *shapes: str) -> Array:
    """Return ``values`` as floats, if it has as many axes as one of ``shapes``."""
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
    return array


def _as_floats(values: Any) -> Array:
    if hasattr(values, "iloc"):
        if any(map(_holds_dates, np.ravel([values.dtypes]))):
            raise TypeError("it has a column of dates, which belong in the index")
        return values.to_numpy(dtype=float, na_value=np.nan)
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(float), np.nan)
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


def finite(values: ArrayLike, what: str, *shapes: str) -> Array:
    """Like ``floats``, for inputs in which a missing value has no meaning."""
    array = floats(values, what, *shapes)
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{what} has a missing or infinite value at position {where}")
    return array


def signals_and_target(X: ArrayLike, y: ArrayLike, what: str = "X") -> tuple[Array, Array]:
    """Return a panel and its target, checked to cover the same dates and names."""
    X, y = floats(X, what, PANEL), floats(y, "y", ONE_SIGNAL)
    if X.shape[:2] != y.shape:
        raise ValueError(f"{what} covers (dates, names) = {X.shape[:2]}, but y covers {y.shape}")
    return X, y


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
