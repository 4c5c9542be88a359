"""Remove from a signal what a set of exposures explains."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import NAMES, ONE_SIGNAL, Array, floats, ratio
from firm._base.blocks import in_blocks
from firm._base.foreign import as_pandas
from firm._base.labels import is_frame, is_labelled, like, lined_up, matched
from firm.crosssection.standardise import neutral_zscore
from firm.crosssection.sums import ROUNDING

SIX_DIGITS = 5e-6  # what a 32-bit float, or a file, may keep of a signal or of its exposure


def residualise_on(x: ArrayLike, exposures: ArrayLike) -> Any:
    """``x - B pinv(B) x``: what is left of ``x`` after regressing on exposures and a constant.

    For one date ``x`` is (names,) and ``exposures`` is (names, factors). For a panel they are
    (dates, names) and (dates, names, factors), or (names, factors) if the exposures never change.
    Beside a frame, one exposure may also be a frame of dates x names.

    A name that lacks ``x`` or one of the date's exposures gets NaN; an exposure that no name has on
    a date is skipped. Redundant exposures, such as a full set of industry dummies, do no harm. If
    the exposures explain all of ``x`` but its rounding, the residual is exactly 0.
    """
    values = floats(x, "x", NAMES, ONE_SIGNAL)
    B = _exposures_for(as_pandas(x), as_pandas(exposures))
    if B.shape[:-1] not in [values.shape, values.shape[-1:]]:
        raise ValueError(
            f"x has shape {values.shape}, so exposures must have that shape and then an axis of "
            f"factors, not {B.shape}"
        )
    dates = np.atleast_2d(values)
    B = np.broadcast_to(B, (*dates.shape, B.shape[-1]))
    return like(x, in_blocks(_residuals, dates, B).reshape(values.shape))


def _exposures_for(x: Any, exposures: Any) -> Array:
    if is_frame(x) and is_frame(exposures) and exposures.columns.isin(x.columns).all():
        by_date = exposures.index.isin(x.index).any() and not exposures.index.isin(x.columns).any()
        if by_date:
            return floats(lined_up(exposures, x, "exposures"), "exposures", ONE_SIGNAL)[:, :, None]
    if is_labelled(x) and is_labelled(exposures):
        exposures = matched(exposures, x.axes[-1], "exposures")
    B = floats(exposures, "exposures", NAMES, "(names, factors)", "(dates, names, factors)")
    return B[:, None] if B.ndim == 1 else B


def _residuals(x: Array, B: Array) -> Array:
    seen = np.isfinite(B)
    skipped = ~seen.any(axis=1, keepdims=True)
    used = np.isfinite(x) & (seen | skipped).all(axis=2) & ~np.all(skipped, axis=2)

    # Z-scores have mean 0, so they need no constant.
    Z, _ = neutral_zscore(np.where(used[:, :, None], np.dstack([x, B]), np.nan))
    z, B = Z[:, :, :1], Z[:, :, 1:]
    residual = z - B @ (np.linalg.pinv(B, rtol=1e-9) @ z)

    # Back to the units of x, by the ratio of the two ranges.
    x = np.where(used, x, np.nan)
    span = np.fmax.reduce(x, axis=1) - np.fmin.reduce(x, axis=1)
    residual = residual[:, :, 0] * ratio(span, np.ptp(z[:, :, 0], axis=1))[:, None]

    # What is no larger than the rounding in x must become 0, or the next z-score would blow it up
    # into a signal.
    residual[np.abs(residual).max(axis=1) <= _rounding(x, span)] = 0.0
    return np.where(used, residual, np.nan)


def _rounding(x: Array, span: Array) -> Array:
    """Return how far storage may have moved each date's values: as floats, or to some decimals."""
    size = np.fmax.reduce(np.abs(x), axis=1)
    rounding = SIX_DIGITS * np.minimum(size, 10 * span) + ROUNDING * size
    for last_place in 10.0 ** -np.arange(6):
        places = np.nan_to_num(x) / last_place
        rounded = (np.abs(places - places.round()) < 0.01).all(axis=1)
        fine = span > 100 * last_place  # a signal with only a few values was not rounded to them
        rounding = np.where(rounded & fine, np.maximum(rounding, last_place), rounding)
    return rounding
