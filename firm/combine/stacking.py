"""Folds that only look forward, and weights on the predictions made for them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import Array, CannotFit, Positions, whole_number
from firm._base.labels import signals_and_target
from firm.combine.regression import non_negative_fit
from firm.combine.weights import unit_weights
from firm.moments import Moments


def time_folds(n_dates: int, n_folds: int, gap: int = 0) -> list[tuple[Positions, Positions]]:
    """Return ``n_folds`` pairs of (train, test) date positions, each trained on earlier dates only.

    The test folds are equally long and end on the last date. ``gap`` dates are purged from the end
    of each training set, never from a test fold. Targets that span h dates need ``gap = h - 1``.

    >>> [(train.tolist(), test.tolist()) for train, test in time_folds(6, 2, gap=1)]
    [([0], [2, 3]), ([0, 1, 2], [4, 5])]
    """
    whole_number(gap, "gap", least=0)
    whole_number(n_dates, "n_dates", least=1)
    whole_number(n_folds, "n_folds", least=1)
    size = n_dates // (n_folds + 1)
    first = n_dates - n_folds * size
    if size == 0 or first <= gap:
        raise CannotFit(
            f"{n_dates} dates are too few for {n_folds} folds with a gap of {gap}: "
            "every fold needs a date to train on and a date to test"
        )
    return [(np.arange(t - gap), np.arange(t, t + size)) for t in range(first, n_dates, size)]


def stack(preds: ArrayLike, y: ArrayLike, folds: Iterable[tuple[ArrayLike, ArrayLike]]) -> Array:
    """``w = nnls(preds, y)`` on the test folds, scaled to sum to 1.

    ``preds`` is (dates, names, bases). On each test fold it must hold predictions made from that
    fold's training dates. Other dates are ignored, and may be NaN. Predictions are standardised by
    date, so apply the result with ``blend``. If no base helps, the weights are equal.
    """
    preds, y = signals_and_target(preds, y, "preds")
    tested = _tested_dates(folds, len(y))
    C, rho = Moments.of(preds[tested], y[tested]).pooled()
    return unit_weights(non_negative_fit(C, rho))


def _tested_dates(folds: Iterable[tuple[ArrayLike, ArrayLike]], n_dates: int) -> Positions:
    tested = np.zeros(n_dates, dtype=bool)
    for i, fold in enumerate(folds):
        train, test = map(np.asarray, fold)
        for dates in (train, test):
            if dates.size == 0:
                raise ValueError(f"fold {i} needs a date to train on and a date to test")
            if dates.dtype.kind not in "iu" or not np.isin(dates, np.arange(n_dates)).all():
                raise ValueError(f"fold {i} must hold date positions from 0 to {n_dates - 1}")
        if train.max() >= test.min():
            raise ValueError(
                f"fold {i} trains on date {train.max()} and is tested on date {test.min()}, "
                "which is look-ahead; make the folds with time_folds"
            )
        tested[test] = True
    if not tested.any():
        raise ValueError("folds is empty, so there are no predictions to fit on")
    return np.flatnonzero(tested)
