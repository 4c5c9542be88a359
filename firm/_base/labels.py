"""Frames in give frames out, matched by label. Nothing here loads pandas for a caller with none."""

from typing import Any

from numpy.typing import ArrayLike

from firm._base.arrays import ONE_SIGNAL, PANEL, Array, floats
from firm._base.foreign import as_pandas, foreign_like, is_foreign_frame, is_xarray


def is_labelled(values: object) -> bool:
    """Is this a pandas Series or DataFrame?"""
    return hasattr(values, "iloc")


def is_frame(values: object) -> bool:
    return is_labelled(values) and hasattr(values, "columns")


def matched(values: Any, labels: Any, what: str, axis: int = 0, whole: bool = False) -> Any:
    """Put one axis of a pandas object in the order of ``labels``.

    A label that it lacks becomes a gap, unless the two must agree as a ``whole``.
    """
    own = values.axes[axis]
    if own.equals(labels):
        return values
    if own.has_duplicates or labels.has_duplicates:
        raise ValueError(f"{what} cannot be matched by label, because some labels are repeated")
    require_overlap(own, labels, f"{what} shares no label with the other input")
    if whole and set(own) != set(labels):
        odd = next(label for label in [*labels, *own] if (label in own) != (label in labels))
        raise ValueError(f"{what} must have the other input's labels, but only one has {odd!r}")
    return values.reindex(labels, axis=axis)


def lined_up(values: Any, other: Any, what: str, whole: bool = False) -> Any:
    """Match the axes that two inputs share to those of ``other``, if both have labels."""
    has_index = not (is_foreign_frame(values) or is_foreign_frame(other))
    values, other = as_pandas(values), as_pandas(other)
    if is_labelled(values) and is_labelled(other):
        for axis in range(0 if has_index else 1, min(values.ndim, other.ndim)):
            values = matched(values, other.axes[axis], what, axis, whole)
    return values


def on_last_axis(weights: Any, X: Any, what: str) -> Any:
    """Match labelled weights to the signals of a frame or an xarray."""
    weights, X = as_pandas(weights), as_pandas(X)
    signals = X.indexes.get(X.dims[-1]) if is_xarray(X) else getattr(X, "columns", None)
    if signals is None or not is_labelled(weights):
        return weights
    return matched(weights, signals, what, weights.ndim - 1, whole=True)


def signals_and_target(X: ArrayLike, y: ArrayLike, what: str = "X") -> tuple[Array, Array]:
    """Return a panel and its target, checked to cover the same dates and names."""
    X, y, _ = on_shared_axes(X, y)
    X, y = floats(X, what, PANEL), floats(y, "y", ONE_SIGNAL)
    if X.shape[:2] != y.shape:
        raise ValueError(f"{what} covers (dates, names) = {X.shape[:2]}, but y covers {y.shape}")
    return X, y


def on_shared_axes(X: Any, y: Any) -> tuple[Any, Any, Any]:
    """Match a labelled target to an xarray of signals. Also return the signals' labels, if any."""
    if not (is_xarray(X) and X.ndim == 3):
        return X, as_pandas(y), None
    if is_xarray(y):
        if not set(y.dims) < set(X.dims):
            raise ValueError(f"y has the axes {y.dims}, which are not among those of X, {X.dims}")
        X = X.transpose(*[axis for axis in X.dims if axis in y.dims], ...)
        y = y.transpose(*X.dims[:2])
    y = as_pandas(y)
    dates, names, signals = (X.indexes.get(axis) for axis in X.dims)
    if is_labelled(y):
        for axis, labels in enumerate([dates, names]):
            y = y if labels is None else matched(y, labels, "y", axis)
    return X.to_numpy(), y, signals


def require_overlap(own: Any, theirs: Any, fault: str) -> None:
    """Refuse two sets of labels that have none in common."""
    if not set(own.tolist()) & set(theirs.tolist()):
        raise ValueError(
            f"{fault}: its labels look like {own.tolist()[:1]}, and not {theirs.tolist()[:1]}; "
            "convert one of them, as with astype, tz_localize, to_period or "
            "to_timestamp(how='end')"
        )


def like(given: Any, values: Array) -> Any:
    """Give a result the labels of an input of the same shape."""
    if is_foreign_frame(given):
        return foreign_like(given, values)
    if is_xarray(given):
        return given.copy(data=values)
    if not is_frame(given):
        return along(given, 0, values)
    import pandas as pd

    return pd.DataFrame(values, given.index.copy(), given.columns.copy())


def along(given: Any, axis: int, values: Array) -> Any:
    """Give a result the labels of one of an input's axes."""
    if is_foreign_frame(given) and axis == 0:
        return values
    given = as_pandas(given)
    if not is_labelled(given):
        return values
    import pandas as pd

    return pd.Series(values, given.axes[axis].copy())
