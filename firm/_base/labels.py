"""Frames in give frames out, matched by label. Nothing here loads pandas for a caller with none."""

from typing import Any

from firm._base.arrays import Array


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
    if is_labelled(values) and is_labelled(other):
        for axis in range(min(values.ndim, other.ndim)):
            values = matched(values, other.axes[axis], what, axis, whole)
    return values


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
    if not is_frame(given):
        return along(given, 0, values)
    import pandas as pd

    return pd.DataFrame(values, given.index.copy(), given.columns.copy())


def along(given: Any, axis: int, values: Array) -> Any:
    """Give a result the labels of one of an input's axes."""
    if not is_labelled(given):
        return values
    import pandas as pd

    return pd.Series(values, given.axes[axis].copy())
