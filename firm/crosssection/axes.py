"""Which axis holds the names? Two axes may be (dates, names), or one date's (names, signals)."""

from typing import Any

from firm._base.arrays import Array
from firm._base.labels import is_frame


def as_panel(x: Array, given: Any, axis: int | None) -> Array:
    """Return ``x`` as (dates, names, signals). ``given`` is the input that it was read from."""
    allowed = {1: [0], 2: [0, 1], 3: [1]}[x.ndim]
    if axis is not None and axis not in allowed:
        raise ValueError(f"axis is the one that holds the names, so one of {allowed}, not {axis!r}")
    if x.ndim != 2:
        return x[None, :, None] if x.ndim == 1 else x
    if axis is None and (_has_names_for_rows(given) or _is_one_date_of_a_panel(given)):
        raise ValueError(
            "two axes are read as (dates, names), but this looks like one date's (names, signals); "
            "pass axis=0 if it is, or axis=1 if it is not"
        )
    return x[None] if axis == 0 else x[:, :, None]


def _has_names_for_rows(given: Any) -> bool:
    if not (is_frame(given) and isinstance(given.index[0], str)):
        return False
    import pandas as pd

    return bool(pd.to_datetime(given.index[:3], format="mixed", errors="coerce", utc=True).hasnans)


def _is_one_date_of_a_panel(given: Any) -> bool:
    """``X[t]`` is a view that still knows ``X``, and steps through it along the last two axes."""
    whole = getattr(given, "base", None) if not is_frame(given) else None
    if getattr(whole, "ndim", 0) != 3 or given.strides != whole.strides[1:]:  # type: ignore[union-attr]
        return False
    # A Panel's signals are read-only. Any other array is taken for one if names outnumber signals.
    return not whole.flags.writeable or given.shape[0] > given.shape[1]  # type: ignore[union-attr]
