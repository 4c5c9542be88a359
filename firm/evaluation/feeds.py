"""Has a signal stopped arriving? A blend would fill it with zeros, and trade at full size."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from firm._base.arrays import Array
from firm.evaluation.walks import Walk
from firm.panel import Panel

RECENT = 12  # dates on which a signal arrived, which set its usual coverage
THIN = 0.5  # of its usual coverage
LOOKED_AT = 260  # dates; enough to learn a signal's habits


class DeadFeed(ValueError):
    """The newest date cannot be traded on. The message says why."""


def live_signals(panel: Panel, walk: Walk, without: Iterable[Hashable]) -> Array:
    """Return the newest date's signals, less some, unless one that the rule uses has died."""
    signals = panel.signals.tolist()
    without = [without] if isinstance(without, str) else list(without)
    for signal in without:
        if signal not in signals:
            raise ValueError(f"there is no signal {signal!r}; there are {signals}")
    if without and walk.forecasts is not None:
        raise ValueError("a regressor's forecasts are made; compare it on panel.without(...)")
    X, dead = panel.X[-1:].copy(), {}
    for k, signal in enumerate(signals):
        if signal in without:
            X[:, :, k] = np.nan
        elif walk.weights is None or walk.weights[-1, k] != 0:
            dead[signal] = _fault(panel.X[:, :, k])
    dead = {signal: fault for signal, fault in dead.items() if fault}
    if dead:
        faults = ", and ".join(f"{signal!r} {fault}" for signal, fault in dead.items())
        raise DeadFeed(
            f"on {panel.dates[-1]}, {faults}. Mend the feed, or trade on the other signals with "
            f"today(..., without={[*without, *dead]})"
        )
    return X


def _fault(x: Array) -> str:
    counts = np.isfinite(x).sum(axis=1)
    arrived = np.flatnonzero(counts[:-1])
    if not arrived.size:
        return ""
    usual = np.median(counts[arrived[-RECENT:]])
    usual_wait = np.median(np.diff(arrived[-RECENT:])) if arrived.size > 1 else np.inf
    # A quarterly signal in a monthly panel is not late until three months have passed.
    wait = len(x) - 1 - arrived[-1]
    if counts[-1] < THIN * usual and wait >= usual_wait:
        return f"covers {counts[-1]} names where it had {usual:.0f}"

    recent = x[np.flatnonzero(counts)[-LOOKED_AT:]]
    if not counts[-1] or len(recent) <= RECENT:
        return ""
    flat = np.fmax.reduce(recent, axis=1) == np.fmin.reduce(recent, axis=1)
    frozen = ~(np.abs(np.diff(recent, axis=0)) > 0).any(axis=1)
    if _is_new(flat):
        return "has become the same for every name"
    return "has stopped changing" if _is_new(frozen) else ""


def _is_new(holds: Any) -> bool:
    """Does this hold now, and never before the present run, over enough dates to judge?"""
    return bool(holds[-1] and holds.argmax() >= RECENT and holds[holds.argmax() :].all())
