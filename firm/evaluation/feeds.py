"""Has a signal stopped arriving? A blend would fill it with zeros, and trade at full size."""

from collections.abc import Hashable, Iterable
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from firm._base.arrays import Array
from firm.evaluation.walks import Walk
from firm.panel import Panel
from firm.panel.exposures import varies

RECENT = 12  # dates on which a signal arrived, which set its usual coverage
THIN = 0.5  # of its usual coverage
SLACK = 1.15  # months differ in length
RARE = 0.03  # of the dates
LOOKED_AT = 260  # dates; enough to learn a signal's habits


class DeadFeed(ValueError):
    """The newest date cannot be traded on. The message says why."""


def live_signals(panel: Panel, walk: Walk, without: Iterable[Hashable]) -> Array:
    """Return the newest date's signals, less some, unless one that the rule uses has died."""
    signals = panel.signals.tolist()
    without = known_signals(without, signals)
    if without and walk.forecasts is not None:
        raise ValueError("a regressor's forecasts are made; compare it on panel.without(...)")
    X, dead = panel.X[-1:].copy(), {}
    covered = np.isfinite(panel.X).any(axis=2).sum(axis=1)
    for k, signal in enumerate(signals):
        if signal in without:
            X[:, :, k] = np.nan
        elif walk.weights is None or walk.weights[-1, k] != 0:
            dead[signal] = _fault(panel._feed(signal), covered)
    dead = {signal: fault for signal, fault in dead.items() if fault}
    if dead:
        faults = ", and ".join(f"{signal!r} {fault}" for signal, fault in dead.items())
        raise DeadFeed(
            f"on {panel.dates[-1]}, {faults}. Mend the feed, or trade on the other signals with "
            f"today(..., without={[*without, *dead]})"
        )
    return X


def known_signals(given: Iterable[Hashable], signals: list[Hashable]) -> list[Hashable]:
    """Return one label or several as a list, if all are signals."""
    labels: list[Hashable] = [given] if isinstance(given, str) else list(given)
    for label in labels:
        if label not in signals:
            raise ValueError(f"there is no signal {label!r}; there are {signals}")
    return labels


def names_covered(X: Array) -> Array:
    """Count each signal's names on each date. One that is the same for all of them has none."""
    return np.isfinite(X).sum(axis=1) * varies(X)


def digests(X: Array, names: pd.Index) -> Array:
    """Return a number for each date and signal, which changes if any name's value does."""
    keys = np.array([crc32(str(name).encode()) for name in names]) / 2**32
    return keys @ np.where(np.isfinite(X), X, 0.0)


def _fault(x: Array, covered: Array) -> str:
    """Say what is wrong with a signal's newest date. ``covered`` counts names with any signal."""
    counts = np.isfinite(x).sum(axis=1)
    arrived = np.flatnonzero(counts[:-1])[-LOOKED_AT:]
    if not arrived.size:
        return ""
    recent = arrived[-RECENT:]
    usual = np.median(counts[recent])
    wait, usual_wait = len(x) - 1 - recent[-1], np.median(np.diff(recent, prepend=recent[0] - 1))
    if not counts[-1] and usual_wait > 1:  # a quarterly signal is not late for three months
        late = wait >= np.floor(SLACK * usual_wait)
        return f"covers 0 names where it had {usual:.0f}" if late else ""

    dates = np.append(arrived, -1) if usual_wait > 1 else np.arange(arrived[0], len(x))
    usual_share = np.median(counts[arrived] / np.maximum(covered[arrived], 1))
    expected = usual_share * np.maximum(covered[dates], np.roll(covered, 1)[dates])
    if _is_unusual(counts[dates] < THIN * expected, least=1):
        return f"covers {counts[-1]} names where it had {expected[-1] or usual:.0f}"
    if not counts[-1]:
        return ""

    x = x[[*arrived, -1]]
    if _is_unusual(np.fmax.reduce(x, axis=1) == np.fmin.reduce(x, axis=1)):
        return "has become the same for every name"
    frozen = ~(np.abs(np.diff(x, axis=0)) > 0).any(axis=1)
    return "has stopped changing" if _is_unusual(frozen) else ""


def _is_unusual(holds: Any, least: int = RECENT) -> bool:
    """Does this hold now, though it hardly ever did, or for twice as long as it ever did?"""
    lapses = np.flatnonzero(~holds)
    if not holds[-1] or not lapses.size or lapses[-1] - lapses[0] + 1 < least:
        return False
    run, longest = len(holds) - 1 - lapses[-1], np.diff(lapses).max(initial=1) - 1
    return bool(holds[lapses[0] : lapses[-1] + 1].mean() < RARE or run > 2 * longest + 2)
